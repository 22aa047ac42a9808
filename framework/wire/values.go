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
			Offsets: encode(e, l.Offsets), Members: encode(e, l.Members), Weights: encode(e, l.Weights)})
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
			Offsets: decode[int64](d, "offsets", l.Offsets), Members: decode[int32](d, "members", l.Members),
			Weights: decode[float64](d, "weights", l.Weights)})
	}
	return n
}

// Matrix encodes a sparse matrix.
func (e *Encoder) Matrix(w *network.Matrix) *Matrix {
	if w == nil {
		return nil
	}
	return &Matrix{Offsets: encode(e, w.Offsets), Columns: encode(e, w.Columns), Values: encode(e, w.Values)}
}

// Matrix decodes a sparse matrix.
func (d *Decoder) Matrix(m *Matrix) *network.Matrix {
	if m == nil {
		return nil
	}
	return &network.Matrix{Offsets: decode[int64](d, "offsets", m.Offsets), Columns: decode[int32](d, "columns", m.Columns),
		Values: decode[float64](d, "values", m.Values)}
}

// Points encodes points.
func (e *Encoder) Points(p *network.Points) *Points {
	if p == nil {
		return nil
	}
	return &Points{Rows: int64(p.Rows), Dim: int64(p.Dim), Coords: encode(e, p.Coords), Values: encode(e, p.Values), Halves: p.Halves}
}

// Points decodes points.
func (d *Decoder) Points(m *Points) *network.Points {
	if m == nil {
		return nil
	}
	return &network.Points{Rows: int(m.Rows), Dim: int(m.Dim), Halves: m.Halves,
		Coords: decode[float64](d, "coords", m.Coords), Values: decode[float64](d, "values", m.Values)}
}

// Labels encodes labels.
func (e *Encoder) Labels(l network.Labels) *Array { return encode(e, []int32(l)) }

// Labels decodes labels.
func (d *Decoder) Labels(m *Array) network.Labels { return decode[int32](d, "labels", m) }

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
	return &Dissimilarities{Count: int64(s.Count), S: encode(e, s.S), Critical: encode(e, s.Critical), Effects: encode(e, s.Effects),
		PValues: encode(e, s.PValues), Adjusted: encode(e, s.Adjusted), Maps: encode(e, s.Maps)}
}

// Dissimilarities decodes a comparison.
func (d *Decoder) Dissimilarities(m *Dissimilarities) *network.Dissimilarities {
	if m == nil {
		return nil
	}
	return &network.Dissimilarities{Count: int(m.Count), S: decode[float64](d, "s", m.S),
		Critical: decode[float64](d, "critical", m.Critical), Effects: decode[float64](d, "effects", m.Effects),
		PValues: decode[float64](d, "p_values", m.PValues), Adjusted: decode[float64](d, "adjusted", m.Adjusted),
		Maps: decode[float64](d, "maps", m.Maps)}
}

// Solution encodes a relaxation's answer.
func (e *Encoder) Solution(s *network.Solution) *Solution {
	if s == nil {
		return nil
	}
	return &Solution{Kind: string(s.Problem.Kind), Sign: int32(s.Problem.Sign), K: int64(s.Problem.K),
		Factor: e.Points(s.Factor), Dual: encode(e, s.Dual), Objective: s.Objective, Bound: s.Bound, Gap: s.Gap,
		Status: string(s.Status), Proof: s.Proof, Unique: s.Unique}
}

// Solution decodes a relaxation's answer.
func (d *Decoder) Solution(m *Solution) *network.Solution {
	if m == nil {
		return nil
	}
	return &network.Solution{Problem: network.Problem{Kind: network.Kind(m.Kind), Sign: int(m.Sign), K: int(m.K)},
		Factor: d.Points(m.Factor), Dual: decode[float64](d, "dual", m.Dual), Objective: m.Objective, Bound: m.Bound, Gap: m.Gap,
		Status: network.Status(m.Status), Proof: m.Proof, Unique: m.Unique}
}
