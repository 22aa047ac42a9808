package result

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Stability is the part of result.json that says how far to trust the labels.
type Stability struct {
	// Overall is the mean ARI between the labels and those of the reruns.
	Overall float64 `json:"stability"`
	// Reruns has the ARI of each.
	Reruns []float64 `json:"stability_reruns"`
	// Doubtful counts the nodes that keep their community in fewer than half of the reruns.
	Doubtful int `json:"doubtful_nodes"`
	// WithoutLayer is empty for a network of one layer.
	WithoutLayer []LayerAgreement `json:"without_layer,omitempty"`
}

// A LayerAgreement is the ARI between the labels and those found without one layer.
type LayerAgreement struct {
	// Layer counts from 1.
	Layer int     `json:"layer"`
	Name  string  `json:"name,omitempty"`
	ARI   float64 `json:"ari"`
}

// stabilityLines are its lines of the printed summary.
func (r *Result) stabilityLines() []Line {
	lines := []Line{{"stability", fmt.Sprintf("ARI %.4f over %s (least %.4f); %s with confidence under 0.5",
		r.Overall, Count(len(r.Reruns), "rerun"), slices.Min(r.Reruns), Count(r.Doubtful, "node"))}}
	if len(r.WithoutLayer) == 0 {
		return lines
	}
	// The layers that matter most come first.
	const shown = 6
	layers := slices.SortedStableFunc(slices.Values(r.WithoutLayer), func(a, b LayerAgreement) int { return cmp.Compare(a.ARI, b.ARI) })
	var words []string
	for _, layer := range layers[:min(shown, len(layers))] {
		name := fmt.Sprintf("layer %d", layer.Layer)
		if layer.Name != "" {
			name = fmt.Sprintf("%q", layer.Name)
		}
		words = append(words, fmt.Sprintf("%.2f without %s", layer.ARI, name))
	}
	if len(layers) > shown {
		words = append(words, "no less without any other")
	}
	return append(lines, Line{"layers", "ARI " + strings.Join(words, ", ")})
}
