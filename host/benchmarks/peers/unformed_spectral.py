"""A spectral bisection of a uniform hypergraph in SciPy, with W = B B' - D unformed, and no bound.

Usage: unformed_spectral.py HYPEREDGES TRUTH. Prints its seconds, with reading but without imports.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pyarrow import csv, int32
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

SIZE = 3
Vector = NDArray[np.float64]


def main() -> None:
    start = time.perf_counter()
    names = [str(k) for k in range(SIZE)]
    table = csv.read_csv(
        sys.argv[1],
        csv.ReadOptions(column_names=names, skip_rows=1),
        csv.ParseOptions(delimiter=" "),
        csv.ConvertOptions(column_types=dict.fromkeys(names, int32())),
    )
    members = np.column_stack([column.to_numpy() for column in table.columns]).ravel()
    members -= 1
    read = time.perf_counter() - start

    nodes = int(members.max()) + 1
    offsets = np.arange(0, len(members) + 1, SIZE, dtype=np.int32)
    edges = sparse.csr_array((np.ones(len(members)), members, offsets), shape=(len(offsets) - 1, nodes))
    degrees = np.bincount(members, minlength=nodes)

    def centred(x: Vector) -> Vector:
        x = x - x.mean()
        product: Vector = edges.T @ (edges @ x) - degrees * x
        product -= product.mean()
        return product

    operator = LinearOperator((nodes, nodes), centred, dtype=np.float64)
    _, vectors = eigsh(operator, 1, which="LA", tol=1e-2, v0=np.random.default_rng(0).normal(size=nodes))
    labels = vectors[:, 0] > 0
    seconds = time.perf_counter() - start

    truth = pd.read_csv(sys.argv[2], index_col=0)["community"].sort_index().to_numpy()
    wrong = int((labels != (truth == truth[0])).sum())
    print(json.dumps({"seconds": seconds, "read": read, "errors": min(wrong, nodes - wrong)}))


if __name__ == "__main__":
    main()
