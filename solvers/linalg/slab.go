package linalg

// addInner adds a'b, row after row, to inner, where a and b are both vectors or both panels.
func addInner[T Float](inner []float64, a, b []T) {
	switch a := any(a).(type) {
	case []float64:
		inner[0] += Dot(a, any(b).([]float64))
	case []float32:
		panelInner(inner, a, any(b).([]float32))
	}
}

// addMixed adds src times the square tile to dst, where both are vectors or both panels.
func addMixed[T Float](dst, src, tile []T) {
	if panel, ok := any(dst).([]float32); ok {
		panelMix(panel, any(src).([]float32), any(tile).([]float32))
		return
	}
	Axpy(dst, tile[0], src)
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
