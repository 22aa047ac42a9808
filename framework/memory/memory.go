// Package memory tells programs how much they may allocate, so that they can
// refuse a job at once and not be killed half-way.
package memory

// Free is how many bytes the system could give this process, or 0 when unknown.
func Free() uint64 { return free() }
