// Package manifest reads, checks and writes the YAML files that say what to
// run. A manifest is data: it names components, never a program to execute.
package manifest

import (
	"maps"
	"time"
)

// Version is the format of the manifests that this release writes.
const Version = 1

// TruthWord is the value of k that stands for the truth's number of communities.
const TruthWord = "truth"

// A Manifest is one run. The tags of its fields, and of the types below, drive
// reading, writing and the JSON Schema.
type Manifest struct {
	Version int    `key:"version" help:"format of this file"`
	Seed    uint64 `key:"seed,always" help:"source of all randomness"`
	Data    Data   `key:"data" help:"the network"`
	K       any    `key:"k" help:"number of communities for every step: a number, auto or truth"`
	Sign    any    `key:"sign" help:"sign for every step: 1, -1 or auto"`
	// Pipeline is nil for the default one, and empty for no steps at all.
	Pipeline     []Step         `key:"pipeline" help:"the steps, in order; the default method when left out"`
	Hierarchy    *Hierarchy     `key:"hierarchy" help:"apply the pipeline again inside each community, and find motifs"`
	Compare      *Compare       `key:"compare" help:"compare networks instead of finding communities"`
	Stability    int            `key:"stability" min:"0" help:"reruns on resampled edges, to measure how far to trust the answer"`
	KeepIsolated bool           `key:"keep_isolated" help:"keep the method's labels for nodes that have no edge"`
	Timeout      time.Duration  `key:"timeout" help:"time limit of a run or a trial, in seconds or as 1h30m"`
	Threads      int            `key:"threads" min:"0" help:"threads to use; all when left out"`
	Components   map[string]Pin `key:"components" help:"what produced a stored result; a later run says where it differs"`
}

// Data says where a network comes from.
type Data struct {
	Files            []File            `key:"files" help:"files to read, relative to the manifest; several are layers"`
	Generate         *Step             `key:"generate" help:"a generator, in place of files"`
	Format           string            `key:"format" help:"format of the files, where their names and contents do not say"`
	Direction        string            `key:"direction" choices:"directed,undirected" help:"how to read pairs, whatever the files say"`
	Weights          string            `key:"weights" choices:"raw,binary,log,ranks,power,size" help:"how to change the weights after reading"`
	LargestComponent bool              `key:"largest_component" help:"keep only the largest connected component"`
	Truth            []string          `key:"truth" help:"labels to score against: FILE, FILE:COLUMN or a node attribute"`
	Init             string            `key:"init" help:"labels for the pipeline to start from, written like truth"`
	Digests          map[string]string `key:"digests" help:"digests of the inputs of a stored result; a later run says where they differ"`
}

// A File is one input. In a manifest a bare path stands for {path: ...}.
type File struct {
	Path  string `key:"path,bare" help:"the file, or - for standard input"`
	Names string `key:"names" help:"a file whose line i names node i"`
}

// A Step is one use of a component. In a manifest a bare name stands for {use: ...}.
type Step struct {
	Use  string         `key:"use,bare" help:"name of a component"`
	With map[string]any `key:"with" help:"its parameters"`
	// source is where the step stands in its file, or nil.
	source *node
}

// Use is a step of the named component, with parameters as name, value, name, value.
func Use(name string, with ...any) Step {
	step := Step{Use: name}
	for i := 0; i+1 < len(with); i += 2 {
		step = step.Set(with[i].(string), with[i+1])
	}
	return step
}

// Set is a copy of the step with one parameter changed.
func (s Step) Set(name string, value any) Step {
	with := map[string]any{}
	maps.Copy(with, s.With)
	with[name] = value
	s.With = with
	return s
}

// A Pin records which version of a component a result used.
type Pin struct {
	Version string `key:"version" help:"the component's version"`
	Plugin  string `key:"plugin" help:"name of the plugin that served it"`
	Digest  string `key:"digest" help:"digest of that plugin's files"`
}
