package dimension_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/coterie/coterie/embeddings/dimension"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// The answers are those of select_dimension in graspologic 3.4.1.
func TestElbowsAgreeWithGraspologic(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   []int
	}{
		{[]float64{289.95, 12.51, 1.95}, []int{1, 3}},
		{[]float64{33.39, 3.49, 2.34, 1.13}, []int{1, 3}},
		{[]float64{29.13, 11.85, 6.84, 4.04, 1.53, 1.44, 1.01}, []int{1, 3, 4}},
		{[]float64{81.65, 71.17, 42.24, 14.59, 13.42, 9.52, 9.08, 7.18, 5.74, 3.14, 2.08, 1.17}, []int{3, 7, 9}},
		{[]float64{710.46, 142.08, 62.41, 37.19, 33.44, 21.58, 19.38, 15.32, 14.61, 13.18, 7.42, 4.68, 4.2, 3.8, 2.02, 1.72, 1.56, 1.25, 1.04, 1.02}, []int{1, 2, 5}},
	} {
		if got := dimension.Elbows(c.values, 3); !slices.Equal(got, c.want) {
			t.Errorf("elbows of %v are %v, want %v", c.values, got, c.want)
		}
	}
}

func TestSmallRandomGraphsHaveOneDimension(t *testing.T) {
	random, wrong := parallel.Stream(1, "graphs", 0), 0
	for trial := range 200 {
		nodes, density := 20+trial/2, 0.1+0.2*float64(trial%5)
		var ends []int32
		for pair := range nodes * nodes {
			if i, j := pair/nodes, pair%nodes; i < j && random.Float64() < density {
				ends = append(ends, int32(i), int32(j))
			}
		}
		n := network.Graph(nodes, ends, nil)
		m := dimension.Matrix{Operator: linalg.FromNetwork(n), End: linalg.LargestMagnitude, Edge: dimension.NoiseEdge(n, nil)}
		spectrum, err := dimension.Choice{}.Solve(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		wrong += len(spectrum.Values) - 1
	}
	if wrong > 2 {
		t.Errorf("%d eigenvalues of noise lay above the edge in 200 graphs", wrong)
	}
}

func TestALayerGivenAgainAddsItsNoise(t *testing.T) {
	random := parallel.Stream(2, "graphs", 0)
	draw := func() network.Layer {
		ends := make([]int32, 6000)
		for i := range ends {
			ends[i] = random.Int32N(500)
		}
		return network.Graph(500, ends, nil).Canonical().Layers[0]
	}
	edge := func(layers ...network.Layer) float64 {
		return dimension.NoiseEdge(&network.Network{Nodes: 500, Layers: layers}, nil)
	}
	one := draw()
	copies, others := edge(one, one, one, one)/edge(one), edge(one, draw(), draw(), draw())/edge(one)
	if math.Abs(copies-4) > 0.2 || math.Abs(others-2) > 0.2 {
		t.Errorf("the edge grows %v times with four copies, want 4, and %v times with independent layers, want 2", copies, others)
	}
	forth, back := one, one
	forth.Directed, back.Members = true, slices.Clone(one.Members)
	slices.Reverse(back.Members)
	mutual := network.Layer{Size: 2, Directed: true, Members: slices.Concat(forth.Members, back.Members)}
	if times := edge(mutual) / edge(one); math.Abs(times-2) > 0.1 {
		t.Errorf("the edge grows %v times when each edge is returned, want 2", times)
	}
	directed := func(layers ...network.Layer) float64 {
		return dimension.DirectedNoiseEdge(&network.Network{Nodes: 500, Layers: layers})
	}
	if times := directed(forth, forth, forth, forth) / directed(forth); math.Abs(times-4) > 0.3 {
		t.Errorf("the directed edge grows %v times with four copies, want 4", times)
	}
}

func ExampleLargestGap() {
	values := []float64{1, 0.8, 0.75, 0.3, 0.1}
	fmt.Println(dimension.LargestGap(values, 0.2), dimension.LargestGap(values, 0.9))
	// Output: 3 1
}
