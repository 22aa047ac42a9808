package benchmarks

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// A shape is a family of networks, by their number of nodes.
type shape struct {
	name string
	// files gives the layers, and the truth or "".
	files func(b *testing.B, nodes int) (layers []string, truth string)
}

var powerLaw = modelShape("power-law", "sbm", func(int) []string { return []string{"k=4", "degree=16", "exponent=2.3"} })

var shapes = []shape{
	powerLaw,
	drawnShape("grid", "edges", func(d *drawing) {
		side := int(math.Sqrt(float64(d.nodes)))
		for i := range side * side {
			if i%side > 0 {
				d.edge(1, i-1, i)
			}
			if i >= side {
				d.edge(1, i-side, i)
			}
		}
	}),
	drawnShape("path", "edges", func(d *drawing) {
		for i := 1; i < d.nodes; i++ {
			d.edge(1, i-1, i)
		}
	}),
	drawnShape("components", "edges", func(d *drawing) {
		d.planted(d.nodes/20, 4, 0, func() float64 { return 1 })
	}),
	// A full matrix with as many edges as the others, so with fewer nodes.
	drawnShape("dense", "edges", func(d *drawing) {
		d.shuffle(int(math.Sqrt(20 * float64(d.nodes))))
		d.communities = 3
		for i := range d.nodes {
			for j := range i {
				d.edge(d.ExpFloat64()*map[bool]float64{false: 1, true: 3}[(i-j)%3 == 0], j, i)
			}
		}
	}),
	modelShape("200-communities", "sbm", func(nodes int) []string {
		return []string{fmt.Sprint("k=", min(200, nodes/20)), "degree=16", "mixing=0.3"}
	}),
	modelShape("50-layers", "hypergraph-sbm", func(int) []string { return []string{"d=3", "alpha=[0.12,0.02]", "layers=50"} }),
	drawnShape("huge-edges", "hyperedges", func(d *drawing) {
		d.planted(4, 8, 0.2, func() float64 { return 1 })
		for range 5 {
			d.edge(1, d.Perm(d.nodes)[:min(10_000, d.nodes/2)]...)
		}
	}),
	drawnShape("wide-weights", "edges", func(d *drawing) {
		d.planted(4, 8, 0.2, func() float64 { return math.Pow(10, 12*d.Float64()-6) })
	}),
}

func modelShape(name, model string, parameters func(nodes int) []string) shape {
	return shape{name, func(b *testing.B, nodes int) ([]string, string) {
		return generated(b, model, 1, append(parameters(nodes), fmt.Sprint("n=", nodes))...)
	}}
}

// A drawing writes edges under shuffled names. Node i lies in community i mod communities.
type drawing struct {
	*rand.Rand
	out                *bufio.Writer
	nodes, communities int
	names              []int
	weighted           bool
}

func (d *drawing) shuffle(nodes int) { d.nodes, d.names = nodes, d.Perm(nodes) }

func (d *drawing) edge(weight float64, nodes ...int) {
	var line []byte
	for _, node := range nodes {
		line = append(strconv.AppendInt(line, int64(d.names[node]+1), 10), ' ')
	}
	if d.weighted = d.weighted || weight != 1; d.weighted {
		line = append(strconv.AppendFloat(line, weight, 'e', 4, 64), ' ')
	}
	d.out.Write(append(line[:len(line)-1], '\n'))
}

// planted gives each node so many edges, of which a share go anywhere and the rest to its own community.
func (d *drawing) planted(communities, edges int, mixing float64, weight func() float64) {
	d.communities = communities
	for i := range d.nodes * edges {
		from, to := i/edges, d.IntN(d.nodes)
		if d.Float64() >= mixing {
			to += from%communities - to%communities
		}
		d.edge(weight(), from, to)
	}
}

func drawnShape(name, format string, draw func(*drawing)) shape {
	return shape{name, func(b *testing.B, nodes int) ([]string, string) {
		dir := input(b, fmt.Sprint(name, "-", nodes), func(dir string) {
			d := &drawing{Rand: rand.New(rand.NewPCG(1, 1))}
			d.shuffle(nodes)
			writeFile(b, filepath.Join(dir, "network."+format), func(out *bufio.Writer) {
				d.out = out
				draw(d)
			})
			writeFile(b, filepath.Join(dir, "truth.csv"), func(out *bufio.Writer) {
				for node := 0; node < d.nodes && d.communities > 0; node++ {
					fmt.Fprintf(out, "%d,c%d\n", d.names[node]+1, node%d.communities)
				}
			})
		})
		truth := filepath.Join(dir, "truth.csv")
		if info, err := os.Stat(truth); err != nil || info.Size() == 0 {
			truth = ""
		}
		return []string{filepath.Join(dir, "network."+format)}, truth
	}}
}
