package result

// Comparison is a comparison's part of result.json.
type Comparison struct {
	PValue    *float64 `json:"p_value,omitempty"`
	Statistic *float64 `json:"statistic,omitempty"`
}

// comparisonAnswer is a comparison's answer in a sentence.
func (s *Summary) comparisonAnswer() string { return "" }

// comparisonLines are a comparison's lines of the printed summary.
func (r *Result) comparisonLines() []Line { return nil }
