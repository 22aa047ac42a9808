package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

type none = framework.NoParams

func ExampleCheck() {
	lazy := framework.NewPartitioner("lazy", "Label the first two nodes.",
		func(_ context.Context, in framework.PartitionInput, _ framework.NoParams) (framework.Labels, error) {
			if in.Network.Nodes < 2 {
				return framework.Labels{0, 1}, nil
			}
			return append(framework.Labels{0, 1}, make(framework.Labels, in.Network.Nodes-2)...), nil
		})
	fmt.Println(Check(context.Background(), lazy, nil))
	// Output: lazy fails tiny-inputs: on 1 node: 2 labels for 1 nodes
}

func partitioner(help string, spoil func(framework.PartitionInput, framework.Labels) error) framework.Component {
	return framework.NewPartitioner("subject", help, func(_ context.Context, in framework.PartitionInput, _ none) (framework.Labels, error) {
		labels := make(framework.Labels, in.Network.Nodes)
		return labels, spoil(in, labels)
	})
}

// panicsIf is a partitioner that cannot cope with some inputs.
func panicsIf(hard func(framework.PartitionInput) bool) framework.Component {
	return partitioner("A test.", func(in framework.PartitionInput, _ framework.Labels) error {
		if hard(in) {
			panic("unforeseen")
		}
		return nil
	})
}

// relaxation puts the nodes evenly on a circle and claims nothing, until it is spoilt.
func relaxation(spoil func(*framework.Solution)) framework.Component {
	return framework.NewRelaxation("subject", "A test.", func(_ context.Context, in framework.RelaxationInput, _ none) (*framework.Solution, error) {
		s := &framework.Solution{Factor: network.NewPoints(in.Network.Nodes, 2), Bound: math.Inf(1)}
		for i := range s.Factor.Rows {
			s.Factor.Row(i)[0], s.Factor.Row(i)[1] = math.Sincos(2 * math.Pi * float64(i) / float64(s.Factor.Rows))
		}
		spoil(s)
		return s, nil
	})
}

func dissimilarity(s, p []float64) framework.Component {
	return framework.NewDissimilarity("subject", "A test.", func(context.Context, framework.DissimilarityInput, none) (*framework.Dissimilarities, error) {
		return &framework.Dissimilarities{Count: 3, S: s, PValues: p}, nil
	})
}

func generator(truth framework.Labels) framework.Component {
	return framework.NewGenerator("subject", "A test.", func(context.Context, framework.GeneratorInput, none) (framework.Model, error) {
		return framework.Model{Network: network.Graph(len(truth), nil, nil), Truth: []framework.Labelling{{Labels: truth}}}, nil
	})
}

func TestEachCheckFailsOnItsOwnFault(t *testing.T) {
	defer func(limit time.Duration) { stopLimit = limit }(stopLimit)
	symmetric := []float64{0, 1, 2, 1, 0, 3, 2, 3, 0}
	failed := map[string]bool{}
	for i, test := range []struct {
		want      string
		component framework.Component
	}{
		{"", panicsIf(func(framework.PartitionInput) bool { return false })},
		{"", relaxation(func(*framework.Solution) {})},
		{"", dissimilarity(symmetric, nil)},
		{"", generator(slices.Repeat(framework.Labels{0, 1, 1, 0}, 10))},
		{"", partitioner("Refuse small networks.", func(in framework.PartitionInput, _ framework.Labels) error {
			if in.Network.Nodes < 30 {
				return framework.Refuse("too small")
			}
			return nil
		})},
		{"description", partitioner("", func(framework.PartitionInput, framework.Labels) error { return nil })},
		{"shapes-and-values", framework.NewClusterer("subject", "A test.", func(_ context.Context, in framework.ClusterInput, _ none) (framework.Labels, error) {
			return make(framework.Labels, in.Points.Rows), nil
		}).With(framework.ClustersDissimilarities)},
		{"same-seed", partitioner("A test.", func(_ framework.PartitionInput, labels framework.Labels) error {
			for node := range labels {
				labels[node] = rand.Int32N(int32(len(labels)))
			}
			return nil
		})},
		{"tiny-inputs", panicsIf(func(in framework.PartitionInput) bool { return in.Network.Edges() == 0 })},
		{"disconnected-inputs", panicsIf(func(in framework.PartitionInput) bool {
			return in.Network.Nodes > 5 && in.Network.Nodes < 30 && slices.Contains(in.Network.Isolated(), true)
		})},
		{"unusual-inputs", panicsIf(func(in framework.PartitionInput) bool { return len(in.Network.Layers) > 1 })},
		{"read-only-inputs", partitioner("A test.", func(in framework.PartitionInput, _ framework.Labels) error {
			clear(in.Similarity.Values)
			return nil
		}).With(framework.NeedsSimilarity)},
		{"shuffled-nodes", generator(append(slices.Repeat(framework.Labels{1}, 20), make(framework.Labels, 20)...))},
		{"feasible-factor", relaxation(func(s *framework.Solution) { s.Factor.Coords[1] = 2 })},
		{"feasible-factor", relaxation(func(s *framework.Solution) { s.Factor.Coords[1] = -1 })},
		{"feasible-factor", relaxation(func(s *framework.Solution) { s.Objective = 1e3 })},
		// No cut of the cycle of 15 has over 14 edges, but its relaxation reaches 14.8.
		{"true-bound", relaxation(func(s *framework.Solution) {
			if s.Factor.Rows == 15 {
				s.Bound = 14.7
			}
		})},
		{"true-bound", relaxation(func(s *framework.Solution) { s.Unique = true })},
		{"symmetric-matrices", dissimilarity([]float64{0, 1, 2, 3, 0, 5, 6, 7, 0}, nil)},
		{"symmetric-matrices", dissimilarity(symmetric, symmetric)},
		{"cancellation", partitioner("A test.", func(in framework.PartitionInput, _ framework.Labels) error {
			if in.Network.Nodes >= 1000 {
				<-t.Context().Done()
			}
			return nil
		})},
	} {
		if test.want == "cancellation" {
			stopLimit = 100 * time.Millisecond
		}
		err := Check(t.Context(), test.component, nil)
		var joined interface{ Unwrap() []error }
		switch {
		case test.want == "" && err == nil:
		case errors.As(err, &joined) && len(joined.Unwrap()) == 1 && strings.HasPrefix(err.Error(), "subject fails "+test.want+":"):
			failed[test.want] = true
		default:
			t.Errorf("case %d should fail %q alone, but gave: %v", i, test.want, err)
		}
	}
	for _, c := range checks() {
		if !failed[c.name] {
			t.Errorf("nothing fails %s", c.name)
		}
	}
}

// The 5-cycle is the usual example of a gap between a cut and its relaxation.
func TestCycleHasItsKnownOptimum(t *testing.T) {
	if got := cycle(framework.Problem{Kind: network.MaxCut, Sign: -1}, 5).reached; !near(got, (25+5*math.Sqrt(5))/8, 1e-12) {
		t.Errorf("the relaxed cut of the 5-cycle is %v", got)
	}
}
