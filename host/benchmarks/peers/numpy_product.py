"""The seconds of one product of square matrices in NumPy's OpenBLAS, at best. Usage: numpy_product.py ORDER DTYPE."""

import json
import sys
import timeit

import numpy as np


def main() -> None:
    order = int(sys.argv[1])
    x = np.random.default_rng(0).normal(size=(order, order)).astype(sys.argv[2])
    y, out = x.copy(), x.copy()
    print(json.dumps({"seconds": min(timeit.repeat(lambda: np.matmul(x, y, out=out), number=1, repeat=10))}))


if __name__ == "__main__":
    main()
