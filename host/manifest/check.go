package manifest

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/launch"
)

// A checker fills in a manifest's defaults and finds its mistakes.
type checker struct {
	mistakes
	ctx        context.Context
	components launch.Caller
	document   *Document
	// applied marks the loose settings that found a step.
	applied map[string]bool
	// settable lists the loose paths that the steps so far would take.
	settable map[string]bool
	// failure is a fault that is not the manifest's, such as a plugin that does not start.
	failure error

	// root and hasTruth are of the run being checked.
	root     *node
	hasTruth bool
}

func (d *Document) checker(ctx context.Context, components launch.Caller) *checker {
	return &checker{file: d.file, ctx: ctx, components: components, document: d,
		applied: map[string]bool{}, settable: map[string]bool{}}
}

func (c *checker) finish() error {
	if c.failure != nil {
		return c.failure
	}
	for _, setting := range c.document.loose {
		if !c.applied[setting.Path] {
			valid := slices.Concat(slices.Sorted(maps.Keys(c.settable)), keyNames(reflect.TypeFor[Manifest]()))
			c.add(nil, "--set %s names no key or parameter here; %s", setting.Path, Suggest(setting.Path, valid))
		}
	}
	return c.err()
}

// resolve reads and checks one run.
func (c *checker) resolve(root *node) *Manifest {
	m := &Manifest{}
	c.root = root
	c.decode(root, key{}, reflect.ValueOf(m).Elem())
	switch {
	case root.shape != mapping:
		return m
	case root.get("version").null():
		c.add(root, "no version; start the manifest with \"version: %d\"", Version)
	case m.Version != Version:
		c.add(root.get("version"), "version %s is not one that this release reads; write the number %d, with no quotes, or upgrade Coterie", root.get("version"), Version)
	}
	m.readFrom(c.document.dir)
	c.hasTruth = len(m.Data.Truth) > 0 || m.Data.Generate != nil
	for _, p := range framework.Partitioner.Params() {
		if value := map[string]*any{"k": &m.K, "sign": &m.Sign}[p.Name]; *value != nil {
			*value = c.value(p, *value, root.near(p.Name), "")
		}
	}
	switch {
	case m.Compare != nil:
		c.compare(m)
	case m.Hierarchy != nil:
		c.data(&m.Data, root.near("data"))
		c.hierarchy(m)
	default:
		c.data(&m.Data, root.near("data"))
		if m.Pipeline == nil {
			m.Pipeline = []Step{{Use: DefaultName}}
		}
		var labels bool
		m.Pipeline, labels = c.pipeline(m.Pipeline, m.Data.Init != "")
		if m.Stability > 0 && !labels {
			c.add(root.near("stability"), "stability needs a pipeline that gives labels")
		}
	}
	return m
}

// data checks the source of one network.
func (c *checker) data(d *Data, at *node) {
	switch {
	case d.Generate != nil && len(d.Files) > 0:
		c.add(at, "data has both files and generate; keep one")
	case d.Generate != nil:
		c.step(d.Generate, framework.Generator)
	case len(d.Files) == 0:
		c.add(at, "no data; give data.files or data.generate")
	}
	if d.Format != "" && !slices.Contains(formats.Formats(), d.Format) {
		c.add(at.near("format"), "no format %q; %s", d.Format, Suggest(d.Format, formats.Formats()))
	}
	for _, file := range d.Files {
		for _, path := range []string{file.Path, file.Names} {
			if path != "" && path != StandardInput && !exists(path) {
				c.add(at.near("files"), "%s: no such file", path)
			}
		}
		if file.Path == "" {
			c.add(at.near("files"), "an entry of files has no path")
		}
	}
}

