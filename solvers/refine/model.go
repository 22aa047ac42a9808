package refine

import (
	"iter"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const nodeGrain = 2048

// rows is a sparse matrix whose columns may come in any order, and repeat.
type rows struct {
	offsets []int64
	others  []int32
	// weights is nil when all are 1.
	weights []float32
}

func (r *rows) nodes() int { return len(r.offsets) - 1 }

func (r *rows) neighbours(node int32) []int32 { return r.others[r.offsets[node]:r.offsets[node+1]] }

// weightsFrom is the weights from an entry on, or nil.
func (r *rows) weightsFrom(entry int64) []float32 {
	if r.weights == nil {
		return nil
	}
	return r.weights[entry:]
}

// weightsOf starts with the weights of a node's row, or is nil.
func (r *rows) weightsOf(node int32) []float32 { return r.weightsFrom(r.offsets[node]) }

func (r *rows) weight(entry int64) float64 {
	if r.weights == nil {
		return 1
	}
	return float64(r.weights[entry])
}

// A model is a network laid out for moving nodes. A node's row has, for each of
// its edges in turn, the edge's other nodes. So the rows are also the matrix W.
type model struct {
	rows
	channels []channel
	// slots counts the rates of all channels, and active the nodes with an edge, other than centres.
	slots, active int
	// firstCentre is the number of nodes before the centres of stars.
	firstCentre int
	// uneven says that the edges came with weights.
	uneven bool
	// unlifted is the network before its tables were lifted, or nil if it has none.
	unlifted *network.Network
	// Node v has the runs from firstRun[v] to firstRun[v+1].
	firstRun []int64
	runs     []run
}

// A run is the part of a row that belongs to one channel.
type run struct {
	channel, length int32
	degree          float64
}

func (m *model) runsOf(node int32) []run { return m.runs[m.firstRun[node]:m.firstRun[node+1]] }

// edgesIn counts the edges that make up a run.
func (m *model) edgesIn(r run) float64 { return float64(r.length) / m.channels[r.channel].entries() }

// spans yields each run of a node with its first entry.
func (m *model) spans(node int32) iter.Seq2[int64, *run] {
	return func(yield func(int64, *run) bool) {
		at := m.offsets[node]
		for i := m.firstRun[node]; i < m.firstRun[node+1] && yield(at, &m.runs[i]); i++ {
			at += int64(m.runs[i].length)
		}
	}
}

// sizeAt is the size of the edge that gave a node's row its entry at this place.
func (m *model) sizeAt(node int32, place int) int {
	runs := m.runsOf(node)
	for ; place >= int(runs[0].length); runs = runs[1:] {
		place -= int(runs[0].length)
	}
	return m.channels[runs[0].channel].size
}

func accumulate(counts []int64) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// groupBy sorts the indices of keys by key, leaving out negative ones. Those of
// key g are order[first[g]:first[g+1]].
func groupBy(keys []int32, groups int) (first []int64, order []int32) {
	first = make([]int64, groups+1)
	for _, key := range keys {
		if key >= 0 {
			first[key+1]++
		}
	}
	accumulate(first)
	order, next := make([]int32, first[groups]), slices.Clone(first)
	for i, key := range keys {
		if key >= 0 {
			order[next[key]] = int32(i)
			next[key]++
		}
	}
	return first, order
}

// A channel has these sums over nodes: of degrees and their squares, of squared weights, and of 1.
const (
	sumOfDegrees = iota
	sumOfSquaredDegrees
	sumOfSquaredWeights
	sumOfOnes
	sumsOfChannel
)

// sumDegrees sets the degrees of some nodes' runs. It adds to each channel's sums, and then to the count of nodes with an edge.
func (m *model) sumDegrees(lo, hi int, sums []float64) {
	for node := int32(lo); node < int32(hi); node++ {
		if int(node) < m.firstCentre {
			sums[len(sums)-1] += float64(min(1, len(m.runsOf(node))))
		}
		for at, r := range m.spans(node) {
			sum, square := m.weighRun(at, r)
			others := float64(m.channels[r.channel].size - 1)
			r.degree = sum / others
			own := sums[r.channel*sumsOfChannel:][:sumsOfChannel]
			own[sumOfDegrees] += r.degree
			own[sumOfSquaredDegrees] += r.degree * r.degree
			own[sumOfSquaredWeights] += square / others
			own[sumOfOnes]++
		}
	}
}

// measure finds the degrees, and from them what each channel's weights are worth.
func (m *model) measure() {
	all := parallel.Sums(m.nodes(), max(4*nodeGrain, m.nodes()/16), len(m.channels)*sumsOfChannel+1, m.sumDegrees)
	m.active, m.slots = int(all[len(all)-1]), 0
	for i := range m.channels {
		sums := all[i*sumsOfChannel:]
		c := &m.channels[i]
		c.slot, m.slots = m.slots, m.slots+c.slots()
		c.volume, c.grain = sums[sumOfDegrees], sums[sumOfSquaredDegrees]
		c.total, c.grain, c.thin = c.volume/float64(c.size), c.grain/(c.volume*c.volume), 1
		// The two signs of one layer exclude each other, and so share their variance.
		mixed := c.negative && i > 0 && m.channels[i-1].layer == c.layer ||
			i+1 < len(m.channels) && m.channels[i+1].negative && m.channels[i+1].layer == c.layer
		if c.class == 2 && !mixed && c.volume*c.grain*c.grain*c.volume > sums[sumOfSquaredWeights]/1000 {
			// A nearly complete graph's noise is its few missing edges, whose tails are heavy. So each node counts as lacking up to two more.
			c.thin = max(0, m.unexplained(int32(i)))
			c.thin = min(1, c.thin+2*max(0, 1-4*c.thin)/sums[sumOfOnes])
		}
		c.heft = sums[sumOfSquaredWeights] / c.volume
		if c.facing < 0 {
			// A node is in an edge once at most, which thins the variance by the mean chance that it is.
			members := &m.channels[i-1]
			c.thin = min(1, max(leastThin, 1-m.starSize(i)*(members.grain-c.heft/c.volume)))
			members.thin, members.unit = c.thin, c.thin*c.heft
		}
		if c.unit = c.thin * c.heft; c.sampled() {
			c.unit *= cycles
		} else if c.layer == everyLayer {
			c.unit, c.thin = 1, 1/c.heft
		}
	}
	overlap := m.overlap()
	for i := 0; i < len(m.channels) && m.channels[i].class != star; i++ {
		m.channels[i].thin *= overlap
		m.channels[i].unit *= overlap
	}
}

// unexplained is the mean, over some thousands of nodes, of the share of each one's squared weights in a channel that is left when what the degrees
// predict is taken from them. Nodes count alike, or a nearly complete core would make each edge of its periphery count for many.
func (m *model) unexplained(index int32) float64 {
	c, degrees := &m.channels[index], parallel.Make[float64](m.nodes())
	parallel.For(m.nodes(), 8*nodeGrain, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			for _, r := range m.runsOf(int32(node)) {
				if r.channel == index {
					degrees[node] = r.degree
				}
			}
		}
	})
	scale, second := 1/(c.volume*(1-c.grain)), c.grain*c.volume*c.volume
	stride := 1 + m.nodes()>>14
	sums := parallel.Sums(m.nodes()/stride, nodeGrain/8, 2, func(lo, hi int, sums []float64) {
		for node := lo * stride; node < hi*stride; node += stride {
			for at, r := range m.spans(int32(node)) {
				if r.channel == index {
					_, squares := m.weighRun(at, r)
					pull, along := scale*r.degree, weighValues(m.others[at:][:r.length], m.weightsFrom(at), degrees)
					sums[0], sums[1] = sums[0]+max(0, pull*(2*along-pull*(second-r.degree*r.degree))/squares), sums[1]+1
				}
			}
		}
	})
	return 1 - sums[0]/max(1, sums[1])
}

// weighRun adds up the weights of the run that starts at this entry, and their squares.
func (m *model) weighRun(at int64, r *run) (sum, squares float64) {
	if m.weights == nil {
		return float64(r.length), float64(r.length)
	}
	for _, w := range m.weights[at : at+int64(r.length)] {
		sum, squares = sum+float64(w), squares+float64(w)*float64(w)
	}
	return sum, squares
}

// weighValues adds up the values of some nodes, times their weights unless those are nil.
func weighValues(nodes []int32, weights []float32, values []float64) (sum float64) {
	for i, node := range nodes {
		if weights == nil {
			sum += values[node]
		} else {
			sum += float64(weights[i]) * values[node]
		}
	}
	return sum
}
