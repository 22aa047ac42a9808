package conformance

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

// callLimit is ample for inputs so small, and ends a component that hangs.
const callLimit = 2 * time.Minute

// stopLimit is how long a cancelled component may go on.
var stopLimit = 10 * time.Second

// ask gives a valid response, or an error that says what was asked.
func (s Subject) ask(ctx context.Context, what string, r *framework.Request) (*framework.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	response, err := s.Call(ctx, r)
	if err == nil {
		err = response.Validate(s.Role, r)
	}
	if err != nil && s.Role != framework.Generator {
		err = fmt.Errorf("on %s: %w", what, err)
	}
	return response, err
}

func (s Subject) askOrdinary(ctx context.Context) (*framework.Response, error) {
	in := ordinary()
	return s.ask(ctx, in.what, s.request(in))
}

// answersOrRefuses allows a refusal, which tells the user what is wrong, but no other error.
func (s Subject) answersOrRefuses(ctx context.Context, inputs ...input) error {
	for _, in := range inputs {
		if _, err := s.ask(ctx, in.what, s.request(in)); err != nil && !network.Refused(err) {
			return err
		}
	}
	return nil
}

func description(_ context.Context, s Subject) error {
	if s.Help == "" {
		return errors.New("it has no line of help")
	}
	return s.Validate()
}

func shapesAndValues(ctx context.Context, s Subject) error {
	if _, err := s.askOrdinary(ctx); err != nil || !s.Has(framework.ClustersDissimilarities) {
		return err
	}
	pairs := &framework.Dissimilarities{Count: 4, S: []float64{0, 1, 9, 9, 1, 0, 9, 9, 9, 9, 0, 1, 9, 9, 1, 0}}
	_, err := s.ask(ctx, "the dissimilarities of 4 networks",
		&framework.Request{Params: s.Params, Goal: framework.Goal{K: 2, KFixed: true}, Dissimilarities: pairs})
	return err
}

func sameSeed(ctx context.Context, s Subject) error {
	// With no structure to find, any randomness shows in the answer.
	in := input{"a random graph of 40 nodes", planted(40, 0.15, 0.15), 2, 2}
	var first *framework.Response
	for range 3 {
		response, err := s.ask(ctx, in.what, s.request(in))
		if err != nil {
			return err
		}
		response.Notes, response.Facts = nil, nil
		if first == nil {
			first = response
		} else if !reflect.DeepEqual(first, response) {
			return errors.New("one request got two answers; draw all randomness from the call's seed, and keep no state between calls")
		}
	}
	return nil
}

func tinyInputs(ctx context.Context, s Subject) error {
	return s.answersOrRefuses(ctx,
		input{"1 node", network.Graph(1, nil, nil), 0, 2},
		input{"2 nodes and an edge", network.Graph(2, []int32{0, 1}, nil), 2, 2},
		input{"a path of 3 nodes", network.Graph(3, []int32{0, 1, 1, 2}, nil), 2, 2},
		input{"5 nodes and no edge", network.Graph(5, nil, nil), 2, 2},
	)
}

func disconnectedInputs(ctx context.Context, s Subject) error {
	cliques := planted(12, 1, 0)
	return s.answersOrRefuses(ctx,
		input{"two separate cliques", cliques, 2, 2},
		input{"two cliques, a pair and 3 isolated nodes", network.Graph(17, append(slices.Clone(cliques.Layers[0].Members), 12, 13), nil), 2, 2},
	)
}

func unusualInputs(ctx context.Context, s Subject) error {
	graph := planted(21, 0.7, 0.2)
	groups := network.Hypergraph(21, [][]int32{{0, 2, 4, 6}, {1, 3}, {1, 3, 5}, {8, 10, 12, 14, 16}}, []float64{1, 2, 0.5, 3})
	arcs := &framework.Network{Nodes: 21, Layers: []framework.Layer{{Size: 2, Members: graph.Layers[0].Members, Directed: true}}}
	return s.answersOrRefuses(ctx,
		input{"a graph with k left at auto", graph, 0, 2},
		input{"a graph with k = 3", graph, 3, 3},
		input{"a graph with negative weights", weighted(graph, -1, 2), 2, 2},
		input{"a directed graph", arcs, 2, 2},
		input{"a layer of pairs and a layer of hyperedges", &framework.Network{Nodes: 21, Layers: slices.Concat(graph.Layers, groups.Layers)}, 2, 2},
	)
}

// readOnlyInputs has arrays so large that a plugin gets them in read-only memory.
func readOnlyInputs(ctx context.Context, s Subject) error {
	in := input{"a complete graph of 190 nodes", weighted(planted(190, 1, 1), 1, 2), 2, 90}
	if s.Role == framework.Dissimilarity {
		// Aligning points is slow in many dimensions.
		in.dim = 2
	}
	large := func() *framework.Request {
		r := s.request(in)
		r.Tolerance = 0.1
		return r
	}
	r := large()
	if _, err := s.ask(ctx, in.what, r); err != nil && !network.Refused(err) {
		return err
	}
	if !reflect.DeepEqual(r, large()) {
		return errors.New("it wrote to its input; copy an array before changing it")
	}
	return nil
}

func cancellation(ctx context.Context, s Subject) error {
	// This call also takes the cost of a launch out of the next.
	if _, err := s.askOrdinary(ctx); err != nil {
		return err
	}
	r := s.request(input{network: planted(1000, 0.02, 0.02), k: 2, dim: 8})
	r.Tolerance = 1e-12
	brief, cancel := context.WithTimeout(ctx, 30*time.Millisecond)
	defer cancel()
	returned := make(chan error, 1)
	go func() {
		_, err := s.Call(brief, r)
		returned <- err
	}()
	select {
	case err := <-returned:
		if !errors.Is(err, ErrIgnoredCancel) {
			return nil
		}
	case <-time.After(stopLimit):
	}
	return fmt.Errorf("on a graph of 1,000 nodes: %w; look at the context in long loops", ErrIgnoredCancel)
}

func shuffledNodes(ctx context.Context, s Subject) error {
	response, err := s.askOrdinary(ctx)
	if err != nil || len(response.Truth) == 0 {
		return err
	}
	truth := response.Truth[0].Labels
	runs := slices.Compact(slices.Clone(truth))
	communities := len(slices.Compact(slices.Sorted(slices.Values(truth))))
	// Chance could put a few nodes in order.
	if communities > 1 && len(runs) == communities && len(truth) >= 16*communities {
		return errors.New("the nodes of each community are consecutive, which gives the truth away; shuffle them")
	}
	return nil
}

func symmetricMatrices(ctx context.Context, s Subject) error {
	response, err := s.askOrdinary(ctx)
	if err != nil {
		return err
	}
	d := response.Dissimilarities
	for _, matrix := range [][]float64{d.S, d.Critical, d.Effects, d.PValues, d.Adjusted} {
		for at, value := range matrix {
			if i, j := at/d.Count, at%d.Count; !near(value, matrix[j*d.Count+i], 1e-9) {
				return fmt.Errorf("networks %d and %d have %v one way round and %v the other", i, j, value, matrix[j*d.Count+i])
			}
		}
	}
	for _, p := range slices.Concat(d.PValues, d.Adjusted) {
		if p < 0 || p > 1 {
			return fmt.Errorf("p-value %v is outside 0 to 1", p)
		}
	}
	return nil
}
