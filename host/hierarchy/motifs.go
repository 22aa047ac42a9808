package hierarchy

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/solvers/linalg"
)

// The tree keeps so many points of each top-level community, so many in all, and so many of their columns.
const pointsEach, pointsInAll, pointColumns = 300, 6000, 3

// group compares the children of p, and sorts them into motifs.
func (s *search) group(ctx context.Context, p *part, children []*part) error {
	p.Compared, p.S, p.Motifs = s.comparable(p, children), [][]float64{}, []result.Motif{}
	compared := make([]*part, len(p.Compared))
	for i, c := range p.Compared {
		compared[i] = children[c]
	}
	d, motifs := &network.Dissimilarities{Count: 1, S: []float64{0}}, network.Labels{0}
	switch len(compared) {
	case 0:
		return nil
	case 1:
	default:
		var err error
		if d, err = s.compare(ctx, p, compared); err == nil {
			motifs, err = s.cluster(ctx, p, d)
		}
		if err != nil {
			return p.blame(err)
		}
	}
	p.S, p.Critical, p.Effects = rows(d.S, d.Count), rows(d.Critical, d.Count), rows(d.Effects, d.Count)
	p.PValues, p.Adjusted = rows(d.PValues, d.Count), rows(d.Adjusted, d.Count)
	for number := range motifs.Sizes() {
		var members []int
		for i, motif := range motifs {
			if int(motif) == number {
				members = append(members, i)
			}
		}
		medoid := medoidOf(members, p.S)
		motif := result.Motif{Medoid: p.Compared[medoid]}
		for _, i := range members {
			motif.Members, compared[i].Motif = append(motif.Members, p.Compared[i]), number
			if i != medoid {
				compared[i].turn(d.Maps, medoid*d.Count+i)
			}
			compared[i].aligned = d.Maps != nil
		}
		p.Motifs = append(p.Motifs, motif)
	}
	return nil
}

// comparable lists the children that have edges and more nodes than dimensions, up to MaxCompared of the largest.
func (s *search) comparable(p *part, children []*part) []int {
	dim, _ := framework.Number(s.Embed.With["dim"])
	places := []int{}
	for c, child := range children {
		if child.Edges > 0 && child.Nodes > int(dim) {
			places = append(places, c)
		}
	}
	if len(places) > s.MaxCompared {
		s.note(p, "Only the %d largest of the %d communities of %s were compared, and the rest have no motif; raise hierarchy.max_compared for more.",
			s.MaxCompared, len(places), p.name())
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(children[b].Nodes, children[a].Nodes) })
		places = slices.Sorted(slices.Values(places[:s.MaxCompared]))
	}
	return places
}

// compare embeds the children, leaves each its points, and gives their dissimilarities.
func (s *search) compare(ctx context.Context, p *part, children []*part) (*network.Dissimilarities, error) {
	networks := make([]*network.Network, len(children))
	for i, child := range children {
		if err := s.share(child); err != nil {
			return nil, err
		}
		networks[i] = child.network
	}
	if p.tempers {
		var note string
		if networks, note = pipeline.TemperAlike(networks); note != "" {
			s.note(p, "To compare the communities of %s: %s", p.name(), note)
		}
	}
	samples, _, err := s.runner.EmbedAll(ctx, s.Embed, networks, s.seedOf(p))
	if err != nil {
		return nil, err
	}
	for i, child := range children {
		child.points = samples[i].Points
	}
	p.Dim = samples[0].Points.Width()
	response, record, err := s.runner.Call(ctx, s.Compare, &framework.Request{Seed: s.seedOf(p), Samples: samples})
	if err != nil {
		return nil, err
	}
	s.record(p, record)
	return response.Dissimilarities, nil
}

// cluster gives the motif of each row of d, numbered by size.
func (s *search) cluster(ctx context.Context, p *part, d *network.Dissimilarities) (network.Labels, error) {
	step := s.Motifs
	if p.level > 0 {
		step = step.Set("k", framework.AutoWord)
	}
	withoutMaps := *d
	withoutMaps.Maps = nil
	response, record, err := s.runner.Call(ctx, step, &framework.Request{Seed: s.seedOf(p), Dissimilarities: &withoutMaps})
	if err != nil {
		return nil, err
	}
	p.Dendrogram = dendrogramOf(record.Facts["dendrogram"], d.Count)
	// The count of motifs is not the run's k, and the tree has the dendrogram.
	record.Chosen, record.Facts = nil, nil
	s.record(p, record)
	return response.Labels.BySize(), nil
}

// record keeps the steps of the top level.
func (s *search) record(p *part, step result.Step) {
	if p.level == 0 {
		s.result.Steps = append(s.result.Steps, step)
	}
}

// dendrogramOf reads a component's fact. It is nil unless that is a tree of so many leaves.
func dendrogramOf(fact any, leaves int) (merges []result.Merge) {
	if merges = result.As[[]result.Merge](fact); len(merges) != leaves-1 {
		return nil
	}
	joined := make([]bool, 2*leaves)
	for m, merge := range merges {
		for _, cluster := range []int{merge.Left, merge.Right} {
			if cluster < 0 || cluster >= leaves+m || joined[cluster] {
				return nil
			}
			joined[cluster] = true
		}
	}
	return merges
}

// medoidOf is the member with the least dissimilarity to the rest, and the first of equals.
func medoidOf(members []int, s [][]float64) (medoid int) {
	least := math.Inf(1)
	for _, i := range members {
		var sum float64
		for _, j := range members {
			sum += s[i][j]
		}
		if sum < least || i == members[0] {
			medoid, least = i, sum
		}
	}
	return medoid
}

// turn multiplies the part's points by one of the maps, if there are any.
func (p *part) turn(maps []float64, which int) {
	if maps == nil {
		return
	}
	n, dim := p.points.Rows, p.points.Dim
	turned := network.NewPoints(n, dim)
	turned.Halves = p.points.Halves
	linalg.Mul(linalg.DenseOf(n, dim, turned.Coords), linalg.DenseOf(n, dim, p.points.Coords), linalg.DenseOf(dim, dim, maps[which*dim*dim:]))
	p.points = turned
}

// keepPoints stores a sample of the part's points in the tree, as one of so many parts.
func (p *part) keepPoints(parts int, rng *rand.Rand) {
	if p.points == nil {
		return
	}
	count := min(p.Nodes, pointsEach, 1+pointsInAll/parts)
	for i := range count {
		lo, hi := i*p.Nodes/count, (i+1)*p.Nodes/count
		node := lo + rng.IntN(hi-lo)
		point := make([]float32, min(pointColumns, p.points.Dim))
		for a := range point {
			point[a] = float32(max(-math.MaxFloat32, min(p.points.Row(node)[a], math.MaxFloat32)))
		}
		if p.Points = append(p.Points, point); p.labels != nil {
			p.PointParts = append(p.PointParts, p.labels[node])
		}
	}
}

// rows cuts a matrix into rows of n. It is nil for nil.
func rows(matrix []float64, n int) [][]float64 { return slices.Collect(slices.Chunk(matrix, n)) }

func (p *part) name() string {
	if p.level == 0 {
		return "the network"
	}
	return "community " + p.Path
}

func (p *part) blame(err error) error { return fmt.Errorf("inside %s: %w", p.name(), err) }
