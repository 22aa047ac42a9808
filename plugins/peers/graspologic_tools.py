"""The adjacency spectral embedding and the latent distribution test, from graspologic."""

from itertools import combinations
from typing import Annotated, Literal

import graspologic
import numpy as np
from graspologic.embed import AdjacencySpectralEmbed
from graspologic.inference import latent_distribution_test
from numpy.typing import NDArray
from scipy.sparse import csr_array

import coterie


@coterie.embedding("graspologic-ase", version=graspologic.__version__)
def embed(
    W: csr_array,
    k: int | None,
    seed: int,
    dim: Annotated[int | None, coterie.Param("dimension; auto is k, or else the second elbow", min=1)] = None,
) -> coterie.Points:
    """graspologic's adjacency spectral embedding, of the undirected network."""
    dim = dim or k
    if W.shape[0] < 3 or (dim or 0) >= W.shape[0]:
        raise coterie.InputError(f"{W.shape[0]} nodes are too few")
    embedding = AdjacencySpectralEmbed(n_components=dim, check_lcc=False, svd_seed=seed)
    points = embedding.fit_transform(W)
    # It keeps magnitudes only. The Rayleigh quotient gives each eigenvalue its sign back.
    signs = np.where(np.sum(points * (W @ points), axis=0) < 0, -1, 1)
    return coterie.Points(points, signs * embedding.singular_values_)


@coterie.dissimilarity("graspologic-test", version=graspologic.__version__)
def compare(
    points: list[NDArray[np.float64]],
    seed: int,
    test: Annotated[Literal["dcorr", "hsic", "mgc"], "the independence test"] = "dcorr",
    resamples: Annotated[int, coterie.Param("permutations for each pair", min=0)] = 500,
) -> coterie.Dissimilarities:
    """graspologic's latent distribution test, with Bonferroni's adjustment."""
    count = len(points)
    if min(map(len, points)) < 4:
        raise coterie.InputError("the test needs 4 nodes in each network")
    np.random.seed(seed)  # noqa: NPY002 - graspologic draws from the global source
    S, p_values = np.zeros((count, count)), np.ones((count, count))
    metric = "gaussian" if test == "hsic" else "euclidean"
    for i, j in combinations(range(count), 2):
        found = latent_distribution_test(points[i], points[j], test, metric, n_bootstraps=resamples, input_graph=False)
        S[i, j] = S[j, i] = found.stat
        p_values[i, j] = p_values[j, i] = found.pvalue
    if resamples == 0:
        return coterie.Dissimilarities(S)
    return coterie.Dissimilarities(S, p_values, np.minimum(1, p_values * count * (count - 1) / 2))


if __name__ == "__main__":
    coterie.serve()
