"""Times a call of the Python package, without imports.

Usage: notebook.py run BINARY MANIFEST
       notebook.py detect BINARY MATRIX.npz
"""

import json
import os
import sys
import time
from pathlib import Path

from scipy import sparse

sys.path.insert(0, str(Path(__file__).parents[3] / "framework" / "python"))
import coterie

if __name__ == "__main__":
    call, os.environ["COTERIE_BINARY"], path = sys.argv[1:]
    function, argument = (coterie.run, path) if call == "run" else (coterie.detect, sparse.load_npz(path))
    start = time.perf_counter()
    function(argument)
    print(json.dumps({"call-s": time.perf_counter() - start}))
