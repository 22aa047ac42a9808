package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/wire"
)

const (
	// cancelGrace is how long a cancelled component has to stop.
	cancelGrace = 250 * time.Millisecond
	// exitGrace is how long a broken connection waits for an exit status, which says more.
	exitGrace = 5 * time.Second
	// eventCost is the least that an event counts towards the flood limit.
	eventCost = 64
)

// describe asks the process for its components.
func (p *process) describe(ctx context.Context) ([]framework.Description, error) {
	if err := p.await(ctx); err != nil {
		return nil, err
	}
	limit := startTimeout
	asking, cancel := context.WithTimeout(p.alive, limit)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	catalogue, err := p.client.Describe(asking, &wire.DescribeRequest{})
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("%w: %w", interruption(ctx), p.fail(errors.New("had not described itself yet")))
	case err != nil:
		return nil, p.broken("did not describe itself", err)
	}
	var components []framework.Description
	if err = json.Unmarshal([]byte(catalogue.ComponentsJson), &components); err == nil {
		err = validateComponents(components)
	}
	if err != nil {
		return nil, p.fail(fmt.Errorf("described itself wrongly: %w", err))
	}
	return components, nil
}

// run makes one call. After any failure but a refusal the process is gone.
func (p *process) run(ctx context.Context, x *exchange, observe func(framework.Event)) (*framework.Response, Usage, error) {
	if err := p.await(ctx); err != nil {
		return nil, Usage{}, err
	}
	calling, cancel := context.WithCancel(p.alive)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	finish := p.watch()
	last, err := p.stream(calling, x.send(p.outbox.path), observe)
	usage := finish()
	switch failure := last.GetFailure(); {
	case ctx.Err() != nil && (err != nil || failure != nil):
		return nil, usage, p.interrupt(ctx)
	case err != nil || p.alive.Err() != nil:
		return nil, usage, p.broken("broke off the call", err)
	case failure.GetRefused():
		return nil, usage, errors.Join(framework.Refuse("%s", printable(failure.Message)), p.tidy())
	case failure != nil:
		return nil, usage, p.fail(fmt.Errorf("failed: %s", printable(failure.Message)))
	}
	response, err := x.receive(last.GetResponse(), p.outbox)
	if err != nil {
		return nil, usage, p.fail(fmt.Errorf("gave a wrong answer: %w", err))
	}
	return response, usage, p.tidy()
}

// stream passes on the news of a call, and gives the event that ends it.
func (p *process) stream(ctx context.Context, request *wire.Request, observe func(framework.Event)) (last *wire.Event, err error) {
	events, err := p.client.Run(ctx, request)
	for err == nil {
		var event *wire.Event
		if event, err = events.Recv(); err != nil {
			break
		}
		switch {
		case last != nil:
			err = errors.New("an event came after the answer")
		case event.GetResponse() != nil || event.GetFailure() != nil:
			last = event
		case p.output.spend(eventCost+proto.Size(event)) && observe != nil:
			observe(decodeEvent(event))
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case last == nil:
		return nil, errors.New("no answer came")
	}
	return last, nil
}

// tidy readies the process for another call.
func (p *process) tidy() error {
	p.output.reset()
	if p.outbox.size() > 0 {
		if err := p.outbox.Truncate(0); err != nil {
			return p.fail(fmt.Errorf("holds on to its output file: %w", err))
		}
	}
	return nil
}

// ErrIgnoredCancel is wrapped by the error of a call whose component went on after its context had ended.
var ErrIgnoredCancel = errors.New("did not stop when told to, and was killed")

// interrupt ends a cancelled call's process, and says whether the component had stopped.
func (p *process) interrupt(ctx context.Context) error {
	grace, cancel := context.WithTimeout(p.alive, cancelGrace)
	defer cancel()
	reason := errors.New("was stopped")
	if _, err := p.client.Describe(grace, &wire.DescribeRequest{}); status.Code(err) == codes.DeadlineExceeded {
		reason = ErrIgnoredCancel
	}
	return fmt.Errorf("%w: %w", interruption(ctx), p.fail(reason))
}

// broken is the error for a call that gRPC could not finish.
func (p *process) broken(what string, err error) error {
	if status.Code(err) == codes.Unavailable {
		select {
		case <-p.alive.Done():
		case <-time.After(exitGrace):
		}
	}
	return p.fail(fmt.Errorf("%s: %s", what, printable(status.Convert(err).Message())))
}
