"""Partition an edge list with igraph's Leiden method, and write the labels.

Usage: leiden.py EDGES LABELS. The nodes are whole numbers, and lines that start
with # are comments.
"""

import os
import sys

import igraph


def main(edges: str, labels: str) -> None:
    with open(edges, "rb", buffering=0) as file:
        start = 0
        while (line := file.readline()).startswith(b"#"):
            start += len(line)
        os.lseek(file.fileno(), start, os.SEEK_SET)
        graph = igraph.Graph.Read_Edgelist(file, directed=False)
    found = graph.community_leiden("modularity", n_iterations=2)
    with open(labels, "w") as out:
        out.write("node,community\n")
        degrees = graph.degree()
        out.writelines(f"{node},{label}\n" for node, label in enumerate(found.membership) if degrees[node])


if __name__ == "__main__":
    main(*sys.argv[1:])
