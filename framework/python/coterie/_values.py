"""The values that components exchange, and the errors that they raise."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class CoterieError(RuntimeError):
    """Coterie, or one of its plugins, failed."""


class InputError(CoterieError, ValueError):
    """The input is to blame. A plugin raises it to refuse a network or a parameter."""


@dataclass
class Layer:
    """Weighted hyperedges in flat arrays.

    Every edge has `size` nodes, or else edge e is `members[offsets[e]:offsets[e + 1]]`.
    `weights` is None when all are 1. A directed edge leads from its first node to its second.
    """

    members: NDArray[np.int32]
    size: int = 2
    offsets: NDArray[np.int64] | None = None
    weights: NDArray[np.float64] | None = None
    directed: bool = False
    name: str = ""

    def __len__(self) -> int:
        return len(self.members) // self.size if self.offsets is None else len(self.offsets) - 1

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        if self.offsets is None:
            return iter(self.members.reshape(-1, self.size))
        return (self.members[start:end] for start, end in zip(self.offsets[:-1], self.offsets[1:], strict=True))


@dataclass
class Network:
    """Nodes 0 to `nodes` - 1, and layers of hyperedges over them."""

    nodes: int
    layers: list[Layer] = field(default_factory=list)


@dataclass
class Points:
    """An embedding's answer, when it has more to say than an array of rows.

    `values` is the signed eigenvalue behind each column. `halves` says that the
    first half of the columns are left points, and the rest right points.
    """

    coords: ArrayLike
    values: ArrayLike | None = None
    halves: bool = False


@dataclass
class Solution:
    """A relaxation's answer: X = factor @ factor.T, and the multipliers `dual` of its unit diagonal.

    The host computes the objective from the factor, and proves a bound from the dual.
    A `bound` given without a dual is reported as unverified.
    """

    factor: ArrayLike
    dual: ArrayLike | None = None
    bound: float = math.inf
    status: str = "converged"


@dataclass
class Model:
    """A generator's answer: anything that `as_network` takes, and each node's true community."""

    network: Any
    truth: ArrayLike | None = None


@dataclass
class Dissimilarities:
    """A dissimilarity's answer, when it has more to say than S. Each part is a square matrix over the networks.

    `critical` is the value of S above which a pair differs, and `adjusted` the p-values allowing
    for the number of pairs. Points of network j times `maps[i, j]` lie in the frame of network i.
    """

    S: ArrayLike
    p_values: ArrayLike | None = None
    adjusted: ArrayLike | None = None
    critical: ArrayLike | None = None
    effects: ArrayLike | None = None
    maps: ArrayLike | None = None
