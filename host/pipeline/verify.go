package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/solvers/certificate"
)

// verify replaces the figures of the solution that another program has just
// given with those that the host can prove. A bound that it cannot check stays, unverified.
func (s *State) verify(ctx context.Context, entry launch.Entry, request *framework.Request) error {
	x, asked := s.Relaxed, request.Problem()
	who := fmt.Sprintf("%s: plugin %s", entry.Name, entry.Plugin)
	note := func(format string, args ...any) {
		record := &s.Steps[len(s.Steps)-1]
		record.Notes = append(record.Notes, entry.Name+fmt.Sprintf(format, args...))
	}
	if asked.Sign = cmp.Or(asked.Sign, x.Problem.Sign); x.Problem != asked {
		return fmt.Errorf("%s solved %+v, but was asked for %+v", who, x.Problem, asked)
	}
	seed := parallel.Derive(request.Seed, "verify", 0)
	verdict, err := certificate.Verify(ctx, s.Network, x.Solution, seed)
	if err != nil {
		return fmt.Errorf("%s: checking its answer: %w", who, err)
	}
	if verdict.BoundFalse {
		return fmt.Errorf("%s claimed a false bound: %.10g lies below %.10g, the value of a feasible point", who, x.Bound, verdict.Objective)
	}
	if !verdict.Feasible {
		note(" gave a factor that misses the constraints by %.1e; the objective is that of a feasible point near it.", verdict.Violation)
	}
	claimed := x.Bound
	x.Objective, x.Unique, x.Proof, x.Verified = verdict.Objective, verdict.Unique, verdict.Proof, !math.IsInf(verdict.Bound, 1)
	if x.Verified {
		x.Bound, x.Gap = verdict.Bound, verdict.Gap
		if !verdict.BoundHolds && claimed < verdict.Bound {
			note(" claimed the bound %.10g, but its dual vector proves only %.10g.", claimed, verdict.Bound)
		}
	} else if !math.IsInf(claimed, 1) {
		program, err := certificate.New(ctx, s.Network, x.Problem, seed)
		if err != nil {
			return err
		}
		x.Gap = program.Gap(x.Objective, claimed)
	}
	if x.Verified && x.Gap <= cmp.Or(request.Tolerance, network.DefaultTolerance) {
		x.Status = network.Converged
	} else if x.Status != network.IterationLimit && x.Status != network.TimeLimit {
		x.Status = network.Loose
	}
	return nil
}
