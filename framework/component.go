// Package framework is the contract between Coterie and its components, and
// all that a plugin author imports.
//
// A component fills one of seven roles. Write a function of the role's input
// and a struct of parameters, wrap it with the role's constructor, such as
// NewPartitioner, and pass it to Serve.
package framework

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// The values that components exchange.
type (
	Network         = network.Network
	Layer           = network.Layer
	Points          = network.Points
	Labels          = network.Labels
	Labelling       = network.Labelling
	Problem         = network.Problem
	Solution        = network.Solution
	Iterate         = network.Iterate
	Dissimilarities = network.Dissimilarities
)

// Refuse is an error that blames the input and not the component.
func Refuse(format string, args ...any) error { return network.Refuse(format, args...) }

// A Role is the place of a component in a pipeline.
type Role string

// The roles.
const (
	Generator     Role = "generator"
	Transform     Role = "transform"
	Relaxation    Role = "relaxation"
	Embedding     Role = "embedding"
	Clusterer     Role = "clusterer"
	Partitioner   Role = "partitioner"
	Dissimilarity Role = "dissimilarity"
)

// Roles lists the roles in the order of a pipeline.
var Roles = []Role{Generator, Transform, Relaxation, Embedding, Clusterer, Partitioner, Dissimilarity}

// A Trait is something that a component needs or can do, beyond its role.
type Trait string

const (
	// NeedsSimilarity asks for the matrix W in the input's Similarity field.
	NeedsSimilarity Trait = "needs-similarity"
	// NeedsPoints marks an embedding that works on an earlier step's points.
	NeedsPoints Trait = "needs-points"
	// NeedsLabels marks a component that works on an earlier step's labels.
	NeedsLabels Trait = "needs-labels"
	// ChoosesSign marks a relaxation that accepts sign 0 and reads it from the
	// data. For any other the host settles the sign first.
	ChoosesSign Trait = "chooses-sign"
	// ClustersDissimilarities marks a clusterer that can group networks into motifs.
	ClustersDissimilarities Trait = "clusters-dissimilarities"
)

// A Description is all that the host knows of a component. It drives the
// checking of manifests, the help and the reference pages.
type Description struct {
	Name    string  `json:"name"`
	Role    Role    `json:"role"`
	Version string  `json:"version"`
	Help    string  `json:"help"`
	Params  []Param `json:"params,omitempty"`
	Traits  []Trait `json:"traits,omitempty"`
}

// Has reports whether the component declares the trait.
func (d Description) Has(trait Trait) bool { return slices.Contains(d.Traits, trait) }

// Settings lists all that a manifest may set: the role's parameters, then the component's own.
func (d Description) Settings() []Param { return slices.Concat(d.Role.Params(), d.Params) }

var componentName = regexp.MustCompile(`^[a-z][a-z0-9]*([-_][a-z0-9]+)*$`)

// Validate reports the first fault of the description.
func (d Description) Validate() error {
	if !componentName.MatchString(d.Name) || d.Name == "default" {
		return fmt.Errorf("%q cannot name a component: use lower-case letters, digits and hyphens, and not \"default\"", d.Name)
	}
	if !slices.Contains(Roles, d.Role) {
		return fmt.Errorf("%s: role %q is none of %v", d.Name, d.Role, Roles)
	}
	seen := map[string]bool{}
	for _, p := range d.Settings() {
		if seen[p.Name] {
			return fmt.Errorf("%s: parameter %q is declared twice, or belongs to every %s and comes in its input", d.Name, p.Name, d.Role)
		}
		seen[p.Name] = true
		if p.Default != nil {
			if _, err := p.Check(p.Default); err != nil {
				return fmt.Errorf("%s: default of %s: %w", d.Name, p.Name, err)
			}
		}
	}
	return nil
}

// A Component is a description and the function behind it.
type Component struct {
	Description
	// fault is a mistake in the component's declaration.
	fault error
	run   func(context.Context, *Request, Call, *Response) error
}

// With is the component with these traits added.
func (c Component) With(traits ...Trait) Component {
	c.Traits = slices.Concat(c.Traits, traits)
	return c
}

// Versioned is the component under another version, which results record.
func (c Component) Versioned(version string) Component {
	c.Version = version
	return c
}

// Validate reports the first fault of the component's declaration.
func (c Component) Validate() error {
	if c.fault != nil {
		return fmt.Errorf("%s: %w", c.Name, c.fault)
	}
	return c.Description.Validate()
}

// Run answers a request in this process. Parameters that the request leaves out
// take their defaults. Observe may be nil; it is called by one goroutine at a time.
func (c Component) Run(ctx context.Context, request *Request, observe func(Event)) (*Response, error) {
	if c.fault != nil {
		return nil, c.Validate()
	}
	response := &Response{}
	if err := c.run(ctx, request, newCall(request, &response.Remarks, observe), response); err != nil {
		return nil, err
	}
	return response, nil
}
