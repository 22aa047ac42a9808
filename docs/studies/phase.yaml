# Exact recovery against the information I. The step at I = 1 sharpens as n grows.
version: 1
data:
  generate: {use: hypergraph-sbm, with: {d: 3}}
sign: 1
vary:
  data.generate.with.n: [100, 400, 1600]
  data.generate.with.alpha: [[5, 1], [6, 1], [7, 1], [8, 1], [9, 1], [10, 1], [11, 1], [12, 1], [14, 1]]
methods:
  sdp: [burer-monteiro, sign]
  spectral: [spectral, sign]
repeats: 100
measures: [exact, certified, error_rate, information]
