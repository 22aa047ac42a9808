package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// streamAhead is how many bytes ahead a panel is prefetched. Chunks are too short for the processor to notice the stream.
const streamAhead = 4096

func init() {
	families["slab"] = func() {
		panelInner()
		panelMix()
	}
}

func panelInner() {
	kernel("panelInnerAVX2", "func(inner []float64, a, b []float32)")
	inner, a, b, at, sums := base("inner"), base("a"), base("b"), counter(), zeros(8, YMM)
	stride("rows", at, length("a"), 8, func() {
		row := YMM()
		PREFETCHT1(element(a, at, 4).Offset(streamAhead))
		VMOVUPS(element(b, at, 4), row)
		for i, sum := range sums {
			v := YMM()
			VBROADCASTSS(element(a, at, 4).Offset(4*i), v)
			VFMADD231PS(row, v, sum)
		}
	})
	for i, sum := range sums {
		high := XMM()
		VEXTRACTF128(U8(1), sum, high)
		for j, half := range []Register{sum.AsX(), high} {
			wide, to := YMM(), Mem{Base: inner, Disp: 64*i + 32*j}
			VCVTPS2PD(half, wide)
			VADDPD(to, wide, wide)
			VMOVUPD(wide, to)
		}
	}
	finish()
}

func panelMix() {
	kernel("panelMixAVX2", "func(dst, src, tile []float32)")
	dst, src, tile, at := base("dst"), base("src"), base("tile"), counter()
	var rows []VecVirtual
	for i := range 8 {
		rows = append(rows, YMM())
		VMOVUPS(Mem{Base: tile, Disp: 32 * i}, rows[i])
	}
	// Several rows at once hide the latency of each row's chain of sums.
	for _, together := range []int{4, 1} {
		stride(map[int]string{4: "fours", 1: "ones"}[together], at, length("dst"), 8*together, func() {
			var sums []VecVirtual
			for r := range together {
				if r%2 == 0 {
					PREFETCHT1(element(src, at, 4).Offset(streamAhead + 32*r))
				}
				sums = append(sums, YMM())
				VMOVUPS(element(dst, at, 4).Offset(32*r), sums[r])
			}
			for i, row := range rows {
				for r, sum := range sums {
					v := YMM()
					VBROADCASTSS(element(src, at, 4).Offset(32*r+4*i), v)
					VFMADD231PS(row, v, sum)
				}
			}
			for r, sum := range sums {
				VMOVUPS(sum, element(dst, at, 4).Offset(32*r))
			}
		})
	}
	finish()
}
