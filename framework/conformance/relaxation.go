package conformance

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

const (
	// feasibleWithin is how far the host lets a factor stray from the constraints.
	feasibleWithin = 1e-3
	// rounding is the relative error that a bound may owe to arithmetic.
	rounding = 1e-9
)

// A program is a problem on a small network, and a value that its optimum reaches.
type program struct {
	input
	problem framework.Problem
	w       [][]float64
	reached float64
	// symmetric says that the optimum is not unique.
	symmetric bool
}

func programs() (all []program) {
	for _, problem := range []framework.Problem{
		{Kind: network.Bisection, Sign: 1, K: 2}, {Kind: network.Bisection, Sign: -1, K: 2}, {Kind: network.MaxCut, Sign: -1, K: 2},
	} {
		graph := weighted(planted(12, 0.8, 0.4), 0.5, 2)
		small := program{input{"a weighted graph of 12 nodes", graph, 2, 2}, problem, similarity(graph), 0, false}
		small.reached = small.bestSplit()
		all = append(all, small, cycle(problem, 10), cycle(problem, 15))
	}
	return all
}

// cycle has an optimum in closed form, since its symmetry makes the eigenvalue
// bound tight: the nodes lie evenly on a circle, at the best angle between neighbours.
func cycle(problem framework.Problem, nodes int) program {
	var ends []int32
	order := source().Perm(nodes)
	for i, node := range order {
		ends = append(ends, int32(node), int32(order[(i+1)%nodes]))
	}
	graph := network.Graph(nodes, ends, nil).Canonical()
	p := program{input{fmt.Sprintf("a cycle of %d nodes", nodes), graph, 2, 2}, problem, similarity(graph), 0, problem.Sign == 1 || nodes%2 == 1}
	turns := 1
	if problem.Sign == -1 {
		turns = nodes / 2
	}
	p.reached = p.value(func(int, int) float64 { return math.Cos(2 * math.Pi * float64(turns) / float64(nodes)) })
	return p
}

// value is the objective at the matrix x.
func (p program) value(x func(i, j int) float64) (total float64) {
	for i, row := range p.w {
		for j, weight := range row[:i] {
			if p.problem.Kind == network.MaxCut {
				total += weight * (1 - x(i, j)) / 2
			} else {
				total += weight * float64(p.problem.Sign) * x(i, j)
			}
		}
	}
	return total
}

func (p program) bestSplit() float64 {
	best := math.Inf(-1)
	for side := range uint(1) << (len(p.w) - 1) {
		if p.problem.Kind == network.MaxCut || 2*bits.OnesCount(side) == len(p.w) {
			best = max(best, p.value(func(i, j int) float64 { return 1 - 2*float64((side>>i^side>>j)&1) }))
		}
	}
	return best
}

// eachSolution judges the answer to each program that the subject does not refuse.
func (s Subject) eachSolution(ctx context.Context, judge func(program, *framework.Solution) error) error {
	for _, p := range programs() {
		what := fmt.Sprintf("%s, as %s with sign %d", p.what, p.problem.Kind, p.problem.Sign)
		r := s.request(p.input)
		r.Kind, r.Goal.Sign = p.problem.Kind, p.problem.Sign
		response, err := s.ask(ctx, what, r)
		switch {
		case network.Refused(err):
			continue
		case err != nil:
			return err
		case response.Solution.Problem != p.problem:
			err = fmt.Errorf("it answers another problem, %+v", response.Solution.Problem)
		default:
			err = judge(p, response.Solution)
		}
		if err != nil {
			return fmt.Errorf("on %s: %w", what, err)
		}
	}
	return nil
}

func feasibleFactor(ctx context.Context, s Subject) error {
	return s.eachSolution(ctx, func(p program, solution *framework.Solution) error {
		v := solution.Factor
		x := func(i, j int) (product float64) {
			for d, coordinate := range v.Row(i) {
				product += coordinate * v.Row(j)[d]
			}
			return product
		}
		var total float64
		for i := range v.Rows {
			if !near(x(i, i), 1, feasibleWithin) {
				return fmt.Errorf("row %d of the factor has length %.6g, not 1", i, math.Sqrt(x(i, i)))
			}
			for j := range v.Rows {
				total += x(i, j)
			}
		}
		if mean := math.Sqrt(max(0, total)) / float64(v.Rows); p.problem.Kind == network.Bisection && mean > feasibleWithin {
			return fmt.Errorf("the mean row of the factor has length %.6g, not 0", mean)
		}
		// An objective of 0 leaves the sum to the host.
		if value := p.value(x); solution.Objective != 0 && !near(solution.Objective, value, 10*feasibleWithin) {
			return fmt.Errorf("it claims objective %.6g, but its factor gives %.6g", solution.Objective, value)
		}
		return nil
	})
}

func trueBound(ctx context.Context, s Subject) error {
	return s.eachSolution(ctx, func(p program, solution *framework.Solution) error {
		switch {
		case solution.Bound < p.reached && !near(solution.Bound, p.reached, rounding):
			return fmt.Errorf("it claims bound %.10g, but a feasible point reaches %.10g", solution.Bound, p.reached)
		case solution.Unique && p.symmetric:
			return fmt.Errorf("it claims a split as the only optimum, which it is not")
		}
		return nil
	})
}

// near compares relatively, and absolutely below 1.
func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) }
