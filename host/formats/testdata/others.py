"""Exchanges one small network with other tools: `write DIR` saves it, `check DIR` reads ours."""

import json
import os
import sys
from pathlib import Path

import igraph
import jsonschema
import networkx as nx
import numpy as np
import pandas as pd
from scipy import io, sparse

EDGES = [(0, 1, 2.5), (0, 2, 1.0), (1, 2, 3.0), (2, 3, 0.25), (3, 4, 1.0)]
NAMES = ["Ann", "Bob", "Cy", "Dé", "Eve"]


def graph() -> nx.Graph:
    """The network, with names."""
    named = nx.Graph()
    named.add_weighted_edges_from((NAMES[i], NAMES[j], w) for i, j, w in EDGES)
    return named


def write_graphs() -> None:
    """A file's name starts with what its nodes are called: names, or numbers from 0 or from 1."""
    named = graph()
    nx.write_gml(named, "names-nx.gml")
    nx.write_graphml(named, "names-nx.graphml")
    nx.write_gexf(named, "names-nx.gexf")
    nx.write_pajek(named, "names-nx.net")
    nx.write_edgelist(named, "names-nx-data.txt.gz")
    nx.write_weighted_edgelist(named, "names-nx.txt")
    other = igraph.Graph.TupleList(named.edges(data="weight"), weights=True)
    other.write_graphml("names-igraph.graphml")
    other.write_gml("names-igraph.gml")
    other.write_adjacency("one-igraph.txt", attribute="weight")
    other.vs["id"] = other.vs["name"]
    other.write_pajek("names-igraph.net")


def write_tables() -> None:
    """Saves the edges and the matrix with pandas."""
    edges, matrix = nx.to_pandas_edgelist(graph()), nx.to_pandas_adjacency(graph())
    for name, table in {"edges": edges, "matrix": matrix}.items():
        table.to_csv(f"names-{name}.csv")
        table.to_csv(f"names-{name}-excel.csv", sep=";", decimal=",", encoding="utf-16")
        table.to_excel(f"names-{name}.xlsx")
        table.to_parquet(f"names-{name}.parquet")
    edges.astype({"source": "category", "weight": "float32"}).to_parquet("names-typed.parquet", row_group_size=2)
    pd.DataFrame(EDGES, columns=["From", "To", "Weight"]).to_parquet("zero-numbers.parquet", compression="zstd")
    numbers = pd.DataFrame(EDGES, columns=["source", "target", "weight"])
    numbers.astype({"source": "uint8", "target": "float64"}).to_parquet("zero-plain.parquet", use_dictionary=False)
    numbers.iloc[:, ::-1].to_parquet("zero-reversed.parquet", row_group_size=3, data_page_version="2.0")
    numbers.replace({"weight": {1.0: None}}).astype({"weight": "float64"}).to_parquet("zero-gaps.parquet")
    edges.to_parquet("names-plain.parquet", use_dictionary=False, data_page_size=1, write_batch_size=2)
    pd.DataFrame({"source": [-7, 10**12], "target": [10**12, 5]}).to_parquet("far-signed.parquet")
    pd.DataFrame({"source": np.array([2**64 - 1], "uint64"), "target": [5]}).to_parquet("huge-unsigned.parquet")
    numbers.replace({"weight": {3.0: np.inf}}).to_parquet("infinite.parquet")
    pd.DataFrame(matrix.to_numpy()).to_csv("zero-matrix.csv")
    pd.DataFrame(matrix.to_numpy()).to_csv("zero-matrix-no-index.csv", index=False)
    labels = pd.DataFrame({"team": ["x", "x", None, "y", "y"], "name": NAMES})
    labels.to_parquet("labels.parquet")
    with pd.ExcelWriter("labels.xlsx") as book:
        edges.to_excel(book, sheet_name="edges", index=False)
        labels.to_excel(book, sheet_name="nodes", startrow=1, startcol=1, index=False)


def write_arrays() -> None:
    """Saves the matrix with NumPy and SciPy."""
    dense = nx.to_numpy_array(graph())
    np.save("zero-dense.npy", dense)
    np.save("zero-swapped.npy", np.asfortranarray(dense.astype(">f4")))
    np.save("zero-edges.npy", np.asfortranarray(EDGES))
    np.savez_compressed("zero-dense.npz", dense)
    np.savetxt("one-dense.txt", dense)
    for storage in ["csr", "csc", "coo"]:
        sparse.save_npz(f"zero-{storage}.npz", sparse.coo_array(dense).asformat(storage))
        sparse.save_npz(f"arc-{storage}.npz", sparse.coo_array([[0, 0], [3, 0]]).asformat(storage))
    np.save("arc-fortran.npy", np.asfortranarray([[[0, 0], [3, 0]]]))
    io.mmwrite("one-dense.mtx", dense)
    io.mmwrite("one-sparse.mtx", sparse.coo_array(dense))
    io.mmwrite("one-general.mtx", sparse.coo_array(dense), symmetry="general")


def check() -> None:
    """Reads what Coterie wrote."""
    read = nx.read_graphml("ours.graphml")
    table = nx.from_pandas_edgelist(pd.read_csv("ours.csv"), edge_attr="weight")
    for ours in [read, table, nx.read_weighted_edgelist("ours.edges")]:
        assert nx.utils.edges_equal(ours.edges(data="weight"), graph().edges(data="weight"))
    assert dict(read.nodes(data="team")) == dict(zip(NAMES, ["x", "x", None, "y", "y"], strict=True))
    assert (io.mmread("ours.mtx").toarray() == nx.to_numpy_array(graph())).all()
    schema = Path(os.environ["COTERIE_DATA"], "hif", "hif_schema.json")
    jsonschema.validate(json.loads(Path("ours.hif").read_bytes()), json.loads(schema.read_bytes()))


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    for step in [check] if sys.argv[1] == "check" else [write_graphs, write_tables, write_arrays]:
        step()
