"""Coterie's commands as functions.

A network is a SciPy or NumPy matrix, a NetworkX or igraph graph, a list of hyperedges, or a path.
A list of matrices, graphs or paths is one network of several layers.

Any other keyword is the command's flag of that name, such as `seed=1`, `threads=2`, `weights="log"`,
`largest_component=True`, `plugin="mine.py"` or `set={"tol": 1e-6}`. `truth` and `init` take labels in
the nodes' order, a mapping from nodes to labels, or a path.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._binary import call
from ._handover import Handover, hand_over, is_path
from ._results import Result, Study
from ._values import InputError

PathLike = str | os.PathLike[str]


def detect(network: Any, k: int | None = None, *, method: str | None = None, **flags: Any) -> Result:
    """Find communities: `k` of them, or as many as the data support."""
    return _job("detect", network, {"k": k, "method": method, **flags})


def solve(network: Any, problem: str = "bisection", *, solver: str | None = None, **flags: Any) -> Result:
    """Solve the semidefinite program "bisection" or "maxcut": its objective, bound, factor and rounded cut."""
    return _job("solve", network, {"problem": problem, "solver": solver, **flags})


def embed(network: Any, dim: int | None = None, *, method: str | None = None, **flags: Any) -> Result:
    """Give each node a point."""
    return _job("embed", network, {"dim": dim, "method": method, **flags})


def hierarchy(network: Any, k: int | None = None, **flags: Any) -> Result:
    """Find the tree of communities and their motifs."""
    return _job("hierarchy", network, {"k": k, **flags})


def compare(*networks: Any, groups: Sequence[Any] | PathLike | None = None, **flags: Any) -> Result:
    """Test whether networks share a structure. `groups` has a label for each network."""
    with _workspace() as (inputs, folder, keeper):
        handovers = [hand_over(network, inputs / f"network-{i + 1}") for i, network in enumerate(networks)]
        if any(len(handover.paths) > 1 for handover in handovers):
            raise InputError("give each network as an argument of its own, with one layer: compare(A, B)")
        paths = [handover.paths[0] for handover in handovers]
        if groups is not None:
            listed = Handover(paths, range(len(paths)), [os.path.basename(path) for path in paths])
            flags["groups"] = listed.labels_file(groups, inputs / "groups.csv")
        return Result(_run_result("compare", paths, folder, flags, "plain"), folder, keeper, Handover(paths))


def run(manifest: PathLike | Mapping[str, Any], **flags: Any) -> Result:
    """Run a manifest: a file, or its keys as a mapping, whose paths are then relative to the current folder."""
    with _workspace() as (inputs, folder, keeper):
        path = _manifest_file(manifest, inputs)
        return Result(_run_result("run", [path], folder, flags, "named"), folder, keeper, Handover([]))


def study(
    source: Any,
    methods: Mapping[str, Any] | Sequence[str] | None = None,
    *,
    truth: Any = None,
    repeats: int | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    output: PathLike | None = None,
    **flags: Any,
) -> Study:
    """Compare methods on equal terms.

    With `methods`, `source` is a network; they are names of partitioners, or a mapping from names to
    pipelines. Without, `source` is a study's manifest, as a file or a mapping. With `output`, the study
    is kept in that folder, and the same call resumes it.
    """
    with _workspace() as (inputs, folder, keeper):
        if methods is not None:
            handover = hand_over(source, inputs / "network")
            labels = None if truth is None else handover.labels_file(truth, inputs / "truth.csv")
            pipelines = methods if isinstance(methods, Mapping) else {name: [name] for name in methods}
            source = {"data": {"files": handover.paths, "truth": labels}, "methods": pipelines, "vary": vary}
        elif truth is not None or vary is not None:
            raise InputError("truth and vary go with methods; a manifest states its own")
        if repeats is not None:
            flags["set"] = {"repeats": repeats, **flags.get("set", {})}
        folder = Path(output or folder)
        return Study(_run("study", [_manifest_file(source, inputs)], folder, flags), folder, keeper)


def _job(command: str, network: Any, flags: dict[str, Any]) -> Result:
    with _workspace() as (inputs, folder, keeper):
        handover = hand_over(network, inputs / "network")
        for name in ("truth", "init"):
            if flags.get(name) is not None:
                flags[name] = handover.labels_file(flags[name], inputs / f"{name}.csv")
        in_order = handover.nodes is not None and not handover.spellings and not flags.get("largest_component")
        summary = _run_result(command, handover.paths, folder, flags, "plain" if in_order else "named")
        return Result(summary, folder, keeper, handover)


@contextmanager
def _workspace() -> Iterator[tuple[Path, Path, object]]:
    """A folder for inputs, which ends with the call, a place for the result, and the object that keeps that."""
    keeper = _Temporary()
    with tempfile.TemporaryDirectory(dir=keeper.path) as inputs:
        yield Path(inputs), keeper.path / "result", keeper


class _Temporary:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="coterie-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def _manifest_file(manifest: Any, inputs: Path) -> str:
    if is_path(manifest):
        return str(manifest)
    if not isinstance(manifest, Mapping):
        raise InputError(f"a manifest is a path or a mapping, not a {type(manifest).__name__}")
    path = inputs / "manifest.yaml"
    path.write_text(_to_yaml({"version": 1, **_anchored(manifest)}), encoding="utf-8")
    return str(path)


def _anchored(value: Any, holds_paths: bool = False) -> Any:
    """A manifest's keys with its paths made absolute, since its file lies elsewhere."""
    if isinstance(value, Mapping):
        keys = ("files", "path", "names", "truth", "init", "groups")
        return {key: _anchored(item, key in keys) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_anchored(item, holds_paths) for item in value]
    if holds_paths and is_path(value) and any(map(os.path.exists, (value, str(value).rpartition(":")[0]))):
        return os.path.abspath(value)
    return value


def _to_yaml(value: object) -> str:
    """JSON is YAML. NumPy's numbers and arrays, and ranges, become plain ones."""
    return json.dumps(value, ensure_ascii=False, default=lambda other: getattr(other, "tolist", lambda: list(other))())


def _run_result(command: str, paths: list[str], folder: Path, flags: dict[str, Any], arrays: str) -> dict[str, Any]:
    if "output" in flags:
        raise InputError("keep a result with its method save(folder)")
    return _run(command, paths, folder, {"arrays": arrays, **flags})


def _run(command: str, paths: list[str], folder: Path, flags: dict[str, Any]) -> dict[str, Any]:
    arguments = [command, "--json", "--no-report", f"--output={folder}"]
    for name, value in flags.items():
        if isinstance(value, Mapping):
            value = [f"{path}={_to_yaml(setting)}" for path, setting in value.items()]
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None and each is not False:
                arguments.append(f"--{name.replace('_', '-')}" + ("" if each is True else f"={each}"))
    summary: dict[str, Any] = json.loads(call([*arguments, "--", *paths]))
    return summary
