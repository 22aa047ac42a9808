package linalg

// addInner adds a'b, row after row, to inner, where a and b are both vectors or both panels.
func addInner[T Float](inner []float64, a, b []T) {
	switch {
	case lanesOf[T]() == 1:
		inner[0] += Dot(view[float64](a), view[float64](b))
	case useAVX2:
		panelInnerAVX2(inner[:Lanes*Lanes], view[float32](a), view[float32](b[:len(a)]))
	default:
		panelInner(inner, view[float32](a), view[float32](b))
	}
}

// addMixed adds src times the square tile to dst, where both are vectors or both panels.
func addMixed[T Float](dst, src, tile []T) {
	switch {
	case lanesOf[T]() == 1:
		Axpy(dst, tile[0], src)
	case useAVX2:
		panelMixAVX2(view[float32](dst), view[float32](src[:len(dst)]), view[float32](tile[:Lanes*Lanes]))
	default:
		panelMix(view[float32](dst), view[float32](src), view[float32](tile))
	}
}

func panelInner(inner []float64, a, b []float32) {
	for i := range Lanes {
		var s0, s1, s2, s3, s4, s5, s6, s7 float32
		for at := 0; at < len(a); at += Lanes {
			v, x := a[at+i], (*[Lanes]float32)(b[at:])
			s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
			s4, s5, s6, s7 = s4+v*x[4], s5+v*x[5], s6+v*x[6], s7+v*x[7]
		}
		for j, sum := range [Lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
			inner[i*Lanes+j] += float64(sum)
		}
	}
}

func panelMix(dst, src, tile []float32) {
	for at := 0; at < len(dst); at += Lanes {
		out := (*[Lanes]float32)(dst[at:])
		s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
		for i, v := range (*[Lanes]float32)(src[at:]) {
			x := (*[Lanes]float32)(tile[i*Lanes:])
			s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
			s4, s5, s6, s7 = s4+v*x[4], s5+v*x[5], s6+v*x[6], s7+v*x[7]
		}
		*out = [Lanes]float32{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}
