import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import coterie


def same_partition(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def test_every_kind_of_input_gives_labels_in_its_own_order(planted):
    A, truth = planted
    pairs = np.column_stack(sparse.triu(A).nonzero())
    for network in (
        A,
        sparse.lil_matrix(A),
        A.toarray(),
        A.toarray() > 0,
        pairs,
        pairs.tolist(),
        igraph.Graph(60, pairs),
        [A, A],
    ):
        result = coterie.detect(network)
        assert list(result.nodes) == list(range(60))
        assert same_partition(result.labels, truth)


@pytest.mark.parametrize(
    "name", [lambda i: f"n{59 - i}", lambda i: f"={i}", lambda i: (i, "é"), lambda i: str(i // 2) if i % 2 else i // 2]
)
def test_a_graphs_own_names_and_order_are_kept(planted, name):
    A, truth = planted
    graph = nx.relabel_nodes(nx.from_scipy_sparse_array(A), name)
    graph.add_node("alone")
    result = coterie.detect(graph, truth=dict(zip(graph, truth, strict=False)))
    assert result.nodes == list(graph)
    assert same_partition(result.labels[:-1], truth) and result.labels[-1] == -1
    assert (result.ari, result.scored) == (1, 60)


def test_a_path_gives_what_the_same_graph_gives():
    graph = nx.relabel_nodes(nx.les_miserables_graph(), str.lower)
    nx.write_weighted_edgelist(graph, "novel.edges")
    from_file, from_graph = coterie.detect(Path("novel.edges")), coterie.detect(graph)
    assert dict(zip(from_file.nodes, from_file.labels, strict=True)) == dict(zip(graph, from_graph.labels, strict=True))


def test_nodes_outside_the_largest_component_are_unassigned(planted):
    A, truth = planted
    result = coterie.detect(sparse.block_diag([np.ones((3, 3)), A]), k=2, largest_component=True)
    assert list(result.labels[:3]) == [-1] * 3 and same_partition(result.labels[3:], truth)


def test_solve_gives_a_factor_with_the_stated_objective(planted):
    A, truth = planted
    result = coterie.solve(A, sign=1, set={"tol": 1e-6})
    assert result.certified and same_partition(result.labels, truth)
    assert np.sum(A.toarray() * (result.points @ result.points.T)) / 2 == pytest.approx(result.objective)


def test_embed_agrees_with_a_dense_decomposition(planted):
    A, _ = planted
    points = coterie.embed(A, dim=2, set={"augment": False}).points
    values, vectors = np.linalg.eigh(A.toarray())
    np.testing.assert_allclose(points @ points.T, vectors[:, -2:] * values[-2:] @ vectors[:, -2:].T, atol=1e-2)


def test_hierarchy_and_compare(planted):
    A, truth = planted
    tree = coterie.hierarchy(A, k=2, resamples=0, min_size=40)
    assert same_partition(tree.labels, truth) and same_partition(tree.path, truth) and tree.S.shape == (2, 2)
    assert coterie.compare(A, nx.gnp_random_graph(80, 0.7, seed=1)).p_value < 0.05


def test_stability_gives_each_node_a_confidence(planted):
    result = coterie.detect(planted[0], stability=4)
    assert result.confidence.shape == (60,) and result.confidence.min() > 0.7


def test_study_takes_a_network_or_a_manifest(planted):
    A, truth = planted
    found = coterie.study(A, ["default", "louvain"], truth=truth, repeats=2)
    assert [(row["method"], row["ari"]) for row in found.trials].count(("louvain", 1)) == 2
    manifest = {
        "data": {"generate": "sbm"},
        "vary": {"data.generate.with.n": np.array([50, 60])},
        "methods": {"a": ["louvain"]},
    }
    assert len(coterie.study(manifest, output="kept").trials) == 2 and Path("kept/trials.csv").exists()


def test_a_result_shows_inline_saves_and_leaves_nothing(planted):
    result = coterie.detect(planted[0])
    assert result._repr_html_().startswith("<iframe") and "Found 2 communities" in result.report()
    result.save("kept")
    assert Path("kept/figures/matrix.pdf").exists()
    folder = result.folder
    del result
    gc.collect()
    assert not folder.parent.exists()


@pytest.mark.parametrize(
    ("arguments", "flags", "message"),
    [
        (["missing.edges"], {}, "missing.edges"),
        ([np.array([[0, np.nan], [np.nan, 0]])], {}, "NaN"),
        ([[1, 2, 3]], {}, "no network"),
        ([[(0, 1, 0.5)]], {}, "fractions"),
        ([np.ones((3, 3))], {"method": "burer-montiero"}, "did you mean"),
        ([np.ones((3, 3))], {"sead": 1}, "did you mean"),
        ([np.ones((3, 3))], {"truth": [0, 1]}, "2 labels for 3 nodes"),
    ],
)
def test_bad_input_raises(arguments, flags, message):
    with pytest.raises(coterie.InputError, match=message):
        coterie.detect(*arguments, **flags)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_interrupt_ends_the_binary():
    endless = {
        "data": {"generate": {"use": "sbm", "with": {"n": 100_000, "k": 1}}},
        "pipeline": [{"use": "burer-monteiro", "with": {"tol": 1e-12}}],
    }
    script = f"import coterie, signal; signal.signal(2, signal.default_int_handler); coterie.run({endless})"
    python = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)
    children = Path(f"/proc/{python.pid}/task/{python.pid}/children")
    while not (child := children.read_text().strip()) or len(os.listdir(f"/proc/{child}/task")) < 3:
        time.sleep(0.01)
    python.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in python.communicate(timeout=60)[1]
    assert not Path(f"/proc/{child}").exists()


@pytest.mark.parametrize("weight", [1.0, 255, 256, 0.5, -1.0, 1e30])
@pytest.mark.parametrize("kind", [sparse.csr_array, np.asarray])
def test_a_matrix_arrives_with_its_weights_and_is_left_as_it_was(kind, weight):
    matrix = kind(np.array([[0, 3, 0], [3, 0, weight], [0, weight, 0]]))
    dtype = matrix.dtype
    assert coterie.solve(matrix, "maxcut").cut == pytest.approx(3 + max(weight, 0))
    assert matrix.dtype == dtype
