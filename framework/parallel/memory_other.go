//go:build !linux

package parallel

func adviseHuge([]byte) {}
