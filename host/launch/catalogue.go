package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/coterie/coterie/framework"
)

// A catalogue knows which plugin serves each component. It starts a plugin
// only when it has no description of its files as they are now.
type catalogue struct {
	builtin  *Plugin
	describe func(context.Context, *Plugin) ([]framework.Description, error)

	// lock guards the rest. It may be held through a launch, so waiting for it must heed a context.
	lock *semaphore.Weighted
	// given are the plugins of the command line, and listed those of the user's list.
	given, listed []*Plugin
	// listFault says what part of the list could not be read.
	listFault error
	// current marks the plugins whose descriptions are known to match their files.
	current map[*Plugin]bool
}

func newCatalogue(options Options, describe func(context.Context, *Plugin) ([]framework.Description, error)) (*catalogue, error) {
	c := &catalogue{builtin: &Plugin{}, describe: describe, lock: semaphore.NewWeighted(1)}
	c.current = map[*Plugin]bool{c.builtin: true}
	for _, component := range options.Builtin {
		c.builtin.Components = append(c.builtin.Components, component.Description)
	}
	if !options.IgnoreList {
		c.listed, c.listFault = readList()
	}
	for _, path := range options.Plugins {
		plugin, err := Locate(path, options.Python)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(c.plugins(), func(known *Plugin) bool { return known.Path == plugin.Path }) {
			c.given = append(c.given, plugin)
		}
	}
	return c, nil
}

func (c *catalogue) plugins() []*Plugin {
	return slices.Concat([]*Plugin{c.builtin}, c.listed, c.given)
}

// open takes the lock, and describes the plugins of the command line. The caller must release the lock unless it fails.
func (c *catalogue) open(ctx context.Context) error {
	if !c.lock.TryAcquire(1) && c.lock.Acquire(ctx, 1) != nil {
		return interruption(ctx)
	}
	for _, plugin := range c.given {
		err := c.refresh(ctx, plugin)
		if err == nil {
			err = clash(plugin, c.plugins())
		}
		if err != nil {
			c.lock.Release(1)
			return err
		}
	}
	return nil
}

// refresh describes the plugin again if its files have changed.
func (c *catalogue) refresh(ctx context.Context, plugin *Plugin) error {
	if c.current[plugin] {
		return nil
	}
	digest, err := plugin.digest()
	if err != nil {
		return framework.Refuse("%s cannot be read: %w; restore it, or run \"coterie plugin remove %s\"", plugin.title(), err, plugin.Name)
	}
	if changed := plugin.packagesChanged(); digest != plugin.Digest || changed != plugin.PackagesChanged {
		components, err := c.describe(ctx, plugin)
		if err != nil {
			return err
		}
		plugin.Digest, plugin.PackagesChanged, plugin.Components = digest, changed, components
		if slices.Contains(c.listed, plugin) {
			// A list that cannot be written costs only another description next time.
			_ = plugin.save()
		}
	}
	c.current[plugin] = true
	return nil
}

func (c *catalogue) find(ctx context.Context, name string) (Entry, *Plugin, error) {
	if err := c.open(ctx); err != nil {
		return Entry{}, nil, err
	}
	defer c.lock.Release(1)
	for _, plugin := range c.serving(name) {
		if err := c.refresh(ctx, plugin); err != nil {
			return Entry{}, nil, err
		}
	}
	serving := c.serving(name)
	if len(serving) == 0 {
		c.refreshList(ctx)
		serving = c.serving(name)
	}
	switch len(serving) {
	case 0:
		return Entry{}, nil, errors.Join(unknown(name), c.listFault, ctx.Err())
	case 1:
		return serving[0].entry(serving[0].Components[serving[0].index(name)]), serving[0], nil
	}
	return Entry{}, nil, clashError(name, serving[0], serving[1])
}

// refreshList keeps the old description of a plugin that is broken now, since its error belongs to those who use it.
func (c *catalogue) refreshList(ctx context.Context) {
	for _, plugin := range c.listed {
		_ = c.refresh(ctx, plugin)
	}
}

func (c *catalogue) serving(name string) []*Plugin {
	return slices.DeleteFunc(c.plugins(), func(plugin *Plugin) bool { return plugin.index(name) < 0 })
}

func (c *catalogue) entries(ctx context.Context) (entries []Entry, err error) {
	if err := c.open(ctx); err != nil {
		return nil, err
	}
	defer c.lock.Release(1)
	c.refreshList(ctx)
	for _, plugin := range c.plugins() {
		for _, component := range plugin.Components {
			entries = append(entries, plugin.entry(component))
		}
	}
	return entries, ctx.Err()
}

// add puts a plugin on the user's list, in place of an earlier entry for the same path.
func (c *catalogue) add(ctx context.Context, plugin *Plugin) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	defer c.lock.Release(1)
	others := slices.DeleteFunc(slices.Clone(c.listed), func(listed *Plugin) bool { return listed.Path == plugin.Path })
	if at := slices.IndexFunc(others, func(other *Plugin) bool { return other.Name == plugin.Name }); at >= 0 {
		return framework.Refuse("%s has the same name as %s; rename one, or run \"coterie plugin remove %s\" first",
			plugin.title(), others[at].title(), plugin.Name)
	}
	if err := c.refresh(ctx, plugin); err != nil {
		return err
	}
	if err := clash(plugin, append(others, c.builtin)); err != nil {
		return err
	}
	if err := plugin.save(); err != nil {
		return err
	}
	c.listed = append(others, plugin)
	return nil
}

func (p *Plugin) index(name string) int {
	return slices.IndexFunc(p.Components, func(d framework.Description) bool { return d.Name == name })
}

func (p *Plugin) entry(component framework.Description) Entry {
	return Entry{Description: component, Plugin: p.Name, Path: p.Path, Digest: p.Digest}
}

func clash(plugin *Plugin, others []*Plugin) error {
	for _, other := range others {
		for _, component := range plugin.Components {
			if other != plugin && other.index(component.Name) >= 0 {
				return clashError(component.Name, other, plugin)
			}
		}
	}
	return nil
}

func clashError(name string, first, second *Plugin) error {
	return framework.Refuse("%s and %s both have a component %q; rename one, or remove its plugin", first.title(), second.title(), name)
}

func validateComponents(components []framework.Description) error {
	if len(components) == 0 {
		return errors.New("it has no component")
	}
	seen := map[string]bool{}
	for _, component := range components {
		if err := component.Validate(); err != nil {
			return err
		}
		if seen[component.Name] {
			return fmt.Errorf("two components are named %q", component.Name)
		}
		seen[component.Name] = true
	}
	return nil
}
