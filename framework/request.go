package framework

import (
	"fmt"
	"time"

	"github.com/coterie/coterie/framework/network"
)

// A Goal is what the user and the earlier steps have settled about the communities.
type Goal struct {
	// K is the number of communities, or 0 to choose it.
	K int
	// KFixed says that the user asked for K. Otherwise it is an earlier step's estimate.
	KFixed bool
	// Sign is 1 when edges lie within communities, -1 when between them, and 0 when unknown.
	Sign int
}

// A Request is one call of a component, whatever its role. Fields that the role
// does not take are empty.
type Request struct {
	// Params holds the component's own parameters, as JSON values.
	Params map[string]any
	Seed   uint64
	// Threads is how many threads the call may use, or 0 for all.
	Threads int
	// Deadline is when an iterative method should give its best answer so far. It may be zero.
	Deadline time.Time
	Goal     Goal
	// Kind and Tolerance are for a relaxation, and Kind also for the clusterer that rounds one.
	Kind      network.Kind
	Tolerance float64

	Network    *Network
	Similarity *network.Matrix
	Points     *Points
	Labels     Labels
	// Dissimilarities takes the place of Points for a clusterer that groups networks.
	Dissimilarities *Dissimilarities
	// Samples are the networks that a dissimilarity compares.
	Samples []Sample
}

// A Sample is a network with its points. All the points of one comparison have one dimension.
type Sample struct {
	Network *Network
	Points  *Points
}

// A Response is a component's answer. It has the one value that the role gives.
type Response struct {
	Remarks
	Network *Network
	// Truth comes with a generator's network.
	Truth           []Labelling
	Solution        *Solution
	Points          *Points
	Labels          Labels
	Dissimilarities *Dissimilarities
}

// Remarks are what a component says beside its answer.
type Remarks struct {
	// Notes are sentences for the user.
	Notes []string `json:"notes,omitempty"`
	// Chosen holds the values taken for parameters left at auto. Later steps take "k" and "sign" from it.
	Chosen map[string]any `json:"chosen,omitempty"`
	// Facts are small JSON values to store with the result, such as "spectrum".
	Facts map[string]any `json:"facts,omitempty"`
}

// An Event is news from a running call. One of its fields is set.
type Event struct {
	Progress *Progress
	Iterate  *Iterate
	Log      string
}

// Progress says how far a stage of a call has come. Total is 0 when unknown.
type Progress struct {
	Stage       string
	Done, Total int64
}

// Validate reports the first way in which r is no answer of the role to the request.
func (r *Response) Validate(role Role, request *Request) error {
	rows := request.rows()
	switch {
	case role == Generator && r.Network != nil:
		for _, truth := range r.Truth {
			if err := truth.Labels.Validate(r.Network.Nodes); err != nil {
				return fmt.Errorf("truth: %w", err)
			}
		}
		return r.Network.Validate()
	case role == Transform && r.Network != nil:
		if r.Network.Nodes != rows {
			return fmt.Errorf("a network of %d nodes for one of %d", r.Network.Nodes, rows)
		}
		if r.Network == request.Network {
			return nil
		}
		return r.Network.Validate()
	case role == Relaxation && r.Solution != nil:
		return r.Solution.Validate(rows)
	case role == Embedding && r.Points != nil:
		return r.Points.Validate(rows)
	case role == Clusterer, role == Partitioner:
		return r.Labels.Validate(rows)
	case role == Dissimilarity && r.Dissimilarities != nil && len(request.Samples) > 0:
		return r.Dissimilarities.Validate(len(request.Samples), request.Samples[0].Points.Dim)
	}
	return fmt.Errorf("no answer of a %s", role)
}

// rows is the number of things that the answer must place or label.
func (r *Request) rows() int {
	switch {
	case r.Dissimilarities != nil:
		return r.Dissimilarities.Count
	case r.Network != nil:
		return r.Network.Nodes
	case r.Points != nil:
		return r.Points.Rows
	}
	return 0
}
