package network

import "fmt"

// Dissimilarities compares Count networks pair by pair. Each matrix is
// symmetric, Count by Count, and stored row after row. All but S may be nil.
type Dissimilarities struct {
	Count int
	// S is the statistic, not scaled by the networks' sizes.
	S []float64
	// Critical is the value of S above which a pair differs, allowing for the number of pairs.
	Critical []float64
	// Effects is the size of each difference, on a scale that does not grow with the networks.
	Effects []float64
	// PValues tests each pair alone, and Adjusted allows for the number of pairs.
	PValues, Adjusted []float64
	// Maps holds Count * Count orthogonal matrices of the points' dimension. Points
	// of network j, as rows, times map i*Count+j lie in the frame of network i.
	Maps []float64
}

// Validate reports the first way in which d does not compare count networks,
// whose points have dimension dim.
func (d *Dissimilarities) Validate(count, dim int) error {
	if d.Count != count || d.S == nil {
		return fmt.Errorf("no matrix S of %d networks", count)
	}
	for _, part := range []struct {
		name   string
		values []float64
		each   int
	}{
		{"statistic", d.S, 1}, {"critical value", d.Critical, 1}, {"effect", d.Effects, 1},
		{"p-value", d.PValues, 1}, {"adjusted p-value", d.Adjusted, 1}, {"map entry", d.Maps, dim * dim},
	} {
		if want := count * count * part.each; part.values != nil && len(part.values) != want {
			return fmt.Errorf("%d networks need %d of each %s, not %d", count, want, part.name, len(part.values))
		}
		if err := finite(part.name, part.values); err != nil {
			return err
		}
	}
	return nil
}
