package manifest

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/coterie/coterie/host/launch"
)

// maxCells limits the size of a study's grid times its data sets and methods.
const maxCells = 100_000

const defaultLevel = 0.05

// A Study is the keys that turn a manifest into a comparison of methods.
type Study struct {
	Datasets map[string]any `key:"datasets" help:"named data sets, each written like data, in place of data"`
	Methods  map[string]any `key:"methods" help:"named methods: each a pipeline, or a mapping with pipeline, hierarchy, compare, k or sign"`
	Vary     map[string]any `key:"vary" help:"lists of values by path; every combination is run"`
	Cases    map[string]any `key:"cases" help:"named cases, each a mapping from paths to values that change together"`
	Repeats  int            `key:"repeats" min:"1" help:"trials for each method at each point"`
	Level    float64        `key:"level" min:"0" max:"1" help:"p-value at or below which a test has rejected; 0.05 when left out"`
	Measures []string       `key:"measures" help:"columns of trials.csv to show in the tables; the main scores when left out"`
	Slurm    Slurm          `key:"slurm" help:"resources of the job array"`
	// Cells has every combination, with the methods innermost.
	Cells []Cell
}

// Slurm is what a study asks of the scheduler.
type Slurm struct {
	Shards      int           `key:"shards" min:"1" max:"1000" help:"tasks in the job array; 20 when left out"`
	Concurrency int           `key:"concurrency" min:"1" help:"most tasks to run at once"`
	CPUs        int           `key:"cpus" min:"1" max:"4096" help:"cores of a task; a trial's threads when left out"`
	Memory      string        `key:"memory" help:"memory of a task, such as 4G"`
	Time        time.Duration `key:"time" help:"time limit of a task, in seconds or as 1h30m"`
	Partition   string        `key:"partition" help:"partition to run in"`
	Account     string        `key:"account" help:"account to charge"`
	QOS         string        `key:"qos" help:"quality of service"`
	Constraint  string        `key:"constraint" help:"features that a node must have"`
}

// studyFile has every key that a study's file may have.
type studyFile struct {
	Manifest
	Study
}

// A Cell is one method on one data set at one point of the grid.
type Cell struct {
	// Dataset and Case are empty where the study names none.
	Dataset, Case, Method string
	// Varied has the cell's value of each path under vary, in the file's order.
	Varied []Setting
	// Manifest is the cell's run, checked and resolved.
	Manifest *Manifest
}

// assignment is a value for a path, still with its line.
type assignment struct {
	path, value *node
}

// Study checks the document whole, at every point of its grid, and gives its
// cells. The error lists every mistake.
func (d *Document) Study(ctx context.Context, components launch.Caller) (*Study, error) {
	c := d.checker(ctx, components)
	file := studyFile{Level: defaultLevel}
	c.decode(d.root, key{}, reflect.ValueOf(&file).Elem())
	study := &file.Study
	study.Repeats = max(study.Repeats, 1)
	if len(study.Methods) == 0 {
		c.add(d.root.near("methods"), "a study needs methods, as in \"methods: {best: [default]}\"")
	}
	if len(study.Datasets) > 0 && d.root.get("data") != nil {
		c.add(d.root.get("datasets"), "a study has data or datasets, not both")
	}
	datasets, cases, methods := namesOf(d.root.get("datasets")), namesOf(d.root.get("cases")), namesOf(d.root.get("methods"))
	grid := c.grid(d.root.get("vary"), maxCells/(len(datasets)*len(cases)*len(methods)))
	for _, dataset := range datasets {
		for _, name := range cases {
			for _, point := range grid {
				for _, method := range methods {
					cell := Cell{Dataset: dataset, Case: name, Method: method}
					for _, varied := range point {
						cell.Varied = append(cell.Varied, Setting{varied.path.text, varied.value.plain(), varied.value.String()})
					}
					cell.Manifest = c.resolve(c.cellRoot(cell, slices.Concat(c.caseOf(name), point)))
					// A plugin that does not start would be tried again for every cell.
					if study.Cells = append(study.Cells, cell); c.failure != nil {
						return nil, c.failure
					}
				}
			}
		}
	}
	return study, c.finish()
}

// namesOf lists a mapping's keys, or one empty name when it has none.
func namesOf(n *node) []string {
	if n == nil || len(n.keys) == 0 {
		return []string{""}
	}
	names := make([]string, len(n.keys))
	for i, name := range n.keys {
		names[i] = name.text
	}
	return names
}

// grid is every combination of the varied values, the last path changing fastest.
func (c *checker) grid(vary *node, limit int) [][]assignment {
	grid := [][]assignment{nil}
	if vary == nil {
		return grid
	}
	for i, path := range vary.keys {
		values := vary.items[i]
		if values.shape != list || len(values.items) == 0 {
			c.add(values, "vary gives %s no list of values", path.text)
			continue
		}
		if len(grid)*len(values.items) > limit {
			c.add(vary, "the study has more than %d combinations of data set, values and method", maxCells)
			return nil
		}
		var longer [][]assignment
		for _, point := range grid {
			for _, value := range values.items {
				longer = append(longer, append(slices.Clip(point), assignment{path, value}))
			}
		}
		grid = longer
	}
	return grid
}

func (c *checker) caseOf(name string) []assignment {
	changes := c.document.root.get("cases").get(name)
	if changes.null() {
		return nil
	}
	if changes.shape != mapping {
		c.add(changes, "case %s is %s, but must map paths to values", name, changes.describe())
	}
	var all []assignment
	for i, path := range changes.keys {
		all = append(all, assignment{path, changes.items[i]})
	}
	return all
}

// cellRoot is the document of one cell's run.
func (c *checker) cellRoot(cell Cell, changes []assignment) *node {
	root := c.document.root
	// Paths into methods and datasets apply before one of each is picked, and the rest after.
	apply := func(beforePicking bool) {
		for _, change := range changes {
			path := strings.Split(change.path.text, ".")
			if picks := path[0] == "methods" || path[0] == "datasets"; picks != beforePicking {
				continue
			} else if picks && len(path) > 1 && root.get(path[0]).get(path[1]) == nil {
				c.add(change.path, "no %q under %s; %s", path[1], path[0], Suggest(path[1], namesOf(root.get(path[0]))))
			} else if changed, err := root.set(path, change.value); err != nil {
				c.add(change.path, "%s: %v", change.path.text, err)
			} else {
				root = changed
			}
		}
	}
	apply(true)
	if dataset := root.get("datasets").get(cell.Dataset); dataset != nil {
		root = root.with("data", dataset)
	}
	if method := root.get("methods").get(cell.Method); method != nil && method.shape == mapping && method.get("use") == nil {
		root = merged(root, method)
	} else if method != nil {
		root = root.with("pipeline", method)
	}
	for _, name := range keyNames(reflect.TypeFor[Study]()) {
		root = root.with(name, nil)
	}
	apply(false)
	return root
}

// merged lays over on base. Mappings merge key by key, except that a step replaces a step.
func merged(base, over *node) *node {
	if base == nil || base.shape != mapping || over.shape != mapping || over.get("use") != nil {
		return over
	}
	for i, name := range over.keys {
		base = base.with(name.text, merged(base.get(name.text), over.items[i]))
	}
	return base
}
