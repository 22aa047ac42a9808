package linalg

// axpy adds alpha times src to dst.
func axpy[T Float](dst []T, alpha T, src []T) {
	for i, v := range src[:len(dst)] {
		dst[i] += alpha * v
	}
}

// dot is the inner product of a and b.
func dot(a, b []float64) float64 {
	var sum float64
	for i, v := range b[:len(a)] {
		sum += a[i] * v
	}
	return sum
}
