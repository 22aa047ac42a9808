"""Other libraries' networks as Coterie's."""

from __future__ import annotations

import numbers
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ._values import InputError, Layer, Network


def library_of(value: object) -> set[str]:
    """The top-level packages that define a value's class and its bases. Asking so imports none of them."""
    return {base.__module__.partition(".")[0] for base in type(value).__mro__}


def is_matrix(value: Any) -> bool:
    """Whether value is a sparse matrix or a square array. Any other array is a list of edges."""
    return "scipy" in library_of(value) or (isinstance(value, np.ndarray) and value.shape == (len(value),) * 2)


def as_network(value: Any, nodes: int = 0) -> Network:
    """A Network from a matrix, a NetworkX or igraph graph, or edges given as rows or lists of node numbers.

    A matrix that is not symmetric is directed. A graph's nodes are numbered in its own order.
    A list of edges has at least `nodes` nodes.
    """
    if isinstance(value, Network):
        return value
    if is_matrix(value):
        return _from_matrix(value)
    if library_of(value) & {"networkx", "igraph"}:
        return named_network(value)[0]
    layer = _layer_of(value if isinstance(value, np.ndarray) else [list(edge) for edge in value])
    return Network(max(nodes, int(layer.members.max(initial=-1)) + 1), [layer])


def named_network(value: Any) -> tuple[Network, list[Hashable]]:
    """A graph, or a list of hyperedges over any names, as a Network and the name of each node."""
    if "networkx" in library_of(value):
        names = list(value)
        number = {name: i for i, name in enumerate(names)}
        edges = list(value.edges(data="weight", default=1))
        ends = np.fromiter((number[end] for edge in edges for end in edge[:2]), np.int32, 2 * len(edges))
        weights = _weights(edge[2] for edge in edges)
        return Network(len(names), [Layer(ends, weights=weights, directed=value.is_directed())]), names
    if "igraph" in library_of(value):
        ends = np.fromiter(chain.from_iterable(value.get_edgelist()), np.int32, 2 * value.ecount())
        weights = _weights(value.es["weight"]) if value.is_weighted() else None
        names = value.vs["name"] if value.is_named() else list(range(value.vcount()))
        return Network(len(names), [Layer(ends, weights=weights, directed=value.is_directed())]), names
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "iu":
        distinct, numbered = np.unique(value, return_inverse=True)
        return Network(len(distinct), [_layer_of(numbered.reshape(value.shape))]), distinct.tolist()
    return _from_hyperedges(value)


def _from_hyperedges(value: Any) -> tuple[Network, list[Hashable]]:
    edges: list[Any] = list(value) if isinstance(value, Iterable) and not library_of(value) & {"pandas"} else [None]
    if isinstance(value, dict) or any(isinstance(e, str | bytes) or not isinstance(e, Iterable) for e in edges):
        raise InputError(
            f"a {type(value).__name__} like this is no network: give a square matrix, a NetworkX or igraph graph, "
            "a list of hyperedges (each a list of nodes), or a path"
        )
    edges = [list(edge) for edge in edges]
    names = list(dict.fromkeys(chain.from_iterable(edges)))
    if any(isinstance(name, float | np.floating) for name in names):
        raise InputError("a hyperedge lists nodes, and these hold fractions; give weights in a matrix or a graph")
    if all(isinstance(name, numbers.Integral) for name in names):
        names.sort()
    number = {name: i for i, name in enumerate(names)}
    return Network(len(names), [_layer_of([[number[name] for name in edge] for edge in edges])]), names


def _weights(values: Iterable[Any]) -> Any:
    try:
        return np.array([1 if value is None else value for value in values], np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f'the edge attribute "weight" must be a number: {error}') from None


def _layer_of(edges: Sequence[Sequence[int]] | np.ndarray[Any, Any]) -> Layer:
    if isinstance(edges, np.ndarray):
        return Layer(edges.astype(np.int32, casting="same_kind").reshape(-1), edges.shape[1])
    offsets = np.cumsum([0, *map(len, edges)], dtype=np.int64)
    return Layer(np.fromiter(chain.from_iterable(edges), np.int32, offsets[-1]), 0, offsets)


def _from_matrix(value: Any) -> Network:
    from scipy import sparse

    matrix = sparse.csr_array(value)
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a network's matrix is square, not {matrix.shape[0]} by {matrix.shape[1]}")
    directed = bool((matrix != matrix.T).nnz)
    entries = matrix.tocoo() if directed else sparse.triu(matrix, format="coo")
    ends = np.column_stack([entries.row, entries.col]).astype(np.int32).reshape(-1)
    return Network(matrix.shape[0], [Layer(ends, weights=entries.data.astype(np.float64), directed=directed)])
