package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() {
	families["vector"] = func() {
		axpy(single)
		axpy(double)
		dot()
		scalePanel()
	}
}

func axpy(p precision) {
	kernel("axpy"+p.name+"AVX2", fmt.Sprintf("func(dst []%[1]s, alpha %[1]s, src []%[1]s)", p.goType))
	dst, src, n, at, alpha := base("dst"), base("src"), length("dst"), counter(), p.spread("alpha", YMM())
	for _, vectors := range []int{4, 1} {
		stride(fmt.Sprint("by", vectors), at, n, vectors*32/int(p.bytes), func() {
			for i := range vectors {
				v := YMM()
				VMOVUPS(element(dst, at, p.bytes).Offset(32*i), v)
				p.packed(element(src, at, p.bytes).Offset(32*i), alpha, v)
				VMOVUPS(v, element(dst, at, p.bytes).Offset(32*i))
			}
		})
	}
	stride("tail", at, n, 1, func() {
		v := XMM()
		p.move(element(dst, at, p.bytes), v)
		p.scalar(element(src, at, p.bytes), alpha.AsX(), v)
		p.move(v, element(dst, at, p.bytes))
	})
	finish()
}

func dot() {
	kernel("dotAVX2", "func(a, b []float64) float64")
	a, b, n, at, sums := base("a"), base("b"), length("a"), counter(), zeros(4, YMM)
	for _, vectors := range []int{4, 1} {
		stride(fmt.Sprint("by", vectors), at, n, 4*vectors, func() {
			for i := range vectors {
				v := YMM()
				VMOVUPD(element(a, at, 8).Offset(32*i), v)
				VFMADD231PD(element(b, at, 8).Offset(32*i), v, sums[i])
			}
		})
	}
	VADDPD(sums[1], sums[0], sums[0])
	VADDPD(sums[3], sums[2], sums[2])
	VADDPD(sums[2], sums[0], sums[0])
	addAcross(sums[0])
	stride("tail", at, n, 1, func() {
		v := XMM()
		VMOVSD(element(a, at, 8), v)
		VFMADD231SD(element(b, at, 8), v, sums[0].AsX())
	})
	VZEROUPPER()
	Store(sums[0].AsX(), ReturnIndex(0))
	RET()
}

// scalePanel sets each row of dst to beta times that row of old, plus d times that row of src.
func scalePanel() {
	kernel("scalePanelAVX2", "func(dst []float32, beta float32, old []float32, d []float64, src []float32)")
	dst, old, d, src, beta := base("dst"), base("old"), base("d"), base("src"), single.spread("beta", YMM())
	row, offset := counter(), counter()
	stride("rows", row, length("d"), 1, func() {
		v := YMM()
		VCVTSD2SS(element(d, row, 8), beta.AsX(), v.AsX())
		VBROADCASTSS(v.AsX(), v)
		VMULPS(element(src, offset, 1), v, v)
		VFMADD231PS(element(old, offset, 1), beta, v)
		VMOVUPS(v, element(dst, offset, 1))
		ADDQ(U8(32), offset)
	})
	finish()
}
