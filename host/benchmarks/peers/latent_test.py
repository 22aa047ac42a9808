"""graspologic's default two-graph test, on consecutive pairs of edge lists.

Usage: latent_test.py RESAMPLES FILE FILE [FILE FILE]...

Prints each pair's p-value, and the seconds that the tests took without the import, reading, or
the compiling that a first call does, which it prints apart.
"""

import json
import sys
import time

import numpy as np
import numpy.typing as npt
from graspologic.inference import latent_distribution_test

Matrix = npt.NDArray[np.float64]


def adjacency(path: str) -> Matrix:
    ends = np.loadtxt(path, dtype=np.int64, usecols=(0, 1))
    ends -= ends.min()
    matrix = np.zeros((ends.max() + 1,) * 2)
    matrix[ends[:, 0], ends[:, 1]] = matrix[ends[:, 1], ends[:, 0]] = 1
    return matrix


def main() -> None:
    resamples, paths = int(sys.argv[1]), sys.argv[2:]
    # Further processes repay their start only on a large pair.
    workers = -1 if len(paths) == 2 else 1

    def test(first: Matrix, second: Matrix, count: int, seed: int) -> tuple[float, float]:
        start = time.perf_counter()
        outcome = latent_distribution_test(first, second, n_bootstraps=count, random_state=seed, workers=workers)
        return float(outcome.pvalue), time.perf_counter() - start

    _, compiling = test(adjacency(paths[0])[:60, :60], adjacency(paths[1])[:60, :60], 20, 0)
    runs = [test(adjacency(paths[at]), adjacency(paths[at + 1]), resamples, at) for at in range(0, len(paths), 2)]
    print(json.dumps({"p_values": [p for p, _ in runs], "seconds": sum(s for _, s in runs), "compiling": compiling}))


if __name__ == "__main__":
    main()
