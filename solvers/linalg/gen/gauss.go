package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func init() { families["gauss"] = gauss }

// tileVectors registers of eight lanes hold one coordinate of a tile of targets.
const tileVectors = 4

// gauss emits the sums of a radial function over sources, for one tile of targets.
func gauss() {
	table, entries := GLOBL("gaussTable", RODATA|NOPTR), 0
	constant := func(value float64) Mem {
		for lane := range 8 {
			DATA(32*entries+4*lane, U32(math.Float32bits(float32(value))))
		}
		entries++
		return table.Offset(32 * (entries - 1))
	}
	toExponent, least := constant(-math.Log2E/2), constant(-80)
	// 2^f for |f| <= 1/2, highest power first, to a relative error of 1.1e-7.
	var series []Mem
	for _, c := range []float64{0.001321867248156007, 0.009671697938397842, 0.055508929524513334, 0.2402223800274116, 0.6931468559416912, 1} {
		series = append(series, constant(c))
	}
	radialTile("gaussianTileAVX2", func(square VecVirtual) VecVirtual {
		whole, power := YMM(), YMM()
		VMULPS(toExponent, square, square)
		VMAXPS(least, square, square)
		VCVTPS2DQ(square, whole)
		VCVTDQ2PS(whole, power)
		VSUBPS(power, square, square)
		VMOVUPS(series[0], power)
		for _, c := range series[1:] {
			VFMADD213PS(c, square, power)
		}
		VPSLLD(U8(23), whole, whole)
		VPADDD(whole, power, power)
		return power
	})
	radialTile("distanceTileAVX2", func(square VecVirtual) VecVirtual {
		VSQRTPS(square, square)
		return square
	})
}

// radialTile emits a twin of portableTile, for a function of the squared distance.
func radialTile(name string, radial func(square VecVirtual) VecVirtual) {
	kernel(name, "func(sums, tile, sources, weights []float32)")
	out, tile, tileEnd := base("sums"), base("tile"), length("tile")
	sources, weights, count := base("sources"), base("weights"), length("weights")
	LEAQ(element(tile, tileEnd, 4), tileEnd)
	sums := zeros(tileVectors, YMM)

	Label("source")
	squares, targets, value := zeros(tileVectors, YMM), GP64(), YMM()
	MOVQ(tile, targets)

	Label("coordinate")
	VBROADCASTSS(Mem{Base: sources}, value)
	for i, square := range squares {
		difference := YMM()
		VSUBPS(Mem{Base: targets, Disp: 32 * i}, value, difference)
		VFMADD231PS(difference, difference, square)
	}
	ADDQ(U8(4), sources)
	ADDQ(U32(32*tileVectors), targets)
	CMPQ(targets, tileEnd)
	JB(LabelRef("coordinate"))

	VBROADCASTSS(Mem{Base: weights}, value)
	for i, square := range squares {
		VFMADD231PS(value, radial(square), sums[i])
	}
	ADDQ(U8(4), weights)
	DECQ(count)
	JNZ(LabelRef("source"))

	for i, sum := range sums {
		VMOVUPS(sum, Mem{Base: out, Disp: 32 * i})
	}
	finish()
}
