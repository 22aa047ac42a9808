"""The usual Python way to do a job, on any edge list or hyperedge list whose nodes are numbered from 1.

Usage: rivals.py read|leiden|spectral|ase FILE...
"""

import sys

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh

Vector = NDArray[np.float64]


def incidence(paths: list[str]) -> sparse.csr_array:
    """A row for each hyperedge."""
    members: list[int] = []
    offsets = [0]
    for path in paths:
        with open(path, "rb") as file:
            for line in file:
                if not line.startswith(b"#"):
                    members.extend(map(int, line.split()))
                    offsets.append(len(members))
    return sparse.csr_array((np.ones(len(members)), np.array(members, np.int32), np.array(offsets, np.int32)))


def upper(path: str) -> sparse.csr_array:
    """Each edge once."""
    from pyarrow import csv

    with open(path, "rb") as file:
        comments = int(file.readline().startswith(b"#"))
    table = csv.read_csv(
        path,
        csv.ReadOptions(autogenerate_column_names=True, skip_rows=comments),
        csv.ParseOptions(delimiter=" ", invalid_row_handler=lambda _: "skip"),
    )
    source, target, *weights = (column.to_numpy() for column in table.columns)
    n = max(source.max(), target.max()) + 1
    ends = source.astype(np.int32), target.astype(np.int32)
    return sparse.csr_array((weights[0] if weights else np.ones(len(source)), ends), shape=(n, n))


def operator(paths: list[str]) -> LinearOperator:
    """W, unformed for hyperedges."""
    if paths[0].endswith(".edges"):
        half = upper(paths[0])
        return aslinearoperator(half + half.T)
    edges = incidence(paths)
    degrees = np.bincount(edges.indices)
    return LinearOperator((len(degrees),) * 2, lambda x: edges.T @ (edges @ x) - degrees * x, dtype=np.float64)


def leiden(paths: list[str]) -> None:
    import igraph

    if paths[0].endswith(".edges"):
        half = upper(paths[0]).tocoo()
    else:
        edges = incidence(paths)
        half = sparse.triu(edges.T @ edges, 1).tocoo()
    graph = igraph.Graph(half.shape[0], np.column_stack([half.row, half.col]))
    graph.community_leiden("modularity", weights=half.data, n_iterations=2)


def spectral(paths: list[str]) -> None:
    w = operator(paths)

    def centred(x: Vector) -> Vector:
        product: Vector = w @ (x - x.mean())
        product -= product.mean()
        return product

    eigsh(LinearOperator(w.shape, centred, dtype=np.float64), 1, which="LA", tol=1e-4)


def ase(paths: list[str]) -> None:
    eigsh(operator(paths), 8, tol=1e-5)


if __name__ == "__main__":
    {"read": operator, "leiden": leiden, "spectral": spectral, "ase": ase}[sys.argv[1]](sys.argv[2:])
