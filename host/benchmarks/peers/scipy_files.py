"""Reads the files that `coterie generate` writes into SciPy, as fast as its usual companions can."""

import numpy as np
from pyarrow import csv, int32
from scipy import sparse


def incidence(path: str) -> sparse.csr_array:
    """The edges of one size in a file, a row for each."""
    with open(path, encoding="utf-8") as file:
        file.readline()
        names = [str(k) for k in range(len(file.readline().split()))]
    table = csv.read_csv(
        path,
        csv.ReadOptions(column_names=names, skip_rows=1),
        csv.ParseOptions(delimiter=" "),
        csv.ConvertOptions(column_types=dict.fromkeys(names, int32())),
    )
    members = np.column_stack([column.to_numpy() for column in table.columns]).ravel() - 1
    offsets = np.arange(0, len(members) + 1, len(names), dtype=np.int32)
    return sparse.csr_array((np.ones(len(members)), members, offsets))


def similarity(path: str) -> sparse.csr_array:
    """W, formed."""
    edges = incidence(path)
    nodes = edges.shape[1]
    if edges.nnz == 2 * edges.shape[0]:
        upper = sparse.csr_array((edges.data[::2], (edges.indices[::2], edges.indices[1::2])), shape=(nodes, nodes))
        return upper + upper.T
    w = edges.T @ edges
    return sparse.csr_array(w - sparse.diags_array(w.diagonal()))
