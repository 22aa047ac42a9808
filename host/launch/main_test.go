package launch

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

// parts are the other programs that the test binary can play, by its first argument.
var parts = map[string]func(args []string){
	"named": func(names []string) {
		var named []framework.Component
		for _, name := range names {
			named = append(named, partitioner(name, func(context.Context, framework.PartitionInput) error { return nil }))
		}
		framework.Serve(named...)
	},
	"rogue": func([]string) { framework.Serve(rogues()...) },
	"liar":  func([]string) { serveLies() },
	"host":  playHost,
}

func TestMain(m *testing.M) {
	if ServeIfAsked(components) {
		return
	}
	if len(os.Args) > 1 && parts[os.Args[1]] != nil {
		parts[os.Args[1]](os.Args[2:])
		return
	}
	dir, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv("COTERIE_HOME", dir)
	m.Run()
}

type none = framework.NoParams

func partitioner(name string, act func(context.Context, framework.PartitionInput) error) framework.Component {
	return framework.NewPartitioner(name, "A test.", func(ctx context.Context, in framework.PartitionInput, _ none) (framework.Labels, error) {
		return make(framework.Labels, in.Network.Nodes), act(ctx, in)
	})
}

// components are the built-in ones of the test binary. All behave.
func components() []framework.Component {
	var seen weak.Pointer[framework.Network]
	return []framework.Component{
		partitioner("idle", func(context.Context, framework.PartitionInput) error { return nil }),
		partitioner("introspect", func(_ context.Context, in framework.PartitionInput) error {
			in.Record("pid", os.Getpid())
			in.Record("argument", os.Args[1])
			in.Record("threads", runtime.GOMAXPROCS(0))
			in.Record("seen", seen.Value() == in.Network)
			seen = weak.Make(in.Network)
			return nil
		}),
		partitioner("refuse", func(context.Context, framework.PartitionInput) error { return framework.Refuse("too few nodes") }),
		partitioner("wait", func(ctx context.Context, in framework.PartitionInput) error {
			in.Log("%d", os.Getpid())
			<-ctx.Done()
			return ctx.Err()
		}),
		partitioner("talk", func(_ context.Context, in framework.PartitionInput) error {
			fmt.Println("printed")
			in.Log("logged")
			in.Trace(framework.Iterate{Iteration: 3, Objective: 1.5, Bound: new(math.Inf(1))})
			in.Note("noted")
			in.Choose("k", in.K)
			in.Record("infinite", math.Inf(1))
			in.Record("late", time.Until(in.Deadline) > time.Minute)
			return nil
		}),
		partitioner("weigh", func(_ context.Context, in framework.PartitionInput) error {
			columns, values := in.Similarity.Row(0)
			in.Record("row", fmt.Sprint(columns, values))
			return nil
		}).With(framework.NeedsSimilarity),
		framework.NewPartitioner("work", "A test.", work),
		framework.NewGenerator("ring", "A test.", func(_ context.Context, _ framework.GeneratorInput, p struct{ N int }) (framework.Model, error) {
			truth := framework.Labelling{Name: "one", Labels: make(framework.Labels, p.N), Classes: []string{"all"}}
			return framework.Model{Network: ring(p.N), Truth: []framework.Labelling{truth}}, nil
		}),
		framework.NewTransform("same", "A test.", func(_ context.Context, in framework.TransformInput, _ none) (*framework.Network, error) {
			return in.Network, nil
		}),
		framework.NewTransform("double", "A test.", func(_ context.Context, in framework.TransformInput, _ none) (*framework.Network, error) {
			layer := in.Network.Layers[0]
			return network.Graph(in.Network.Nodes, layer.Members, slices.Repeat([]float64{2}, layer.Edges())), nil
		}),
		framework.NewEmbedding("echo", "A test.", func(_ context.Context, in framework.EmbeddingInput, _ none) (*framework.Points, error) {
			return in.Points, nil
		}),
		framework.NewRelaxation("restate", "A test.", func(_ context.Context, in framework.RelaxationInput, _ none) (*framework.Solution, error) {
			return &framework.Solution{Factor: network.NewPoints(in.Network.Nodes, 2), Dual: in.Network.Layers[0].Weights,
				Objective: 1, Bound: math.Inf(1), Gap: in.Tolerance, Status: network.Loose, Proof: "none", Unique: true}, nil
		}),
		framework.NewDissimilarity("sizes", "A test.", func(_ context.Context, in framework.DissimilarityInput, _ none) (*framework.Dissimilarities, error) {
			a, b := in.Samples[0], in.Samples[1]
			s := []float64{0, float64(a.Network.Edges() - b.Network.Edges()), a.Points.Coords[1] - b.Points.Coords[1], 0}
			return &framework.Dissimilarities{Count: 2, S: s, PValues: []float64{1, 2, 3, 4}, Critical: []float64{5, 6, 7, 8}}, nil
		}),
	}
}

// work touches so many megabytes.
func work(_ context.Context, in framework.PartitionInput, p struct{ Megabytes int }) (framework.Labels, error) {
	memory := make([]byte, p.Megabytes<<20)
	for i := 0; i < len(memory); i += 4096 {
		memory[i] = 1
	}
	return make(framework.Labels, in.Network.Nodes), nil
}

// large is a number of nodes whose arrays do not fit in a message.
const large = 50_000

func ring(nodes int) *framework.Network {
	ends, weights := make([]int32, 2*nodes), make([]float64, nodes)
	for i := range nodes {
		ends[2*i], ends[2*i+1], weights[i] = int32(i), int32((i+1)%nodes), float64(i+1)
	}
	return network.Graph(nodes, ends, weights)
}

func newPool(t testing.TB, options Options) *Pool {
	t.Helper()
	options.Builtin = components()
	pool, err := NewPool(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

func mustCall(t testing.TB, caller Caller, name string, request *framework.Request) *framework.Response {
	t.Helper()
	response, _, err := caller.Call(t.Context(), name, request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func mustShare(t testing.TB, pool *Pool, n *framework.Network) (*framework.Network, func()) {
	t.Helper()
	shared, release, err := pool.Share(n)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	return shared, release
}
