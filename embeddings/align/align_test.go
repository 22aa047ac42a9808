package align

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework/network"
)

func gaussians(rng *rand.Rand, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

// scattered is n points, each near one of the centres, which are chosen in turn.
func scattered(rng *rand.Rand, centres *network.Points, n int, noise float64) *network.Points {
	p := *centres
	p.Rows, p.Coords = n, gaussians(rng, n*p.Dim)
	for i := range n {
		floats.AddScaledTo(p.Row(i), centres.Row(i%centres.Rows), noise, p.Row(i))
	}
	return &p
}

func TestPolarAgreesWithTheSingularValueDecomposition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= 12; n++ {
		a := gaussians(rng, n*n)
		var svd mat.SVD
		var u, v, want mat.Dense
		svd.Factorize(mat.NewDense(n, n, a), mat.SVDFull)
		svd.UTo(&u)
		svd.VTo(&v)
		want.Mul(&u, v.T())
		if got := polar(a, n); !floats.EqualApprox(got, want.RawMatrix().Data, 1e-9) {
			t.Errorf("order %d: got %v, want %v", n, got, want.RawMatrix().Data)
		}
	}
}

func TestNearestIsOrthogonalForSingularMaps(t *testing.T) {
	for _, m := range []Map{make(Map, 9), {1, 1, 1, 1, 1, 1, 1, 1, 1}, {0, 1, 0, 0, 0, 0, 0, 0, -1e-12}} {
		got := m.Nearest(false)
		if product := got.times(got.Inverse(), 3); !floats.EqualApprox(product, Identity(3), 1e-9) {
			t.Errorf("%v gave %v, whose square is %v", m, got, product)
		}
	}
}

func TestRotationUndoesAnAllowedMap(t *testing.T) {
	for _, c := range []struct {
		values []float64
		halves bool
	}{
		{[]float64{1}, false}, {[]float64{2, 1, 1}, false}, {[]float64{3, -1, 1, -1}, false},
		{[]float64{2, 1, 1, 2, 1, 1}, true}, {slices.Repeat([]float64{1}, 6), false},
	} {
		for seed := range uint64(10) {
			rng, dim := rand.New(rand.NewPCG(seed, 2)), len(c.values)
			centres := &network.Points{Rows: dim + 1, Dim: dim, Coords: gaussians(rng, (dim+1)*dim), Values: c.values, Halves: c.halves}
			hidden := shapeOf(centres).nearest(gaussians(rng, dim*dim), Identity(dim))
			x, y := scattered(rng, centres, 420, 0.1), hidden.Apply(scattered(rng, centres, 840, 0.1))
			found := Aligner{Bandwidth: bandwidthFor(dim)}.Align(t.Context(), x, y, rng)
			if miss := floats.Distance(found.Apply(hidden.Apply(centres)).Coords, centres.Coords, math.Inf(1)); miss > 0.1 {
				t.Errorf("%v, seed %d: a centre is %.3f from its place", c, seed, miss)
			}
		}
	}
}

func TestAHastyMapLeavesOnlyWhatChanceExplains(t *testing.T) {
	const dim, n = 6, 63
	meanKernel := func(x, y *network.Points) (mean float64) {
		for i := range n * n {
			distance := floats.Distance(x.Row(i/n), y.Row(i%n), 2) / bandwidthFor(dim)
			mean += math.Exp(-distance*distance/2) / (n * n)
		}
		return mean
	}
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 3))
		centres := &network.Points{Rows: dim + 1, Dim: dim, Coords: gaussians(rng, (dim+1)*dim)}
		hidden := shapeOf(centres).nearest(gaussians(rng, dim*dim), Identity(dim))
		x, y := scattered(rng, centres, n, 0.1), hidden.Apply(scattered(rng, centres, n, 0.1))
		y = Aligner{Bandwidth: bandwidthFor(dim), Hasty: true}.Align(t.Context(), x, y, rng).Apply(y)
		within := (meanKernel(x, x) + meanKernel(y, y)) / 2
		if left, chance := 2*(within-meanKernel(x, y)), (1-within)*2/n; left > chance {
			t.Errorf("seed %d: a discrepancy of %.4f, where chance gives %.4f", seed, left, chance)
		}
	}
}

func bandwidthFor(dim int) float64 { return math.Sqrt(2*float64(dim)) / 2 }

func TestMapsKeepSignsApartAndHalvesTogether(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	x := &network.Points{Rows: 2, Dim: 2, Coords: []float64{1, 0, 2, 0}, Values: []float64{1, -1}}
	swapped := &network.Points{Rows: 2, Dim: 2, Coords: []float64{0, 1, 0, 2}, Values: x.Values}
	for _, m := range []Map{Aligner{Bandwidth: 1}.Align(t.Context(), x, swapped, rng), Procrustes(x, swapped)} {
		if m[1] != 0 || m[2] != 0 {
			t.Errorf("%v mixes a positive column with a negative one", m)
		}
	}
	left := &network.Points{Rows: 1, Dim: 2, Coords: []float64{2, 1}, Halves: true}
	mirrored := &network.Points{Rows: 1, Dim: 2, Coords: []float64{-2, 1}, Halves: true}
	for _, method := range []Method{Median, Signs, Rotation} {
		if m := (Aligner{Method: method, Bandwidth: 1}).Align(t.Context(), left, mirrored, rng); !floats.EqualApprox(m, Map{-1, 0, 0, -1}, 1e-12) {
			t.Errorf("%s: got %v, want both halves flipped", method, m)
		}
	}
}

func TestBestSignsSucceedWhereMediansFail(t *testing.T) {
	x := &network.Points{Rows: 5, Dim: 1, Coords: []float64{-1, -1, 0.01, 0.2, 5}}
	y := &network.Points{Rows: 5, Dim: 1, Coords: []float64{-1, -1, -0.01, 0.2, 5}}
	if byMedian, best := (Aligner{Method: Median, Bandwidth: 1}).Align(t.Context(), x, y, nil), (Aligner{Method: Signs, Bandwidth: 1}).Align(t.Context(), x, y, nil); byMedian[0] != -1 || best[0] != 1 {
		t.Errorf("medians gave %v and the best signs %v, want -1 and 1", byMedian, best)
	}
}

func TestSketchKeepsTheMeanAndFindsClusters(t *testing.T) {
	centres := &network.Points{Rows: 3, Dim: 2, Coords: []float64{0, 0, 4, 0, 0, 9}}
	means, shares := NewSketch(scattered(rand.New(rand.NewPCG(4, 4)), centres, 30, 0), 2).Cells(10)
	if len(shares) != 3 || math.Abs(floats.Sum(means)-6.5) > 1e-12 || math.Abs(floats.Max(shares)-1.0/3) > 1e-12 {
		t.Errorf("got cells %v with shares %v, want the three centres halved", means, shares)
	}
}

func ExampleProcrustes() {
	x := &network.Points{Rows: 2, Dim: 2, Coords: []float64{1, 2, 3, 1}}
	turned := &network.Points{Rows: 2, Dim: 2, Coords: []float64{-2, 1, -1, 3}}
	fmt.Printf("%.1f\n", Procrustes(x, turned).Apply(turned).Coords)
	// Output: [1.0 2.0 3.0 1.0]
}
