package study

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// maxTrials bounds a study, whose index takes 8 bytes for each trial.
const maxTrials = 100_000_000

// A Plan is a study's trials, each with an identity that outlasts edits to the manifest.
type Plan struct {
	study *manifest.Study
	dir   string
	roster
	// jobs lines up with the roster's, and jobOf with the study's cells.
	jobs  []job
	jobOf []int
	// instances lists the jobs that share their data and seeds.
	instances [][]int

	inputs     inputs
	components map[string]string
}

// A roster is the part of a plan that tells which records of a journal count.
type roster struct {
	Version int      `json:"version"`
	Repeats int      `json:"repeats"`
	Jobs    []ticket `json:"jobs"`
}

// A ticket identifies a job.
type ticket struct {
	// Key covers all that could change the job's answers, but for its timeout.
	Key     string        `json:"key"`
	Timeout time.Duration `json:"timeout,omitempty"`
	// Cells counts the cells that it stands for.
	Cells int `json:"cells"`
}

// A job is a run to repeat. Cells that come to the same run share one.
type job struct {
	manifest *manifest.Manifest
	// model spells out the generators, and is all that seeds depend on.
	model      string
	components []string
	files      []*input
}

func (j *job) seed(repeat int) uint64 { return parallel.Derive(j.manifest.Seed, j.model, repeat) }

// NewPlan identifies the trials of a study whose folder is dir. It reads every input file once.
func NewPlan(ctx context.Context, s *manifest.Study, components launch.Caller, dir string) (*Plan, error) {
	if s.Repeats > maxTrials/len(s.Cells) {
		return nil, network.Refuse("%d repeats of %d combinations are more than %s trials; split the study",
			s.Repeats, len(s.Cells), result.Grouped(maxTrials))
	}
	p := &Plan{study: s, dir: dir, Version: Version, Repeats: s.Repeats, inputs: inputs{}, components: map[string]string{}}
	jobAt, instanceAt := map[ticket]int{}, map[string]int{}
	for _, cell := range s.Cells {
		j, key, instance, err := p.identify(ctx, cell.Manifest, components)
		if err != nil {
			return nil, err
		}
		t := ticket{Key: key, Timeout: j.manifest.Timeout}
		if _, known := jobAt[t]; !known {
			if _, known := instanceAt[instance]; !known {
				instanceAt[instance], p.instances = len(p.instances), append(p.instances, nil)
			}
			jobAt[t], p.jobs, p.Jobs = len(p.jobs), append(p.jobs, j), append(p.Jobs, t)
			p.instances[instanceAt[instance]] = append(p.instances[instanceAt[instance]], jobAt[t])
		}
		p.Jobs[jobAt[t]].Cells++
		p.jobOf = append(p.jobOf, jobAt[t])
	}
	return p, nil
}

// identify gives a run's job, its key, and a text that is equal for runs on the same instances.
func (p *Plan) identify(ctx context.Context, m *manifest.Manifest, components launch.Caller) (j job, key, instance string, err error) {
	m.Threads = cmp.Or(m.Threads, 1)
	portable, err := m.WithInputs(func(path string) (string, error) {
		file, err := p.inputs.open(ctx, path)
		if err != nil {
			return "", err
		}
		j.files = append(j.files, file)
		return file.identity(), nil
	})
	if err != nil {
		return j, "", "", err
	}
	versions := map[string]string{}
	for _, name := range m.Uses() {
		entry, err := components.Describe(ctx, name)
		if err != nil {
			return j, "", "", err
		}
		if versions[name] = entry.Version; entry.Digest != "" {
			versions[name] += " " + entry.Digest
		}
	}
	maps.Copy(p.components, versions)
	model, err := json.Marshal(m.Generators())
	if err != nil {
		return j, "", "", err
	}
	j.manifest, j.model, j.components = m, string(model), slices.Sorted(maps.Keys(versions))
	portable.Timeout, portable.Components = 0, nil
	if key, err = digestOf(result.Release(), portable.Values(), versions); err != nil {
		return j, "", "", err
	}
	instance, err = digestOf(m.Seed, j.model, portable.Data)
	return j, key, instance, err
}

// Threads is the most that any trial uses.
func (p *Plan) Threads() (most int) {
	for _, j := range p.jobs {
		most = max(most, j.manifest.Threads)
	}
	return most
}
