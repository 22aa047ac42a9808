"""Normalised spectral clustering, from scikit-learn."""

from typing import Annotated, Literal

import numpy as np
import sklearn
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from sklearn.cluster import spectral_clustering

import coterie


@coterie.partitioner("sklearn-spectral", version=sklearn.__version__)
def cluster(
    W: csr_array,
    k: int | None,
    seed: int,
    assign: Annotated[Literal["kmeans", "discretize", "cluster_qr"], "how to label the points"] = "kmeans",
) -> ArrayLike:
    """scikit-learn's spectral clustering. It cannot choose k, and takes 2 unless told."""
    k = k or 2
    if (W.data < 0).any():
        raise coterie.InputError("it needs weights that are not negative")
    if k >= W.shape[0]:
        return np.arange(W.shape[0])
    return np.asarray(spectral_clustering(W, n_clusters=k, random_state=seed, assign_labels=assign))


if __name__ == "__main__":
    coterie.serve()
