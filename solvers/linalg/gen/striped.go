package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	// stripeBits is linalg's, and placesAhead at most its farAhead.
	stripeBits, placesAhead = 18, 48
	// streams is the number of parts of the places that advance together, since each sum waits for the last one in its row.
	streams = 4
)

func init() {
	families["striped"] = func() {
		addPlaces(vectorRows)
		addPlaces(panelRows)
	}
}

func addPlaces(k rowKind) {
	kernel("addPlaces"+k.name+"AVX2", fmt.Sprintf("func(dst, src []%s, places []uint32, values []float64)", k.goType))
	dst, src, places, values, count := base("dst"), base("src"), base("places"), base("values"), length("places")
	row := func(array, index Register) Mem {
		if k.shift > 0 {
			SHLQ(U8(k.shift), index)
		}
		return element(array, index, 8)
	}
	source := func(place Mem) Mem {
		column := GP64()
		MOVL(place, column.As32())
		ANDL(U32(1<<stripeBits-1), column.As32())
		return row(src, column)
	}
	target := func(place Mem) Mem {
		index := GP64()
		MOVL(place, index.As32())
		SHRL(U8(stripeBits), index.As32())
		return row(dst, index)
	}
	add := func(at Register, weighted bool) {
		place, sum := element(places, at, 4), k.register()
		PREFETCHT1(source(place.Offset(4 * placesAhead)))
		if k.shift > 0 {
			PREFETCHT1(target(place.Offset(4 * placesAhead)))
		}
		to := target(place)
		if k.move(to, sum); weighted {
			k.fused(source(place), k.spread(element(values, at, 8)), sum)
		} else {
			k.add(source(place), sum, sum)
		}
		k.move(sum, to)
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
