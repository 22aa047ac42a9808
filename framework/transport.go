package framework

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/wire"
)

// largeOutput is the size of a response from which its memory goes straight back to the system.
const largeOutput = 64 << 20

// A sharedNetwork is the latest network that the host has shared. Keeping it
// saves its page faults, and lets components cache what they make from it.
type sharedNetwork struct {
	id         uint64
	network    *Network
	similarity *network.Matrix
	files      wire.Decoder
}

func (s *sharedNetwork) decodeRequest(m *wire.Request, inputs *wire.Decoder) (*Request, error) {
	r := &Request{
		Seed: m.Seed, Threads: int(m.Threads), Kind: network.Kind(m.Kind), Tolerance: m.Tolerance,
		Goal:   Goal{K: int(m.K), KFixed: m.KFixed, Sign: int(m.Sign)},
		Points: inputs.Points(m.Points), Labels: inputs.Labels(m.Labels), Dissimilarities: inputs.Dissimilarities(m.Dissimilarities),
	}
	if m.SecondsLeft != nil {
		r.Deadline = time.Now().Add(time.Duration(*m.SecondsLeft * float64(time.Second)))
	}
	for _, sample := range m.Samples {
		r.Samples = append(r.Samples, Sample{inputs.Network(sample.Network), inputs.Points(sample.Points)})
	}
	if m.NetworkId == 0 {
		r.Network, r.Similarity = inputs.Network(m.Network), inputs.Matrix(m.Similarity)
	} else if err := s.lend(m, r); err != nil {
		return nil, err
	}
	return r, cmp.Or(inputs.Err, json.Unmarshal([]byte(m.ParamsJson), &r.Params))
}

// lend gives r the shared network of m, in place of the one kept so far if it is another.
func (s *sharedNetwork) lend(m *wire.Request, r *Request) error {
	if s.id != m.NetworkId || s.files.Err != nil {
		unmapAll(s.files.Known)
		*s = sharedNetwork{id: m.NetworkId, files: wire.Decoder{Open: mapFile}}
		s.network = s.files.Network(m.Network)
	}
	r.Network = s.network
	if m.Similarity != nil {
		if s.similarity == nil {
			s.similarity = s.files.Matrix(m.Similarity)
		}
		r.Similarity = s.similarity
	}
	return s.files.Err
}

func mapFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mmap.Map(file, mmap.RDONLY, 0)
}

func unmapAll(regions []wire.Region) {
	for _, region := range regions {
		_ = (*mmap.MMap)(&region.Bytes).Unmap()
	}
}

func encodeResponse(r *Response, inputs []wire.Region, output string) (*wire.Response, error) {
	e := wire.Encoder{Known: inputs, Create: func() (string, error) { return output, nil }}
	m := &wire.Response{RemarksJson: encodeRemarks(r.Remarks), Network: e.Network(r.Network)}
	m.Truth, m.Solution, m.Points = e.Truth(r.Truth), e.Solution(r.Solution), e.Points(r.Points)
	m.Labels, m.Dissimilarities = e.Labels(r.Labels), e.Dissimilarities(r.Dissimilarities)
	if len(e.Placed) == 0 {
		return m, nil
	}
	return m, writeOutput(output, e.Placed)
}

func writeOutput(path string, arrays []wire.Region) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	written := 0
	for _, array := range arrays {
		if _, err = file.WriteAt(array.Bytes, array.Offset); err != nil {
			break
		}
		written += len(array.Bytes)
	}
	if written >= largeOutput {
		// The host is about to make a third copy. By the time this runs, the first is garbage.
		time.AfterFunc(time.Millisecond, debug.FreeOSMemory)
	}
	return errors.Join(err, file.Close())
}

// encodeRemarks leaves out, with a note, what JSON cannot hold: an infinite fact should not cost the answer.
func encodeRemarks(remarks Remarks) string {
	for _, values := range []map[string]any{remarks.Chosen, remarks.Facts} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			text, err := json.Marshal(values[name])
			if values[name] = json.RawMessage(text); err != nil {
				delete(values, name)
				remarks.Notes = append(remarks.Notes, fmt.Sprintf("%q could not be recorded: %v.", name, err))
			}
		}
	}
	text, _ := json.Marshal(remarks)
	return string(text)
}

func encodeEvent(event Event) *wire.Event {
	switch p, i := event.Progress, event.Iterate; {
	case p != nil:
		return &wire.Event{News: &wire.Event_Progress{Progress: &wire.Progress{Stage: wire.Text(p.Stage), Done: p.Done, Total: p.Total}}}
	case i != nil:
		return &wire.Event{News: &wire.Event_Iterate{Iterate: &wire.Iterate{
			Iteration: int64(i.Iteration), Seconds: i.Seconds, Objective: i.Objective, Bound: i.Bound}}}
	}
	return &wire.Event{News: &wire.Event_Log{Log: wire.Text(event.Log)}}
}
