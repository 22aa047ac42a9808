package early

import "syscall"

func adviseHuge(memory []byte) bool { return syscall.Madvise(memory, syscall.MADV_HUGEPAGE) == nil }
