package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func init() {
	families["scatter"] = func() {
		for _, k := range []rowKind{vectorRows, panelRows} {
			scatterSmall(k)
			scatterAny(k)
		}
	}
}

// spread loads a double into every lane of a row.
func (k rowKind) spread(double Mem) VecVirtual {
	weight := k.register()
	VMOVSD(double, weight.AsX())
	if k.shift > 0 {
		VCVTSD2SS(weight.AsX(), weight.AsX(), weight.AsX())
		VBROADCASTSS(weight.AsX(), weight)
	}
	return weight
}

// nextWeight spreads an edge's weight, and moves on by step bytes.
func (k rowKind) nextWeight(weights, step Register) VecVirtual {
	weight := k.spread(Mem{Base: weights})
	ADDQ(step, weights)
	return weight
}

// accumulate adds weight times v to a row in memory.
func (k rowKind) accumulate(row Mem, weight, v VecVirtual) {
	sum := k.register()
	k.move(row, sum)
	k.fused(weight, v, sum)
	k.move(sum, row)
}

// scatterSmall takes one or more edges of 2, 3 or 4 nodes. Sorted edges come in
// runs with one first node, whose sum stays in a register. Unless ahead is 0, it
// prefetches for the edge that lies so many members on, which must exist.
func scatterSmall(k rowKind) {
	kernel("scatterSmall"+k.name+"AVX2", fmt.Sprintf("func(dst, src []%s, members []int32, size int, weights []float64, step, ahead int)", k.goType))
	dst, src, members, weights := base("dst"), base("src"), base("members"), base("weights")
	end, step, ahead := length("members"), integer("step"), integer("ahead")
	LEAQ(element(members, end, 4), end)
	loop := func(label string, size int, prefetch bool) {
		Label(label)
		first, own, gained := k.index(Mem{Base: members}), k.register(), zeros(1, k.register)[0]
		k.move(element(src, first, 8), own)
		Label(label + "Edge")
		readOn(Mem{Base: members})
		for i := 1; prefetch && i < size; i++ {
			node := k.index(element(members, ahead, 4).Offset(4 * i))
			PREFETCHT1(element(src, node, 8))
			PREFETCHT1(element(dst, node, 8))
		}
		weight, others := k.nextWeight(weights, step), k.register()
		var nodes []Register
		var rows []VecVirtual
		for i := range size - 1 {
			nodes, rows = append(nodes, k.index(Mem{Base: members, Disp: 4 * (i + 1)})), append(rows, k.register())
			k.move(element(src, nodes[i], 8), rows[i])
			if i == 0 {
				VMOVAPS(rows[i], others)
			} else {
				k.add(rows[i], others, others)
			}
		}
		k.fused(weight, others, gained)
		for i, node := range nodes {
			rest := own
			for j, row := range rows {
				if next := k.register(); j != i {
					k.add(row, rest, next)
					rest = next
				}
			}
			k.accumulate(element(dst, node, 8), weight, rest)
		}
		ADDQ(U8(4*size), members)
		CMPQ(members, end)
		JAE(LabelRef(label + "Flush"))
		CMPQ(k.index(Mem{Base: members}), first)
		JE(LabelRef(label + "Edge"))
		Label(label + "Flush")
		k.add(element(dst, first, 8), gained, gained)
		k.move(gained, element(dst, first, 8))
		CMPQ(members, end)
		JB(LabelRef(label))
		finish()
	}
	for size := 2; size <= 4; size++ {
		if size < 4 {
			CMPQ(integer("size"), U8(size))
			JNE(LabelRef(fmt.Sprint("over", size)))
		}
		TESTQ(ahead, ahead)
		JZ(LabelRef(fmt.Sprint("near", size)))
		loop(fmt.Sprint("far", size), size, true)
		loop(fmt.Sprint("near", size), size, false)
		if size < 4 {
			Label(fmt.Sprint("over", size))
		}
	}
}

// scatterAny takes one or more edges of any size: those that offsets marks or, if it is
// nil, of one size. It prefetches for the member that lies ahead members on, which must exist.
func scatterAny(k rowKind) {
	kernel("scatterAny"+k.name+"AVX2", fmt.Sprintf("func(dst, src []%s, members []int32, size int, offsets []int64, edges int, weights []float64, step, ahead int)", k.goType))
	dst, src, members, offsets, weights := base("dst"), base("src"), base("members"), base("offsets"), base("weights")
	edges, step, start, end, at := integer("edges"), integer("step"), GP64(), counter(), GP64()
	ahead := integer("ahead")
	LEAQ(element(members, ahead, 4), ahead)
	Label("edge")
	MOVQ(end, start)
	ADDQ(integer("size"), end)
	TESTQ(offsets, offsets)
	JZ(LabelRef("marked"))
	MOVQ(Mem{Base: offsets}, start)
	ADDQ(U8(8), offsets)
	MOVQ(Mem{Base: offsets}, end)
	Label("marked")
	weight, sum := k.nextWeight(weights, step), zeros(1, k.register)[0]
	MOVQ(start, at)
	stride("sum", at, end, 1, func() {
		later := k.index(element(ahead, at, 4))
		PREFETCHT1(element(src, later, 8))
		PREFETCHT1(element(dst, later, 8))
		k.add(element(src, k.index(element(members, at, 4)), 8), sum, sum)
	})
	stride("spread", start, end, 1, func() {
		node, rest := k.index(element(members, start, 4)), k.register()
		k.sub(element(src, node, 8), sum, rest)
		k.accumulate(element(dst, node, 8), weight, rest)
	})
	DECQ(edges)
	JNZ(LabelRef("edge"))
	finish()
}
