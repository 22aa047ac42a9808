package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

func (a *app) detectCommand() *cli.Command {
	return &cli.Command{
		Name: "detect", Usage: "find communities", ArgsUsage: "FILE...",
		Description: "Several files are layers. With no --method, the default method chooses the number of communities,\n" +
			"the sign and a weight for each layer. With -k 2, a relaxation solves the bisection and rounds it by sign.",
		Flags: runFlags(append(dataFlags(), kFlag(), signFlag(), truthFlag(),
			&cli.StringFlag{Name: "method", Usage: "use component `NAME`, such as burer-monteiro, admm, spectral or louvain"},
			&cli.StringFlag{Name: "init", Usage: "refine your own `LABELS`"},
			&cli.IntFlag{Name: "stability", Usage: "measure how far to trust the answer, with `B` reruns on resampled edges", DefaultText: "none"},
			tolFlag(),
		)...),
		Action: a.action(func(c *cli.Context, components launch.Caller) (m *manifest.Manifest, err error) {
			m = &manifest.Manifest{K: valueOf(c, "k"), Sign: valueOf(c, "sign"), Stability: c.Int("stability")}
			if m.Data, err = dataOf(c, c.Args().Slice()); err != nil {
				return nil, err
			}
			method := cmp.Or(c.String("method"), manifest.DefaultName)
			if !c.IsSet("method") && c.IsSet("init") {
				method = "refine"
			}
			m.Pipeline, err = pipelineAround(c.Context, components, withFlags(c, manifest.Use(method), "tol"), m)
			return m, err
		}),
	}
}

// pipelineAround is the shortest sensible chain that gives m labels by way of one component.
func pipelineAround(ctx context.Context, components launch.Caller, method manifest.Step, m *manifest.Manifest) ([]manifest.Step, error) {
	entry, err := components.Describe(ctx, method.Use)
	if err != nil && !errors.Is(err, launch.ErrUnknown) {
		return nil, err
	}
	use, best := manifest.Use, manifest.Use(manifest.DefaultName)
	k, isNumber := framework.Number(m.K)
	switch {
	case entry.Role == framework.Relaxation && m.K != manifest.TruthWord && (!isNumber || k <= 2):
		return []manifest.Step{method, use("sign")}, nil
	case entry.Role == framework.Relaxation:
		return []manifest.Step{method, use("kmeans")}, nil
	case entry.Role == framework.Embedding && entry.Has(framework.NeedsPoints):
		return []manifest.Step{use("laplacian"), method, use("kmeans")}, nil
	case entry.Role == framework.Embedding:
		return []manifest.Step{method, use("sphere"), use("kmeans")}, nil
	case entry.Role == framework.Clusterer:
		return []manifest.Step{use("laplacian"), use("sphere"), method}, nil
	case entry.Role == framework.Transform:
		return []manifest.Step{method, best}, nil
	case entry.Has(framework.NeedsLabels) && m.Data.Init == "":
		return []manifest.Step{best, method}, nil
	}
	// The manifest's check explains a name that is unknown, or of another role.
	return []manifest.Step{method}, nil
}
