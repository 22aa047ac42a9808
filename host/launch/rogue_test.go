package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/wire"
)

// rogues are components that misbehave. One that then hangs says so in its log.
func rogues() []framework.Component {
	rogue := func(name string, act func(in framework.PartitionInput)) framework.Component {
		return partitioner(name, func(_ context.Context, in framework.PartitionInput) error {
			act(in)
			return nil
		})
	}
	shell := func(script string) {
		cmd := exec.Command("sh", "-c", script)
		cmd.Stdout = os.Stdout
		_ = cmd.Run()
	}
	hang := func(in framework.PartitionInput) {
		in.Log("hanging")
		time.Sleep(time.Hour)
	}
	labeller := func(name string, labels func(nodes int) framework.Labels) framework.Component {
		return framework.NewPartitioner(name, "", func(_ context.Context, in framework.PartitionInput, _ none) (framework.Labels, error) {
			return labels(in.Network.Nodes), nil
		})
	}
	pid := strconv.Itoa(os.Getpid())
	return []framework.Component{
		rogue("behave", func(framework.PartitionInput) {}),
		rogue("panic", func(framework.PartitionInput) { panic("out of ideas") }),
		rogue("crash", func(framework.PartitionInput) {
			go panic("out of luck")
			time.Sleep(time.Hour)
		}),
		rogue("exit", func(framework.PartitionInput) {
			fmt.Print("\x1b[2Jfarewell")
			os.Exit(7)
		}),
		rogue("hang", hang),
		rogue("terminate", func(framework.PartitionInput) { shell("kill -TERM " + pid + "; sleep 3600") }),
		rogue("freeze", func(framework.PartitionInput) { shell("kill -STOP " + pid + "; sleep 3600") }),
		rogue("orphan", func(framework.PartitionInput) {
			shell(`sleep 3600 & echo $! >>"$PIDS"`)
			os.Exit(1)
		}),
		rogue("hang-with-child", func(in framework.PartitionInput) {
			shell(`sleep 3600 & echo $! >>"$PIDS"`)
			hang(in)
		}),
		rogue("flood", func(framework.PartitionInput) {
			for line := []byte(strings.Repeat("x", 1<<20)); ; {
				_, _ = os.Stdout.Write(line)
			}
		}),
		rogue("flood-events", func(in framework.PartitionInput) {
			for line := strings.Repeat("x", 1<<20); ; {
				in.Log("%s", line)
			}
		}),
		rogue("hoard", func(in framework.PartitionInput) {
			memory := []byte(strings.Repeat("x", 200<<20))
			time.Sleep(time.Hour)
			runtime.KeepAlive(memory)
		}),
		rogue("hoard-in-child", func(framework.PartitionInput) {
			shell(`x=$(head -c 120000000 /dev/zero | tr '\0' x); sleep 3600; :`)
		}),
		rogue("scribble", func(in framework.PartitionInput) { in.Network.Layers[0].Members[0] = 9 }),
		rogue("environment", func(in framework.PartitionInput) { in.Record("threads", os.Getenv("OMP_NUM_THREADS")) }),
		labeller("too-few", func(nodes int) framework.Labels { return make(framework.Labels, nodes-1) }),
		labeller("out-of-range", func(nodes int) framework.Labels { return append(make(framework.Labels, nodes-1), int32(nodes)) }),
		framework.NewEmbedding("nan", "", func(_ context.Context, in framework.EmbeddingInput, _ none) (*framework.Points, error) {
			points := network.NewPoints(in.Network.Nodes, 2)
			points.Coords[5] = math.NaN()
			return points, nil
		}),
		framework.NewPartitioner("long-text", "", func(_ context.Context, in framework.PartitionInput, p struct{ Text string }) (framework.Labels, error) {
			in.Record("text", p.Text)
			return make(framework.Labels, in.Network.Nodes), nil
		}),
	}
}

// lies break the protocol itself. Each gives the labels of its response.
var lies = map[string]func(r *wire.Request) (*wire.Array, error){
	"cut-input": func(r *wire.Request) (*wire.Array, error) {
		return nil, os.Truncate(r.Network.Layers[0].Members.Path, 0)
	},
	"rewrite-input": func(r *wire.Request) (*wire.Array, error) {
		file, err := os.OpenFile(r.Network.Layers[0].Members.Path, os.O_WRONLY, 0)
		if err == nil {
			_, err = file.WriteString("nonsense")
		}
		return nil, err
	},
	"cut-output": func(r *wire.Request) (*wire.Array, error) {
		return &wire.Array{Dtype: "<i4", Length: r.Network.Nodes, Path: r.Output}, os.WriteFile(r.Output, make([]byte, 100), 0)
	},
	"hollow-output": func(r *wire.Request) (*wire.Array, error) {
		return &wire.Array{Dtype: "<i4", Length: 1 << 38, Path: r.Output}, os.Truncate(r.Output, 1<<40)
	},
	"other-file": func(r *wire.Request) (*wire.Array, error) {
		return &wire.Array{Dtype: "<i4", Length: r.Network.Nodes, Path: os.Args[0]}, nil
	},
	"past-input": func(r *wire.Request) (*wire.Array, error) {
		return &wire.Array{Dtype: "<i4", Length: r.Network.Nodes, Path: r.Network.Layers[0].Members.Path, Offset: math.MaxInt64 - 3}, nil
	},
	"wrong-dtype": func(*wire.Request) (*wire.Array, error) { return &wire.Array{Dtype: "<i8"}, nil },
	"no-answer":   nil,
}

type liar struct{ wire.UnimplementedPluginServer }

func serveLies() {
	plugin.Serve(&plugin.ServeConfig{HandshakeConfig: wire.Handshake, Plugins: wire.Service(liar{}), GRPCServer: plugin.DefaultGRPCServer})
}

func (liar) Describe(context.Context, *wire.DescribeRequest) (*wire.Catalogue, error) {
	var all []framework.Description
	for name := range lies {
		all = append(all, framework.Description{Name: name, Role: framework.Partitioner})
	}
	text, err := json.Marshal(all)
	return &wire.Catalogue{ComponentsJson: string(text)}, err
}

func (liar) Run(r *wire.Request, stream grpc.ServerStreamingServer[wire.Event]) error {
	if lies[r.Component] == nil {
		return nil
	}
	labels, err := lies[r.Component](r)
	if err != nil {
		return err
	}
	return stream.Send(&wire.Event{News: &wire.Event_Response{Response: &wire.Response{Labels: labels}}})
}

// playHost calls a component of a plugin, and prints what the plugin prints and logs.
func playHost(args []string) {
	pool, err := NewPool(Options{Plugins: args[:1], Log: os.Stdout})
	if err == nil {
		request := &framework.Request{Network: ring(large)}
		_, _, err = pool.Call(context.Background(), args[1], request, func(event framework.Event) { fmt.Println(event.Log) })
	}
	fmt.Println(err)
}
