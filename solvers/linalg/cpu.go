//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

// useAVX2 and useAVX512 choose between each kernel and its portable twin.
var (
	useAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	useAVX512 = useAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
)
