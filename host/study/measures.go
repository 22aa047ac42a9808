package study

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/runner"
	"github.com/coterie/coterie/host/score"
)

// Measures that a study adds to the keys of a result.
const (
	exact      = "exact"
	rejected   = "rejected"
	motifARI   = "motif_ari"
	seconds    = "seconds"
	cpuSeconds = "cpu_seconds"
	peakMemory = "peak_memory"
)

// standardMeasures are columns of every trials.csv, so that a script finds them even when no trial filled them.
func standardMeasures() []string {
	return []string{"ari", "ami", "nmi", "errors", "error_rate", exact, "communities", "modularity", "conductance",
		"objective", "bound", "gap", "converged", "certified", seconds, cpuSeconds, peakMemory}
}

// achievements are the rates in which a trial without an answer counts as false.
func achievements() []string { return []string{exact, "converged", "certified"} }

// pairedMeasures are those on which methods are compared instance by instance.
func pairedMeasures() []string {
	return []string{"ari", "ami", "error_rate", exact, motifARI, rejected, "modularity", "objective", seconds}
}

// addScalars copies the numbers and booleans.
func addScalars(values, from map[string]any) {
	for name, value := range from {
		if number, ok := framework.Number(value); ok {
			values[name] = number
		} else if _, ok := value.(bool); ok {
			values[name] = value
		}
	}
}

// addFacts takes what the generator said of its model.
func addFacts(values map[string]any, steps []result.Step) {
	for _, step := range steps {
		addScalars(values, step.Facts)
	}
}

// addScores takes the keys of result.json, with the method's own cost in place of the run's.
func addScores(values map[string]any, outcome *runner.Outcome) error {
	summary := outcome.Summary
	summary.Steps, summary.Notes = nil, nil
	text, err := json.Marshal(&summary)
	if err != nil {
		return err
	}
	var keys map[string]any
	if err := json.Unmarshal(text, &keys); err != nil {
		return err
	}
	delete(keys, "version")
	addScalars(values, keys)
	if a := summary.Agreement; a != nil {
		values[exact] = a.Errors == 0 && a.Scored > 0
	}
	for _, found := range outcome.Columns {
		for _, truth := range outcome.Truth {
			if found.Name == "motif" && truth.Name == found.Name {
				values[motifARI] = score.ARI(found.Labels, truth.Labels)
			}
		}
	}
	values[seconds], values[cpuSeconds] = outcome.Usage.Wall.Seconds(), outcome.Usage.CPU.Seconds()
	if outcome.Usage.PeakMemory > 0 {
		values[peakMemory] = float64(outcome.Usage.PeakMemory)
	}
	return nil
}

// judge adds a test's verdict, which is not stored, so that changing the level reruns nothing.
func (r *record) judge(level float64) {
	if p, ok := r.Values["p_value"].(float64); ok {
		r.Values[rejected] = p <= level
	}
}

// measuresOf lists the standard measures, and then whatever else the rows have.
func measuresOf(rows []Row) []string {
	others := map[string]bool{}
	for _, row := range rows {
		for name := range row.Measures {
			others[name] = true
		}
	}
	standard := standardMeasures()
	for _, name := range standard {
		delete(others, name)
	}
	return append(standard, slices.Sorted(maps.Keys(others))...)
}

// shownMeasures picks what the tables show when the manifest does not say.
func shownMeasures(rows []Row) []string {
	first := func(names ...string) string {
		for _, name := range names {
			if slices.ContainsFunc(rows, func(row Row) bool { return row.Measures[name].N > 0 }) {
				return name
			}
		}
		return ""
	}
	shown := []string{first(rejected), first("ari", "modularity"), first("error_rate"), first(exact), first(motifARI, "motifs"),
		first("information"), seconds}
	return slices.DeleteFunc(shown, func(name string) bool { return name == "" })
}
