package linalg

//go:generate go -C gen run .

// Axpy adds alpha times src to dst, on one thread.
func Axpy[T Float](dst []T, alpha T, src []T) {
	src = src[:len(dst)]
	switch {
	case !useAVX2:
		for i, v := range src {
			dst[i] += alpha * v
		}
	case sizeOf[T]() == 4:
		axpy32AVX2(view[float32](dst), float32(alpha), view[float32](src))
	default:
		axpy64AVX2(view[float64](dst), float64(alpha), view[float64](src))
	}
}

// Dot is the inner product of a and b, on one thread.
func Dot(a, b []float64) float64 {
	if b = b[:len(a)]; useAVX2 {
		return dotAVX2(a, b)
	}
	var sum float64
	for i, v := range b {
		sum += a[i] * v
	}
	return sum
}

// scaleRows sets the first len(d) rows of dst to beta old + Diag(d) src. All are vectors, or all panels.
func scaleRows[T Float](dst []T, beta T, old []T, d []float64, src []T) {
	lanes := lanesOf[T]()
	dst, old, src = dst[:len(d)*lanes], old[:len(d)*lanes], src[:len(d)*lanes]
	if lanes == Lanes && useAVX2 {
		scalePanelAVX2(view[float32](dst), float32(beta), view[float32](old), d, view[float32](src))
		return
	}
	for at := range dst {
		dst[at] = beta*old[at] + T(d[at/lanes])*src[at]
	}
}
