// Package result holds what a run found, and stores it in a result folder.
package result

import (
	"encoding/json"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/score"
)

// Version is the format of the result folders that this release writes.
const Version = 1

// A Task is the kind of answer that a run gives.
type Task string

// The tasks.
const (
	Generated   Task = "generate"
	Embedded    Task = "embed"
	Partitioned Task = "detect"
	Solved      Task = "solve"
	Nested      Task = "hierarchy"
	Compared    Task = "compare"
)

// A Result is all that a run found.
type Result struct {
	Summary
	// Manifest repeats the run.
	Manifest *manifest.Manifest
	// Data and Truth are the input. Data is nil for a comparison, and its network
	// is valid until the run's dataset is closed.
	Data  *formats.Data
	Truth []network.Labelling
	// Labels are the communities, at a hierarchy's top level. They may be nil.
	Labels network.Labels
	// Columns follow node and community in labels.csv.
	Columns []formats.Column
	Points  *network.Points
	// S goes into S.csv. It may be nil.
	S *NamedMatrix
	// Tree goes into tree.json. It may be nil.
	Tree *Tree
}

// A NamedMatrix is a square matrix, row after row, with a name for each row.
type NamedMatrix struct {
	Names  []string
	Values []float64
}

// Summary is result.json. The keys of its embedded parts are absent where they do not apply.
type Summary struct {
	Version int    `json:"version"`
	Release string `json:"coterie"`
	Task    Task   `json:"task"`
	// Answer says in a sentence what was found, and how sure it is.
	Answer string `json:"answer"`

	Nodes  int `json:"nodes"`
	Edges  int `json:"edges"`
	Layers int `json:"layers"`
	Dim    int `json:"dim,omitempty"`
	Sign   int `json:"sign,omitempty"`

	*Partition
	*Relaxation
	*Model
	*score.Agreement
	*Stability
	*Nesting
	*Comparison
	// Truths scores the labels against each truth, when there are several.
	Truths []TruthScore `json:"truths,omitempty"`

	Notes []string `json:"notes,omitempty"`
	Steps []Step   `json:"steps,omitempty"`
	// Seconds is the wall time from reading the input to the scores.
	Seconds float64 `json:"seconds"`
	// Files lists what the result folder holds.
	Files []string `json:"files,omitempty"`
}

// Partition describes labels.
type Partition struct {
	Communities int     `json:"communities"`
	Unassigned  int     `json:"unassigned"`
	Modularity  float64 `json:"modularity"`
	Conductance float64 `json:"conductance"`
	// Cut is the weight of W between communities.
	Cut float64 `json:"cut"`
	// Sizes counts the nodes of the largest communities, up to MaxSizes of them.
	Sizes []int `json:"sizes"`
}

// MaxSizes bounds the community sizes that result.json lists.
const MaxSizes = 1000

// Relaxation describes the solution of a semidefinite program.
type Relaxation struct {
	Problem   network.Kind `json:"problem"`
	Objective float64      `json:"objective"`
	// Bound and Gap are nil when the solver gave no bound.
	Bound     *float64       `json:"bound,omitempty"`
	Gap       *float64       `json:"gap,omitempty"`
	Converged bool           `json:"converged"`
	Certified bool           `json:"certified"`
	Verified  bool           `json:"verified"`
	Status    network.Status `json:"status"`
	Proof     string         `json:"proof,omitempty"`
	Rank      int            `json:"rank"`
}

// Model is what theory says of a generated network.
type Model struct {
	Xi          float64 `json:"xi"`
	Information float64 `json:"information"`
}

// A TruthScore is the agreement with one truth.
type TruthScore struct {
	Name string `json:"name"`
	score.Agreement
}

// A Step records one call of a component.
type Step struct {
	Use     string         `json:"use"`
	Role    framework.Role `json:"role"`
	Seconds float64        `json:"seconds"`
	framework.Remarks
	Trace []network.Iterate `json:"trace,omitempty"`
}

// maxTrace bounds a step's trace, whatever a plugin sends.
const maxTrace = 2048

// AddIterate extends the trace. A full trace first loses every second point.
func (s *Step) AddIterate(iterate network.Iterate) {
	if !finite(iterate.Objective) || !finite(iterate.Seconds) {
		return
	}
	if iterate.Bound != nil && !finite(*iterate.Bound) {
		iterate.Bound = nil
	}
	if len(s.Trace) == maxTrace {
		for i := range maxTrace / 2 {
			s.Trace[i] = s.Trace[2*i]
		}
		s.Trace = s.Trace[:maxTrace/2]
	}
	s.Trace = append(s.Trace, iterate)
}

func finite(x float64) bool { return x-x == 0 }

// Fact is the value that the latest step to record it gave the name, or nil.
func (s *Summary) Fact(name string) any {
	for _, step := range slices.Backward(s.Steps) {
		if fact, ok := step.Facts[name]; ok {
			return fact
		}
	}
	return nil
}

// As is a component's JSON value as a T, or the zero T if it is something else.
func As[T any](fact any) T {
	var value, zero T
	if text, err := json.Marshal(fact); err != nil || json.Unmarshal(text, &value) != nil {
		return zero
	}
	return value
}
