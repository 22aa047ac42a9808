# How often two-sample tests reject at 0.05. The first three cases are true nulls.
version: 1
compare:
  sweep: []
  networks:
    - generate: {use: sbm, with: {n: 300, within: 0.3, between: 0.1}}
    - generate: {use: sbm, with: {n: 300, within: 0.3, between: 0.1}}
cases:
  same model: {}
  unequal sizes: {compare.networks.1.generate.with.n: 1200}
  both disassortative: {compare.networks.0.generate.with.between: 0.5, compare.networks.1.generate.with.between: 0.5}
  within 0.31: {compare.networks.1.generate.with.within: 0.31}
  within 0.33: {compare.networks.1.generate.with.within: 0.33}
  blocks swapped: {compare.networks.1.generate.with.within: 0.1, compare.networks.1.generate.with.between: 0.3}
methods:
  mmd: {compare: {test: {use: mmd}}}
  energy: {compare: {test: {use: energy}}}
repeats: 400
level: 0.05
