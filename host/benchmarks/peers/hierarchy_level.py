"""One level of the hierarchical paper's algorithm in SciPy, told D, R, d and the motif count.

Usage: hierarchy_level.py EDGES TRUTH. Prints its seconds, without imports and reading.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

DIM, SUBGRAPHS, SUB_DIM, MOTIFS, SIGMA = 8, 8, 3, 3, 0.2
Points = NDArray[np.float64]


def embed(adjacency: sparse.csr_array, dim: int) -> Points:
    values, vectors = eigsh(adjacency, dim, tol=1e-3)
    order = np.argsort(-np.abs(values))
    points: Points = vectors[:, order] * np.sqrt(np.abs(values[order]))
    return points


def kernel_sum(x: Points, y: Points) -> float:
    exponents = x @ y.T
    exponents -= (x * x).sum(1)[:, None] / 2
    exponents -= (y * y).sum(1) / 2
    return float(np.exp(exponents, out=exponents).sum())


def main() -> None:
    truth = pd.read_csv(sys.argv[2], index_col=0)["community"].sort_index()
    ends = pd.read_csv(sys.argv[1], sep=r"\s+", header=None, comment="#").to_numpy() - truth.index[0]
    upper = sparse.csr_array((np.ones(len(ends)), ends.T.astype(np.int32)), shape=(len(truth), len(truth)))
    adjacency = upper + upper.T

    start = time.perf_counter()
    points = embed(adjacency, DIM)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    labels = KMeans(SUBGRAPHS, n_init=1, random_state=0).fit_predict(points)
    clouds = []
    for label in range(SUBGRAPHS):
        members = np.flatnonzero(labels == label)
        cloud = embed(adjacency[members][:, members], SUB_DIM)
        clouds.append(cloud * np.sign(np.median(cloud, axis=0)) * (np.sqrt(2) / SIGMA))
    within = [(kernel_sum(x, x) - len(x)) / (len(x) * (len(x) - 1)) for x in clouds]
    statistics = [
        max(0.0, within[i] + within[j] - 2 * kernel_sum(x, y) / (len(x) * len(y)))
        for i, x in enumerate(clouds)
        for j, y in enumerate(clouds)
        if i < j
    ]
    motifs = fcluster(linkage(statistics, "average"), MOTIFS, "maxclust")
    seconds = time.perf_counter() - start

    print(json.dumps({"seconds": seconds, "ari": adjusted_rand_score(truth, labels), "motifs": motifs.tolist()}))


if __name__ == "__main__":
    main()
