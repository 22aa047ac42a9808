package refine

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A tally adds up the edges under some labels.
type tally struct {
	// observed has the weight of the edges in which a community has each slot's majority.
	observed []float64
	// shares, grains and fourths have, for each channel, the sum over a community's
	// nodes of their share of the volume, of its square, and of its fourth power.
	shares, grains, fourths []float64
	// inner has, likewise, the weight of the entries between the community's own nodes, and innerSquares their squares.
	inner, innerSquares []float64
	// agreeing and heft are the sums of those two for each channel.
	agreeing, heft []float64
}

func (m *model) count(labels network.Labels, k int) tally {
	stripes := make([]tally, max(1, min(16, len(m.others)/max(1<<16, 16*k*m.slots))))
	parallel.Each(len(stripes), func(_, s int) {
		width := k * len(m.channels)
		t := tally{
			observed: make([]float64, k*m.slots), shares: make([]float64, width), grains: make([]float64, width), fourths: make([]float64, width),
			inner: make([]float64, width), innerSquares: make([]float64, width),
		}
		var around []int32
		for node, end := int32(m.nodes()*s/len(stripes)), int32(m.nodes()*(s+1)/len(stripes)); node < end; {
			first := m.offsets[node]
			around = appendLabels(around[:0], m.others[first:min(m.offsets[end], max(m.offsets[node+1], first+4*runEntries))], labels)
			for ; node < end && m.offsets[node+1]-first <= int64(len(around)); node++ {
				t.add(m, node, labels[node], around[m.offsets[node]-first:])
			}
		}
		stripes[s] = t
	})
	sum := stripes[0]
	for _, t := range stripes[1:] {
		floats.Add(sum.observed, t.observed)
		floats.Add(sum.shares, t.shares)
		floats.Add(sum.grains, t.grains)
		floats.Add(sum.fourths, t.fourths)
		floats.Add(sum.inner, t.inner)
		floats.Add(sum.innerSquares, t.innerSquares)
	}
	sum.agreeing, sum.heft = make([]float64, len(m.channels)), make([]float64, len(m.channels))
	for cell, weight := range sum.inner {
		sum.agreeing[cell%len(m.channels)] += weight
		sum.heft[cell%len(m.channels)] += sum.innerSquares[cell]
	}
	return sum
}

// add takes a node's own label, and that of each entry in its row.
func (t *tally) add(m *model, node, own int32, around []int32) {
	for at, r := range m.spans(node) {
		c, cell := &m.channels[r.channel], int(own)*len(m.channels)+int(r.channel)
		share := r.degree / c.volume
		t.shares[cell] += share
		t.grains[cell] += share * share
		t.fourths[cell] += share * share * share * share
		observed, others := t.observed[int(own)*m.slots+c.slot:], around[at-m.offsets[node]:][:r.length]
		if c.size == 2 {
			agreeing, heft := weighLabel(others, m.weightsFrom(at), own)
			observed[0] += agreeing / 2
			t.inner[cell] += agreeing
			t.innerSquares[cell] += heft
			continue
		}
		var agreeing, heft float64
		for e := 0; e < len(others); e += c.size - 1 {
			same, weight := countLabel(others[e:e+c.size-1], own), m.weight(at+int64(e))
			agreeing, heft = agreeing+weight*float64(same), heft+weight*weight*float64(same)
			if same+1 >= c.majority() {
				observed[same+1-c.majority()] += weight / float64(same+1)
			}
		}
		t.inner[cell] += agreeing
		t.innerSquares[cell] += heft
	}
}

// weighLabel adds up the weights of the entries with a label, and their squares. Nil weights stand for ones.
func weighLabel(labels []int32, weights []float32, label int32) (sum, squares float64) {
	if weights == nil {
		count := float64(countLabel(labels, label))
		return count, count
	}
	for i, other := range labels {
		bits := math.Float32bits(weights[i])
		if other != label { // On whole numbers this needs no branch.
			bits = 0
		}
		weight := float64(math.Float32frombits(bits))
		sum, squares = sum+weight, squares+weight*weight
	}
	return sum, squares
}

func countLabel(labels []int32, label int32) (count int) {
	for _, other := range labels {
		if other == label {
			count++
		}
	}
	return count
}
