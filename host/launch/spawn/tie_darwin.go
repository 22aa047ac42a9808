package spawn

import "os"

// tie leaves it to the program to see its input end.
func tie(pid int, _ *os.File) (group, error) { return group(pid), nil }
