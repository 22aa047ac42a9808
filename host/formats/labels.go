package formats

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// LabelsPath splits FILE:COLUMN into the file and the rest, so that path +
// suffix is spec again. The path is empty for what can only be an attribute: a
// name with no dot and no folder that is not a file here.
func LabelsPath(spec string) (path, suffix string) {
	exists := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.IsDir()
	}
	if exists(spec) || spec == "-" {
		return spec, ""
	}
	path = spec
	if at := strings.LastIndexByte(spec, ':'); at > len(filepath.VolumeName(spec)) && !strings.ContainsAny(spec[at:], `/\`) {
		path, suffix = spec[:at], spec[at:]
	}
	if !strings.ContainsAny(path, `./\`) && !exists(path) {
		return "", spec
	}
	return path, suffix
}

// ReadLabels reads labels for the nodes from FILE, FILE:COLUMN or an attribute
// of the nodes. A node without a label is Unassigned. The Source of an
// attribute has no path.
func (d *Data) ReadLabels(spec string) (network.Labelling, Source, error) {
	name, values, source, err := d.labelValues(spec)
	if err != nil {
		return network.Labelling{}, source, err
	}
	labelling := classify(values)
	if labelling.Name = name; len(labelling.Classes) == 0 {
		return labelling, source, network.Refuse("%s has no label for any node of the network", spec)
	}
	// Collections of hypergraphs name their numbered labels in a file alongside.
	if path := sibling(source.Path, "node-labels-", "label-names-"); path != "" {
		names, _, _, err := readNames(context.Background(), path)
		if err != nil {
			return labelling, source, err
		}
		for i, class := range labelling.Classes {
			if at := Numbered(len(names)).finder()(class); at >= 0 {
				labelling.Classes[i] = names[at]
			}
		}
	}
	return labelling, source, nil
}

// labelValues is the text of each node's label.
func (d *Data) labelValues(spec string) (name string, values []string, source Source, err error) {
	if d.whole != nil {
		if name, values, source, err = d.whole.labelValues(spec); err == nil {
			values = pick(values, d.kept)
		}
		return name, values, source, err
	}
	path, suffix := LabelsPath(spec)
	if _, err := os.Stat(path); err != nil {
		if at := findName(d.Attributes(), spec); at != none {
			return d.attributes[at].name, d.attributes[at].values, Source{Format: "attribute"}, nil
		}
	}
	if path == "" {
		has := "they have none"
		if len(d.attributes) > 0 {
			has = "they have " + some(d.Attributes())
		}
		return "", nil, source, network.Refuse("%s is neither a file nor an attribute of the nodes; %s", quote(spec), has)
	}
	column := strings.TrimPrefix(suffix, ":")
	source, err = withInput(context.Background(), path, Options{}, func(in *input) (err error) {
		values, err = d.readLabelFile(in, column)
		return err
	})
	source.Format = "labels"
	if name = column; name == "" || isInteger(name) {
		name = strings.TrimSuffix(plainName(path), filepath.Ext(plainName(path))) + suffix
	}
	return name, values, source, err
}

// findName finds a name as it is written, or else in any letter case.
func findName(names []string, want string) int {
	if at := slices.Index(names, want); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(composed(name), composed(want)) })
}

func missingLabel(value string) bool {
	switch value {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan":
		return true
	}
	return false
}

// classify numbers the distinct values in order.
func classify(values []string) network.Labelling {
	l := network.Labelling{Labels: make(network.Labels, len(values))}
	numbers := map[string]int32{}
	var keys []string
	for node, value := range values {
		if missingLabel(value) {
			l.Labels[node] = network.Unassigned
			continue
		}
		number, known := numbers[value]
		if !known {
			key := composed(value)
			if number, known = numbers[key]; !known {
				number, keys = int32(len(keys)), append(keys, strings.Clone(key))
			}
			numbers[key], numbers[value] = number, number
		}
		l.Labels[node] = number
	}
	rank := make([]int32, len(keys))
	for i, entry := range sortNames(keys) {
		rank[entry.at], l.Classes = int32(i), append(l.Classes, keys[entry.at])
	}
	for node, label := range l.Labels {
		if label != network.Unassigned {
			l.Labels[node] = rank[label]
		}
	}
	return l
}

// byPosition gives the nodes one label each from a list without names.
func (d *Data) byPosition(path string, labels []string) ([]string, error) {
	n, names := d.Names.Len(), d.Names
	values := make([]string, n)
	listing, err := d.listingFor(path, len(labels))
	if err != nil {
		return nil, err
	}
	if names.text == nil && !slices.IsSorted(listing) {
		return nil, errors.New("the labels could follow the nodes' numbers or their order in the network's file; put each node's number before its label")
	}
	if listing != nil {
		for i, node := range listing {
			values[node] = labels[i]
		}
		return values, nil
	}
	if names.text != nil || n == 0 {
		return nil, fmt.Errorf("%s without names cannot be matched to the network's %s; put each node's name before its label", counted(len(labels), "label"), counted(n, "node"))
	}
	if len(labels) == n && (names.consecutive() || names.number(n-1) > n) {
		return labels, nil
	}
	first, last := min(1, names.number(0)), names.number(n-1)
	// Nodes that no edge names may follow the last, but then the count may as well start at 0.
	if spare := len(labels) - (last - first + 1); spare < 0 || spare > 0 && (d.unnamed || first == 1 && !strings.HasPrefix(plainName(path), "node-labels-")) {
		return nil, fmt.Errorf("%s do not match the network's %s, numbered %d to %d; give a label for each, or put each node's number before its label",
			counted(len(labels), "label"), counted(n, "node"), names.number(0), last)
	}
	for i := range values {
		values[i] = labels[names.number(i)-first]
	}
	return values, nil
}

// listingFor is the order of nodes that so many labels follow, or nil if no file lists that many.
func (d *Data) listingFor(path string, labels int) (nodes []int32, err error) {
	for _, l := range d.listings {
		switch {
		case len(l.nodes) != labels:
		case strings.TrimPrefix(plainName(l.path), "hyperedges-") == strings.TrimPrefix(plainName(path), "node-labels-"):
			return l.nodes, nil
		case nodes != nil && !slices.Equal(nodes, l.nodes):
			err = fmt.Errorf("the files list their nodes in different orders; put each node's name before its label")
		default:
			nodes = l.nodes
		}
	}
	return nodes, err
}
