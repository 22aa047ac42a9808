package launch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/wire"
)

// An exchange is one call in its wire form, and the file that only this call needs.
type exchange struct {
	store   *store
	role    framework.Role
	request *framework.Request
	message *wire.Request
	// sent is the request's arrays that lie in files. The response may repeat them.
	sent []wire.Region
	file *sharedFile
}

func (s *store) prepare(component framework.Description, r *framework.Request, threads int) (*exchange, error) {
	params, err := json.Marshal(r.Params)
	if err != nil {
		return nil, framework.Refuse("parameters: %w", err)
	}
	if r.Params == nil {
		params = []byte("{}")
	}
	id, similarity, err := s.lookUp(component, r)
	if err != nil {
		return nil, err
	}
	x := &exchange{store: s, role: component.Role, request: r}
	e := s.encoder(&x.file)
	x.message = &wire.Request{
		Component: component.Name, ParamsJson: string(params), Seed: r.Seed, Threads: int32(threads),
		K: int64(r.Goal.K), KFixed: r.Goal.KFixed, Sign: int32(r.Goal.Sign), Kind: string(r.Kind), Tolerance: r.Tolerance,
		NetworkId: id, Network: e.Network(r.Network), Similarity: e.Matrix(similarity),
		Points: e.Points(r.Points), Labels: e.Labels(r.Labels), Dissimilarities: e.Dissimilarities(r.Dissimilarities),
	}
	for _, sample := range r.Samples {
		x.message.Samples = append(x.message.Samples, &wire.Sample{Network: e.Network(sample.Network), Points: e.Points(sample.Points)})
	}
	x.sent = slices.Concat(e.Reused, e.Placed)
	if err := fill(x.file, e); err != nil {
		return nil, err
	}
	s.collect()
	return x, nil
}

// send completes the message at the moment when it leaves.
func (x *exchange) send(output string) *wire.Request {
	x.message.Output = output
	if !x.request.Deadline.IsZero() {
		x.message.SecondsLeft = new(time.Until(x.request.Deadline).Seconds())
	}
	return x.message
}

func (x *exchange) close() {
	if x.file != nil {
		x.file.close()
	}
}

// receive copies a response out of the plugin's reach, and only then checks it.
func (x *exchange) receive(m *wire.Response, outbox *sharedFile) (*framework.Response, error) {
	d := wire.Decoder{Known: x.sent, Output: &wire.Output{ReaderAt: outbox, Path: outbox.path, Left: outbox.size()}}
	r := &framework.Response{Network: d.Network(m.Network)}
	d.Copy = true
	r.Truth, r.Solution, r.Points = d.Truth(m.Truth), d.Solution(m.Solution), d.Points(m.Points)
	r.Labels, r.Dissimilarities = d.Labels(m.Labels), d.Dissimilarities(m.Dissimilarities)
	if d.Err != nil {
		return nil, d.Err
	}
	if err := json.Unmarshal([]byte(cmp.Or(m.RemarksJson, "{}")), &r.Remarks); err != nil {
		return nil, fmt.Errorf("remarks: %w", err)
	}
	for i, note := range r.Notes {
		r.Notes[i] = printable(note)
	}
	if r.Network != nil && x.request.Network != nil && sameNetwork(r.Network, x.request.Network) {
		r.Network = x.request.Network
	} else if len(d.Reused) > 0 {
		// The new network borrows shared arrays, and may outlive the release of the old one.
		runtime.AddCleanup(r.Network, x.store.drop, x.store.hold(d.Reused))
	}
	return r, r.Validate(x.role, x.request)
}

func sameNetwork(a, b *framework.Network) bool {
	return a.Nodes == b.Nodes && slices.EqualFunc(a.Layers, b.Layers, func(l, m framework.Layer) bool {
		return l.Name == m.Name && l.Size == m.Size && l.Directed == m.Directed &&
			sameArray(l.Weights, m.Weights) && sameArray(l.Offsets, m.Offsets) && sameArray(l.Members, m.Members)
	})
}

func sameArray[T comparable](a, b []T) bool {
	return len(a) == len(b) && (a == nil) == (b == nil) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

func decodeEvent(event *wire.Event) framework.Event {
	switch p, i := event.GetProgress(), event.GetIterate(); {
	case p != nil:
		return framework.Event{Progress: &framework.Progress{Stage: printable(p.Stage), Done: p.Done, Total: p.Total}}
	case i != nil:
		_, hasSeconds := framework.Number(i.Seconds)
		if _, hasObjective := framework.Number(i.Objective); !hasSeconds || !hasObjective {
			return framework.Event{Log: fmt.Sprintf("iteration %d has objective %v after %v s", i.Iteration, i.Objective, i.Seconds)}
		}
		if _, hasBound := framework.Number(i.GetBound()); !hasBound {
			i.Bound = nil
		}
		return framework.Event{Iterate: &framework.Iterate{Iteration: int(i.Iteration), Seconds: i.Seconds, Objective: i.Objective, Bound: i.Bound}}
	}
	return framework.Event{Log: printable(event.GetLog())}
}
