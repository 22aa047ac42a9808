# The simulation of Lyzinski, Tang, Athreya, Park and Priebe, as its subgraphs blur together.
version: 1
data:
  generate: {use: hierarchical-sbm}
vary:
  data.generate.with.between: [0.01, 0.05, 0.1]
methods:
  hierarchy: {hierarchy: {depth: 1}}
repeats: 20
