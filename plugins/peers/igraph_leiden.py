"""The Leiden method of Traag, Waltman and van Eck, from igraph."""

import random
from typing import Annotated

import igraph
import numpy as np
from scipy import sparse

import coterie


@coterie.partitioner("leiden", version=igraph.__version__)
def leiden(
    W: sparse.csr_array,
    seed: int,
    resolution: Annotated[float, coterie.Param("above 1 for smaller communities", min=0)] = 1.0,
    iterations: Annotated[int, coterie.Param("passes, or -1 to go on until nothing improves", min=-1)] = 2,
) -> list[int]:
    """igraph's Leiden method, maximising modularity. It chooses its own number of communities."""
    edges = sparse.triu(W, format="coo")
    if (edges.data < 0).any():
        raise coterie.InputError("modularity needs weights that are not negative")
    graph = igraph.Graph(W.shape[0], np.column_stack([edges.row, edges.col]))
    random.seed(seed)  # igraph draws from this module
    found = graph.community_leiden("modularity", edges.data.tolist(), resolution, n_iterations=iterations)
    return list(found.membership)


if __name__ == "__main__":
    coterie.serve()
