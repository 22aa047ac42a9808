package linalg

// cachedBytes is the size up to which an array read at random needs no prefetching.
const cachedBytes = 1 << 20

// prefetchDistance is how many indices ahead a kernel fetches rows of src, given
// how many follow its last. It is 0 where that is not needed or not possible.
func prefetchDistance[T Float](src []T, spare int) int {
	if len(src)*sizeOf[T]() <= cachedBytes || spare < farAhead {
		return 0
	}
	return farAhead
}

// farAhead is a whole number of edges of 2, 3 or 4 nodes. The kernels fetch into the
// second-level cache, which has room for several times as many misses as the first.
const farAhead = 120

// gatherVector sets dst to the product of some compressed rows with src. Nil values stand for ones.
func gatherVector(dst, src []float64, offsets []int64, columns []int32, values []float64) {
	if useAVX2 {
		gatherVectorAVX2(dst, src, offsets, columns, values, prefetchDistance(src, len(columns)-int(offsets[len(dst)])))
		return
	}
	for row := range dst {
		var sum float64
		if lo, hi := offsets[row], offsets[row+1]; values == nil {
			for _, column := range columns[lo:hi] {
				sum += src[column]
			}
		} else {
			for i, column := range columns[lo:hi] {
				sum += values[lo+int64(i)] * src[column]
			}
		}
		dst[row] = sum
	}
}

// gatherPanel is gatherVector for panels.
func gatherPanel(dst, src []float32, offsets []int64, columns []int32, values []float32) {
	if useAVX2 {
		gatherPanelAVX2(dst, src, offsets, columns, values, prefetchDistance(src, len(columns)-int(offsets[len(offsets)-1])))
		return
	}
	for row := range len(offsets) - 1 {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for at := offsets[row]; at < offsets[row+1]; at++ {
			x, v := (*[Lanes]float32)(src[int(columns[at])*Lanes:]), float32(1)
			if values != nil {
				v = values[at]
			}
			s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
			s4, s5, s6, s7 = s4+v*x[4], s5+v*x[5], s6+v*x[6], s7+v*x[7]
		}
		*(*[Lanes]float32)(dst[row*Lanes:]) = [Lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}

// gatherRows is gatherVector for the first Lanes columns of two matrices with this row step. It needs values.
func gatherRows(dst, src []float64, step int, offsets []int64, columns []int32, values []float64) {
	if useAVX2 {
		gatherRowsAVX2(dst, src, step, offsets, columns, values, prefetchDistance(src[:len(src)/2], len(columns)-int(offsets[len(offsets)-1])))
		return
	}
	for row := range len(offsets) - 1 {
		sum := dst[row*step:][:Lanes]
		clear(sum)
		for at := offsets[row]; at < offsets[row+1]; at++ {
			Axpy(sum, values[at], src[int(columns[at])*step:])
		}
	}
}
