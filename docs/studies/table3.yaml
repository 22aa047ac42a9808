# Table 3 of Alaluusua, Avrachenkov, Kumar and Leskelä: the errors of Algorithm 1
# on 50 nodes, in four scenarios with one to three layers.
version: 1
data:
  generate: {use: hypergraph-sbm, with: {n: 50, d: 4}}
cases:
  homogeneous assortative: {data.generate.with.alpha: [18.8, 7.3, 7.3], sign: 1}
  homogeneous disassortative: {data.generate.with.alpha: [7.3, 18.8, 18.8], sign: -1}
  inhomogeneous assortative: {data.generate.with.alpha: [18.8, 9.4, 4.7], sign: 1}
  inhomogeneous disassortative: {data.generate.with.alpha: [4.7, 9.4, 18.8], sign: -1}
vary:
  data.generate.with.layers: [1, 2, 3]
methods:
  sdp: [burer-monteiro, sign]
repeats: 1000
measures: [error_rate, exact, xi, information, seconds]
