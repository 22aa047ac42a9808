package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/scaffold"
)

func (a *app) pluginCommand() *cli.Command {
	flags := func(own ...cli.Flag) []cli.Flag { return append(own, jsonFlag()) }
	python := &cli.StringFlag{Name: "python", Usage: "run a Python plugin with the interpreter at `PATH`",
		DefaultText: "the folder's .venv, COTERIE_PYTHON or python3"}
	return &cli.Command{
		Name: "plugin", Usage: "find, write, install and test plugins",
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list every component, built in or added", Flags: flags(pluginFlags()...), Action: a.listPlugins},
			{Name: "show", Usage: "describe a component and its parameters", ArgsUsage: "NAME", Flags: flags(pluginFlags()...), Action: a.showPlugin},
			{Name: "new", Usage: "write a small working plugin into a new folder", ArgsUsage: "NAME", Action: a.newPlugin, Flags: flags(
				&cli.StringFlag{Name: "lang", Value: "python", Usage: "write it in `LANGUAGE`: go or python"},
				&cli.StringFlag{Name: "role", Value: string(framework.Partitioner), Usage: "give it `ROLE`: " + strings.Join(roleNames(), ", ")})},
			{Name: "check", Usage: "run the conformance checks on a plugin", ArgsUsage: "PATH", Action: a.checkPlugin, Flags: flags(python,
				&cli.StringSliceFlag{Name: "set", Usage: "give a parameter in every check, as `NAME=VALUE`; may be repeated"},
				&cli.BoolFlag{Name: "verbose", Usage: "show what the plugin prints"})},
			{Name: "add", Usage: "let a plugin run, with your rights, whenever one of its components is named", ArgsUsage: "PATH|peers",
				Description: "PATH is a program, a Python script, or a folder from \"plugin new\". It stays where it is.\n" +
					"\"peers\" stands for other people's tools, as far as the interpreter has them.",
				Flags: flags(python), Action: a.addPlugin},
			{Name: "remove", Usage: "forget an added plugin, and leave its files", ArgsUsage: "NAME|peers", Flags: flags(), Action: a.removePlugin},
		},
	}
}

func roleNames() (names []string) {
	for _, role := range framework.Roles {
		names = append(names, string(role))
	}
	return names
}

// A shownEntry is an entry for its owner, who may see where it lies.
type shownEntry struct {
	launch.Entry
	Path string `json:"path,omitempty"`
}

// entries lists every component in the order of a pipeline, and warns of a damaged list.
func (a *app) entries(c *cli.Context) (shown []shownEntry, err error) {
	pool, err := a.pool(c)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	if fault := pool.ListFault(); fault != nil {
		fmt.Fprintln(a.stderr, "coterie:", fault)
	}
	entries, err := pool.Entries(c.Context)
	for _, entry := range entries {
		shown = append(shown, shownEntry{entry, entry.Path})
	}
	slices.SortStableFunc(shown, func(x, y shownEntry) int {
		return cmp.Or(slices.Index(framework.Roles, x.Role)-slices.Index(framework.Roles, y.Role), strings.Compare(x.Name, y.Name))
	})
	return shown, err
}

func (a *app) listPlugins(c *cli.Context) error {
	if c.Args().Present() {
		return network.Refuse("plugin list takes no %q; for one component use plugin show", c.Args().First())
	}
	entries, err := a.entries(c)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return a.printJSON(entries)
	}
	rows := [][]string{{"COMPONENT", "ROLE", "PLUGIN", "VERSION", "WHAT IT DOES"}}
	for _, entry := range entries {
		rows = append(rows, []string{entry.Name, string(entry.Role), cmp.Or(entry.Plugin, "built in"), entry.Version, entry.Help})
	}
	a.printTable(rows)
	return nil
}

func (a *app) showPlugin(c *cli.Context) error {
	name, err := onlyArgument(c)
	if err != nil {
		return err
	}
	entries, err := a.entries(c)
	if err != nil {
		return err
	}
	var names, ofPlugin []string
	for _, entry := range entries {
		if entry.Name == name {
			entry.Params = entry.Settings()
			if c.Bool("json") {
				return a.printJSON(entry)
			}
			a.printEntry(entry)
			return nil
		}
		if names = append(names, entry.Name); entry.Plugin == name {
			ofPlugin = append(ofPlugin, entry.Name)
		}
	}
	if ofPlugin != nil {
		return network.Refuse("%q is a plugin; name one of its components: %s", name, strings.Join(ofPlugin, ", "))
	}
	return network.Refuse("no component %q; %s", name, manifest.Suggest(name, names))
}

func (a *app) printEntry(entry shownEntry) {
	fmt.Fprintf(a.stdout, "%s: %s\n", entry.Name, printable(entry.Help))
	facts := [][]string{{"role", string(entry.Role)}, {"version", entry.Version}, {"plugin", cmp.Or(entry.Path, "built in")}}
	if entry.Digest != "" {
		facts = append(facts, []string{"digest", entry.Digest})
	}
	for _, trait := range entry.Traits {
		facts = append(facts, []string{"trait", string(trait)})
	}
	a.printTable(facts)
	if len(entry.Params) == 0 {
		return
	}
	rows := [][]string{{"PARAMETER", "DEFAULT", "TAKES", "MEANING"}}
	for _, param := range entry.Params {
		fallback, isText := param.Default.(string)
		if text, _ := json.Marshal(param.Default); !isText && param.Default != nil {
			fallback = string(text)
		}
		rows = append(rows, []string{param.Name, cmp.Or(fallback, "none"), param.Range(), param.Help})
	}
	fmt.Fprintln(a.stdout)
	a.printTable(rows)
}

func (a *app) newPlugin(c *cli.Context) error {
	dir, err := onlyArgument(c)
	if err != nil {
		return err
	}
	role := c.String("role")
	if !slices.Contains(roleNames(), role) {
		return network.Refuse("no role %q; %s", role, manifest.Suggest(role, roleNames()))
	}
	source, err := scaffold.Write(dir, c.String("lang"), framework.Role(role))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return a.printJSON(map[string]string{"folder": dir, "source": source})
	}
	_, err = fmt.Fprintf(a.stdout, "Wrote a %s into %s. The README beside it says how to test and add it.\n", role, printable(source))
	return err
}

func (a *app) removePlugin(c *cli.Context) error {
	name, err := onlyArgument(c)
	if err != nil {
		return err
	}
	names := []string{name}
	if name == peersWord {
		if names, err = a.peerNames(); err != nil {
			return err
		}
	}
	var removed []string
	for _, candidate := range names {
		if err := launch.Remove(candidate); err == nil {
			removed = append(removed, candidate)
		} else if !errors.Is(err, launch.ErrNotAdded) {
			return err
		}
	}
	switch {
	case removed == nil:
		return network.Refuse("no plugin %q has been added; the PLUGIN column of \"coterie plugin list\" has their names", name)
	case c.Bool("json"):
		return a.printJSON(map[string]any{"removed": removed})
	}
	_, err = fmt.Fprintf(a.stdout, "Removed %s.\n", printable(strings.Join(removed, ", ")))
	return err
}
