package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/conformance"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
)

// A checked is the outcome of one check of one component.
type checked struct {
	Component string `json:"component"`
	Check     string `json:"check"`
	Passed    bool   `json:"passed"`
	Error     string `json:"error,omitempty"`
}

func (a *app) checkPlugin(c *cli.Context) error {
	path, err := onlyArgument(c)
	if err != nil {
		return err
	}
	options := launch.Options{Plugins: []string{path}, Python: c.String("python"), IgnoreList: true}
	if c.Bool("verbose") {
		options.Log = a.stderr
	}
	pool, err := launch.NewPool(options)
	if err != nil {
		return err
	}
	defer pool.Close()
	subjects, err := subjectsOf(c, pool)
	if err != nil {
		return err
	}
	var (
		all    []checked
		failed int
	)
	for _, subject := range subjects {
		for result := range conformance.Run(c.Context, subject) {
			outcome := checked{Component: subject.Name, Check: result.Check, Passed: result.Err == nil}
			if !outcome.Passed {
				outcome.Error, failed = result.Err.Error(), failed+1
			}
			if all = append(all, outcome); !c.Bool("json") {
				a.printChecked(outcome)
			}
		}
	}
	if err := c.Err(); err != nil {
		return err
	}
	if c.Bool("json") {
		err = a.printJSON(map[string]any{"passed": failed == 0, "checks": all})
	}
	if failed > 0 {
		return fmt.Errorf("%s failed %d of %d checks", path, failed, len(all))
	}
	return err
}

func (a *app) printChecked(outcome checked) {
	if outcome.Passed {
		fmt.Fprintln(a.stdout, "ok   ", outcome.Component, outcome.Check)
	} else {
		fmt.Fprintf(a.stdout, "FAIL  %s %s\n      %s\n", outcome.Component, outcome.Check, strings.ReplaceAll(outcome.Error, "\n", "\n      "))
	}
}

// subjectsOf is the pool's components, each with those of the --set parameters that it has.
func subjectsOf(c *cli.Context, pool *launch.Pool) ([]conformance.Subject, error) {
	entries, err := pool.Entries(c.Context)
	if err != nil {
		return nil, err
	}
	subjects := make([]conformance.Subject, len(entries))
	for i, entry := range entries {
		subjects[i] = conformance.Subject{Description: entry.Description, Params: map[string]any{},
			Call: func(ctx context.Context, request *framework.Request) (*framework.Response, error) {
				response, _, err := pool.Call(ctx, entry.Name, request, nil)
				if errors.Is(err, launch.ErrIgnoredCancel) {
					err = fmt.Errorf("%w: %w", conformance.ErrIgnoredCancel, err)
				}
				return response, err
			}}
	}
	for _, assignment := range c.StringSlice("set") {
		if err := setInSubjects(subjects, assignment); err != nil {
			return nil, err
		}
	}
	return subjects, nil
}

func setInSubjects(subjects []conformance.Subject, assignment string) error {
	name, text, _ := strings.Cut(assignment, "=")
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		value = text
	}
	err := network.Refuse("--set %s: no component of the plugin has a parameter %q", assignment, name)
	for _, subject := range subjects {
		if at := slices.IndexFunc(subject.Description.Params, func(p framework.Param) bool { return p.Name == name }); at >= 0 {
			if subject.Params[name], err = subject.Description.Params[at].Check(value); err != nil {
				break
			}
		}
	}
	return err
}
