package twosample_test

import (
	"context"
	"fmt"
	"log"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/embeddings/twosample"
	"github.com/coterie/coterie/solvers/linalg"
	"github.com/coterie/coterie/solvers/sbm/sbmtest"
)

func ExampleUnmatched() {
	ctx := context.Background()
	var samples []twosample.Sample
	for _, model := range []sbmtest.Model{sbmtest.Planted(200, 2, .5, .2), sbmtest.Planted(300, 2, .2, .5)} {
		n, err := model.Sample(ctx, 1)
		if err != nil {
			log.Fatal(err)
		}
		embedding, err := ase.ASE{}.Embed(ctx, n, linalg.FromNetwork(n))
		if err != nil {
			log.Fatal(err)
		}
		samples = append(samples, twosample.Sample{Network: n, Points: embedding.Points})
	}
	result, err := twosample.Unmatched{}.Compare(ctx, samples)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("p =", result.PValues[1])
	// Output: p = 0.001
}
