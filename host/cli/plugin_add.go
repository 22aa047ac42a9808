package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
)

// peersWord stands for the scripts of Config.Peers. A folder of that name is ./peers.
const peersWord = "peers"

// An addition is what "plugin add" did.
type addition struct {
	Added []*launch.Plugin `json:"added"`
	// LeftOut gives the reason for each peer that was not added.
	LeftOut map[string]string `json:"left_out,omitempty"`
}

func (a *app) addPlugin(c *cli.Context) error {
	path, err := onlyArgument(c)
	if err != nil {
		return err
	}
	pool, err := a.pool(c)
	if err != nil {
		return err
	}
	defer pool.Close()
	done := addition{LeftOut: map[string]string{}}
	if path == peersWord {
		err = a.addPeers(c, pool, &done)
	} else {
		err = done.add(c, pool, path)
	}
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return a.printJSON(done)
	}
	for _, plugin := range done.Added {
		fmt.Fprintf(a.stdout, "Added plugin %s, which runs with your rights whenever you name:\n", printable(plugin.Name))
		var rows [][]string
		for _, component := range plugin.Components {
			rows = append(rows, []string{component.Name, string(component.Role), component.Help})
		}
		a.printTable(rows)
	}
	_, err = fmt.Fprint(a.stdout, done.reasons())
	return err
}

func (done *addition) add(c *cli.Context, pool *launch.Pool, path string) error {
	plugin, err := launch.Locate(path, c.String("python"))
	if err == nil {
		err = pool.Add(c.Context, plugin)
	}
	if err == nil {
		done.Added = append(done.Added, plugin)
	}
	return err
}

func (done *addition) reasons() (lines string) {
	for _, name := range slices.Sorted(maps.Keys(done.LeftOut)) {
		lines += fmt.Sprintf("Left out %s: %s\n", name, done.LeftOut[name])
	}
	return lines
}

// addPeers leaves out a peer that cannot start, since no one environment need have them all.
func (a *app) addPeers(c *cli.Context, pool *launch.Pool, done *addition) error {
	names, err := a.peerNames()
	if err != nil {
		return err
	}
	for _, name := range names {
		path, err := launch.Unpack(a.Peers, name+".py")
		if err != nil {
			return err
		}
		switch err := done.add(c, pool, path); {
		case c.Err() != nil, errors.Is(err, launch.ErrNoPython):
			return err
		case err != nil:
			// A traceback ends with its cause.
			text := err.Error()
			done.LeftOut[name] = strings.TrimSpace(text[strings.LastIndex(text, "\n")+1:])
		}
	}
	if done.Added == nil {
		return network.Refuse("no peer can start; name an interpreter that has their packages with --python\n%s", strings.TrimSpace(done.reasons()))
	}
	return nil
}

func (a *app) peerNames() ([]string, error) {
	names, err := fs.Glob(a.Peers, "*.py")
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], ".py")
	}
	return names, err
}
