// Package refine finds communities by likelihood. Refiner improves given
// labels, Search starts from nothing and also chooses their number, and
// Weights says how much each layer and edge size tells about them.
//
// # The model
//
// The edges of one layer, size and sign of weight form a channel. By chance, a
// channel's edges would join nodes in proportion to their degrees in it. The
// model multiplies the chance of an edge by a rate, which depends on how many of
// its nodes lie in the community that holds a majority of them, if one does. For
// pairs this is the degree-corrected planted partition (Karrer and Newman, 2011),
// and for two communities it has a rate for every profile of a hyperedge. Rates
// may be above or below 1, so no sign is assumed.
//
// An edge of more than ten nodes is a star. Its centre lies in the community that
// its members favour most, and each member joins it at that community's rate, as in
// a bipartite block model (Larremore, Clauset and Jacobs, 2014). The edge's channel
// pays for stating its centres. A star cannot be more mixed than chance, so for sign -1
// or a negative weight the edge counts as a sample of its pairs, weighted to add up to a
// spanning tree. Weights count as repeated edges, divided by their dispersion
// (Wedderburn's quasi-likelihood), so that their unit does not matter.
//
// Faces of a simplicial complex are left out, and a table of measurements is
// shifted to be positive: see network.WithoutFaces and network.Lifted. An edge that
// layers repeat beyond chance stays in one of them, with a greater weight. A graph
// whose communities only gather its cliques is searched again as a hypergraph.
// The edges of one with more triangles than its communities explain count for less.
// Channels that nodes use unevenly are searched again as their sum.
//
// The evidence for labels is the log-likelihood ratio against chance, less the
// nats that it takes to state the labels and the rates: the description length
// that they save (Zhang and Peixoto, 2020).
package refine
