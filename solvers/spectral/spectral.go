// Package spectral is the eigenvector relaxation of the programs of package
// certificate. It keeps only the trace of their unit diagonal, so its optimum is
// a few eigenvectors of C, and their eigenvalues bound the program's: N λ for two
// communities, and Donath and Hoffman's (1973) sum for more.
package spectral

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
)

// Solver solves the eigenvector relaxation.
type Solver struct {
	// Tolerance is how close the bound comes to that of the exact eigenvalues, and
	// the gap that counts as converged. The default is network.DefaultTolerance.
	Tolerance float64
	// Deadline, unless zero, is when the solver settles for what it has.
	Deadline time.Time
	Seed     uint64
}

// Solve solves the problem on a canonical network. For two communities the factor is the
// eigenvector's split: at its median, or for max-cut at zero. For more it is the
// eigenvectors' rows on the sphere, which meet every constraint but that X is non-negative,
// and the objective is that of the equal communities nearest to them.
func (s Solver) Solve(ctx context.Context, net *network.Network, problem network.Problem) (*network.Solution, error) {
	s.Tolerance = cmp.Or(s.Tolerance, network.DefaultTolerance)
	program, err := certificate.NewCommunities(ctx, net, problem, s.Seed)
	if err != nil {
		return nil, err
	}
	program.Deadline = s.Deadline
	solution := &network.Solution{Problem: program.Problem, Status: network.Loose}
	solve := s.bisect
	if problem.K > 2 {
		solve = s.partition
	}
	proof, found, err := solve(ctx, program, solution)
	if err != nil {
		return nil, err
	}
	solution.Bound, solution.Dual, solution.Proof = max(proof.Bound, solution.Objective), proof.Dual, proof.Method
	switch solution.Gap = program.Gap(solution.Objective, solution.Bound); {
	case solution.Gap <= s.Tolerance:
		solution.Status = network.Converged
	case !s.Deadline.IsZero() && time.Now().After(s.Deadline):
		solution.Status = network.TimeLimit
	case !found:
		solution.Status = network.IterationLimit
	}
	return solution, nil
}

// leading is the K - 1 largest eigenpairs of C less its diagonal, across the ones vector.
func (s Solver) leading(ctx context.Context, p certificate.Communities) (*linalg.Eigenpairs, error) {
	eigen := linalg.Eigen{Count: p.Problem.K - 1, Tolerance: min(s.Tolerance, 1e-3), Deadline: s.Deadline, Seed: s.Seed}
	if p.Weight < 0 {
		eigen.End = linalg.Smallest
	}
	solve := func(op linalg.Operator) (*linalg.Eigenpairs, error) {
		pairs, err := eigen.Solve(ctx, op)
		if err == nil {
			floats.Scale(p.Weight, pairs.Values)
		}
		return pairs, err
	}
	// The ones vector gets the eigenvalue 0, which adds nothing to the spectrum's
	// width. Only if it then comes among the leading ones is it moved out of the way.
	ones := linalg.Constant(p.Nodes, 1)
	pairs, err := solve(linalg.Project(p.W, 0, ones))
	if err != nil || pairs.Values[eigen.Count-1] > 1e-3*pairs.Values[0] && pairs.Values[0] > 1e-3*floats.Sum(p.Reach())/float64(p.Nodes) {
		return pairs, err
	}
	return solve(linalg.Project(p.W, -math.Copysign(2*cmp.Or(slices.Max(p.Reach()), 1), p.Weight), ones))
}

// bisect sets the factor and the objective. Found says that the eigenvector was.
func (s Solver) bisect(ctx context.Context, p certificate.Communities, solution *network.Solution) (_ *certificate.Proof, found bool, err error) {
	extreme, err := p.Extreme(ctx, s.Tolerance)
	if err != nil {
		return nil, false, err
	}
	split := p.Split(certificate.Round(p.Problem.Kind, extreme.Vector))
	solution.Factor, solution.Objective = &network.Points{Rows: p.Nodes, Dim: 1, Coords: split.Signs}, split.Objective
	if !p.Feasible(split) {
		solution.Factor = p.Repair(solution.Factor)
		solution.Objective = p.Objective(solution.Factor)
	}
	return extreme.Proof, extreme.Converged, nil
}

// partition is bisect for more than two communities.
func (s Solver) partition(ctx context.Context, p certificate.Communities, solution *network.Solution) (_ *certificate.Proof, found bool, err error) {
	pairs, err := s.leading(ctx, p)
	if err != nil {
		return nil, false, err
	}
	n, last := p.Nodes, len(pairs.Values)-1
	centred := p.Repair(&network.Points{Rows: n, Dim: last + 1, Coords: pairs.Vectors.Data})
	labels, err := equalClusters(ctx, centred, p.Problem.K, s.Seed)
	if err != nil {
		return nil, false, err
	}
	solution.Factor, solution.Objective = p.Uncentred(centred), p.Partition(labels)
	// C lies under the last eigenvalue times I, but for the excess of the others along their vectors.
	// The same margin along all of them shortens the proof.
	level := pairs.Values[last]
	dual := linalg.Constant(n, level+s.Tolerance/2*math.Abs(level))
	for j, value := range pairs.Values[:last] {
		if value > level {
			column := pairs.Vectors.Column(j)
			floats.Scale(math.Sqrt(value-level), column)
			dual = append(dual, column...)
		}
	}
	if len(dual) == n*(n+1)/2 {
		dual = append(dual, make([]float64, n)...) // That length would read as a triangle.
	}
	proof, err := p.Prove(ctx, dual)
	return proof, pairs.Converged, err
}
