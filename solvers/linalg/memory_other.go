//go:build !linux

package linalg

func adviseHuge([]byte) {}
