// Package dimension decides how many eigenvectors a spectral embedding keeps,
// and finds them.
package dimension

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// A Rule chooses a dimension from the eigenvalues' magnitudes.
type Rule string

// The rules.
const (
	// Noise counts the values above the noise edge.
	Noise Rule = "noise"
	// Elbow takes one of Elbows.
	Elbow Rule = "elbow"
	// Gap takes LargestGap, with the noise edge as the floor.
	Gap Rule = "gap"
)

const (
	defaultResidual = 1e-5
	// screeResidual is enough to choose by: a value's error goes as the square of its residual.
	screeResidual = 1e-3
)

// A Choice says how many eigenpairs to find, and how well.
type Choice struct {
	// Dim is the dimension, or 0 to choose one, at least 1, by Rule.
	Dim int
	// Rough lets the vectors of eigenvalues under the noise edge stay unconverged.
	Rough bool
	// Rule is Noise by default.
	Rule Rule
	// Elbow is which elbow that rule takes, from 1. The default is 2.
	Elbow int
	// Max is the most eigenvalues that a rule looks at. The default is log2(n) for
	// Elbow. For the others it is 248, falling to 24 on millions of nodes.
	Max int
	// Residual bounds |Ax - λx| as a share of the norm of A. The default is 1e-5.
	Residual float64
	Seed     uint64
}

// A Matrix is what an embedding decomposes.
type Matrix struct {
	linalg.Operator
	End linalg.End
	// Edge is the noise edge.
	Edge float64
	// Squared says that the operator is A A', so that Edge and the rules concern the roots of its eigenvalues.
	Squared bool
}

// A Spectrum is the eigenpairs that a Choice keeps.
type Spectrum struct {
	*linalg.Eigenpairs
	// Scree holds all the values that were looked at, in order, or their roots
	// for a squared matrix. Those under the noise edge may be rough.
	Scree []float64
	// Capped says that more than Max values lie above the noise edge.
	Capped bool
}

// Solve finds the leading eigenpairs of m. A dimension over its order is cut to that.
func (c Choice) Solve(ctx context.Context, m Matrix) (*Spectrum, error) {
	if m.Size() == 0 {
		return nil, network.Refuse("a network without nodes has no embedding")
	}
	spectrum := new(Spectrum)
	eigen := linalg.Eigen{Count: c.Dim, End: m.End, Tolerance: cmp.Or(c.Residual, defaultResidual), Seed: c.Seed}
	if c.Rough || c.Dim == 0 && c.Rule != Elbow {
		eigen.Noise = m.bulk(1)
	}
	if c.Dim == 0 {
		pairs, err := c.survey(ctx, m)
		if err != nil {
			return nil, err
		}
		spectrum.Scree = m.scree(pairs.Values)
		eigen.Count, spectrum.Capped = c.choose(spectrum.Scree, m)
		eigen.Start = pairs.Vectors
	}
	var err error
	if spectrum.Eigenpairs, err = resolve(ctx, eigen, m); err != nil {
		return nil, err
	}
	kept := m.scree(spectrum.Values)
	spectrum.Scree = append(kept, spectrum.Scree[min(len(kept), len(spectrum.Scree)):]...)
	return spectrum, nil
}

// survey finds the eigenvalues that the rule needs to see.
func (c Choice) survey(ctx context.Context, m Matrix) (*linalg.Eigenpairs, error) {
	eigen := linalg.Eigen{Count: c.limit(m.Size()), End: m.End, Tolerance: max(screeResidual, c.Residual), Grow: c.Rule != Elbow, Seed: c.Seed}
	if c.Rule == Gap {
		// Values close to the edge are slow to find, and no gap after them is wider than their distance from it.
		const near = 0.25
		eigen.Noise = m.bulk(1 + near)
		pairs, err := resolve(ctx, eigen, m)
		if err != nil {
			return nil, err
		}
		sizes := m.sizes(m.scree(pairs.Values))
		dim := LargestGap(sizes, m.Edge)
		if sizes[len(sizes)-1] > (1+near)*m.Edge || dim > 1 && dim < len(sizes) && sizes[dim-1]-max(sizes[dim], m.Edge) > near*m.Edge {
			return pairs, nil
		}
		eigen.Start = pairs.Vectors
	}
	if eigen.Grow {
		eigen.Noise = m.bulk(1)
	}
	return resolve(ctx, eigen, m)
}

// resolve solves again, more tightly, while the last wanted value is so much
// smaller than the first that the tolerance says little about it. Values that
// cannot be told from zero are set to it.
func resolve(ctx context.Context, eigen linalg.Eigen, m Matrix) (*linalg.Eigenpairs, error) {
	const tightest = 1e-13
	// A residual may be this share of the value that it belongs to.
	share := 30 * eigen.Tolerance
	for {
		pairs, err := eigen.Solve(ctx, m.Operator)
		if err != nil {
			return nil, err
		}
		first, last := math.Abs(pairs.Values[0]), max(eigen.Noise, math.Abs(pairs.Values[len(pairs.Values)-1]))
		if first*eigen.Tolerance <= share*last || eigen.Tolerance <= tightest || !pairs.Converged {
			for i, value := range pairs.Values {
				if math.Abs(value) <= tightest*first {
					pairs.Values[i] = 0
				}
			}
			return pairs, nil
		}
		eigen.Tolerance, eigen.Start = max(tightest, share*last/first/3), pairs.Vectors
	}
}

func (c Choice) limit(nodes int) int {
	if c.Rule == Elbow {
		return cmp.Or(c.Max, max(1, bits.Len(uint(nodes-1))))
	}
	return cmp.Or(c.Max, min(248, max(24, 1<<26/nodes/linalg.Lanes*linalg.Lanes)))
}

// choose applies the rule to the scree.
func (c Choice) choose(scree []float64, m Matrix) (dim int, capped bool) {
	sizes, above := m.sizes(scree), 0
	for above < len(sizes) && sizes[above] > m.Edge {
		above++
	}
	capped = above == c.limit(m.Size()) && above < m.Size()
	switch c.Rule {
	case Elbow:
		elbows := append([]int{1}, Elbows(sizes, cmp.Or(c.Elbow, 2))...)
		return elbows[len(elbows)-1], false
	case Gap:
		return LargestGap(sizes, m.Edge), capped
	}
	return max(1, above), capped
}

// bulk is the eigenvalue at so many times the noise edge. It is positive.
func (m Matrix) bulk(times float64) float64 {
	edge := times * m.Edge
	if m.Squared {
		edge *= edge
	}
	return max(edge, math.SmallestNonzeroFloat64)
}

// sizes is the scree as the rules see it: falling.
func (m Matrix) sizes(scree []float64) []float64 {
	sizes := slices.Clone(scree)
	for i := 0; m.End == linalg.LargestMagnitude && i < len(sizes); i++ {
		sizes[i] = math.Abs(sizes[i])
	}
	return sizes
}

func (m Matrix) scree(values []float64) []float64 {
	scree := make([]float64, len(values))
	for i, value := range values {
		if scree[i] = value; m.Squared {
			scree[i] = math.Sqrt(max(0, value))
		}
	}
	return scree
}
