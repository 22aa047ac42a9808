"""Runs a plugin's script as the main program.

Run directly, the script would have its folder on sys.path, and any numpy.py that lies beside it would run too.
"""

import runpy
import sys

if __name__ == "__main__":
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
