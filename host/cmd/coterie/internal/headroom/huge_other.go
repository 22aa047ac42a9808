//go:build !linux

package headroom

func adviseHuge([]byte) bool { return false }
