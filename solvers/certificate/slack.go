package certificate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// The arguments by which a slack is shown positive definite.
const (
	// Dominance is Gershgorin's: the diagonal outweighs the rest of each row.
	Dominance = "diagonal-dominance"
	// Cholesky is a factorisation, with a margin for its rounding errors.
	Cholesky = "cholesky"
	// Lanczos is a test from a random start. All such proofs about one Program
	// are together wrong with probability at most Risk.
	Lanczos = "lanczos"
)

// Risk is the probability of a wrong Lanczos proof.
const Risk = 1e-6

const (
	// witnessSteps is the number of Lanczos vectors from which a witness is made.
	witnessSteps = 48
	// factorEntries caps the entries of a Cholesky factor, and of the W formed for it.
	factorEntries = 1 << 26
)

// A slack is the matrix Diag(diagonal) - Weight W, in the complement of the ones
// vector if the program is balanced.
type slack struct {
	*Program
	diagonal []float64
	// kernel, unless nil, is signs that the matrix sends to zero. Definiteness is then meant across them.
	kernel []float64
}

// slackOf is Diag(dual) - C.
func (p *Program) slackOf(dual []float64) slack {
	diagonal := make([]float64, p.Nodes)
	for i, c := range p.Diagonal() {
		diagonal[i] = dual[i] - c
	}
	return slack{Program: p, diagonal: diagonal}
}

// rounding is the relative error allowed for in a sum over one row.
func (p *Program) rounding() float64 { return 8 * epsilon * (2 + math.Sqrt(float64(p.Nodes))) }

// dominant is the least diagonal that outweighs the rest of row i, rounding included.
func (p *Program) dominant(reach float64) float64 {
	return math.Abs(p.Weight) * reach * (1 + p.rounding())
}

// positive names the argument that shows the slack positive definite, or gives ""
// if it is not, or if no proof comes within limit products. The recurrence is
// that of the attempt, or nil if none was needed.
func (s slack) positive(ctx context.Context, limit int) (method string, run *scaledLanczos) {
	if s.kernel == nil && s.isDominant() {
		return Dominance, nil
	}
	for steps, factored := 0, false; ctx.Err() == nil; steps++ {
		if !factored && s.choleskyPays(1) {
			factored = true
			if proved, refuted := s.factors(ctx); proved {
				return Cholesky, run
			} else if refuted {
				break
			}
		}
		if run == nil {
			run = s.newRun(s.scales())
		}
		if steps >= limit || run.exhausted || steps >= 30 && s.late() {
			break
		}
		run.step()
		if margin := run.margin(); run.excludes(margin, s.Nodes, run.risk) {
			return Lanczos, run
		} else if run.growth(margin) == 0 {
			break
		}
	}
	return "", run
}

func (s slack) isDominant() bool {
	for i, reach := range s.Reach() {
		if !(s.diagonal[i] >= s.dominant(reach)) {
			return false
		}
	}
	return true
}

// choleskyPays reports whether so many factorisations cost no more than the
// Lanczos steps of all proofs so far and the few dozen that any proof needs.
func (p *Program) choleskyPays(factorisations int) bool {
	if p.envelope == nil {
		// Ordering a large matrix costs as much as a short proof, so it waits.
		wait := 256
		if p.Entries > 4*int64(p.Nodes) { // Few large networks of higher degree have a narrow factor.
			wait += p.Nodes / 1000
		}
		if p.Entries > factorEntries || p.products < wait && p.Entries+int64(p.Nodes) > 1<<15 {
			return false
		}
		p.envelope = newEnvelope(p.Matrix())
	}
	step := 3 * float64(len(p.matrix.Columns)+10*p.Nodes+1000)
	return p.envelope.entries <= factorEntries && float64(factorisations)*p.envelope.work <= float64(p.products+60)*step
}

