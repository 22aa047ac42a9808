"""Hands a user's networks to the binary, as arrays in files."""

from __future__ import annotations

import copy
import csv
import os
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._inputs import is_matrix, library_of, named_network
from ._values import InputError, Network

_MAGIC = b"\x89COTERIE"
_VERSION = 1


@dataclass
class Handover:
    """The files of a network's layers, and its nodes in the user's order, unless only the files know them."""

    paths: list[str]
    nodes: Sequence[Hashable] | None = None
    spellings: list[str] | None = None
    """What the binary calls each node, where that is not its position."""

    def labels_file(self, labels: Any, path: Path) -> str:
        """A file for labels given as a sequence in the nodes' order, or as a mapping from nodes."""
        if is_path(labels):
            return os.fsdecode(labels)
        labels = labels.to_dict() if "pandas" in library_of(labels) and self.spellings else labels
        if self.nodes is None and not isinstance(labels, Mapping):
            raise InputError("a file's nodes have no order to follow: give labels as a mapping from names, or a path")
        if self.nodes is None:
            rows = list(labels.items())
        else:
            values = [labels.get(node) for node in self.nodes] if isinstance(labels, Mapping) else list(labels)
            if len(values) != len(self.nodes):
                raise InputError(f"{len(values)} labels for {len(self.nodes)} nodes")
            rows = list(zip(self.spellings or range(len(values)), values, strict=True))
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("node", "label"), *rows])
        return str(path)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_whole_network(value: Any) -> bool:
    return (
        is_path(value)
        or is_matrix(value)
        or isinstance(value, Network)
        or bool(library_of(value) & {"networkx", "igraph"})
    )


def hand_over(value: Any, stem: Path) -> Handover:
    """Write a network, or a list of networks that are its layers, into files whose names start with stem."""
    layers = value if isinstance(value, list | tuple) and value and all(map(_is_whole_network, value)) else [value]
    if all(map(is_path, layers)):
        return Handover([os.path.abspath(path) for path in layers])
    if any(map(is_path, layers)):
        raise InputError("give all the layers as paths, or none")
    stems = [stem] if len(layers) == 1 else [stem.with_name(f"{stem.name}-{i + 1}") for i in range(len(layers))]
    if all(map(is_matrix, layers)):
        if len({layer.shape for layer in layers}) > 1:
            raise InputError("the layers' matrices differ in size")
        return Handover([_write_matrix(*pair) for pair in zip(layers, stems, strict=True)], range(layers[0].shape[0]))
    if any(map(is_matrix, layers)):
        raise InputError("give all the layers as matrices, or none")
    named = [(layer, range(layer.nodes)) if isinstance(layer, Network) else named_network(layer) for layer in layers]
    nodes = list(dict.fromkeys(node for _, names in named for node in names))
    spellings = _spell(nodes)
    spelling = dict(zip(nodes, spellings, strict=True))
    paths = [
        _write_network(network, [spelling[name] for name in names], stem)
        for (network, names), stem in zip(named, stems, strict=True)
    ]
    return Handover(paths, nodes, spellings)


def _spell(nodes: Sequence[Hashable]) -> list[str]:
    """The nodes as text, as a file would have them, so that both give one partition. Where that fails, positions."""
    texts = [unicodedata.normalize("NFC", str(node)) for node in nodes]
    if len(set(texts)) == len(texts) and all(text and text.isprintable() and text == text.strip() for text in texts):
        return texts
    return [str(position) for position in range(len(nodes))]


def _write_matrix(matrix: Any, stem: Path) -> str:
    if isinstance(matrix, np.ndarray):
        np.save(path := f"{stem}.npy", _narrowed(matrix), allow_pickle=False)
    else:
        from scipy import sparse

        stored = copy.copy(matrix) if matrix.format in ("csr", "csc", "coo") else matrix.tocsr()
        stored.data = _narrowed(stored.data)
        sparse.save_npz(path := f"{stem}.npz", stored, compressed=False)
    return path


def _narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """The values as bytes, if all are small counts: most are, and writing them is most of a call's overhead."""
    if values.dtype.kind not in "fiu" or values.itemsize == 1:
        return values
    with np.errstate(invalid="ignore"):
        narrow = values.astype(np.uint8)
    return narrow if np.array_equal(narrow, values) else values


def _write_network(network: Network, names: list[str], stem: Path) -> str:
    """Write Coterie's binary form: little-endian arrays, each padded to a multiple of 8 bytes."""
    encoded = [name.encode() for name in names]
    text = b"".join(encoded)
    header = [_VERSION, network.nodes, len(network.layers), 0, len(text)]
    parts: list[tuple[Any, str]] = [(header, "<i8"), (np.cumsum([*map(len, encoded)]), "<i8"), (bytearray(text), "u1")]
    for layer in network.layers:
        name, size = layer.name.encode(), layer.size if layer.offsets is None else 0
        header = [size, len(layer), len(layer.members), layer.weights is not None, layer.directed, len(name)]
        parts += [(header, "<i8"), (bytearray(name), "u1"), (layer.offsets, "<i8"), (layer.members, "<i4")]
        parts += [(layer.weights, "<f8")]
    with open(path := f"{stem}.coterie", "wb") as file:
        file.write(_MAGIC)
        for values, dtype in parts:
            if values is not None:
                file.write(np.ascontiguousarray(values, dtype).data)
                file.write(bytes(-file.tell() % 8))
    return path
