package wire

import (
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// Each value has an Encoder method and its inverse. Both turn nil into nil.

// Text is s as a message may hold it: in valid UTF-8.
func Text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// Network encodes a network.
func (e *Encoder) Network(n *network.Network) *Network {
	if n == nil {
		return nil
	}
	m := &Network{Nodes: int64(n.Nodes)}
	for _, l := range n.Layers {
		m.Layers = append(m.Layers, &Layer{Name: Text(l.Name), Size: int64(l.Size), Directed: l.Directed,
			Offsets: e.encode(l.Offsets), Members: e.encode(l.Members), Weights: e.encode(l.Weights)})
	}
	return m
}

// Network decodes a network.
func (d *Decoder) Network(m *Network) *network.Network {
	if m == nil {
		return nil
	}
	n := &network.Network{Nodes: int(m.Nodes)}
	for _, l := range m.Layers {
		n.Layers = append(n.Layers, network.Layer{Name: l.Name, Size: int(l.Size), Directed: l.Directed,
			Offsets: d.decode[int64]("offsets", l.Offsets), Members: d.decode[int32]("members", l.Members),
			Weights: d.decode[float64]("weights", l.Weights)})
	}
	return n
}

// Matrix encodes a sparse matrix.
func (e *Encoder) Matrix(w *network.Matrix) *Matrix {
	if w == nil {
		return nil
	}
	return &Matrix{Offsets: e.encode(w.Offsets), Columns: e.encode(w.Columns), Values: e.encode(w.Values)}
}

// Matrix decodes a sparse matrix.
func (d *Decoder) Matrix(m *Matrix) *network.Matrix {
	if m == nil {
		return nil
	}
	return &network.Matrix{Offsets: d.decode[int64]("offsets", m.Offsets), Columns: d.decode[int32]("columns", m.Columns),
		Values: d.decode[float64]("values", m.Values)}
}

// Points encodes points.
func (e *Encoder) Points(p *network.Points) *Points {
	if p == nil {
		return nil
	}
	return &Points{Rows: int64(p.Rows), Dim: int64(p.Dim), Coords: e.encode(p.Coords), Values: e.encode(p.Values), Halves: p.Halves}
}

// Points decodes points.
func (d *Decoder) Points(m *Points) *network.Points {
	if m == nil {
		return nil
	}
	return &network.Points{Rows: int(m.Rows), Dim: int(m.Dim), Halves: m.Halves,
		Coords: d.decode[float64]("coords", m.Coords), Values: d.decode[float64]("values", m.Values)}
}

// Labels encodes labels.
func (e *Encoder) Labels(l network.Labels) *Array { return e.encode([]int32(l)) }

// Labels decodes labels.
func (d *Decoder) Labels(m *Array) network.Labels { return d.decode[int32]("labels", m) }

// Truth encodes a generator's labellings.
func (e *Encoder) Truth(truth []network.Labelling) (all []*Labelling) {
	for _, l := range truth {
		all = append(all, &Labelling{Name: l.Name, Labels: e.Labels(l.Labels), Classes: l.Classes})
	}
	return all
}

// Truth decodes a generator's labellings.
func (d *Decoder) Truth(all []*Labelling) (truth []network.Labelling) {
	for _, m := range all {
		truth = append(truth, network.Labelling{Name: m.Name, Labels: d.Labels(m.Labels), Classes: m.Classes})
	}
	return truth
}

// Dissimilarities encodes a comparison.
func (e *Encoder) Dissimilarities(s *network.Dissimilarities) *Dissimilarities {
	if s == nil {
		return nil
	}
	return &Dissimilarities{Count: int64(s.Count), S: e.encode(s.S), Critical: e.encode(s.Critical), Effects: e.encode(s.Effects),
		PValues: e.encode(s.PValues), Adjusted: e.encode(s.Adjusted), Maps: e.encode(s.Maps)}
}

// Dissimilarities decodes a comparison.
func (d *Decoder) Dissimilarities(m *Dissimilarities) *network.Dissimilarities {
	if m == nil {
		return nil
	}
	return &network.Dissimilarities{Count: int(m.Count), S: d.decode[float64]("s", m.S),
		Critical: d.decode[float64]("critical", m.Critical), Effects: d.decode[float64]("effects", m.Effects),
		PValues: d.decode[float64]("p_values", m.PValues), Adjusted: d.decode[float64]("adjusted", m.Adjusted),
		Maps: d.decode[float64]("maps", m.Maps)}
}

// Solution encodes a relaxation's answer.
func (e *Encoder) Solution(s *network.Solution) *Solution {
	if s == nil {
		return nil
	}
	return &Solution{Kind: string(s.Problem.Kind), Sign: int32(s.Problem.Sign), K: int64(s.Problem.K),
		Factor: e.Points(s.Factor), Dual: e.encode(s.Dual), Objective: s.Objective, Bound: s.Bound, Gap: s.Gap,
		Status: string(s.Status), Proof: s.Proof, Unique: s.Unique}
}

// Solution decodes a relaxation's answer.
func (d *Decoder) Solution(m *Solution) *network.Solution {
	if m == nil {
		return nil
	}
	return &network.Solution{Problem: network.Problem{Kind: network.Kind(m.Kind), Sign: int(m.Sign), K: int(m.K)},
		Factor: d.Points(m.Factor), Dual: d.decode[float64]("dual", m.Dual), Objective: m.Objective, Bound: m.Bound, Gap: m.Gap,
		Status: network.Status(m.Status), Proof: m.Proof, Unique: m.Unique}
}
