package framework

import (
	"cmp"
	"context"

	"github.com/coterie/coterie/framework/network"
)

// An input's values are read-only, and valid until the component returns. A
// network arrives canonical: without loops or repeated edges, each undirected
// edge's nodes rising, and the edges of a layer sorted.

// GeneratorInput is what a generator takes.
type GeneratorInput struct{ Call }

// A Model is a generated network and its truth. Record facts of the model, such
// as "xi", through the input.
type Model struct {
	Network *Network
	// Truth has the top level's communities first. It is empty when the model has none.
	Truth []Labelling
}

// NewGenerator declares a component that samples a network. It must shuffle
// the nodes, so that their order does not give the truth away.
func NewGenerator[P any](name, help string, generate func(context.Context, GeneratorInput, P) (Model, error)) Component {
	return declare(name, Generator, help, func(ctx context.Context, _ *Request, call Call, p P, out *Response) error {
		model, err := generate(ctx, GeneratorInput{call}, p)
		out.Network, out.Truth = model.Network, model.Truth
		return err
	})
}

// TransformInput is what a transform takes.
type TransformInput struct {
	Call
	Goal
	Network *Network
	// Similarity is W, for a component that declares NeedsSimilarity.
	Similarity *network.Matrix
	// Labels are an earlier step's, or nil.
	Labels Labels
}

// NewTransform declares a component that turns a network into another on the
// same nodes. Returning the input's network, or arrays of it, is allowed.
func NewTransform[P any](name, help string, transform func(context.Context, TransformInput, P) (*Network, error)) Component {
	return declare(name, Transform, help, func(ctx context.Context, r *Request, call Call, p P, out *Response) (err error) {
		out.Network, err = transform(ctx, TransformInput{call, r.Goal, r.Network, r.Similarity, r.Labels}, p)
		return err
	})
}

// RelaxationInput is what a relaxation takes.
type RelaxationInput struct {
	Call
	Network *Network
	// Similarity is W, for a component that declares NeedsSimilarity.
	Similarity *network.Matrix
	// Problem has sign 0 only for a component that declares ChoosesSign.
	Problem Problem
	// Tolerance is the gap to reach.
	Tolerance float64
}

// NewRelaxation declares a component that solves a semidefinite program. A
// solution that leaves its Problem empty is taken to answer the input's.
func NewRelaxation[P any](name, help string, solve func(context.Context, RelaxationInput, P) (*Solution, error)) Component {
	return declare(name, Relaxation, help, func(ctx context.Context, r *Request, call Call, p P, out *Response) (err error) {
		in := RelaxationInput{call, r.Network, r.Similarity, r.Problem(), cmp.Or(r.Tolerance, network.DefaultTolerance)}
		if out.Solution, err = solve(ctx, in, p); out.Solution != nil {
			out.Solution.Problem = cmp.Or(out.Solution.Problem, in.Problem)
		}
		return err
	})
}

// Problem is the program that a relaxation solves for this request.
func (r *Request) Problem() Problem {
	if r.Kind == network.MaxCut {
		return Problem{Kind: r.Kind, Sign: -1, K: cmp.Or(r.Goal.K, 2)}
	}
	return Problem{Kind: network.Bisection, Sign: r.Goal.Sign, K: cmp.Or(r.Goal.K, 2)}
}

// EmbeddingInput is what an embedding takes.
type EmbeddingInput struct {
	Call
	Goal
	Network *Network
	// Similarity is W, for a component that declares NeedsSimilarity.
	Similarity *network.Matrix
	// Points are an earlier step's, for a component that declares NeedsPoints.
	Points *Points
}

// NewEmbedding declares a component that gives each node a point.
func NewEmbedding[P any](name, help string, embed func(context.Context, EmbeddingInput, P) (*Points, error)) Component {
	return declare(name, Embedding, help, func(ctx context.Context, r *Request, call Call, p P, out *Response) (err error) {
		out.Points, err = embed(ctx, EmbeddingInput{call, r.Goal, r.Network, r.Similarity, r.Points}, p)
		return err
	})
}

