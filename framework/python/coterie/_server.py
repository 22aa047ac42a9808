"""Serves the declared components to the host, over gRPC."""

from __future__ import annotations

import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ._components import Call, Component, declared
from ._values import InputError
from ._wire import Fields, Message, Reader, Writer, problem_of

_PROTOCOL = 1
_DEFAULT_TOLERANCE = 1e-4


def serve() -> NoReturn:
    """Answer the host's calls of the decorated functions until it goes away."""
    if os.environ.get("COTERIE_PLUGIN") != "communities":
        sys.exit(f"This is a Coterie plugin. Test it with: coterie plugin check {sys.argv[0]}")
    _exit_with_host()
    try:
        import grpc
        from google.protobuf import descriptor_pb2, message_factory
    except ImportError as missing:
        sys.exit(f"{sys.executable} needs the packages grpcio and protobuf to serve a plugin: {missing}")
    protocol = descriptor_pb2.FileDescriptorProto.FromString(Path(__file__).with_name("protocol.binpb").read_bytes())
    messages = {name.rpartition(".")[2]: made for name, made in message_factory.GetMessages([protocol]).items()}
    service = _Service(messages)
    methods = {
        "Describe": grpc.unary_unary_rpc_method_handler(service.describe),
        "Run": grpc.unary_stream_rpc_method_handler(service.run, messages["Request"].FromString),
    }
    server = grpc.server(
        ThreadPoolExecutor(2),
        [grpc.method_handlers_generic_handler(f"{protocol.package}.Plugin", methods)],
        options=[("grpc.max_receive_message_length", -1)],
    )
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    sys.stdout.flush()
    # The first newline ends whatever an earlier print left open.
    os.write(1, f"\n1|{_PROTOCOL}|unix|{socket}|grpc\n".encode())
    service.work()


def _exit_with_host() -> None:
    """End this process group when the pipe from the host closes."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":
        import fcntl

        # The kernel sends the signal, so it works while native code holds the interpreter's lock.
        fcntl.fcntl(pipe, fcntl.F_SETOWN, -os.getpid() if os.getpgrp() == os.getpid() else os.getpid())
        fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class _Service:
    """gRPC's threads take the calls, and the main thread runs them, as a library that sets signal handlers needs."""

    def __init__(self, messages: dict[str, Any]) -> None:
        self._messages = messages
        self._calls: queue.SimpleQueue[tuple[Message, queue.SimpleQueue[tuple[bytes, bool]]]] = queue.SimpleQueue()

    def describe(self, _request: bytes, _context: Any) -> bytes:
        descriptions = _to_json([component.description for component in declared.values()])
        return bytes(self._messages["Catalogue"](components_json=descriptions).SerializeToString())

    def run(self, request: Message, context: Any) -> Iterator[bytes]:
        events: queue.SimpleQueue[tuple[bytes, bool]] = queue.SimpleQueue()
        last = False
        # Nothing can stop a Python function from outside, so a cancelled call ends the process.
        context.add_callback(lambda: last or os._exit(1))
        self._calls.put((request, events))
        while not last:
            event, last = events.get()
            yield event

    def work(self) -> NoReturn:
        while True:
            self._answer(*self._calls.get())

    def _answer(self, request: Message, events: queue.SimpleQueue[tuple[bytes, bool]]) -> None:
        def send(**news: Any) -> None:
            events.put((self._messages["Event"](**news).SerializeToString(), "response" in news or "failure" in news))

        try:
            response = _respond(declared[request.component], request, send)
            sys.stdout.flush()
            send(response=response)
        except InputError as refusal:
            send(failure={"message": str(refusal), "refused": True})
        except BaseException as error:  # sys.exit in a component is a failure too
            send(failure={"message": _explain(error)})


def _explain(error: BaseException) -> str:
    """The error, and the frames of the author's own code that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).parent != Path(__file__).parent]
    return "".join([*traceback.format_exception_only(error), *traceback.format_list(frames[-8:])]).rstrip()


def _respond(component: Component, request: Message, send: Callable[..., None]) -> Fields:
    deadline = time.monotonic() + request.seconds_left if request.HasField("seconds_left") else None
    call = Call(request.threads, deadline, _send=send)
    role = component.description["role"]
    inputs = _inputs(role, request, call)
    arguments = {name: inputs[name]() for name in component.inputs}
    answer = component.function(**arguments, **component.parameters(json.loads(request.params_json or "{}") or {}))
    return Writer(request).response(role, answer) | {"remarks_json": _to_json(call.remarks)}


def _inputs(role: str, request: Message, call: Call) -> dict[str, Callable[[], Any]]:
    """How to make each input that a function may name. Only the ones that it does name are made."""
    read = Reader()
    kind, sign, k = problem_of(request)
    matrix = request.dissimilarities
    inputs: dict[str, Callable[[], Any]] = {
        # Libraries take seeds of 32 bits, and some only of 31.
        "seed": lambda: request.seed % 2**31,
        "rng": lambda: np.random.default_rng(request.seed),
        "call": lambda: call,
        "W": lambda: read.matrix(request.similarity),
        "network": lambda: read.network(request.network),
        "labels": lambda: read.optional(request, "labels"),
        "points": lambda: read.points(request.points) if request.HasField("points") else None,
        "S": lambda: read.array(matrix, "s").reshape(matrix.count, matrix.count) if matrix.count else None,
        "k": lambda: request.k or None,
        "sign": lambda: request.sign or None,
        "problem": lambda: kind,
        "tol": lambda: request.tolerance or _DEFAULT_TOLERANCE,
        "networks": lambda: [read.network(sample.network) for sample in request.samples],
        "values": lambda: [read.optional(sample.points, "values") for sample in request.samples],
    }
    if role == "relaxation":
        inputs |= {"k": lambda: k, "sign": lambda: sign}
    if role == "dissimilarity":
        inputs["points"] = lambda: [read.points(sample.points) for sample in request.samples]
    return inputs


def _to_json(value: object) -> str:
    return json.dumps(value, allow_nan=False, default=lambda other: other.tolist())
