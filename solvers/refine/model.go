package refine

import (
	"iter"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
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
	// slots counts the rates of all channels, and active the nodes with an edge.
	slots, active int
	// uneven says that the edges came with weights.
	uneven bool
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

// spans yields each run of a node with its first entry.
func (m *model) spans(node int32) iter.Seq2[int64, *run] {
	return func(yield func(int64, *run) bool) {
		at := m.offsets[node]
		for i := m.firstRun[node]; i < m.firstRun[node+1] && yield(at, &m.runs[i]); i++ {
			at += int64(m.runs[i].length)
		}
	}
}

// newModel lays out a canonical network. Left, if not nil, marks whole components to leave out.
func newModel(n *network.Network, left []bool) *model {
	if n.Directed() {
		n = n.Undirected()
	}
	sources := sourcesOf(n, left)
	m := &model{rows: rows{offsets: make([]int64, n.Nodes+1)}}
	weighted := false
	for _, s := range sources {
		s.slot = m.slots
		m.channels, m.slots = append(m.channels, s.channel), m.slots+s.slots()
		m.uneven = m.uneven || s.from.Weights != nil
		weighted = weighted || s.sampled() || m.uneven
		for members := range s.stored(nil) {
			for _, node := range members {
				m.offsets[node+1] += int64(s.size - 1)
			}
		}
	}
	accumulate(m.offsets)
	if m.others = linalg.Make[int32](int(m.offsets[n.Nodes])); weighted {
		m.weights = linalg.Make[float32](len(m.others))
	}
	m.fill(sources)
	m.measure()
	return m
}

func accumulate(counts []int64) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// fill writes the rows channel by channel, and then the runs.
func (m *model) fill(sources []source) {
	next, done := linalg.Make[int64](m.nodes()), slices.Clone(m.offsets)
	copy(next, m.offsets)
	var owners []int32
	var found []run
	for c, s := range sources {
		// Writes at random are what takes the time, so each thread reads all edges and writes its own rows.
		weights, threads := s.weights(), parallel.Workers(s.count()>>16)
		parallel.For(m.nodes(), parallel.Chunks(m.nodes(), threads), func(lo, hi int) { m.write(&s, weights, next, int32(lo), int32(hi)) })
		claim := func(node int32) {
			if next[node] > done[node] {
				owners, found = append(owners, node), append(found, run{channel: int32(c), length: int32(next[node] - done[node])})
				done[node] = next[node]
			}
		}
		if s.count() > m.nodes()/8 {
			for node := range int32(m.nodes()) {
				claim(node)
			}
			continue
		}
		for members := range s.stored(nil) {
			for _, node := range members {
				claim(node)
			}
		}
	}
	var order []int32
	m.firstRun, order = groupBy(owners, m.nodes())
	m.runs = make([]run, len(found))
	for i, from := range order {
		m.runs[i] = found[from]
	}
}

// write appends a source's edges to the rows from lo up to hi. It takes a batch
// through one short loop after another, so that their misses of the cache overlap.
func (m *model) write(s *source, weights []float32, next []int64, lo, hi int32) {
	size := int32(s.size)
	var mine []int32
	var places []int64
	for members, batch := range s.stored(weights) {
		mine, places = slices.Grow(mine[:0], len(members))[:len(members)], places[:0]
		count := 0
		for i, node := range members {
			mine[count] = int32(i)
			count += int(uint32((lo-1-node)&(node-hi)) >> 31)
		}
		for _, i := range mine[:count] {
			places = append(places, next[members[i]])
			next[members[i]] += int64(size - 1)
		}
		for k, at := range places {
			i := mine[k]
			if size == 2 {
				m.others[at] = members[i^1]
				continue
			}
			for j, first := int32(0), i-i%size; j < size-1; j++ {
				m.others[at+int64(j)] = members[first+j+int32(uint32(i-first-j-1)>>31)] // Members from i on move up by one.
			}
		}
		for k := 0; m.weights != nil && k < count; k++ {
			for j := range int64(size - 1) {
				m.weights[places[k]+j] = batch[mine[k]/size]
			}
		}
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

// measure finds the degrees, and from them what each channel's weights are worth.
func (m *model) measure() {
	squares, present := make([]float64, len(m.channels)), make([]float64, len(m.channels))
	m.active = 0
	for i := range m.channels {
		m.channels[i].volume, m.channels[i].grain = 0, 0
	}
	for node := range int32(m.nodes()) {
		m.active += min(1, len(m.runsOf(node)))
		for at, r := range m.spans(node) {
			c := &m.channels[r.channel]
			sum, square := float64(r.length), float64(r.length)
			if m.weights != nil {
				sum, square = 0, 0
				for _, w := range m.weights[at : at+int64(r.length)] {
					sum, square = sum+float64(w), square+float64(w)*float64(w)
				}
			}
			r.degree = sum / float64(c.size-1)
			c.volume += r.degree
			c.grain += r.degree * r.degree
			squares[r.channel] += square / float64(c.size-1)
			present[r.channel]++
		}
	}
	for i := range m.channels {
		c := &m.channels[i]
		c.total, c.grain, c.thin = c.volume/float64(c.size), c.grain/(c.volume*c.volume), 1
		// The two signs of one layer exclude each other, and so share their variance.
		mixed := c.negative && i > 0 && m.channels[i-1].layer == c.layer ||
			i+1 < len(m.channels) && m.channels[i+1].negative && m.channels[i+1].layer == c.layer
		if c.class == 2 && !mixed && c.volume*c.grain*c.grain*c.volume > squares[i]/1000 {
			// Degrees fit only to within 1 in the number of nodes, which bounds what a residual can mean.
			c.thin = min(1, max(m.residual(int32(i))/squares[i], 1/present[i]))
		}
		c.heft = squares[i] / c.volume
		if c.unit = c.thin * c.heft; c.sampled() {
			c.unit *= cycles
		}
	}
}

// residual adds up, over ordered pairs of nodes, the squared difference between
// a channel's weight and what the degrees predict.
func (m *model) residual(index int32) float64 {
	c, degrees := &m.channels[index], make([]float64, m.nodes())
	var fourth float64
	for node := range int32(m.nodes()) {
		for _, r := range m.runsOf(node) {
			if r.channel == index {
				degrees[node] = r.degree
				fourth += r.degree * r.degree * r.degree * r.degree
			}
		}
	}
	scale, second := 1/(c.volume*(1-c.grain)), c.grain*c.volume*c.volume
	return scale*scale*(second*second-fourth) + parallel.Sum(m.nodes(), nodeGrain, func(lo, hi int) (sum float64) {
		for node := int32(lo); node < int32(hi); node++ {
			for at, r := range m.spans(node) {
				for e := at; r.channel == index && e < at+int64(r.length); e++ {
					sum += m.weight(e) * (m.weight(e) - 2*scale*r.degree*degrees[m.others[e]])
				}
			}
		}
		return sum
	})
}

// only is the model without the edges of the channels whose bond is 0.
func (m *model) only(bonds []float64) *model {
	if !slices.Contains(bonds, 0) {
		return m
	}
	part := &model{channels: m.channels, slots: m.slots, firstRun: make([]int64, m.nodes()+1)}
	part.offsets = make([]int64, m.nodes()+1)
	for node := range int32(m.nodes()) {
		for at, r := range m.spans(node) {
			if end := at + int64(r.length); bonds[r.channel] != 0 {
				part.runs, part.others = append(part.runs, *r), append(part.others, m.others[at:end]...)
				if m.weights != nil {
					part.weights = append(part.weights, m.weights[at:end]...)
				}
			}
		}
		part.offsets[node+1], part.firstRun[node+1] = int64(len(part.others)), int64(len(part.runs))
		part.active += min(1, len(part.runsOf(node)))
	}
	return part
}
