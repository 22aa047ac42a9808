package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A Method says how far apart two clusters are.
type Method string

// The methods.
const (
	// Average is the mean distance between their members.
	Average Method = "average"
	// Complete is the largest such distance.
	Complete Method = "complete"
	// Single is the least.
	Single Method = "single"
	// Ward is the root of twice the rise in the sum of squares on joining them.
	Ward Method = "ward"
)

// A Merge joins two clusters. As in SciPy, with n leaves, cluster i < n is leaf
// i, and cluster n + m is the result of merge m.
type Merge struct {
	Left   int     `json:"left"`
	Right  int     `json:"right"`
	Height float64 `json:"height"`
}

// A Dendrogram is the n - 1 merges of n leaves, from the lowest.
type Dendrogram []Merge

// link builds the dendrogram of n things by following chains of nearest
// neighbours, in time n^2. It overwrites the n by n distances.
func (m Method) link(distances []float64, n int) Dendrogram {
	sizes := slices.Repeat([]float64{1}, n)
	merges := make(Dendrogram, 0, n)
	var chain []int
	for len(merges) < n-1 {
		if len(chain) == 0 {
			chain = append(chain, slices.IndexFunc(sizes, func(size float64) bool { return size > 0 }))
		}
		a, previous := chain[len(chain)-1], -1
		if len(chain) > 1 {
			previous = chain[len(chain)-2]
		}
		row, b := distances[a*n:][:n], previous
		for j, distance := range row {
			if sizes[j] > 0 && j != a && (b < 0 || distance < row[b]) {
				b = j
			}
		}
		if b != previous {
			chain = append(chain, b)
			continue
		}
		chain, merges = chain[:len(chain)-2], append(merges, Merge{a, b, row[b]})
		for j, size := range sizes {
			if size > 0 && j != a && j != b {
				// Rounding must not put a merge below its own parts.
				joined := max(row[b], m.joined(row[j], distances[b*n+j], row[b], sizes[a], sizes[b], size))
				distances[b*n+j], distances[j*n+b] = joined, joined
			}
		}
		sizes[a], sizes[b] = 0, sizes[a]+sizes[b]
	}
	return merges.numbered()
}

// joined is the distance from the union of clusters a and b to cluster c, by the
// formula of Lance and Williams.
func (m Method) joined(ac, bc, ab, a, b, c float64) float64 {
	switch m {
	case Complete:
		return max(ac, bc)
	case Single:
		return min(ac, bc)
	case Ward:
		return math.Sqrt(((a+c)*ac*ac + (b+c)*bc*bc - c*ab*ab) / (a + b + c))
	}
	return (a*ac + b*bc) / (a + b)
}

// numbered sorts merges that name each cluster by a leaf, the union taking the
// right one's, and gives the clusters their numbers.
func (d Dendrogram) numbered() Dendrogram {
	slices.SortStableFunc(d, func(x, y Merge) int { return cmp.Compare(x.Height, y.Height) })
	number := make([]int, len(d)+1)
	for leaf := range number {
		number[leaf] = leaf
	}
	for m, merge := range d {
		a, b := number[merge.Left], number[merge.Right]
		d[m].Left, d[m].Right, number[merge.Right] = min(a, b), max(a, b), len(number)+m
	}
	return d
}

// cut labels the leaves by the k clusters that the last merges join.
func (d Dendrogram) cut(k int) network.Labels {
	n := len(d) + 1
	kept := d[:max(0, n-k)]
	root := make(network.Labels, n+len(kept))
	for i := range root {
		root[i] = int32(i)
	}
	for m, merge := range slices.Backward(kept) {
		root[merge.Left], root[merge.Right] = root[n+m], root[n+m]
	}
	return root[:n].BySize()
}

// above is the number of clusters that are more than height apart.
func (d Dendrogram) above(height float64) int {
	count := 1
	for _, merge := range d {
		if merge.Height > height {
			count++
		}
	}
	return count
}
