"""The bisection program in CVXPY with SCS, with the balance as a penalty, on which SCS converges.

Usage: scs_bisection.py HYPEREDGES SIGN PENALTY, where PENALTY is in units of the mean entry of W.
Prints the seconds inside SCS, which is stopped after about 12, and the objective.
"""

import json
import sys

import cvxpy as cp
from scipy_files import similarity


def main() -> None:
    w = similarity(sys.argv[1]).toarray()
    cost = int(sys.argv[2]) * w / 2
    x = cp.Variable(w.shape, PSD=True)
    problem = cp.Problem(cp.Maximize(cp.sum(cp.multiply(cost - float(sys.argv[3]) * w.mean(), x))), [cp.diag(x) == 1])
    problem.solve(solver=cp.SCS, eps=1e-4, time_limit_secs=12)
    stats = problem.solver_stats
    seconds = stats.solve_time + stats.setup_time
    print(json.dumps({"seconds": seconds, "objective": float((cost * x.value).sum()), "iterations": stats.num_iters}))


if __name__ == "__main__":
    main()
