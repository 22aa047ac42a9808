package score

import "github.com/coterie/coterie/framework/parallel"

// negligible is the probability, relative to the mode's, at which a tail is cut.
const negligible = 1e-17

// expectedXLogX is the mean of the sum of n log n over the cells of a random
// table with these margins (Vinh, Epps and Bailey, 2010). A cell is
// hypergeometric and depends on two sizes only, so each pair of sizes is summed
// once, outwards from its mode.
func expectedXLogX(rows, columns histogram, total int) float64 {
	var small [1024]float64
	for n := range min(len(small), total+1) {
		small[n] = xLogX(n)
	}
	value := func(n int) float64 {
		if n < len(small) {
			return small[n]
		}
		return xLogX(n)
	}
	return parallel.Sum(len(rows), 32, func(lo, hi int) float64 {
		return rows[lo:hi].sum(func(a int) float64 {
			return columns.sum(func(b int) float64 {
				// rise is P(n+1) / P(n).
				rise := func(n int) float64 {
					return float64(a-n) * float64(b-n) / (float64(n+1) * float64(total-a-b+n+1))
				}
				mode := (a + 1) * (b + 1) / (total + 2)
				mass, sum := 1.0, value(mode)
				for n, p := mode, 1.0; n < min(a, b) && p > negligible; n++ {
					p *= rise(n)
					mass, sum = mass+p, sum+p*value(n+1)
				}
				for n, p := mode, 1.0; n > max(0, a+b-total) && p > negligible; n-- {
					p /= rise(n - 1)
					mass, sum = mass+p, sum+p*value(n-1)
				}
				return sum / mass
			})
		})
	})
}
