"""SciPy's eigsh on a generated file, without imports.

Usage: scipy_eigen.py ase FILE DIM RESIDUAL prints the seconds of eigsh alone, with the matrix read and formed.
       scipy_eigen.py spectral FILE K SIGN prints the seconds from the file to labels, with no bound.
"""

import json
import sys
import time

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy_files import incidence, similarity

Vector = NDArray[np.float64]


def ase(path: str, dim: int, residual: float) -> dict[str, float]:
    w = similarity(path)
    start = time.perf_counter()
    values, vectors = eigsh(w, dim, tol=residual, v0=np.random.default_rng(0).normal(size=w.shape[0]))
    seconds = time.perf_counter() - start
    worst = np.linalg.norm(w @ vectors - vectors * values, axis=0).max() / abs(values).max()
    return {"seconds": seconds, "residual": worst, "last": abs(values).min()}


def spectral(path: str, k: int, sign: int) -> dict[str, float]:
    start = time.perf_counter()
    edges = incidence(path)
    nodes = edges.shape[1]
    degrees = np.bincount(edges.indices, minlength=nodes)

    def centred(x: Vector) -> Vector:
        x = x - x.mean()
        product: Vector = edges.T @ (edges @ x) - degrees * x
        product -= product.mean()
        return sign * product

    operator = LinearOperator((nodes, nodes), centred, dtype=np.float64)
    _, vectors = eigsh(operator, k - 1, which="LA", tol=1e-4, v0=np.random.default_rng(0).normal(size=nodes))
    labels = vectors[:, 0] > 0 if k == 2 else kmeans2(vectors, k, minit="++", seed=0)[1]
    return {"seconds": time.perf_counter() - start, "communities": len(np.unique(labels))}


if __name__ == "__main__":
    job, file, count, setting = sys.argv[1:]
    print(
        json.dumps(ase(file, int(count), float(setting)) if job == "ase" else spectral(file, int(count), int(setting)))
    )
