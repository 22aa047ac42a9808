"""The usual Python readers: `write DIR` saves a network in each format, `read FILE` times one."""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy import io, sparse


def to_csr(table: pd.DataFrame) -> sparse.csr_array:
    """Numbers are taken as indices; names are numbered first."""
    source, target = table.iloc[:, 0], table.iloc[:, 1]
    if not pd.api.types.is_integer_dtype(source):
        codes = pd.factorize(pd.concat([source, target]))[0].astype(np.int32)
        source, target = codes[: len(table)], codes[len(table) :]
    weights = table["weight"] if "weight" in table else np.ones(len(table), np.float32)
    n = max(source.max(), target.max()) + 1
    return sparse.coo_array((weights, (source, target)), shape=(n, n)).tocsr()


def read_array(path: str) -> sparse.csr_array:
    source, target, weight = np.load(path).T
    return sparse.csr_array((weight, (source.astype(np.int32), target.astype(np.int32))))


def read_hif(path: str) -> dict[int, set[int]]:
    """The least that XGI and HyperNetX do: load the JSON and gather each edge's nodes."""
    edges: dict[int, set[int]] = defaultdict(set)
    for incidence in json.loads(Path(path).read_bytes())["incidences"]:
        edges[incidence["edge"]].add(incidence["node"])
    return edges


READERS: dict[str, Callable[[str], object]] = {
    "edges.txt": lambda path: to_csr(pd.read_csv(path, sep=" ", header=None, engine="c", na_filter=False)),
    "weighted.csv": lambda path: to_csr(pd.read_csv(path)),
    "weighted.csv.gz": lambda path: to_csr(pd.read_csv(path)),
    "edges.parquet": lambda path: to_csr(pd.read_parquet(path)),
    "named.parquet": lambda path: to_csr(pd.read_parquet(path)),
    "edges.npy": read_array,
    "edges.xlsx": lambda path: to_csr(pd.read_excel(path)),
    "sparse.mtx": lambda path: io.mmread(path).tocsr(),
    "sparse.npz": sparse.load_npz,
    "dense.npy": lambda path: sparse.csr_array(np.load(path)),
    "dense.txt": lambda path: sparse.csr_array(np.loadtxt(path)),
    "graph.gml": nx.read_gml,
    "graph.graphml": nx.read_graphml,
    "graph.gexf": nx.read_gexf,
    "graph.net": nx.read_pajek,
    "triples.hif": read_hif,
    "triples.hyperedges": lambda path: [list(map(int, line.split())) for line in Path(path).read_text().splitlines()],
}


def write() -> None:
    """Sizes are such that each reader takes some tenths of a second."""
    rng = np.random.default_rng(1)
    ends = rng.integers(200_000, size=(2, 3_000_000))
    table = pd.DataFrame({"source": ends[0], "target": ends[1], "weight": np.round(rng.random(ends.shape[1]), 4) + 1})
    table.round(4).to_csv("weighted.csv", index=False)
    table.round(4).to_csv("weighted.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1})
    table.to_parquet("edges.parquet")
    named = table.assign(source="u" + table.source.astype(str), target="u" + table.target.astype(str))
    named.to_parquet("named.parquet")
    np.save("edges.npy", table.to_numpy())
    table[:20_000].to_excel("edges.xlsx", index=False)
    matrix = to_csr(table)
    io.mmwrite("sparse.mtx", matrix + matrix.T, symmetry="symmetric")
    sparse.save_npz("sparse.npz", matrix + matrix.T)
    dense = np.triu(rng.random((2500, 2500)), 1)
    np.save("dense.npy", dense + dense.T)
    np.savetxt("dense.txt", dense + dense.T, fmt="%.6f")
    graph = nx.from_pandas_edgelist(
        table[:30_000].assign(source=ends[0, :30_000] % 5000, target=ends[1, :30_000] % 5000), edge_attr="weight"
    )
    for writer, suffix in [
        (nx.write_gml, "gml"),
        (nx.write_graphml, "graphml"),
        (nx.write_gexf, "gexf"),
        (nx.write_pajek, "net"),
    ]:
        writer(graph, f"graph.{suffix}")
    triples = rng.integers(50_000, size=(300_000, 3))
    np.savetxt("triples.hyperedges", triples, fmt="%d")
    incidences = [{"edge": edge, "node": node} for edge, nodes in enumerate(triples.tolist()) for node in nodes]
    Path("triples.hif").write_text(json.dumps({"incidences": incidences}))


if __name__ == "__main__":
    if sys.argv[1] == "write":
        os.chdir(sys.argv[2])
        write()
    else:
        start = time.perf_counter()
        READERS[Path(sys.argv[2]).name](sys.argv[2])
        print(json.dumps({"seconds": time.perf_counter() - start}))
