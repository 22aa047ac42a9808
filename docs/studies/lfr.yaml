# LFR graphs with small and with big communities, as more edges leave them.
version: 1
data:
  generate: {use: lfr, with: {n: 2000}}
cases:
  small: {data.generate.with.min_size: 10, data.generate.with.max_size: 50}
  big: {data.generate.with.min_size: 20, data.generate.with.max_size: 100}
vary:
  data.generate.with.mixing: [0.1, 0.3, 0.5, 0.6, 0.7]
methods:
  default: [default]
  louvain: [louvain]
repeats: 10
timeout: 2m
measures: [ami, ari, communities, seconds]
