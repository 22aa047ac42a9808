"""Values to and from the protocol's messages. Large arrays are mapped, not copied."""

from __future__ import annotations

import mmap
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._inputs import as_network
from ._values import Dissimilarities, Layer, Model, Network, Points, Solution

Message = Any
Fields = dict[str, Any]

_INLINE_BYTES = 16 * 1024


class Reader:
    """Reads one request's values. Mappings are copy-on-write, so a library may write to them harmlessly."""

    def __init__(self) -> None:
        self._files: dict[str, mmap.mmap] = {}

    def array(self, message: Message, name: str) -> NDArray[Any]:
        array = getattr(message, name)
        if not array.path:
            return np.frombuffer(bytearray(array.data), array.dtype or "<i4")
        if array.path not in self._files:
            with open(array.path, "rb") as file:
                self._files[array.path] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        return np.frombuffer(self._files[array.path], array.dtype, array.length, array.offset)

    def optional(self, message: Message, name: str) -> NDArray[Any] | None:
        return self.array(message, name) if message.HasField(name) else None

    def network(self, message: Message) -> Network:
        return Network(message.nodes, [self._layer(layer) for layer in message.layers])

    def _layer(self, message: Message) -> Layer:
        offsets = None if message.size else self.array(message, "offsets")
        if offsets is not None and len(offsets) == 0:
            offsets = np.zeros(1, np.int64)
        members, weights = self.array(message, "members"), self.optional(message, "weights")
        return Layer(members, message.size, offsets, weights, message.directed, message.name)

    def matrix(self, message: Message) -> Any:
        from scipy import sparse

        offsets, columns = self.array(message, "offsets"), self.array(message, "columns")
        # SciPy wants one type of index, and would widen the columns, the long array, to match the offsets.
        if len(columns) <= np.iinfo(np.int32).max:
            offsets = offsets.astype(np.int32)
        order = len(offsets) - 1
        matrix = sparse.csr_array((self.array(message, "values"), columns, offsets), shape=(order, order))
        matrix.has_canonical_format = True
        return matrix

    def points(self, message: Message) -> NDArray[np.float64]:
        return self.array(message, "coords").reshape(message.rows, message.dim)


class Writer:
    """Turns one answer into the fields of a response, with its large arrays in the request's output file."""

    def __init__(self, request: Message) -> None:
        self._request = request
        self._file: BinaryIO | None = None

    def response(self, role: str, answer: Any) -> Fields:
        if answer is None:
            raise TypeError(f"the {role} returned nothing")
        try:
            fields: Fields = getattr(self, f"_from_{role}")(answer)
            return fields
        finally:
            if self._file:
                self._file.close()

    def _array(self, values: ArrayLike | None, dtype: str) -> Fields | None:
        if values is None:
            return None
        array = np.asarray(values).astype(dtype, order="C", casting="same_kind", copy=False).reshape(-1)
        fields: Fields = {"dtype": dtype, "length": array.size}
        if array.nbytes <= _INLINE_BYTES:
            return fields | {"data": array.tobytes()}
        self._file = self._file or open(self._request.output, "r+b")  # noqa: SIM115 - response closes it
        self._file.write(bytes(-self._file.tell() % 8))
        offset = self._file.tell()
        self._file.write(array.data)
        return fields | {"path": self._request.output, "offset": offset}

    def _labels(self, values: ArrayLike) -> Fields | None:
        labels = np.asarray(values)
        with np.errstate(invalid="ignore"):
            whole = labels.astype(np.int32) if labels.dtype.kind in "biuf" else None
        if labels.ndim != 1 or whole is None or not np.array_equal(whole, labels):
            raise ValueError(f"labels must be one whole number for each node, not {labels!r}")
        return self._array(whole, "<i4")

    def _points(self, points: Any) -> Fields:
        points = points if isinstance(points, Points) else Points(points)
        coords = np.asarray(points.coords)
        if coords.ndim not in (1, 2):
            raise ValueError(f"points must have a row for each node, not shape {coords.shape}")
        return {
            "rows": len(coords),
            "dim": coords.shape[1] if coords.ndim == 2 else 1,
            "coords": self._array(coords, "<f8"),
            "values": self._array(points.values, "<f8"),
            "halves": points.halves,
        }

    def _network(self, network: Network) -> Fields:
        layers = [
            {
                "name": layer.name,
                "size": layer.size if layer.offsets is None else 0,
                "offsets": self._array(layer.offsets, "<i8"),
                "members": self._array(layer.members, "<i4"),
                "weights": self._array(layer.weights, "<f8"),
                "directed": layer.directed,
            }
            for layer in network.layers
        ]
        return {"nodes": network.nodes, "layers": layers}

    def _from_generator(self, answer: Any) -> Fields:
        model = answer if isinstance(answer, Model) else Model(*answer) if isinstance(answer, tuple) else Model(answer)
        if model.truth is None:
            return {"network": self._network(as_network(model.network))}
        network = as_network(model.network, nodes=np.size(model.truth))
        return {
            "network": self._network(network),
            "truth": [{"name": "community", "labels": self._labels(model.truth)}],
        }

    def _from_transform(self, answer: Any) -> Fields:
        return {"network": self._network(as_network(answer, nodes=self._request.network.nodes))}

    def _from_relaxation(self, answer: Any) -> Fields:
        solution = answer if isinstance(answer, Solution) else Solution(answer)
        kind, sign, k = problem_of(self._request)
        fields = {"factor": self._points(solution.factor), "dual": self._array(solution.dual, "<f8")}
        return {
            "solution": fields
            | {"kind": kind, "sign": sign, "k": k, "bound": solution.bound, "status": solution.status}
        }

    def _from_embedding(self, answer: Any) -> Fields:
        return {"points": self._points(answer)}

    def _from_partitioner(self, answer: Any) -> Fields:
        return {"labels": self._labels(answer)}

    _from_clusterer = _from_partitioner

    def _from_dissimilarity(self, answer: Any) -> Fields:
        parts = vars(answer if isinstance(answer, Dissimilarities) else Dissimilarities(answer))
        arrays = {name.lower(): self._array(values, "<f8") for name, values in parts.items()}
        return {"dissimilarities": {"count": len(parts["S"]), **arrays}}


def problem_of(request: Message) -> tuple[str, int, int]:
    """The kind, sign and k of the program that a relaxation is asked to solve."""
    return request.kind or "bisection", -1 if request.kind == "maxcut" else request.sign, request.k or 2
