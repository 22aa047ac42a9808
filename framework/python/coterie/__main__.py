"""The coterie command of a wheel, which hands over to the binary inside it."""

import os
import subprocess
import sys

from ._binary import bundled


def main() -> None:
    """Run the binary with this command line. Python plugins use this interpreter unless told otherwise."""
    # The PATH is no place to look: this script may be the first coterie on it.
    path = os.environ.get("COTERIE_BINARY") or bundled()
    if not path:
        sys.exit("this copy of the package holds no coterie binary: install a wheel, or name one in COTERIE_BINARY")
    os.environ.setdefault("COTERIE_PYTHON", sys.executable)
    if os.name == "nt":
        sys.exit(subprocess.call([path, *sys.argv[1:]]))
    os.execv(path, ["coterie", *sys.argv[1:]])


if __name__ == "__main__":
    main()
