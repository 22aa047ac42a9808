package memory

import (
	"bytes"
	"fmt"
	"os"
)

func free() uint64 {
	available := numberAfter("/proc/meminfo", "MemAvailable:") << 10
	// A container sees the whole machine's figure, and its own limit here.
	if limit := numberAfter("/sys/fs/cgroup/memory.max", ""); limit > 0 {
		return min(available, limit)
	}
	return available
}

// numberAfter is 0 when the file, the key or the number is missing.
func numberAfter(path, key string) (number uint64) {
	text, _ := os.ReadFile(path)
	_, rest, _ := bytes.Cut(text, []byte(key))
	_, _ = fmt.Fscan(bytes.NewReader(rest), &number)
	return number
}
