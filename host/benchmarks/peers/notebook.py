"""Times a call of the Python package, without imports.

Usage: notebook.py run BINARY MANIFEST
       notebook.py detect BINARY EDGES
"""

import json
import os
import sys
import time
from pathlib import Path

from rivals import upper

sys.path.insert(0, str(Path(__file__).parents[3] / "framework" / "python"))
import coterie

if __name__ == "__main__":
    call, os.environ["COTERIE_BINARY"], path = sys.argv[1:]
    half = upper(path)[1:, 1:] if call == "detect" else None
    matrix = None if half is None else half + half.T
    start = time.perf_counter()
    if matrix is None:
        coterie.run(path)
    else:
        coterie.detect(matrix)
    print(json.dumps({"call-s": time.perf_counter() - start}))
