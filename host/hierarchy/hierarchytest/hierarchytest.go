// Package hierarchytest runs hierarchies on models, and compares them with the truth.
package hierarchytest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/runner"
)

// Run runs a manifest of version 1 whose other keys are the lines.
func Run(t testing.TB, components launch.Caller, seed int, lines ...string) *result.Result {
	t.Helper()
	document, err := manifest.Parse("test.yaml", fmt.Appendf(nil, "version: 1\nseed: %d\n%s", seed, strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	m, err := document.Resolve(t.Context(), components)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := runner.Run(t.Context(), m, runner.Options{Caller: components})
	if err != nil {
		t.Fatal(err)
	}
	outcome.Close()
	return outcome.Result
}

// Model is the line of a manifest that generates data, with parameters in YAML.
func Model(generator, parameters string) string {
	return fmt.Sprintf("data: {generate: {use: %s, with: {%s}}}", generator, parameters)
}

// Level is each node's community and motif at a level of the result's tree, from
// 1. A leaf above that level stands for itself. Motifs of different parents differ.
func Level(r *result.Result, level int) (communities, motifs network.Labels) {
	community, motif := map[string]int32{}, map[string]int32{}
	var numbered, motifsBefore int32
	r.Tree.Root.Walk(func(parent *result.Subgraph, above int) {
		if parent.Split == nil {
			return
		}
		for _, child := range parent.Children {
			if community[child.Path], motif[child.Path] = community[parent.Path], motif[parent.Path]; above < level {
				community[child.Path], motif[child.Path] = numbered, motifsBefore+int32(child.Motif)+1
				numbered++
			}
		}
		motifsBefore += int32(len(parent.Motifs)) + 1
	})
	paths := r.Columns[0]
	communities, motifs = slices.Clone(paths.Labels), slices.Clone(paths.Labels)
	for node, path := range paths.Labels {
		if path != network.Unassigned {
			communities[node], motifs[node] = community[paths.Classes[path]], motif[paths.Classes[path]]
		}
	}
	return communities.BySize(), motifs.BySize()
}

// Truth is a generated model's communities and motifs at a level, in the form that Level gives.
func Truth(r *result.Result, level int) (communities, motifs network.Labels) {
	communities = r.Truth[2*level-2].Labels.BySize()
	if len(r.Truth) < 2*level {
		return communities, nil
	}
	motifs = slices.Clone(r.Truth[2*level-1].Labels)
	if level > 1 {
		count := slices.Max(motifs) + 1
		for node, parent := range r.Truth[2*level-4].Labels {
			motifs[node] += count * parent
		}
	}
	return communities, motifs.BySize()
}

// Recovered reports whether the communities of a level, and its motifs too, are exactly the model's.
func Recovered(r *result.Result, level int) (communities, motifs bool) {
	found, foundMotifs := Level(r, level)
	truth, trueMotifs := Truth(r, level)
	communities = slices.Equal(found, truth)
	return communities, communities && slices.Equal(foundMotifs, trueMotifs)
}
