"""The decorators that make a function a component, and the description that they read from its signature.

A function asks for an input by naming it as an argument; INPUTS lists each role's.
Every other argument is a parameter: its annotation gives the type, and it needs a default.
"""

from __future__ import annotations

import inspect
import time
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_COMMON = ("seed", "rng", "call")
_NETWORK = ("W", "network")
INPUTS = {
    "generator": _COMMON,
    "transform": (*_NETWORK, "labels", "k", "sign", *_COMMON),
    "relaxation": (*_NETWORK, "problem", "k", "sign", "tol", *_COMMON),
    "embedding": (*_NETWORK, "points", "k", "sign", *_COMMON),
    "clusterer": ("points", "S", "k", *_COMMON),
    "partitioner": (*_NETWORK, "labels", "k", "sign", *_COMMON),
    "dissimilarity": ("points", "values", "networks", *_COMMON),
}

_TYPES: dict[Any, str] = {bool: "bool", int: "int", float: "float", str: "string", list: "list", tuple: "list"}
_PROGRESS_INTERVAL = 0.05


@dataclass(frozen=True)
class Param:
    """The help and range of a parameter, as in `steps: Annotated[int, Param("rounds", min=1)] = 10`."""

    help: str = ""
    min: float | None = None
    max: float | None = None


@dataclass
class Call:
    """A component's line to the user. Name an argument `call` to get it."""

    threads: int = 1
    deadline: float | None = None
    """When, by `time.monotonic`, an iterative method should give its best answer so far."""
    remarks: dict[str, Any] = field(default_factory=lambda: {"notes": [], "chosen": {}, "facts": {}})
    _send: Callable[..., None] = lambda **_: None
    _start: float = field(default_factory=time.monotonic)
    _shown: float = field(default_factory=time.monotonic)

    def note(self, sentence: str) -> None:
        """Tell the user something, and store it with the result."""
        self.remarks["notes"].append(str(sentence))

    def choose(self, name: str, value: object) -> None:
        """Record the value taken for a parameter left at auto. Later steps take "k" and "sign" from it."""
        self.remarks["chosen"][name] = value

    def record(self, name: str, value: object) -> None:
        """Store a small JSON value with the result."""
        self.remarks["facts"][name] = value

    def progress(self, stage: str, done: int, total: int = 0) -> None:
        """Move the user's progress bar."""
        if (now := time.monotonic()) - self._shown >= _PROGRESS_INTERVAL:
            self._shown = now
            self._send(progress={"stage": stage, "done": int(done), "total": int(total)})

    def trace(self, iteration: int, objective: float, bound: float | None = None) -> None:
        """Add a point to the convergence trace."""
        seconds = time.monotonic() - self._start
        self._send(iterate={"iteration": int(iteration), "seconds": seconds, "objective": objective, "bound": bound})


@dataclass
class Component:
    """A decorated function, the inputs that it names, and its description for the host."""

    function: Callable[..., Any]
    inputs: list[str]
    description: dict[str, Any]

    def parameters(self, given: dict[str, Any]) -> dict[str, Any]:
        """The request's parameters as the function takes them. JSON does not tell 2.0 from 2."""
        values = dict(given)
        for param in self.description["params"]:
            value = values.get(name := param["name"])
            if param["auto"] and value == "auto":
                values[name] = None
            elif value is not None and param["type"] in ("int", "float"):
                values[name] = int(value) if param["type"] == "int" else float(value)
        return values


declared: dict[str, Component] = {}


def _describe_parameter(argument: inspect.Parameter, hint: Any) -> dict[str, Any]:
    details = Param()
    if typing.get_origin(hint) is Annotated:
        hint, *extras = typing.get_args(hint)
        details = next((Param(e) if isinstance(e, str) else e for e in extras if isinstance(e, str | Param)), details)
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        options = [option for option in typing.get_args(hint) if option is not type(None)]
        hint = options[0] if len(options) == 1 else Any
    choices = None
    if typing.get_origin(hint) is Literal:
        choices = list(typing.get_args(hint))
        hint = type(choices[0])
    kind = _TYPES.get(typing.get_origin(hint) or hint, "any")
    auto = argument.default is None and kind in ("int", "float")
    return {
        "name": argument.name,
        "type": kind,
        "auto": auto,
        "default": "auto" if auto else argument.default,
        "choices": choices,
        **vars(details),
    }


def _traits(role: str, arguments: dict[str, inspect.Parameter]) -> list[str]:
    required = {name for name, argument in arguments.items() if argument.default is argument.empty}
    needs = {
        "needs-similarity": "W" in arguments,
        "needs-points": role == "embedding" and "points" in arguments,
        "needs-labels": "labels" in required,
        "clusters-dissimilarities": "S" in arguments,
    }
    return [trait for trait, needed in needs.items() if needed]


def _declare(role: str, name: str | None, version: str, function: Callable[..., Any]) -> None:
    name = name or function.__name__.replace("_", "-")
    if name in declared and declared[name].function.__qualname__ != function.__qualname__:
        raise ValueError(f"two functions are named {name!r}")
    arguments = dict(inspect.signature(function).parameters)
    params = []
    for argument in arguments.values():
        if argument.name in INPUTS[role]:
            continue
        if argument.default is argument.empty:
            raise TypeError(
                f"{name}: argument {argument.name!r} is no input of a {role} ({', '.join(INPUTS[role])}); "
                "rename it, or give it a default to make it a parameter"
            )
        # Only a parameter's annotation is evaluated: an input's may name a type imported just for checking.
        hint = type(argument.default) if argument.annotation is argument.empty else argument.annotation
        holder = types.SimpleNamespace(__annotations__={"hint": hint})
        hint = typing.get_type_hints(holder, inspect.unwrap(function).__globals__, include_extras=True)["hint"]
        params.append(_describe_parameter(argument, hint))
    inputs = {key: argument for key, argument in arguments.items() if key in INPUTS[role]}
    description = {
        "name": name,
        "role": role,
        "version": version,
        "help": (inspect.getdoc(function) or "").partition("\n")[0],
        "params": params,
        "traits": _traits(role, inputs),
    }
    declared[name] = Component(function, list(inputs), description)


class _Role:
    """A role's decorator. Write `@role`, `@role("name")` or `@role("name", version="2")`.

    It leaves the function as it is, so a test can call it directly.
    """

    def __init__(self, role: str, answer: str) -> None:
        self._role = role
        self.__doc__ = f"Declare a {role}: a function of any of {', '.join(INPUTS[role])} that returns {answer}."

    @typing.overload
    def __call__(self, name: Function) -> Function: ...
    @typing.overload
    def __call__(self, name: str | None = None, *, version: str = "1") -> Callable[[Function], Function]: ...
    def __call__(self, name: Any = None, *, version: str = "1") -> Any:
        def decorate(function: Function) -> Function:
            _declare(self._role, None if callable(name) else name, version, function)
            return function

        return decorate(name) if callable(name) else decorate


generator = _Role("generator", "a network, a pair of a network and its truth, or a Model")
transform = _Role("transform", "a network on the same nodes")
relaxation = _Role("relaxation", "a factor of X, or a Solution")
embedding = _Role("embedding", "an array with a row for each node, or Points")
clusterer = _Role("clusterer", "a whole number for each row, with -1 for unassigned")
partitioner = _Role("partitioner", "a whole number for each node, with -1 for unassigned")
dissimilarity = _Role("dissimilarity", "a square matrix S, or Dissimilarities")
