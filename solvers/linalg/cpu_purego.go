//go:build purego

package linalg

var useAVX2, useAVX512 bool
