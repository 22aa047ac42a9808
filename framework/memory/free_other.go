//go:build !linux && !darwin && !windows

package memory

func free() uint64 { return 0 }
