package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func init() {
	families["tile"] = func() {
		tile(single)
		tile(double)
	}
}

// tile adds alpha a b to six rows of c, for a depth of at least 1. The rows are
// 32 or 64 bytes wide in AVX2, or 128 or 256 in AVX-512. Steps are in bytes.
func tile(p precision) {
	kernel("tile"+p.name+"AVX", fmt.Sprintf("func(c []%[1]s, cStep int, alpha %[1]s, a []%[1]s, rowStep, colStep int, b []%[1]s, depth, width int)", p.goType))
	c, cStep, a, rowStep, colStep := base("c"), integer("cStep"), base("a"), integer("rowStep"), integer("colStep")
	b, depth, width, lower := base("b"), integer("depth"), integer("width"), GP64()
	LEAQ(element(a, rowStep, 2), lower)
	ADDQ(rowStep, lower)
	rows := []Mem{{Base: a}, element(a, rowStep, 1), element(a, rowStep, 2), {Base: lower}, element(lower, rowStep, 1), element(lower, rowStep, 2)}
	shape := func(vectors, bytes int, register func() VecVirtual) {
		label := fmt.Sprint("width", vectors*bytes)
		CMPQ(width, U32(vectors*bytes))
		JNE(LabelRef(label + "Not"))
		sums := zeros(len(rows)*vectors, register)
		Label(label)
		var columns []VecVirtual
		for j := range vectors {
			columns = append(columns, register())
			VMOVUPS(Mem{Base: b, Disp: j * bytes}, columns[j])
		}
		for i, row := range rows {
			v := register()
			p.broadcast(row, v)
			for j, column := range columns {
				p.packed(column, v, sums[i*vectors+j])
			}
		}
		ADDQ(colStep, a)
		ADDQ(colStep, lower)
		ADDQ(width, b)
		DECQ(depth)
		JNZ(LabelRef(label))
		alpha := p.spread("alpha", register())
		for i := range rows {
			for j := range vectors {
				v, to := register(), Mem{Base: c, Disp: j * bytes}
				VMOVUPS(to, v)
				p.packed(alpha, sums[i*vectors+j], v)
				VMOVUPS(v, to)
			}
			ADDQ(cStep, c)
		}
		finish()
		Label(label + "Not")
	}
	shape(1, 32, YMM)
	shape(2, 32, YMM)
	shape(2, 64, ZMM)
	shape(4, 64, ZMM)
	RET()
}
