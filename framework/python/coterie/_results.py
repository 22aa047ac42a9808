"""What the calls return."""

from __future__ import annotations

import csv
import html
import json
import os
import shutil
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._binary import call
from ._handover import Handover


class _Stored:
    """A folder that the binary wrote. A temporary one lasts as long as this object."""

    def __init__(self, summary: dict[str, Any], folder: Path, keeper: object) -> None:
        self.summary = summary
        self.folder = folder
        self._keeper = keeper

    def __getattr__(self, key: str) -> Any:
        summary = self.__dict__.get("summary", {})
        if key not in summary:
            raise AttributeError(f"this result has no {key!r}; its summary has {', '.join(summary)}")
        return summary[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.summary]

    def __repr__(self) -> str:
        return f"<coterie.{type(self).__name__}: {self.summary['answer']}>"

    def report(self) -> str:
        """The report, as one page of HTML."""
        page = self.folder / "report.html"
        if not page.exists():
            call(["report", "--no-figures", "--", str(self.folder)])
        return page.read_text(encoding="utf-8")

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Copy the result into a new folder, with its report, and its figures as SVG and PDF."""
        shutil.copytree(self.folder, folder)
        call(["report", "--", os.fspath(folder)])

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" title="Coterie report" srcdoc="{html.escape(self.report())}" '
            'style="width:100%;height:720px;border:0"></iframe>'
        )


class Result(_Stored):
    """A run's answer. Every key of result.json, such as `objective` or `p_value`, is an attribute too.

    Arrays follow `nodes`: a matrix's rows, a graph's own order, a list's nodes (sorted if they are whole
    numbers, else as they first appear), or a file's names. What does not apply is None.
    """

    nodes: Sequence[Hashable]
    labels: NDArray[np.int32] | None
    """Each node's community, numbered by size; -1 is unassigned."""
    points: NDArray[np.float64] | None
    motif: NDArray[np.int32] | None
    path: NDArray[np.str_] | None
    confidence: NDArray[np.float64] | None
    S: NDArray[np.float64] | None
    tree: dict[str, Any] | None

    def __init__(self, summary: dict[str, Any], folder: Path, keeper: object, handover: Handover) -> None:
        super().__init__(summary, folder, keeper)
        names = self._json("nodes")
        self.nodes = handover.nodes if handover.nodes is not None else names or []
        rows = None
        if names is not None and handover.nodes is not None:
            row = {name: at for at, name in enumerate(names)}
            rows = np.array([row.get(name, -1) for name in handover.spellings or map(str, handover.nodes)])
        self.labels = self._by_node("community", rows, -1)
        self.points = self._by_node("points", rows, np.nan)
        self.motif = self._by_node("motif", rows, -1)
        self.path = self._by_node("path", rows, "")
        self.confidence = self._by_node("confidence", rows, np.nan)
        self.S = self._by_node("S", None, np.nan)
        self.tree = self._json("tree")

    def _json(self, name: str) -> Any:
        return json.loads((self.folder / f"{name}.json").read_bytes()) if f"{name}.json" in self.files else None

    def _by_node(self, name: str, rows: NDArray[np.intp] | None, missing: int | float | str) -> NDArray[Any] | None:
        if f"{name}.npy" not in self.files:
            return None
        values: NDArray[Any] = np.load(self.folder / f"{name}.npy")
        if (meanings := self._json(name)) is not None:
            values = np.array([*meanings, missing]).astype(type(missing))[values]
        if rows is not None:
            values = values[rows]
            values[rows < 0] = missing
        return values


class Study(_Stored):
    """A study's answer. Every key of summary.json, such as `rows`, is an attribute too."""

    @property
    def trials(self) -> list[dict[str, Any]]:
        """The rows of trials.csv, ready for `pandas.DataFrame`. An empty cell is None."""
        with (self.folder / "trials.csv").open(newline="", encoding="utf-8") as file:
            return [{column: _typed(column, cell) for column, cell in row.items()} for row in csv.DictReader(file)]


def _typed(column: str, cell: str) -> Any:
    if column in ("method", "dataset", "case", "message"):
        return cell or None
    try:
        return json.loads(cell or "null")
    except ValueError:
        return cell