// pipeline expands and checks a chain of steps, which may start with labels. It
// reports whether the chain ends with labels.
func (c *checker) pipeline(written []Step, labels bool) ([]Step, bool) {
	steps := []Step{}
	for _, step := range written {
		if step.Use != DefaultName {
			steps = append(steps, step)
			continue
		}
		// What is said of the default holds for the whole chain, through its first step.
		chain := DefaultPipeline()
		for _, name := range slices.Sorted(maps.Keys(step.With)) {
			if name != "k" && name != "sign" {
				c.add(step.source.near("with", name), "default takes only k and sign, not %q; write its steps out to set more", name)
				continue
			}
			chain[0] = chain[0].Set(name, step.With[name])
		}
		for i := range chain {
			chain[i].source = step.source
		}
		steps = append(steps, chain...)
	}
	points := false
	for i := range steps {
		entry, known := c.step(&steps[i], framework.Transform, framework.Relaxation, framework.Embedding, framework.Clusterer, framework.Partitioner)
		if !points && (entry.Role == framework.Clusterer || entry.Has(framework.NeedsPoints)) {
			c.add(steps[i].source, "%s needs points; put an embedding or a relaxation before it", entry.Name)
		}
		if !labels && entry.Has(framework.NeedsLabels) {
			c.add(steps[i].source, "%s needs labels; put a clusterer or a partitioner before it, or give data.init", entry.Name)
		}
		// An unknown step may give either, so that one mistake is reported once.
		points = points || !known || entry.Role == framework.Relaxation || entry.Role == framework.Embedding
		labels = labels || !known || entry.Role == framework.Clusterer || entry.Role == framework.Partitioner
	}
	return steps, labels
}

// step checks a use of a component in one of these roles, and fills in its
// defaults. It reports whether the component is known and fits.
func (c *checker) step(step *Step, roles ...framework.Role) (launch.Entry, bool) {
	entry, err := c.components.Describe(c.ctx, step.Use)
	switch {
	case step.Use == "":
		c.add(step.source, "a step needs a component, as in {use: NAME}")
	case errors.Is(err, launch.ErrUnknown):
		c.add(step.source.near("use"), "no component %q; %s", step.Use, Suggest(step.Use, c.namesIn(roles)))
	case err != nil:
		c.failure = err
	case !slices.Contains(roles, entry.Role):
		c.add(step.source.near("use"), "%s is a %s, which cannot stand here; %s", step.Use, entry.Role, Suggest("", c.namesIn(roles)))
	default:
		c.params(step, entry)
		return entry, true
	}
	return launch.Entry{}, false
}

func (c *checker) namesIn(roles []framework.Role) []string {
	entries, err := c.components.Entries(c.ctx)
	if err != nil {
		c.failure = err
	}
	var names []string
	for _, entry := range entries {
		if slices.Contains(roles, entry.Role) {
			names = append(names, entry.Name)
		}
	}
	if slices.Contains(roles, framework.Partitioner) {
		names = append(names, DefaultName)
	}
	return names
}

func (c *checker) params(step *Step, entry launch.Entry) {
	var with map[string]any
	var names []string
	for _, p := range entry.Settings() {
		names = append(names, p.Name)
		value := step.With[p.Name]
		c.settable[entry.Name+"."+p.Name] = true
		for _, setting := range c.document.loose {
			if strings.TrimPrefix(setting.Path, entry.Name+".") == p.Name {
				value, c.applied[setting.Path] = setting.Value, true
			}
		}
		if value == nil {
			value = p.Default
		}
		if value != nil {
			with = Step{With: with}.Set(p.Name, c.value(p, value, step.source.near("with", p.Name), entry.Name+": ")).With
		}
	}
	for _, name := range slices.Sorted(maps.Keys(step.With)) {
		if !slices.Contains(names, name) {
			c.add(step.source.near("with", name), "%s has no parameter %q; %s", entry.Name, name, Suggest(name, names))
		}
	}
	step.With = with
}

// value checks the value of one parameter.
func (c *checker) value(p framework.Param, value any, at *node, owner string) any {
	if word, _ := value.(string); p.Name == "k" && p.Auto && word == TruthWord {
		if !c.hasTruth {
			c.add(at, "%sk is truth, but the data has no truth", owner)
		}
		return word
	}
	checked, err := p.Check(value)
	if err != nil {
		c.add(at, "%s%v", owner, err)
	}
	return checked
}
