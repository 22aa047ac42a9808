// Package score measures labels, against a truth or on the network alone.
package score

import (
	"math"

	"github.com/coterie/coterie/framework/network"
)

// Agreement says how close labels are to a truth.
type Agreement struct {
	// ARI is the adjusted Rand index of Hubert and Arabie.
	ARI float64 `json:"ari"`
	// AMI and NMI are the adjusted and the normalised mutual information, both
	// over the arithmetic mean of the two entropies.
	AMI float64 `json:"ami"`
	NMI float64 `json:"nmi"`
	// Errors counts the misplaced nodes under the best one-to-one matching of
	// communities to classes, and ErrorRate is their share of Scored.
	Errors    int     `json:"errors"`
	ErrorRate float64 `json:"error_rate"`
	// Scored counts the nodes that have a truth.
	Scored int `json:"scored"`
}

// Against scores labels on the nodes whose truth is known. A node left
// unassigned is an error. The other scores are each the lower of two readings,
// with such nodes all apart and all together, since either alone can reward
// leaving nodes out. With no node to score, all scores are 0.
func Against(labels, truth network.Labels) Agreement {
	t := cross(labels, truth)
	if t.total == 0 {
		return Agreement{}
	}
	a := Agreement{ARI: 1, AMI: 1, NMI: 1, Errors: t.total, Scored: t.total}
	for _, reading := range t.readings() {
		ami, nmi := reading.information()
		a.ARI, a.AMI, a.NMI = min(a.ARI, reading.rand()), min(a.AMI, ami), min(a.NMI, nmi)
	}
	for row, column := range t.match() {
		for _, c := range t.row(row) {
			if c.column == column {
				a.Errors -= int(c.count)
			}
		}
	}
	a.ErrorRate = float64(a.Errors) / float64(a.Scored)
	return a
}

// ARI is Against(a, b).ARI, without the cost of the other scores.
func ARI(a, b network.Labels) float64 {
	t := cross(a, b)
	if t.total == 0 {
		return 0
	}
	ari := 1.0
	for _, reading := range t.readings() {
		ari = min(ari, reading.rand())
	}
	return ari
}

// A tally is all that the scores need of a contingency table: the positive
// counts of its cells, its rows and its columns.
type tally struct {
	cells, rows, columns histogram
	total                int
}

// identical reports whether the two partitions are one.
func (t tally) identical() bool {
	cells := t.cells.groups()
	return cells == t.rows.groups() && cells == t.columns.groups()
}

func (t tally) rand() float64 {
	if t.identical() {
		return 1
	}
	pairs := func(n int) float64 { return float64(n) * float64(n-1) / 2 }
	both, first, second, all := t.cells.sum(pairs), t.rows.sum(pairs), t.columns.sum(pairs), pairs(t.total)
	onlyFirst, onlySecond := first-both, second-both
	return 2 * (both*(all-first-onlySecond) - onlyFirst*onlySecond) / (first*(all-second) + second*(all-first))
}

func (t tally) information() (ami, nmi float64) {
	if t.identical() {
		return 1, 1
	}
	if t.rows.groups() == 1 || t.columns.groups() == 1 {
		return 0, 0
	}
	// With S the sum of n log n, an entropy is (N log N - S) / N.
	all, cells := xLogX(t.total), t.cells.sum(xLogX)
	margins := t.rows.sum(xLogX) + t.columns.sum(xLogX)
	expected := expectedXLogX(t.rows, t.columns, t.total)
	return (cells - expected) / (margins/2 - expected), max(0, (all+cells-margins)/(all-margins/2))
}

func xLogX(n int) float64 { return float64(n) * math.Log(float64(max(n, 1))) }
