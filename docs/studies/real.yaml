# Five labelled networks, with the number of communities unknown and given.
# Copy this file into the folder that holds them.
version: 1
datasets:
  karate: {files: [karate/karate.edges], truth: karate/karate.clusters, largest_component: true}
  football: {files: [football/football.edges], truth: football/football.clusters, largest_component: true}
  polblogs: {files: [polblogs/polblogs.edges], truth: polblogs/polblogs.clusters, largest_component: true}
  email-eu-core: {files: [email-eu-core/eu-core.edges], truth: email-eu-core/eu-core.clusters, largest_component: true}
  high-school:
    files: [high-school/hyperedges-contact-high-school-classes.txt]
    truth: high-school/node-labels-contact-high-school-classes.txt
    largest_component: true
methods:
  default: [default]
  default, k given: {pipeline: [default], k: truth}
  louvain: [louvain]
repeats: 10
measures: [ari, ami, communities, seconds]
