package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	// stripeBits is linalg's, and placesAhead at most its farAhead.
	stripeBits, placesAhead = 18, 32
	// streams is the number of parts of the places that advance together, since each sum waits for the last one in its row.
	streams = 4
)

func init() { families["striped"] = addPlaces }

func addPlaces() {
	kernel("addPlacesAVX2", "func(dst, src []float32, places []uint32, values []float32)")
	dst, src, places, values, count := base("dst"), base("src"), base("places"), base("values"), length("places")
	source := func(place Register) Mem {
		ANDL(U32(1<<stripeBits-1), place.(GP).As32())
		SHLQ(U8(5), place)
		return element(src, place, 1)
	}
	add := func(at Register, weighted bool) {
		place, row, sum := GP64(), GP64(), YMM()
		MOVL(element(places, at, 4).Offset(4*placesAhead), place.As32())
		PREFETCHT1(source(place))
		MOVL(element(places, at, 4), place.As32())
		MOVQ(place, row)
		SHRQ(U8(stripeBits), row)
		SHLQ(U8(5), row)
		if VMOVUPS(source(place), sum); weighted {
			weight := YMM()
			VBROADCASTSS(element(values, at, 4), weight)
			VFMADD213PS(element(dst, row, 1), weight, sum)
		} else {
			VADDPS(element(dst, row, 1), sum, sum)
		}
		VMOVUPS(sum, element(dst, row, 1))
	}
	part := GP64()
	MOVQ(count, part)
	SHRQ(U8(bits.TrailingZeros(streams)), part)
	loop := func(label string, weighted bool) {
		Label(label)
		at, other := counter(), GP64()
		stride(label+"Streams", at, part, 1, func() {
			add(at, weighted)
			for i, last := 1, at; i < streams; i, last = i+1, other {
				LEAQ(element(last, part, 1), other)
				add(other, weighted)
			}
		})
		IMUL3Q(U32(streams), part, at)
		stride(label+"Rest", at, count, 1, func() { add(at, weighted) })
		finish()
	}
	TESTQ(values, values)
	JZ(LabelRef("ones"))
	loop("weighted", true)
	loop("ones", false)
}
