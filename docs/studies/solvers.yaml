# The three relaxations against other people's tools. It needs "coterie plugin add peers".
version: 1
data:
  generate: {use: hypergraph-sbm, with: {d: 4, alpha: [18.8, 9.4, 4.7], layers: 2}}
k: 2
sign: 1
vary:
  data.generate.with.n: [50, 100, 200]
methods:
  burer-monteiro: [burer-monteiro, sign]
  admm: [admm, sign]
  spectral: [spectral, sign]
  cvxpy: [cvxpy, sign]
  scikit-learn: [sklearn-spectral]
repeats: 10
timeout: 1m
measures: [error_rate, objective, gap, seconds]
