package twosample

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// A wishart is the noise of a matrix of sample correlations. Its entries are far from independent: chance in
// the series that a module shares moves all of the module's entries together.
type wishart struct {
	// level is the mean eigenvalue of the correlations outside the points' columns, and ratio the nodes over the series' effective length.
	level, ratio float64
	// transformed says that the weights are Fisher's transforms.
	transformed bool
}

// correlations is the sample's network as correlations, or nil if it cannot be one: positive definite once it has its diagonal.
// Weights beyond 1 are taken for Fisher's transforms.
func (s *sample) correlations() *network.Network {
	// The diagonal leaves room for rounding, and for transforms that stay under 1.
	const diagonal, mostNodes = 1.3, 1000
	n := s.Network
	if len(n.Layers) != 1 || n.Directed() || !n.Tabular() {
		return nil
	}
	// Smaller weights always leave it definite, and larger ones all stand for a correlation of 1.
	largest := n.LargestWeight()
	if largest < 0.01 || largest > 3 {
		return nil
	}
	ends, weights := n.Layers[0].Members, n.Layers[0].Weights
	if largest > 1 {
		weights = slices.Clone(weights)
		for e, weight := range weights {
			weights[e] = math.Tanh(weight)
		}
	}
	size := min(n.Nodes, mostNodes)
	corner := linalg.NewDense[float64](size, size)
	for e, weight := range weights {
		if i, j := int(ends[2*e]), int(ends[2*e+1]); max(i, j) < size {
			corner.Set(i, j, weight)
			corner.Set(j, i, weight)
		}
	}
	for i := range size {
		corner.Set(i, i, diagonal)
	}
	if !linalg.Cholesky(corner) {
		return nil
	}
	return network.Graph(n.Nodes, ends, weights)
}

// measureWishart is nil unless the points embed correlations.
func (s *sample) measureWishart() *wishart {
	n := s.correlations()
	if n == nil || s.matrices == nil {
		return nil
	}
	w, product, left := linalg.Unformed(n), make([]float64, n.Nodes), float64(n.Nodes)
	for c, column := range s.columns {
		if vector := s.half(0).Column(c); column.size > 0 {
			w.Apply(product, vector)
			left -= max(0, 1+floats.Dot(vector, product)/column.size)
		}
	}
	squares, _ := s.rowNoise(0, parallel.Stream(s.seed, "wishart", 0))
	level := max(left/float64(max(1, n.Nodes-s.width())), 0.01)
	return &wishart{level, floats.Sum(squares) / float64(n.Nodes) / (level * level), s.Network.LargestWeight() > 1}
}

// wishartsOf gives the noise of both samples, if both are correlations.
func wishartsOf(pair [2]*sample) (noises wisharts, ok bool) {
	noises = wisharts{pair[0].wishart(), pair[1].wishart()}
	return noises, noises[0] != nil && noises[1] != nil
}

// share is that of noise in a column: one less the squared cosine between a sample's eigenvector and the population's (Paul, 2007).
func (w *wishart) share(c column) float64 {
	// A population eigenvalue of level (1 + spike) is seen as level (1 + spike) (1 + ratio / spike).
	excess := (1+float64(c.sign)*c.size)/w.level - 1 - w.ratio
	if excess <= 2*math.Sqrt(w.ratio) {
		return 1
	}
	spike := (excess + math.Sqrt(excess*excess-4*w.ratio)) / 2
	return 1 - (1-w.ratio/(spike*spike))/(1+w.ratio/spike)
}

// wisharts is the noise of two samples of one population's correlations.
type wisharts [2]*wishart

func (w wisharts) share(pair [2]*sample, side, c int) float64 {
	return w[side].share(pair[side].columns[c])
}

// variance is λμ over the series' length, for eigenvalues λ and μ. Strong correlations vary less than covariances do.
func (w wisharts) variance(a, b float64, same bool) float64 {
	variance := (w[0].ratio + w[1].ratio) * (1 + a) * (1 + b)
	if same {
		return variance * min(1, w[0].level+w[1].level)
	}
	return variance
}

// A wobble is how the points of two samples of correlations differ as wholes. The modules' own series have chance covariances I + G,
// which take points X to X (I + G/2).
type wobble struct {
	// variance is that of an entry of G, off the diagonal, between the samples. It is 0 for other networks.
	variance float64
	// rescaled says that a series which grows is scaled back.
	rescaled bool
}

func wobbleOf(pair [2]*sample) wobble {
	noises, ok := wishartsOf(pair)
	if !ok {
		return wobble{}
	}
	return wobble{noises[0].ratio/float64(pair[0].rows()) + noises[1].ratio/float64(pair[1].rows()), !noises[0].transformed && !noises[1].transformed}
}

// sway is how many times higher the wobble puts the 95th percentile of the distance between samples, which has this law without it.
func (w wobble) sway(k kernel, x *network.Points, bandwidth float64, null law, seed uint64) float64 {
	const draws, enough = 60, 128
	if w.variance == 0 {
		return 1
	}
	usual := null.above(0.05) - null.mean + null.scale*null.freedom
	if usual <= 0 {
		return 1
	}
	rows, random := min(x.Rows, enough), parallel.Stream(seed, "wobble", 0)
	given, moved := &network.Points{Rows: rows, Dim: x.Dim, Coords: x.Coords[:rows*x.Dim]}, network.NewPoints(rows, x.Dim)
	still, change, distances := newCloud(given, bandwidth), linalg.NewDense[float64](x.Dim, x.Dim), make([]float64, draws)
	own := k.between(still, still)
	for draw := range distances {
		for i := range x.Dim {
			change.Set(i, i, 1+random.NormFloat64()*math.Sqrt(w.variance/2))
			for j := range i {
				change.Set(i, j, random.NormFloat64()*math.Sqrt(w.variance)/2)
				change.Set(j, i, change.At(i, j))
			}
		}
		linalg.Mul(linalg.DenseOf(rows, x.Dim, moved.Coords), linalg.DenseOf(rows, x.Dim, given.Coords), change)
		for i := 0; w.rescaled && i < rows; i++ {
			growth := floats.Dot(moved.Row(i), moved.Row(i)) - floats.Dot(given.Row(i), given.Row(i))
			floats.Scale(1/math.Sqrt(max(0.1, 1+growth)), moved.Row(i))
		}
		other := newCloud(moved, bandwidth)
		distances[draw] = own + k.between(other, other) - 2*k.between(still, other)
	}
	slices.Sort(distances)
	// The sum of two such distances is seldom high for both reasons at once.
	return max(usual+distances[draws/2], null.scale*null.freedom+distances[draws*94/100]) / usual
}
