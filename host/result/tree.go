package result

// Nesting is a hierarchy's part of result.json.
type Nesting struct {
	// Motifs counts the motifs at the top level.
	Motifs int `json:"motifs"`
}

// A Tree is tree.json.
type Tree struct {
	Version int `json:"version"`
}

// nestingAnswer is a hierarchy's answer in a sentence.
func (s *Summary) nestingAnswer() string {
	return Count(s.Communities, "community") + " in " + Count(s.Motifs, "motif") + "."
}

// nestingLines are a hierarchy's lines of the printed summary.
func (r *Result) nestingLines() []Line { return nil }
