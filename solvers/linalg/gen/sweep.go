package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func init() {
	families["sweep"] = func() {
		for _, width := range []int{8, 16, 24, 32, 48, 64, 96} {
			sweepKernel(width)
		}
		recentreKernel()
	}
}

// A sweeper holds the registers that all parts of a sweep kernel share.
type sweeper struct {
	vectors         int
	source, at, end Register
}

func sweepKernel(width int) {
	kernel(fmt.Sprintf("sweep%dAVX2", width),
		"func(block, source, lengths []float32, couplings []uint64, offsets []int64, firstSum, far int, drag float32) float32")
	s := sweeper{width / 8, base("source"), GP64(), GP64()}
	block, lengths, updates := base("block"), base("lengths"), length("lengths")
	couplings, offsets, firstSum := base("couplings"), base("offsets"), integer("firstSum")
	drag, moved := single.spread("drag", YMM()), zeros(1, YMM)[0]

	Label("update")
	own := GP64()
	MOVQ(Mem{Base: offsets}, own)
	MOVQ(Mem{Base: offsets, Disp: 8}, s.end)
	LEAQ(Mem{Base: couplings, Index: own, Scale: 8}, own)
	LEAQ(Mem{Base: couplings, Index: s.end, Scale: 8}, s.end)
	LEAQ(Mem{Base: own, Disp: 8}, s.at)
	field := s.gather()
	row := s.pull(field, Mem{Base: own})
	row.Base = block
	VMOVSS(s.turn(field, row, drag).AsX(), Mem{Base: lengths})
	ADDQ(Imm(4), lengths)
	for k, move := range field {
		old := YMM()
		VMOVUPS(row.Offset(32*k), old)
		VMOVUPS(move, row.Offset(32*k))
		VSUBPS(old, move, move)
	}
	VADDPS(laneSquares(field), moved, moved)
	s.addToSums(field, firstSum)
	ADDQ(Imm(8), offsets)
	DECQ(updates)
	JNZ(LabelRef("update"))

	addLanes(moved)
	Store(moved.AsX(), ReturnIndex(0))
	finish()
}

// gather adds up the couplings from at to end, in enough separate sums to hide their latency.
func (s sweeper) gather() []VecVirtual {
	unroll := max(2, 4/s.vectors)
	sums := [][]VecVirtual{zeros(s.vectors, YMM)}
	for len(sums) < unroll && (len(sums)+1)*s.vectors <= 8 {
		sums = append(sums, zeros(s.vectors, YMM))
	}
	s.prefetch()
	last := GP64()
	LEAQ(Mem{Base: s.end, Disp: -8 * unroll}, last)
	CMPQ(s.at, last)
	JA(LabelRef("rest"))
	Label("group")
	readOn(Mem{Base: s.at})
	for k := range unroll {
		s.pull(sums[k%len(sums)], Mem{Base: s.at, Disp: 8 * k})
	}
	ADDQ(Imm(uint64(8*unroll)), s.at)
	CMPQ(s.at, last)
	JBE(LabelRef("group"))
	for _, sum := range sums[1:] {
		for k := range sum {
			VADDPS(sum[k], sums[0][k], sums[0][k])
		}
	}
	Label("rest")
	CMPQ(s.at, s.end)
	JAE(LabelRef("gathered"))
	s.pull(sums[0], Mem{Base: s.at})
	ADDQ(Imm(8), s.at)
	JMP(LabelRef("rest"))
	Label("gathered")
	return sums[0]
}

// sweepAhead is how many couplings ahead rows are prefetched, at most linalg's farAhead.
const sweepAhead = 48

// prefetch fetches as many rows as this update has, sweepAhead couplings on, unless far is 0.
func (s sweeper) prefetch() {
	at := integer("far")
	TESTQ(at, at)
	JZ(LabelRef("near"))
	LEAQ(Mem{Base: s.at, Disp: -8}, at)
	Label("far")
	index := GP64()
	MOVL(Mem{Base: at, Disp: 8 * sweepAhead}, index.As32())
	row := s.row(index)
	for offset := 0; offset < 32*s.vectors; offset += 64 {
		PREFETCHT1(row.Offset(offset))
	}
	ADDQ(Imm(8), at)
	CMPQ(at, s.end)
	JB(LabelRef("far"))
	Label("near")
}