// ClusterInput is what a clusterer takes.
type ClusterInput struct {
	Call
	Goal
	// Points is nil only when Dissimilarities is set, which happens only to a
	// component that declares ClustersDissimilarities.
	Points          *Points
	Dissimilarities *Dissimilarities
	// Network is the one behind the points, or nil when they come from several.
	Network *Network
	// Kind is the program whose factor the points are, or empty.
	Kind network.Kind
}

// NewClusterer declares a component that groups points.
func NewClusterer[P any](name, help string, cluster func(context.Context, ClusterInput, P) (Labels, error)) Component {
	return declare(name, Clusterer, help, func(ctx context.Context, r *Request, call Call, p P, out *Response) (err error) {
		out.Labels, err = cluster(ctx, ClusterInput{call, r.Goal, r.Points, r.Dissimilarities, r.Network, r.Kind}, p)
		return err
	})
}

// PartitionInput is what a partitioner takes.
type PartitionInput = TransformInput

// NewPartitioner declares a component that labels a network's nodes, from
// nothing or from earlier labels.
func NewPartitioner[P any](name, help string, partition func(context.Context, PartitionInput, P) (Labels, error)) Component {
	return declare(name, Partitioner, help, func(ctx context.Context, r *Request, call Call, p P, out *Response) (err error) {
		out.Labels, err = partition(ctx, PartitionInput{call, r.Goal, r.Network, r.Similarity, r.Labels}, p)
		return err
	})
}

// DissimilarityInput is what a dissimilarity takes.
type DissimilarityInput struct {
	Call
	// Samples has at least two networks, with points of one dimension.
	Samples []Sample
}

// NewDissimilarity declares a component that compares networks pair by pair.
func NewDissimilarity[P any](name, help string, compare func(context.Context, DissimilarityInput, P) (*Dissimilarities, error)) Component {
	return declare(name, Dissimilarity, help, func(ctx context.Context, r *Request, call Call, p P, out *Response) (err error) {
		out.Dissimilarities, err = compare(ctx, DissimilarityInput{call, r.Samples}, p)
		return err
	})
}

// declare makes a component whose parameters are the fields of P.
func declare[P any](name string, role Role, help string, run func(context.Context, *Request, Call, P, *Response) error) Component {
	fields, fault := fieldsOf[P]()
	return Component{
		Name: name, Role: role, Version: "1", Help: help, Params: fields.params(),
		fault: fault,
		run: func(ctx context.Context, r *Request, call Call, out *Response) error {
			var p P
			if err := fields.fill(&p, r.Params); err != nil {
				return err
			}
			return run(ctx, r, call, p, out)
		},
	}
}

// Params lists the parameters that every component of the role accepts, so that
// one can stand in for another. They reach it in its input, not its parameters.
func (r Role) Params() []Param {
	one := 1.0
	k := Param{Name: "k", Type: Int, Auto: true, Default: AutoWord, Min: &one, Help: "number of communities"}
	sign := Param{Name: "sign", Type: Int, Auto: true, Default: AutoWord, Choices: []any{1, -1},
		Help: "1 when edges lie within communities, -1 when between them"}
	switch r {
	case Relaxation:
		tightest := 1e-12
		return []Param{
			{Name: "problem", Type: String, Default: string(network.Bisection),
				Choices: []any{string(network.Bisection), string(network.MaxCut)}, Help: "the program to solve"},
			k, sign,
			{Name: "tol", Type: Float, Default: network.DefaultTolerance, Min: &tightest, Max: &one, Help: "relative gap at which to stop"},
		}
	case Transform, Embedding, Partitioner:
		return []Param{k, sign}
	case Clusterer:
		return []Param{k}
	}
	return nil
}
