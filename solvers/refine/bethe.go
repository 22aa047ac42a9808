package refine

import (
	"context"
	"math"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// A spectrum is the leading part of a Bethe Hessian's (Saade, Krzakala and
// Zdeborová, 2014), here for weighted hyperedges. The Hessian is D - J, taken at
// the temperature where noise alone would just make it singular. So an eigenvalue
// of D^-1/2 J D^-1/2 above 1 marks a community more, down to the limit of detection.
type spectrum struct {
	// vectors has the leading eigenvectors as columns.
	vectors linalg.Dense[float64]
	// count is how many eigenvalues are above 1 by more than chance explains. If any are, apart also counts
	// those near 1 that lie well above the next.
	count, apart int
}

// A start needs only rough vectors, and a rough eigenvalue errs towards the noise.
const (
	roughly   = 1e-2
	mostSteps = 60
)

// hottest bounds a coupling, short of the pole that a tree's would reach.
const hottest = 0.9

// spectrum couples each channel in proportion to its bond. It finds so many
// vectors, or if grow is set those that count and one more, up to that number.
func (m *model) spectrum(ctx context.Context, bonds []float64, vectors int, grow bool, seed uint64) (*spectrum, error) {
	m = m.only(bonds)
	if len(m.others) == 0 {
		return &spectrum{}, nil
	}
	op, scale := m.hessian(bonds)
	eigen := linalg.Eigen{Count: vectors, Tolerance: roughly, MaxSteps: mostSteps, Seed: seed}
	if grow {
		eigen.Grow, eigen.Noise = true, 1
	}
	pairs, err := eigen.Solve(ctx, op)
	if err != nil {
		return nil, err
	}
	s := &spectrum{vectors: pairs.Vectors}
	fourth := make([]float64, len(pairs.Values))
	for node, factor := range scale {
		for j, x := range pairs.Vectors.Row(node) {
			fourth[j] += x * x * x * x
			pairs.Vectors.Set(node, j, x*factor)
		}
	}
	// The edge of the noise moves by n^(-2/3) / 2 times a Tracy-Widom variable, which
	// exceeds 3 once in 600 draws. Here n is how many nodes the vector is spread over.
	margin := func(j int) float64 { return 1.5 * math.Pow(max(fourth[j]/3, 1/float64(m.active)), 2.0/3) }
	for s.count < len(fourth) && pairs.Values[s.count] > 1+margin(s.count) {
		s.count++
	}
	s.apart = s.count
	for j := s.count; s.count > 0 && j+1 < len(fourth) && pairs.Values[j] > 1-3*margin(j); j++ {
		if pairs.Values[j]-pairs.Values[j+1] > 1.5*margin(j) {
			s.apart = j + 1
		}
	}
	return s, nil
}

// hasOutlier reports whether an eigenvalue stands so far out that a few steps find it.
func (m *model) hasOutlier(ctx context.Context, bonds []float64, seed uint64) bool {
	if m = m.only(bonds); len(m.others) == 0 {
		return false
	}
	op, _ := m.hessian(bonds)
	pairs, err := linalg.Eigen{Count: 1, Tolerance: roughly, MaxSteps: 14, Seed: seed}.Solve(ctx, op)
	return err == nil && pairs.Values[0] > 1
}

// temperature is the factor on the bonds at which noise neither grows nor fades
// along non-backtracking walks.
func (m *model) temperature(bonds []float64) float64 {
	// A step has a variance of a t², or b t⁴ through a centre. Steps sums a and b, and turns their products at a node.
	var steps [2]float64
	var turns [3]float64
	for node := range int32(m.firstCentre) {
		var sums, squares [2]float64
		for at, r := range m.spans(node) {
			c := &m.channels[r.channel]
			others, each := c.companions()
			for e, alike := at, m.alike(r); e < at+int64(r.length); e += alike {
				x := bonds[r.channel] * m.weight(e) / each
				if variance := float64(alike) * each * x * x * c.thin; c.class == star {
					onward := x * x * c.thin * float64(len(m.neighbours(m.others[e]))-1)
					sums[1], squares[1] = sums[1]+variance*onward, squares[1]+variance*onward*onward*x*x*c.thin
				} else {
					sums[0], squares[0] = sums[0]+variance, squares[0]+variance*others*x*x*c.thin
				}
			}
		}
		steps[0], steps[1] = steps[0]+sums[0], steps[1]+sums[1]
		turns[0], turns[1], turns[2] = turns[0]+sums[0]*sums[0]-squares[0], turns[1]+2*sums[0]*sums[1], turns[2]+sums[1]*sums[1]-squares[1]
	}
	// growth is that of the noise in a step. It goes as a power of t² from 1 to 3, so dividing by its root converges.
	growth := func(t2 float64) float64 {
		all := t2 * (steps[0] + t2*steps[1])
		return max(t2*t2*(turns[0]+t2*(turns[1]+t2*turns[2]))/all, 1e-9*all/float64(m.active))
	}
	if steps[1] == 0 {
		return math.Sqrt(1 / growth(1))
	}
	t2 := 1.0
	for range 40 {
		t2 /= math.Sqrt(growth(t2))
	}
	return math.Sqrt(t2)
}

// alike is how many entries in a row of a run are sure to have one weight.
func (m *model) alike(r *run) int64 {
	if m.weights == nil && m.channels[r.channel].class != star {
		return int64(r.length)
	}
	return int64(m.channels[r.channel].size - 1)
}

// hessian is D^-1/2 J D^-1/2, less what the degrees explain of each channel, and the diagonal of D^-1/2.
func (m *model) hessian(bonds []float64) (linalg.Operator, []float64) {
	t := m.temperature(bonds)
	// coupling gives an entry of J, and what it adds to D.
	coupling := func(channel int32, weight float64) (value, pull float64) {
		c := &m.channels[channel]
		others, each := c.companions()
		deviation := math.Sqrt(c.thin)
		x := max(-hottest/others, min(hottest, t*bonds[channel]*weight*deviation/each))
		value = each * x / ((1 - x) * (1 + others*x))
		if c.sampled() { // The choice of pairs is noise too.
			x += value
		}
		return value / deviation, x * value
	}
	// Where all entries are equal, the matrix has ones and a factor.
	factor, sums, scale := 1.0, make([]float64, len(m.runs)), make([]float64, m.nodes())
	var values []float64
	if m.weights == nil && len(m.channels) == 1 {
		factor, _ = coupling(0, 1)
	} else {
		values = parallel.Make[float64](len(m.others))
	}
	parallel.For(m.nodes(), nodeGrain, func(lo, hi int) {
		for node := int32(lo); node < int32(hi); node++ {
			diagonal, i := 1.0, m.firstRun[node]
			for at, r := range m.spans(node) {
				for e, alike := at, m.alike(r); e < at+int64(r.length); e += alike {
					value, pull := coupling(r.channel, m.weight(e))
					diagonal, sums[i] = diagonal+float64(alike)*pull, sums[i]+float64(alike)*value/factor
					for j := e; values != nil && j < e+alike; j++ {
						values[j] = value
					}
				}
				i++
			}
			scale[node] = 1 / math.Sqrt(diagonal)
		}
	})
	couplings := linalg.FromMatrix(&network.Matrix{Offsets: m.offsets, Columns: m.others, Values: values})
	op := linalg.Scale(newCentred(m, couplings, sums), scale)
	if factor != 1 {
		op = linalg.Shift(op, factor, nil)
	}
	return op, scale
}

// centred is an operator less, for each channel, the matrix of rank one with the
// channel's row sums and no diagonal.
type centred struct {
	linalg.Operator
	model *model
	// sums has each run's row sum, and inverses 1 over each channel's total.
	sums, inverses []float64
}

func newCentred(m *model, op linalg.Operator, sums []float64) *centred {
	totals, squares := make([]float64, len(m.channels)), make([]float64, len(m.channels))
	for i, r := range m.runs {
		totals[r.channel] += sums[i]
		if m.channels[r.channel].class != star {
			squares[r.channel] += sums[i] * sums[i]
		}
	}
	for c, total := range totals {
		if total != 0 {
			totals[c] = 1 / (total - squares[c]/total)
		}
	}
	return &centred{op, m, sums, totals}
}

func (c *centred) Apply(dst, src []float64) {
	c.Operator.Apply(dst, src)
	c.centre(dst, src, 1)
}

func (c *centred) ApplyPanel(dst, src []float32) {
	c.Operator.ApplyPanel(dst, src)
	c.centre(dst, src, linalg.Lanes)
}

func (c *centred) centre[T linalg.Float](dst, src []T, lanes int) {
	m := c.model
	dots := parallel.Sums(m.nodes(), max(2*nodeGrain, m.nodes()/16), len(m.channels)*lanes, func(lo, hi int, dots []float64) {
		for node := lo; node < hi; node++ {
			for i := m.firstRun[node]; i < m.firstRun[node+1]; i++ {
				dot := dots[int(m.runs[i].channel)*lanes:][:lanes]
				for j, x := range src[node*lanes:][:lanes] {
					dot[j] += c.sums[i] * float64(x)
				}
			}
		}
	})
	parallel.For(m.nodes(), 4*nodeGrain, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			row := dst[node*lanes:][:lanes]
			for i := m.firstRun[node]; i < m.firstRun[node+1]; i++ {
				channel := int(m.runs[i].channel)
				facing := m.channels[channel].facing
				dot, factor, own := dots[(channel+facing)*lanes:][:lanes], c.sums[i]*c.inverses[channel], c.sums[i]*float64(1-facing*facing)
				for j, x := range src[node*lanes:][:lanes] {
					row[j] -= T(factor * (dot[j] - own*float64(x)))
				}
			}
		}
	})
}