// factors proves the slack positive definite by Cholesky. A kernel is taken out
// by tying one node down, which changes no vector that is zero there.
func (s slack) factors(ctx context.Context) (proved, refuted bool) {
	diagonal, heaviest := make([]float64, s.Nodes), 0
	reaches := s.Reach()
	for i, reach := range reaches {
		diagonal[i] = s.diagonal[i] - s.rounding()*s.size(i, reach)
		if reach > reaches[heaviest] {
			heaviest = i
		}
	}
	if s.kernel != nil {
		diagonal[heaviest] += s.size(heaviest, reaches[heaviest])
	}
	return s.envelope.positive(ctx, diagonal, s.Weight, s.Balanced())
}

// size bounds the sum of the magnitudes in row i.
func (s slack) size(i int, reach float64) float64 {
	return math.Abs(s.diagonal[i]) + math.Abs(s.Weight)*reach
}

// scales is the diagonal, raised where it is small. Scaling by it evens out hubs,
// and it says how to share a shift among the nodes.
func (s slack) scales() []float64 {
	scales, reaches := make([]float64, s.Nodes), s.Reach()
	for i, d := range s.diagonal {
		scales[i] = max(d, 0)
	}
	// With no edges there is no scale to keep.
	reach := max(sum(reaches), 1/weightLimit)
	total := max(sum(scales), 1e-3*reach)
	for i := range scales {
		scales[i] += total * (0.1*reaches[i]/reach + 0.01/float64(s.Nodes))
	}
	return scales
}

// A scaledLanczos is the recurrence of R S R, for a slack S and a positive diagonal R.
type scaledLanczos struct {
	*lanczos
	// roots is the diagonal of R, or nil for the identity.
	roots []float64
	risk  float64
	// floor and drift size the rounding errors of one product, and of each step.
	floor, drift float64
}

// newRun starts the recurrence with R = scales^(-1/2), or R = I for nil. Start number j takes
// 1 / (j (j + 1)) of the risk, so that all of them together take no more than the whole.
func (s slack) newRun(scales []float64) *scaledLanczos {
	s.draws++
	run := &scaledLanczos{risk: Risk / float64(s.draws*(s.draws+1))}
	roots := linalg.Constant(s.Nodes, 1)
	for i, scale := range scales {
		roots[i], run.roots = 1/math.Sqrt(scale), roots
	}
	var size float64
	for i, reach := range s.Reach() {
		size = max(size, s.size(i, reach)*roots[i]*roots[i])
	}
	run.floor, run.drift = s.rounding()*size, 8*epsilon*size
	var avoid [][]float64
	if s.Balanced() {
		avoid = append(avoid, slices.Clone(roots))
	}
	keep := 0
	if s.kernel != nil {
		avoid, keep = append(avoid, floats.DivTo(make([]float64, s.Nodes), s.kernel, roots)), affordable(witnessSteps, s.Nodes)
	}
	for _, u := range avoid { // The two are orthogonal already, since the signs are balanced.
		normalise(u)
	}
	run.lanczos = newLanczos(s.Nodes, s.scaledProduct(run.roots), avoid, keep, s.random("proof"))
	return run
}

func (s slack) scaledProduct(roots []float64) product {
	if roots == nil {
		return product{func(dst, x []float64) {
			s.products++
			s.W.Apply(dst, x)
		}, func(dst, x []float64, lo, hi int) {
			weight, diagonal, dst := s.Weight, s.diagonal[lo:hi], dst[lo:hi]
			for i, v := range x[lo:hi] {
				dst[i] = diagonal[i]*v - weight*dst[i]
			}
		}}
	}
	scaled := parallel.Make[float64](s.Nodes)
	return product{func(dst, x []float64) {
		s.products++
		parallel.For(len(x), vectorGrain, func(lo, hi int) { floats.MulTo(scaled[lo:hi], roots[lo:hi], x[lo:hi]) })
		s.W.Apply(dst, scaled)
	}, func(dst, _ []float64, lo, hi int) {
		weight, diagonal, roots, dst := s.Weight, s.diagonal[lo:hi], roots[lo:hi], dst[lo:hi]
		for i, v := range scaled[lo:hi] {
			dst[i] = roots[i] * (diagonal[i]*v - weight*dst[i])
		}
	}}
}

// margin is how far rounding may have moved the eigenvalues that the recurrence sees.
func (run *scaledLanczos) margin() float64 { return run.floor + float64(run.steps())*run.drift }
