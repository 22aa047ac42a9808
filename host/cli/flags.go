package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/manifest"
)

// readingFlags say how to read network files.
func readingFlags() []cli.Flag {
	const category = "Input"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "format", Usage: "read the files as `NAME`: " + strings.Join(formats.Formats(), ", ")},
		&cli.StringSliceFlag{Category: category, Name: "names", Usage: "`FILE` whose line i names node i; give one for each network file"},
		&cli.BoolFlag{Category: category, Name: "directed", Usage: "keep the direction of pairs"},
		&cli.BoolFlag{Category: category, Name: "undirected", Usage: "add reciprocal edges together"},
	}
}

// dataFlags say how to read network files and prepare them for a method.
func dataFlags() []cli.Flag {
	const category = "Input"
	return append(readingFlags(),
		&cli.StringFlag{Category: category, Name: "weights", Usage: "change the weights by `SCHEME`: raw, binary, log, ranks, power or size"},
		&cli.BoolFlag{Category: category, Name: "largest-component", Usage: "keep only the largest connected component"},
	)
}

func truthFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "truth", Usage: "score against `LABELS`: a file, FILE:COLUMN or a node attribute; may be repeated"}
}

func kFlag() cli.Flag {
	return &cli.StringFlag{Name: "k", Usage: "find `N` communities (default: choose)"}
}

func signFlag() cli.Flag {
	return &cli.StringFlag{Name: "sign", Usage: "`S` is 1 when edges lie within communities, -1 when between, or auto (default: auto)"}
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Category: "Output", Name: "json", Usage: "print JSON, and nothing else, on standard output"}
}

// pluginFlags say which plugins may run, and within what limits.
func pluginFlags() []cli.Flag {
	const category = "Running"
	return []cli.Flag{
		&cli.StringSliceFlag{Category: category, Name: "plugin", Usage: "also run the plugin at `PATH`; may be repeated"},
		&cli.StringFlag{Category: category, Name: "max-memory", Usage: "stop a plugin that holds more than `SIZE`, such as 4G"},
		&cli.IntFlag{Category: category, Name: "threads", Usage: "use `N` threads", DefaultText: "all"},
		&cli.BoolFlag{Category: category, Name: "verbose", Usage: "show what plugins print and log"},
	}
}

// runFlags belong to every command that runs a manifest, with the command's own before them.
func runFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, pluginFlags(), []cli.Flag{
		&cli.StringSliceFlag{Category: "Running", Name: "set", Usage: "set a parameter or a key of the manifest, as `PATH=VALUE`; may be repeated"},
		&cli.Uint64Flag{Category: "Running", Name: "seed", Usage: "draw all randomness from `N`"},
		&cli.StringFlag{Category: "Running", Name: "timeout", Usage: "stop after `TIME`, in seconds or as 1h30m; solvers give their best so far"},
		&cli.StringFlag{Category: "Output", Name: "output", Aliases: []string{"o"}, Usage: "write the result into `DIR`", DefaultText: "a new folder"},
		&cli.BoolFlag{Category: "Output", Name: "overwrite", Usage: "replace an earlier result there"},
		&cli.BoolFlag{Category: "Output", Name: "no-report", Usage: "leave out report.html"},
		jsonFlag(),
		&cli.StringFlag{Name: "arrays", Hidden: true, Usage: "for the Python package: write NumPy files, plain or named, in place of CSV"},
	})
}

// dataOf is the data that the flags describe, in these files.
func dataOf(c *cli.Context, paths []string) (manifest.Data, error) {
	data := manifest.Data{
		Format: c.String("format"), Weights: c.String("weights"), LargestComponent: c.Bool("largest-component"),
		Truth: c.StringSlice("truth"), Init: c.String("init"),
	}
	names := c.StringSlice("names")
	switch {
	case len(paths) == 0:
		return data, network.Refuse("%s needs a network file; see %s --help", c.Command.Name, c.Command.HelpName)
	case len(names) > 0 && len(names) != len(paths):
		return data, network.Refuse("%d network files need as many --names, not %d", len(paths), len(names))
	case c.Bool("directed") && c.Bool("undirected"):
		return data, network.Refuse("--directed and --undirected contradict each other; give one")
	case c.Bool("directed"):
		data.Direction = "directed"
	case c.Bool("undirected"):
		data.Direction = "undirected"
	}
	for i, path := range paths {
		data.Files = append(data.Files, manifest.File{Path: path})
		if len(names) > 0 {
			data.Files[i].Names = names[i]
		}
	}
	return data, nil
}

// valueOf is a flag that is a number or a word such as auto, as a manifest
// holds it. It is nil when the flag is not given; the manifest's check judges the rest.
func valueOf(c *cli.Context, flag string) any {
	if !c.IsSet(flag) {
		return nil
	}
	if number, err := strconv.ParseFloat(c.String(flag), 64); err == nil {
		return number
	}
	return c.String(flag)
}

// withFlags is step with the parameters that the user gave as flags of the same names.
func withFlags(c *cli.Context, step manifest.Step, flags ...string) manifest.Step {
	for _, flag := range flags {
		if value := valueOf(c, flag); value != nil {
			step = step.Set(flag, value)
		}
	}
	return step
}

// applyFlags sets the keys of a manifest that runFlags stand for, then each --set with prefix before its path.
func applyFlags(c *cli.Context, document *manifest.Document, prefix string) error {
	var assignments []string
	for _, flag := range []string{"seed", "threads", "timeout"} {
		if c.IsSet(flag) {
			assignments = append(assignments, fmt.Sprintf("%s=%v", flag, c.Value(flag)))
		}
	}
	for _, assignment := range c.StringSlice("set") {
		assignments = append(assignments, prefix+assignment)
	}
	for _, assignment := range assignments {
		if err := document.Set(assignment); err != nil {
			return err
		}
	}
	return nil
}

// bytesOf reads a size such as 512M or 4GiB, in powers of 1,024. An empty one is 0.
func bytesOf(text string) (int64, error) {
	number := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	shift := 0
	if at := strings.IndexAny(number, "KMGT"); at >= 0 && at == len(number)-1 {
		number, shift = number[:at], 10*(1+strings.IndexByte("KMGT", number[at]))
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size *= float64(int64(1) << shift)
	if _, isFinite := framework.Number(size); text != "" && (err != nil || !isFinite || size < 1 || size > 1<<60) {
		return 0, network.Refuse("%q is not a size; write something like 512M or 4G", text)
	}
	return int64(size), nil
}
