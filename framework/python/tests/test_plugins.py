import sys
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest

import coterie
from coterie._binary import call

PEERS = Path(__file__).parents[3] / "plugins" / "peers"


def plugin(source):
    header = "from __future__ import annotations\nimport coterie, numpy as np\nprint('importing', end='')\n"
    Path("mine.py").write_text(header + dedent(source) + "\ncoterie.serve()\n")
    return "mine.py"


def test_parameters_come_typed_and_remarks_go_back(planted):
    path = plugin("""
        from typing import Annotated, Literal

        @coterie.partitioner
        def my_method(W, call, rate: Annotated[float, coterie.Param("a rate", max=3)] = 1, dim: int | None = None,
                      rule: Literal["a", "b"] = "a", steps=2):
            print("working")
            call.note(f"{rate!r} {dim!r} {rule!r} {steps!r} {W.nnz}")
            call.choose("dim", np.int64(4))
            return np.arange(W.shape[0]) % steps
    """)
    result = coterie.detect(planted[0], method="my-method", plugin=path, set={"rate": 2, "steps": 3})
    assert result.notes == [f"2.0 None 'a' 3 {planted[0].nnz}"] and result.steps[0]["chosen"] == {"dim": 4}
    assert result.communities == 3 and result.sizes == [20] * 3
    for bad in ({"rate": 4}, {"rule": "c"}, {"dim": 1.5}):
        with pytest.raises(coterie.InputError, match=next(iter(bad))):
            coterie.detect(planted[0], method="my-method", plugin=path, set=bad)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_large_arrays_are_mapped_and_come_back():
    path = plugin("""
        def mapped(array):
            spans = [line.split()[0].split("-") for line in open("/proc/self/maps") if "memfd" in line]
            return any(int(start, 16) <= array.ctypes.data < int(end, 16) for start, end in spans)

        @coterie.embedding
        def degrees(W, network):
            assert mapped(W.data) and mapped(W.indices) and mapped(network.layers[0].members)
            sums = W.sum(axis=1)
            W.data[:] = 0
            return np.column_stack([sums, np.bincount(network.layers[0].members)])
    """)
    ring = np.column_stack([np.arange(100_000), np.roll(np.arange(100_000), 1)])
    assert np.array_equal(coterie.embed(ring, method="degrees", plugin=path).points, np.full((100_000, 2), 2))


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ("return 1 / 0", coterie.CoterieError, r"(?s)broken.*ZeroDivisionError.*mine.py\", line"),
        ("raise coterie.InputError('too small')", coterie.InputError, "broken: too small"),
        ("raise SystemExit(3)", coterie.CoterieError, "SystemExit"),
        ("pass", coterie.CoterieError, "returned nothing"),
        ("return [0, 1]", coterie.CoterieError, "2 labels for 60 nodes"),
        ("return np.full(60, np.nan)", coterie.CoterieError, "whole number"),
        ("return np.full(60, 2**32)", coterie.CoterieError, "whole number"),
        ("return sum(range(10**13))", coterie.CoterieError, "timed out"),
    ],
)
def test_a_broken_function_costs_one_clear_error(planted, body, error, message):
    path = plugin(f"@coterie.partitioner\ndef broken(W):\n    {body}")
    with pytest.raises(error, match=message):
        coterie.detect(planted[0], method="broken", plugin=path, timeout=2 if "timed" in message else None)


def test_an_argument_that_is_no_input_is_explained():
    with pytest.raises(TypeError, match="'A' is no input of a partitioner"):
        coterie.partitioner("wrong")(lambda A: A)


def test_the_host_believes_only_what_it_can_prove(planted):
    A, truth = planted
    path = plugin(f"""
        @coterie.relaxation
        def claim(W, sign, bound: float = np.finfo(float).max, dual: bool = False, exact: bool = False):
            signs = np.array({(2 * truth - 1).tolist()}) if exact else np.tile([1.0, -1.0], 30)
            assert sign == 1
            return coterie.Solution(signs, np.zeros(60) if dual else None, bound)
    """)

    def solve(**settings):
        return coterie.detect(A, method="claim", plugin=path, set=settings)

    optimum = coterie.solve(A).objective
    unproved = solve(bound=optimum - 1)
    assert not (unproved.verified or unproved.converged or unproved.certified) and "unverified" in unproved.answer
    proved = solve(bound=optimum - 1, dual=True)
    assert proved.verified and proved.bound >= optimum and not proved.converged
    assert solve(exact=True).certified
    with pytest.raises(coterie.CoterieError, match=r"claim.*false bound"):
        solve(bound=optimum - 1, exact=True)


@pytest.mark.parametrize(
    ("script", "library", "method"),
    [
        ("igraph_leiden", "igraph", "leiden"),
        ("sklearn_spectral", "sklearn", "sklearn-spectral"),
        ("cvxpy_scs", "cvxpy", "cvxpy"),
    ],
)
def test_peers_find_the_planted_split_and_conform(planted, script, library, method):
    pytest.importorskip(library)
    path = PEERS / f"{script}.py"
    assert coterie.detect(planted[0], method=method, plugin=path, truth=planted[1]).ari == 1
    call(["plugin", "check", str(path)])


@pytest.mark.parametrize("problem", ["bisection", "maxcut"])
def test_cvxpy_agrees_with_the_built_in_solver(problem):
    pytest.importorskip("cvxpy")
    weights = np.triu(np.random.default_rng(2).normal(size=(21, 21)), 1)
    ours, theirs = (
        coterie.solve(weights + weights.T, problem, sign=-1, tol=1e-6, plugin=PEERS / "cvxpy_scs.py", **flags)
        for flags in ({}, {"solver": "cvxpy", "set": {"penalty": 30}})
    )
    assert theirs.verified and theirs.gap < 1e-3
    assert theirs.objective <= ours.bound and ours.objective <= theirs.bound
