package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func init() {
	families["gather"] = func() {
		gather(vectorRows)
		gather(panelRows)
		gatherRows()
		exchange()
	}
}

// A rowKind is the instructions for a node's row: one double of a vector, or eight singles of a panel.
type rowKind struct {
	name, goType string
	// bytes is the size of one value, and shift turns a node into an index of 8-byte words.
	bytes, shift                       uint8
	register                           func() VecVirtual
	move, weight, add, sub, mul, fused func(...Op)
}

var (
	vectorRows = rowKind{"Vector", "float64", 8, 0, XMM, VMOVSD, VMOVSD, VADDSD, VSUBSD, VMULSD, VFMADD231SD}
	panelRows  = rowKind{"Panel", "float32", 4, 2, YMM, VMOVUPS, VBROADCASTSS, VADDPS, VSUBPS, VMULPS, VFMADD231PS}
)

// index loads a node, scaled so that element(array, index, 8) is its row.
func (k rowKind) index(node Mem) Register {
	index := GP64()
	MOVL(node, index.As32())
	if k.shift > 0 {
		SHLQ(U8(k.shift), index)
	}
	return index
}

// gather multiplies compressed rows by src. Unless ahead is 0, it prefetches
// for the entry that lies so many entries on, which must exist.
func gather(k rowKind) {
	kernel("gather"+k.name+"AVX2", fmt.Sprintf("func(dst, src []%[1]s, offsets []int64, columns []int32, values []%[1]s, ahead int)", k.goType))
	dst, src, offsets, columns, values := base("dst"), base("src"), base("offsets"), base("columns"), base("values")
	rows, ahead, at := length("offsets"), integer("ahead"), GP64()
	MOVQ(Mem{Base: offsets}, at)
	loop := func(label string, weighted, prefetch bool) {
		Label(label)
		DECQ(rows)
		JZ(LabelRef("done"))
		end, sums := GP64(), zeros(4, k.register)
		ADDQ(U8(8), offsets)
		MOVQ(Mem{Base: offsets}, end)
		for _, entries := range []int{4, 1} {
			stride(fmt.Sprint(label, entries), at, end, entries, func() {
				if entries > 1 {
					if readOn(element(columns, at, 4)); weighted {
						readOn(element(values, at, k.bytes))
					}
				}
				for i := range entries {
					if prefetch {
						PREFETCHT1(element(src, k.index(element(ahead, at, 4).Offset(4*i)), 8))
					}
					row := element(src, k.index(element(columns, at, 4).Offset(4*i)), 8)
					if weight := k.register(); weighted {
						k.weight(element(values, at, k.bytes).Offset(int(k.bytes)*i), weight)
						k.fused(row, weight, sums[i])
					} else {
						k.add(row, sums[i], sums[i])
					}
				}
			})
		}
		k.add(sums[3], sums[2], sums[2])
		k.add(sums[2], sums[1], sums[1])
		k.add(sums[1], sums[0], sums[0])
		k.move(sums[0], Mem{Base: dst})
		ADDQ(U8(8<<k.shift), dst)
		JMP(LabelRef(label))
	}
	TESTQ(ahead, ahead)
	JZ(LabelRef("near"))
	LEAQ(element(columns, ahead, 4), ahead)
	TESTQ(values, values)
	JZ(LabelRef("farOnes"))
	loop("farWeighted", true, true)
	loop("farOnes", false, true)
	Label("near")
	TESTQ(values, values)
	JZ(LabelRef("ones"))
	loop("weighted", true, false)
	loop("ones", false, false)
	Label("done")
	finish()
}

// gatherRows is gather for eight doubles of each row of wider matrices. With ahead at 0 its prefetches are idle.
func gatherRows() {
	kernel("gatherRowsAVX2", "func(dst, src []float64, step int, offsets []int64, columns []int32, values []float64, ahead int)")
	dst, src, step, offsets, columns, values := base("dst"), base("src"), integer("step"), base("offsets"), base("columns"), base("values")
	rows, ahead, at := length("offsets"), integer("ahead"), GP64()
	rowAt := func(node Mem) Mem {
		index := GP64()
		MOVL(node, index.As32())
		IMULQ(step, index)
		return element(src, index, 8)
	}
	MOVQ(Mem{Base: offsets}, at)
	LEAQ(element(columns, ahead, 4), ahead)
	Label("row")
	DECQ(rows)
	JZ(LabelRef("done"))
	end, sums := GP64(), zeros(4, YMM)
	ADDQ(U8(8), offsets)
	MOVQ(Mem{Base: offsets}, end)
	for _, entries := range []int{2, 1} {
		stride(fmt.Sprint("entries", entries), at, end, entries, func() {
			readOn(element(columns, at, 4))
			readOn(element(values, at, 8))
			for i := range entries {
				PREFETCHT1(rowAt(element(ahead, at, 4).Offset(4 * i)))
				row, weight := rowAt(element(columns, at, 4).Offset(4*i)), YMM()
				VBROADCASTSD(element(values, at, 8).Offset(8*i), weight)
				VFMADD231PD(row, weight, sums[2*i])
				VFMADD231PD(row.Offset(32), weight, sums[2*i+1])
			}
		})
	}
	for half := range 2 {
		VADDPD(sums[2+half], sums[half], sums[half])
		VMOVUPD(sums[half], Mem{Base: dst, Disp: 32 * half})
	}
	LEAQ(element(dst, step, 8), dst)
	JMP(LabelRef("row"))
	Label("done")
	finish()
}

// exchange treats a cell's value and sum as one register, to which it adds (0, x).
func exchange() {
	kernel("exchangeAVX2", "func(cells [][2]float64, x float64, columns []int32) float64")
	cells, columns, at, step, totals := base("cells"), base("columns"), counter(), XMM(), zeros(4, XMM)
	Load(Param("x"), step)
	VUNPCKLPD(step, totals[0], step)
	end := length("columns")
	for _, entries := range []int{8, 1} {
		stride(fmt.Sprint("cells", entries), at, end, entries, func() {
			readOn(element(columns, at, 4))
			for i := range entries {
				place, cell := GP64(), XMM()
				MOVL(element(columns, at, 4).Offset(4*i), place.As32())
				ADDQ(place, place)
				VMOVUPD(element(cells, place, 8), cell)
				VADDSD(cell, totals[i%4], totals[i%4])
				VADDPD(step, cell, cell)
				VMOVUPD(cell, element(cells, place, 8))
			}
		})
	}
	for _, total := range totals[1:] {
		VADDSD(total, totals[0], totals[0])
	}
	Store(totals[0], ReturnIndex(0))
	RET()
}
