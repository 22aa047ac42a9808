// Package sphere binds the projection of points onto the unit sphere to the embedding's role.
package sphere

import (
	"context"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/framework"
)

// Component is the embedding "sphere".
func Component() framework.Component {
	return framework.NewEmbedding("sphere", "Scales each point to unit length, which takes out its node's degree.", run).With(framework.NeedsPoints)
}

func run(_ context.Context, in framework.EmbeddingInput, _ framework.NoParams) (*framework.Points, error) {
	if in.Points == nil {
		return nil, framework.Refuse("there are no points yet; put an embedding such as ase before this step")
	}
	return ase.Sphere(in.Points), nil
}
