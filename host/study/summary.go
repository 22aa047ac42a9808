// Package study runs every method of a manifest on the same instances, keeps
// each trial in a journal, and summarises them.
package study

// Version is the format of the study folders that this release writes.
const Version = 1

// SummaryFile holds a study's Summary.
const SummaryFile = "summary.json"

// A Summary is all that a study's tables and report show.
type Summary struct {
	Version int    `json:"version"`
	Release string `json:"coterie"`
	// Answer says in a sentence how the trials went.
	Answer string `json:"answer"`
	Counts
	Repeats int `json:"repeats"`
	// Level is the p-value at or below which a test has rejected.
	Level float64 `json:"level"`

	// Datasets, Cases and Methods are names, and Varied paths, in the manifest's order.
	Datasets []string `json:"datasets,omitempty"`
	Cases    []string `json:"cases,omitempty"`
	Varied   []string `json:"varied,omitempty"`
	Methods  []string `json:"methods"`
	// Shown names the measures that the tables show, the main one first.
	Shown []string `json:"shown"`

	// Rows has every method at every point, with the methods innermost.
	Rows        []Row        `json:"rows"`
	Differences []Difference `json:"differences,omitempty"`

	// Inputs has the digest of each file, and Components the version of each
	// component, followed by its plugin's digest if it has one.
	Inputs     map[string]string `json:"inputs,omitempty"`
	Components map[string]string `json:"components"`
}

// Counts says what became of some trials. The other counts add up to Trials.
type Counts struct {
	Trials   int `json:"trials"`
	OK       int `json:"ok"`
	Refused  int `json:"refused"`
	TimedOut int `json:"timeout"`
	Failed   int `json:"failed"`
	// Missing counts the trials that are still to run.
	Missing int `json:"missing"`
}

// A Point is one data set, case and combination of the varied values.
type Point struct {
	Dataset string `json:"dataset,omitempty"`
	Case    string `json:"case,omitempty"`
	// Values has a JSON value for each varied path, and Texts its spelling in the manifest.
	Values []any    `json:"values,omitempty"`
	Texts  []string `json:"texts,omitempty"`
}

// A Row is the trials of one method at one point.
type Row struct {
	Point
	Method string `json:"method"`
	Counts
	// Measures has each column of trials.csv that these trials filled: scores such
	// as "ari", the rates "exact" and "rejected", costs such as "seconds", and the
	// model's facts such as "information".
	Measures map[string]Estimate `json:"measures"`
	// Message is that of the first trial that gave no answer.
	Message string `json:"message,omitempty"`
}

// A Difference is Method less Baseline, on the instances where both gave an answer.
type Difference struct {
	Point
	Method   string              `json:"method"`
	Baseline string              `json:"baseline"`
	Measures map[string]Estimate `json:"measures"`
}

// An Estimate is the mean of N values, with their standard deviation.
type Estimate struct {
	N    int     `json:"n"`
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
	// Rate says that the values are true or false.
	Rate bool `json:"rate,omitempty"`
	// Interval is the two ends of a 95% confidence interval: Wilson's for a rate,
	// and otherwise Student's, which a single value does not have.
	Interval []float64 `json:"interval,omitempty"`
}
