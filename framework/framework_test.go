package framework

import (
	"context"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

type tuning struct {
	MaxSteps int           `default:"10" min:"1" help:"rounds"`
	Rate     float64       `default:"0.5" max:"1"`
	Rule     string        `default:"edge" choices:"edge,elbow"`
	Dim      Auto[int]     `min:"1"`
	Width    Auto[float64] `name:"sigma"`
	Alpha    []float64     `default:"[2, 1]"`
	Exact    bool
}

func tuned(t *testing.T, params map[string]any) (got tuning, err error) {
	t.Helper()
	component := NewPartitioner("probe", "", func(_ context.Context, _ PartitionInput, p tuning) (Labels, error) {
		got = p
		return nil, nil
	})
	if err := component.Validate(); err != nil {
		t.Fatal(err)
	}
	_, err = component.Run(t.Context(), &Request{Params: params}, nil)
	return got, err
}

func TestParametersTakeDefaultsAndGivenValues(t *testing.T) {
	got, err := tuned(t, nil)
	if want := (tuning{MaxSteps: 10, Rate: 0.5, Rule: "edge", Alpha: []float64{2, 1}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("defaults: got %+v, %v", got, err)
	}
	got, err = tuned(t, map[string]any{"max_steps": 3.0, "rate": 1, "rule": "elbow", "dim": uint64(4), "sigma": "auto", "alpha": []any{7}, "exact": true})
	if want := (tuning{3, 1, "elbow", Auto[int]{4, true}, Auto[float64]{}, []float64{7}, true}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("given: got %+v, %v", got, err)
	}
}

func TestBadParametersAreRefusedByName(t *testing.T) {
	for _, bad := range []map[string]any{
		{"max_steps": 0}, {"max_steps": 1.5}, {"max_steps": "auto"}, {"max_steps": 1e300}, {"rate": math.NaN()}, {"rate": 2},
		{"rule": "knee"}, {"dim": 0}, {"alpha": 3}, {"alpha": []any{"x"}}, {"exact": 1}, {"steps": 1},
	} {
		_, err := tuned(t, bad)
		for name := range bad {
			if !network.Refused(err) || !strings.Contains(err.Error(), name) {
				t.Errorf("%v: got %v", bad, err)
			}
		}
	}
}

func declared[P any](name string) Component {
	return NewClusterer(name, "", func(context.Context, ClusterInput, P) (Labels, error) { return nil, nil })
}

func TestFaultyDeclarationsAreCaught(t *testing.T) {
	type outOfRange struct {
		Steps int `default:"0" min:"1"`
	}
	for want, component := range map[string]Component{
		"cannot name":      declared[NoParams]("My Method"),
		"must be a struct": declared[int]("a"),
		"from 1":           declared[outOfRange]("a"),
		"every clusterer":  declared[struct{ K int }]("a"),
	} {
		if err := component.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRemarksAndEventsReachTheCaller(t *testing.T) {
	component := NewRelaxation("probe", "", func(_ context.Context, in RelaxationInput, _ NoParams) (*Solution, error) {
		in.Note("tolerance %g", in.Tolerance)
		in.Choose("sign", -1)
		in.Trace(Iterate{Objective: 3})
		return &Solution{}, nil
	})
	var events []Event
	got, err := component.Run(t.Context(), &Request{Kind: network.MaxCut}, func(e Event) { events = append(events, e) })
	if err != nil {
		t.Fatal(err)
	}
	if got.Notes[0] != "tolerance 0.0001" || got.Chosen["sign"] != -1 || events[0].Iterate.Objective != 3 {
		t.Errorf("got %+v and %+v", got.Remarks, events)
	}
	if want := (Problem{Kind: network.MaxCut, Sign: -1, K: 2}); got.Solution.Problem != want {
		t.Errorf("got problem %+v", got.Solution.Problem)
	}
}

func TestMalformedAnswersAreCaught(t *testing.T) {
	request := &Request{Network: network.Graph(3, []int32{0, 1}, nil)}
	for name, c := range map[string]struct {
		role     Role
		response Response
	}{
		"no answer":      {Embedding, Response{}},
		"too few labels": {Partitioner, Response{Labels: Labels{0, 1}}},
		"label too high": {Partitioner, Response{Labels: Labels{0, 1, 3}}},
		"label too low":  {Clusterer, Response{Labels: Labels{0, 1, -2}}},
		"NaN":            {Embedding, Response{Points: &Points{Rows: 3, Dim: 1, Coords: []float64{0, math.NaN(), 0}}}},
		"other nodes":    {Transform, Response{Network: network.Graph(4, nil, nil)}},
		"stray node":     {Generator, Response{Network: network.Graph(2, []int32{0, 2}, nil)}},
		"bad offsets":    {Generator, Response{Network: &Network{Nodes: 2, Layers: []Layer{{Offsets: []int64{0, 3}, Members: []int32{0, 1}}}}}},
		"open sign":      {Relaxation, Response{Solution: &Solution{Factor: network.NewPoints(3, 1)}}},
	} {
		if c.response.Validate(c.role, request) == nil {
			t.Errorf("%s passed", name)
		}
	}
	if err := (&Response{Labels: Labels{2, -1, 0}}).Validate(Partitioner, request); err != nil {
		t.Error(err)
	}
}
