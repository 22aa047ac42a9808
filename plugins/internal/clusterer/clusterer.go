// Package clusterer holds what the built-in clusterers share.
package clusterer

import "github.com/coterie/coterie/framework"

// Report records the number of clusters when it was left open, and says so when
// it falls short of what the user asked for.
func Report(in framework.ClusterInput, labels framework.Labels) {
	switch found := max(1, len(labels.Sizes())); {
	case in.K == 0:
		in.Choose("k", found)
	case in.KFixed && found < in.K:
		in.Note("The data hold only %d distinct clusters of the %d asked for.", found, in.K)
	}
}
