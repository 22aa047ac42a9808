package formats

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"sort"
	"sync/atomic"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// foldMatrices turns layers of a matrix's entries, as pairs of row and column,
// into edges. A symmetric matrix states each edge once though it shows it
// twice; any other is directed.
func (p *piece) foldMatrices(direction string) {
	folded := 0
	for i := range p.layers {
		l := &p.layers[i]
		l.Directed = true
		if direction != "directed" && p.isSymmetric(l) {
			keepUpper(l)
			folded++
		} else if direction == "" {
			p.note("the matrix is not symmetric, so entry (i, j) was read as an edge from i to j; --undirected adds the two directions")
		}
	}
	if folded == len(p.layers) {
		p.Details = append(p.Details, "symmetric")
	}
}

// isSymmetric also counts the diagonal among the changes, where keepUpper will drop it.
func (p *piece) isSymmetric(l *network.Layer) bool {
	if loops, ok := exactlyMirrored(l); ok {
		p.changes.Loops += loops
		return true
	}
	p.changes.Add(l.Canonicalize(p.names.Len()))
	return nearlyMirrored(l, p.names.Len())
}

// exactlyMirrored reports whether entries that are not 0 come in order, and those above the
// diagonal have the same fingerprint as those below. Its key is drawn afresh, so no file can be
// made to match by design, and chance does so once in 2^64. Seeking each mirror would miss the cache.
func exactlyMirrored(l *network.Layer) (loops int, ok bool) {
	key := [4]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}
	fold := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return high ^ low
	}
	var balance, diagonal atomic.Uint64
	disorder := parallel.Sum(l.Edges(), 1<<16, func(lo, hi int) float64 {
		var sum, loops uint64
		for e, m := lo, l.Members; e < hi; e++ {
			i, j, weight := m[2*e], m[2*e+1], l.Weight(e)
			if weight == 0 || e > 0 && int64(i)<<32|int64(j) <= int64(m[2*e-2])<<32|int64(m[2*e-1]) {
				return 1
			}
			pair := fold(uint64(min(i, j))<<32^uint64(max(i, j))^key[0], math.Float64bits(weight)^key[1])
			side := (j-i)>>31 - (i-j)>>31
			sum += uint64(side) * fold(pair^key[2], key[3])
			loops += uint64(1 - side*side)
		}
		balance.Add(sum)
		diagonal.Add(loops)
		return 0
	})
	return int(diagonal.Load()), disorder == 0 && balance.Load() == 0
}

// nearlyMirrored reports whether each of a matrix's sorted entries has its mirror
// image. Rounding may part them a little, and in a computed inverse a small entry errs as much as a typical one.
func nearlyMirrored(l *network.Layer, nodes int) bool {
	members, edges := l.Members, l.Edges()
	floor := 1e-4 * l.WeightRange().Total / float64(max(1, edges))
	rowStart := func(row int) int { return sort.Search(edges, func(e int) bool { return int(members[2*e]) >= row }) }
	// Each task takes the entries above the diagonal in a range of columns. The mirror of
	// one is the first unclaimed entry of its column's row. The ranges have equal areas.
	tasks := parallel.Workers(parallel.Chunks(edges, 1<<16))
	border := func(task int) int { return int(math.Ceil(float64(nodes) * math.Sqrt(float64(task)/float64(tasks)))) }
	upper := parallel.Sum(tasks, 1, func(task, _ int) (claimed float64) {
		lo, hi := border(task), border(task+1)
		next, end := make([]int, hi-lo), rowStart(hi)
		for e, first := end-1, rowStart(lo); e >= first; e-- {
			next[int(members[2*e])-lo] = e
		}
		for e := range end {
			i, j := members[2*e], members[2*e+1]
			if i > j || int(j) < lo || int(j) >= hi {
				continue
			}
			mirror := next[int(j)-lo]
			if mirror == edges || members[2*mirror] != j || members[2*mirror+1] != i {
				return math.NaN()
			}
			if a, b := l.Weight(e), l.Weight(mirror); a != b && (math.Abs(a-b) > max(floor, 1e-6*math.Abs(a)) || a == math.Trunc(a) && b == math.Trunc(b)) {
				return math.NaN()
			}
			next[int(j)-lo]++
			claimed++
		}
		return claimed
	})
	return 2*upper == float64(edges)
}

func keepUpper(l *network.Layer) {
	kept := 0
	// Every entry is written, since a branch would often be mispredicted.
	for e, m, weights := 0, l.Members, l.Weights; 2*e < len(m); e++ {
		i, j := m[2*e], m[2*e+1]
		if m[2*kept], m[2*kept+1] = i, j; weights != nil {
			weights[kept] = weights[e]
		}
		kept += int(uint32(i-j) >> 31)
	}
	l.Members, l.Directed = l.Members[:2*kept], false
	if l.Weights != nil {
		l.Weights = l.Weights[:kept]
	}
}

// fromIncidences turns the entries of a matrix of nodes by groups into a hyperedge for each column.
func (p *piece) fromIncidences(columns int64) error {
	entries := &p.layers[0]
	if err := checkClaim(columns, len(entries.Members)); err != nil {
		return err
	}
	if entries.Weights != nil {
		p.note("every entry but 0 was read as membership, whatever its size")
	}
	var nodes, groups []int32
	for e := range entries.Edges() {
		if entries.Weight(e) == 0 {
			continue
		}
		nodes, groups = append(nodes, entries.Members[2*e]), append(groups, entries.Members[2*e+1])
	}
	p.Format, p.layers[0] = "incidence-matrix", byGroup(nodes, groups, int(columns))
	return nil
}

// fromEntries makes a network of the entries of a matrix whose rows count from first.
func (p *piece) fromEntries(in *input, rows, columns int64, first int32) error {
	if err := p.number(rows, first); err != nil {
		return err
	}
	if in.Format == "incidence-matrix" {
		return p.fromIncidences(columns)
	}
	if rows != columns {
		return fmt.Errorf("the matrix has %d rows and %d columns, but must be square; for nodes by groups use --format incidence-matrix", rows, columns)
	}
	p.foldMatrices(in.Direction)
	return nil
}