// pull adds one coupling to the sum, and gives the place of its row.
func (s sweeper) pull(sum []VecVirtual, coupling Mem) Mem {
	index, weight := GP64(), YMM()
	MOVL(coupling, index.As32())
	row := s.row(index)
	VBROADCASTSS(coupling.Offset(4), weight)
	for k := range sum {
		VFMADD231PS(row.Offset(32*k), weight, sum[k])
	}
	return row
}

// row turns a row's index into its place in the source.
func (s sweeper) row(index Register) Mem {
	IMUL3Q(U32(32*s.vectors), index, index)
	return Mem{Base: s.source, Index: index, Scale: 1}
}

// turn replaces the field g by unit(g - drag |g| v), and gives the length that it divided by.
func (s sweeper) turn(field []VecVirtual, row Mem, drag VecVirtual) VecVirtual {
	back := rootOfSum(laneSquares(field))
	VMULPS(drag, back, back)
	for k := range field {
		VFNMADD231PS(row.Offset(32*k), back, field[k])
	}
	turned := rootOfSum(laneSquares(field))
	for k := range field {
		VDIVPS(turned, field[k], field[k])
	}
	return turned
}

// addToSums adds the move to the rows at the end of the couplings that are running
// sums. The node's own row, which comes first, is none, so the walk ends there.
func (s sweeper) addToSums(move []VecVirtual, firstSum Register) {
	index := GP64()
	Label("sums")
	SUBQ(Imm(8), s.end)
	MOVL(Mem{Base: s.end}, index.As32())
	CMPQ(index, firstSum)
	JB(LabelRef("done"))
	row := s.row(index)
	for k := range move {
		sum := YMM()
		VADDPS(row.Offset(32*k), move[k], sum)
		VMOVUPS(sum, row.Offset(32*k))
	}
	JMP(LabelRef("sums"))
	Label("done")
}

// laneSquares is the sum of the vectors' squares, lane by lane.
func laneSquares(x []VecVirtual) VecVirtual {
	sum := YMM()
	VMULPS(x[0], x[0], sum)
	for _, v := range x[1:] {
		VFMADD231PS(v, v, sum)
	}
	return sum
}

// rootOfSum puts the square root of the sum of the lanes in every lane.
func rootOfSum(x VecVirtual) VecVirtual {
	addLanes(x)
	VSQRTPS(x, x)
	return x
}

// addLanes puts the sum of the lanes in every lane.
func addLanes(x VecVirtual) {
	other := YMM()
	VPERM2F128(Imm(1), x, x, other)
	VADDPS(other, x, x)
	for _, shuffle := range []uint64{0x4e, 0xb1} {
		VPERMILPS(Imm(shuffle), x, other)
		VADDPS(other, x, x)
	}
}

func recentreKernel() {
	kernel("recentreAVX2", "func(block, mobility, shift []float32)")
	row, mobility, shift := base("block"), base("mobility"), base("shift")
	rows, width, one := length("mobility"), length("shift"), XMM()
	bits := GP32()
	MOVL(U32(math.Float32bits(1)), bits)
	VMOVD(bits, one)
	Label("row")
	weight, square, x, at := YMM(), zeros(1, YMM)[0], YMM(), counter()
	VBROADCASTSS(Mem{Base: mobility}, weight)
	stride("shift", at, width, 8, func() {
		VMOVUPS(element(row, at, 4), x)
		VFNMADD231PS(element(shift, at, 4), weight, x)
		VMOVUPS(x, element(row, at, 4))
		VFMADD231PS(x, x, square)
	})
	unit := rootOfSum(square)
	VDIVSS(unit.AsX(), one, unit.AsX())
	VBROADCASTSS(unit.AsX(), unit)
	VMULSS(unit.AsX(), weight.AsX(), weight.AsX())
	VMOVSS(weight.AsX(), Mem{Base: mobility})
	at = counter()
	stride("scale", at, width, 8, func() {
		VMULPS(element(row, at, 4), unit, x)
		VMOVUPS(x, element(row, at, 4))
	})
	LEAQ(element(row, width, 4), row)
	ADDQ(Imm(4), mobility)
	DECQ(rows)
	JNZ(LabelRef("row"))
	finish()
}
