//go:build !linux

package early

func adviseHuge([]byte) bool { return false }
