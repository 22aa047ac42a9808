"""The two semidefinite programs, posed in CVXPY and solved by SCS."""

from typing import Annotated

import cvxpy as cp
import numpy as np
from scipy.sparse import csr_array

import coterie


@coterie.relaxation("cvxpy", version=cp.__version__)
def solve(
    W: csr_array,
    problem: str,
    sign: int,
    k: int,
    tol: float,
    iterations: Annotated[int, coterie.Param("most iterations of SCS", min=1)] = 100_000,
    penalty: Annotated[float, coterie.Param("weight of the balance; more is closer, and slower", min=0)] = 1.0,
) -> coterie.Solution:
    """CVXPY with SCS. Balance is a penalty, since as a constraint it leaves no interior point."""
    if k != 2:
        raise coterie.InputError(f"it finds 2 communities, not {k}; use admm or spectral")
    weights, n = W.toarray(), W.shape[0]
    if n < 2 and problem == "bisection":
        raise coterie.InputError("one node cannot be bisected")
    cost = (np.diag(weights.sum(axis=1)) - weights) / 4 if problem == "maxcut" else sign * weights / 2
    if problem == "bisection":
        # With P the projection off the ones vector, PCP has the same value on every balanced X.
        centring = np.eye(n) - 1 / n
        cost = centring @ cost @ centring - penalty * np.abs(weights).sum() / n**2
    X = cp.Variable((n, n), PSD=True)
    diagonal = cp.diag(X) == 1
    program = cp.Problem(cp.Maximize(cp.sum(cp.multiply(cost, X))), [diagonal])
    program.solve(solver=cp.SCS, eps=tol, max_iters=iterations)
    values, vectors = np.linalg.eigh(X.value)
    kept = values > 1e-8 * values[-1]
    factor = vectors[:, kept] * np.sqrt(values[kept])
    for _ in range(200 if problem == "bisection" else 0):  # A penalty leaves the rows a little unbalanced.
        factor = factor - factor.mean(axis=0)
        factor /= np.linalg.norm(factor, axis=1, keepdims=True) + 1e-300
    status = "converged" if program.status == cp.OPTIMAL else "iteration-limit"
    return coterie.Solution(factor, diagonal.dual_value, status=status)


if __name__ == "__main__":
    coterie.serve()
