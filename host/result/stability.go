package result

// Stability is the part of result.json that says how far to trust the labels.
type Stability struct {
	Overall float64 `json:"stability"`
}

// stabilityLines are its lines of the printed summary.
func (r *Result) stabilityLines() []Line { return nil }
