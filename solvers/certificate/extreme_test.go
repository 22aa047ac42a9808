package certificate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// A long path takes more steps than there is room to keep, so most vectors are made twice.
func TestExtremeOfAPathIsASineWave(t *testing.T) {
	for _, nodes := range []int{40, 2000, 40_000} {
		var ends []int32
		for i := range int32(nodes - 1) {
			ends = append(ends, i, i+1)
		}
		p := newProgram(t, network.Graph(nodes, ends, nil).Canonical(), within)
		e, err := p.Extreme(t.Context(), 1e-3)
		if err != nil || !e.Converged {
			t.Fatalf("%d nodes: error %v", nodes, err)
		}
		// The second eigenvector is the first that is orthogonal to the ones vector.
		want, product := 2*math.Cos(2*math.Pi/float64(nodes+1)), make([]float64, nodes)
		p.W.Apply(product, e.Vector)
		quotient := floats.Dot(product, e.Vector) / floats.Dot(e.Vector, e.Vector)
		if math.Abs(quotient-want) > 2e-3 || math.Abs(floats.Sum(e.Vector)) > 1e-8 {
			t.Errorf("%d nodes: the vector sums to %g and has the quotient %v, want %v", nodes, floats.Sum(e.Vector), quotient, want)
		}
		// Cutting one edge is feasible, and no bound exceeds the eigenvalue's by more than the tolerance.
		if scale := p.Weight * float64(nodes); e.Bound < 2*p.Weight*float64(nodes-3) || e.Bound > scale*want*(1+1e-3) {
			t.Errorf("%d nodes: the bound is %v, and the eigenvalue's is %v", nodes, e.Bound, scale*want)
		}
	}
}
