package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A row of a strip is four registers of doubles.
const stripVectors, stripBytes = 4, 128

func init() {
	families["strip"] = func() {
		rotateStrip()
		reflectStrip()
		updateAndMultiply()
	}
}

func broadcastDouble(from Mem) VecVirtual {
	v := YMM()
	VBROADCASTSD(from, v)
	return v
}

// rotateStrip takes one or more rotations. The row that two of them share stays in registers.
func rotateStrip() {
	kernel("rotateStripAVX2", "func(strip, rotations []float64)")
	strip, rotations, at := base("strip"), base("rotations"), length("rotations")
	var carried []VecVirtual
	for j := range stripVectors {
		carried = append(carried, YMM())
		VMOVUPD(Mem{Base: strip, Disp: 32 * j}, carried[j])
	}
	Label("rotation")
	cos, sin := broadcastDouble(element(rotations, at, 8).Offset(-16)), broadcastDouble(element(rotations, at, 8).Offset(-8))
	for j, x := range carried {
		y, out := YMM(), YMM()
		VMOVUPD(Mem{Base: strip, Disp: stripBytes + 32*j}, y)
		VMULPD(y, sin, out)
		VFMADD231PD(x, cos, out)
		VMOVUPD(out, Mem{Base: strip, Disp: 32 * j})
		VMULPD(y, cos, y)
		VFNMADD213PD(y, sin, x)
	}
	ADDQ(U32(stripBytes), strip)
	SUBQ(U8(2), at)
	JG(LabelRef("rotation"))
	for j, x := range carried {
		VMOVUPD(x, Mem{Base: strip, Disp: 32 * j})
	}
	finish()
}

func reflectStrip() {
	kernel("reflectStripAVX2", "func(strip, u []float64)")
	u, along := base("u"), zeros(stripVectors, YMM)
	eachRow := func(label string, body func(entries Mem, v, along VecVirtual)) {
		row, at := base("strip"), counter()
		stride(label, at, length("u"), 1, func() {
			v := broadcastDouble(element(u, at, 8))
			for j := range along {
				body(Mem{Base: row, Disp: 32 * j}, v, along[j])
			}
			ADDQ(U32(stripBytes), row)
		})
	}
	eachRow("project", func(entries Mem, v, along VecVirtual) { VFMADD231PD(entries, v, along) })
	eachRow("subtract", func(entries Mem, v, along VecVirtual) {
		x := YMM()
		VMOVUPD(entries, x)
		VFNMADD231PD(v, along, x)
		VMOVUPD(x, entries)
	})
	finish()
}

// updateAndMultiply takes the odd entries of each row first, so that all rows
// meet y in the same groups of four, and its stores are forwarded.
func updateAndMultiply() {
	kernel("updateAndMultiplyAVX2", "func(a []float64, step int, u, w, x, y []float64)")
	a, step, u, w, x, y, n, i := base("a"), integer("step"), base("u"), base("w"), base("x"), base("y"), length("y"), counter()
	stride("rows", i, n, 1, func() {
		ui, wi, xi := broadcastDouble(element(u, i, 8)), broadcastDouble(element(w, i, 8)), broadcastDouble(element(x, i, 8))
		first, sums, j, odd := XMM(), zeros(2, YMM), GP64(), GP64()
		VMOVSD(element(a, i, 8), first)
		VFNMADD231SD(ui.AsX(), wi.AsX(), first)
		VFNMADD231SD(ui.AsX(), wi.AsX(), first)
		VMOVSD(first, element(a, i, 8))
		VMULSD(xi.AsX(), first, first)
		LEAQ(Mem{Base: i, Disp: 1}, j)
		MOVQ(n, odd)
		SUBQ(j, odd)
		ANDQ(U8(3), odd)
		ADDQ(j, odd)
		entries := func(offset int, move, minus, plus func(...Op), v, t, ui, wi, xi, sum Register) {
			at := func(array Register) Mem { return element(array, j, 8).Offset(offset) }
			move(at(a), v)
			minus(at(w), ui, v)
			minus(at(u), wi, v)
			move(v, at(a))
			plus(at(x), v, sum)
			move(at(y), t)
			plus(xi, v, t)
			move(t, at(y))
		}
		stride("odd", j, odd, 1, func() {
			entries(0, VMOVSD, VFNMADD231SD, VFMADD231SD, XMM(), XMM(), ui.AsX(), wi.AsX(), xi.AsX(), first)
		})
		for _, vectors := range []int{2, 1} {
			stride(fmt.Sprint("by", vectors), j, n, 4*vectors, func() {
				for k := range vectors {
					entries(32*k, VMOVUPD, VFNMADD231PD, VFMADD231PD, YMM(), YMM(), ui, wi, xi, sums[k])
				}
			})
		}
		VADDPD(sums[1], sums[0], sums[0])
		addAcross(sums[0])
		VADDSD(sums[0].AsX(), first, first)
		VADDSD(element(y, i, 8), first, first)
		VMOVSD(first, element(y, i, 8))
		LEAQ(element(a, step, 8), a)
	})
	finish()
}
