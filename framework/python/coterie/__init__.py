"""Community detection in graphs and multilayer hypergraphs.

Call Coterie with `detect`, `solve`, `embed`, `hierarchy`, `compare` and `study`.
Write a plugin by putting a role's decorator, such as `partitioner`, on a function and calling `serve`.
"""

from ._calls import compare, detect, embed, hierarchy, run, solve, study
from ._components import (
    Call,
    Param,
    clusterer,
    dissimilarity,
    embedding,
    generator,
    partitioner,
    relaxation,
    transform,
)
from ._inputs import as_network
from ._results import Result, Study
from ._server import serve
from ._values import CoterieError, Dissimilarities, InputError, Layer, Model, Network, Points, Solution

__all__ = [
    "Call",
    "CoterieError",
    "Dissimilarities",
    "InputError",
    "Layer",
    "Model",
    "Network",
    "Param",
    "Points",
    "Result",
    "Solution",
    "Study",
    "as_network",
    "clusterer",
    "compare",
    "detect",
    "dissimilarity",
    "embed",
    "embedding",
    "generator",
    "hierarchy",
    "partitioner",
    "relaxation",
    "run",
    "serve",
    "solve",
    "study",
    "transform",
]
