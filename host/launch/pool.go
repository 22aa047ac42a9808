package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/launch/spawn"
)

// serveArgument asks the binary for its built-in components. The environment
// would not do, since a plugin passes its own on when it runs the command.
const serveArgument = "--serve-built-in-plugins"

// ServeIfAsked serves the built-in components if a Pool has started this
// process for that, and reports whether it did. It is the first line of main,
// and of TestMain.
func ServeIfAsked(builtin func() []framework.Component) bool {
	environment, standby := spawn.Briefing()
	if !standby && (len(os.Args) != 2 || os.Args[1] != serveArgument) {
		return false
	}
	if standby && environment == "" {
		return true
	}
	for variable := range strings.SplitSeq(environment, "\x00") {
		if name, value, ok := strings.Cut(variable, "="); ok {
			_ = os.Setenv(name, value)
		}
	}
	framework.Serve(builtin()...)
	return true
}

// Options configure a Pool.
type Options struct {
	// Builtin is what this binary gives to ServeIfAsked.
	Builtin []framework.Component
	// Plugins are paths of plugins to use beside those on the user's list.
	Plugins []string
	// Python is the interpreter for those of them that are in Python. It may be empty.
	Python string
	// IgnoreList leaves out the user's list.
	IgnoreList bool
	// MaxMemory is the most resident bytes that a plugin may hold in a call, or 0 for no limit.
	MaxMemory int64
	// Threads is for requests that do not say, or 0 for all.
	Threads int
	// Log takes what plugins print. It may be nil.
	Log io.Writer
}

// A Pool is a Caller that runs every call in a plugin's process. Concurrent
// calls get processes of their own, which stay warm until Close.
type Pool struct {
	options   Options
	catalogue *catalogue
	store     store

	mu     sync.Mutex
	closed bool
	// processes says of each process whether it is idle.
	processes map[*process]bool
	// latest numbers the uses of processes, so that the warmest is taken first.
	latest int
}

var errClosed = errors.New("the pool of plugins is closed")

// NewPool makes a pool. It starts no process.
func NewPool(options Options) (*Pool, error) {
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	if options.Log != nil {
		options.Log = &lockedWriter{writer: options.Log}
	}
	p := &Pool{options: options, store: store{maxMemory: options.MaxMemory}, processes: map[*process]bool{}}
	var err error
	p.catalogue, err = newCatalogue(options, p.describe)
	return p, err
}

// Warm starts a process for the built-in components in the background, so that launching
// overlaps reading the input. It takes over standby, which may be nil. A failure shows at the first call.
func (p *Pool) Warm(standby *spawn.Standby) {
	if p.options.MaxMemory > 0 { // Go reads its limit only as it starts.
		standby = nil
	}
	p.put(start(p.catalogue.builtin, p.options.Threads, p.options, standby))
}

// Ready waits until a process for the component stands idle, so that a call
// with so many threads spends none of its time limit on a launch.
func (p *Pool) Ready(ctx context.Context, name string, threads int) error {
	_, plugin, err := p.catalogue.find(ctx, name)
	if err != nil {
		return err
	}
	return p.use(ctx, plugin, cmp.Or(threads, p.options.Threads), func(process *process) error { return process.await(ctx) })
}

// Add runs a plugin to learn its components, and puts it on the user's list.
func (p *Pool) Add(ctx context.Context, plugin *Plugin) error { return p.catalogue.add(ctx, plugin) }

// ListFault says what part of the user's list could not be read, or is nil. The rest of it works.
func (p *Pool) ListFault() error { return p.catalogue.listFault }

// Close ends every process. Shared networks stay valid until they are released.
func (p *Pool) Close() {
	p.mu.Lock()
	processes := p.processes
	p.closed, p.processes = true, nil
	p.mu.Unlock()
	for process := range processes {
		process.kill(errors.New("was ended with its pool"))
	}
	for process := range processes {
		<-process.gone
	}
}

// Describe implements Caller.
func (p *Pool) Describe(ctx context.Context, name string) (Entry, error) {
	entry, _, err := p.catalogue.find(ctx, name)
	return entry, err
}

// Entries implements Caller.
func (p *Pool) Entries(ctx context.Context) ([]Entry, error) { return p.catalogue.entries(ctx) }

// Share implements Caller.
func (p *Pool) Share(n *framework.Network) (*framework.Network, func(), error) {
	return p.store.share(n)
}

// Call implements Caller.
func (p *Pool) Call(ctx context.Context, name string, request *framework.Request, observe func(framework.Event)) (*framework.Response, Usage, error) {
	entry, plugin, err := p.catalogue.find(ctx, name)
	if err != nil {
		return nil, Usage{}, err
	}
	response, usage, err := p.call(ctx, plugin, entry.Description, request, observe)
	if err != nil {
		return nil, usage, fmt.Errorf("%s: %w", name, err)
	}
	return response, usage, nil
}

func (p *Pool) call(ctx context.Context, plugin *Plugin, component framework.Description, request *framework.Request,
	observe func(framework.Event)) (response *framework.Response, usage Usage, err error) {
	threads := cmp.Or(request.Threads, p.options.Threads)
	err = p.use(ctx, plugin, threads, func(process *process) error {
		exchange, err := p.store.prepare(component, request, threads)
		if err != nil {
			return err
		}
		defer exchange.close()
		response, usage, err = process.run(ctx, exchange, observe)
		return err
	})
	return response, usage, err
}

func (p *Pool) describe(ctx context.Context, plugin *Plugin) (components []framework.Description, err error) {
	err = p.use(ctx, plugin, p.options.Threads, func(process *process) error {
		components, err = process.describe(ctx)
		return err
	})
	return components, err
}

// use lends work a process, which may still be starting.
func (p *Pool) use(ctx context.Context, plugin *Plugin, threads int, work func(*process) error) error {
	if ctx.Err() != nil {
		return interruption(ctx)
	}
	process, err := p.take(plugin, threads)
	if err != nil {
		return err
	}
	defer p.put(process)
	return work(process)
}

func (p *Pool) take(plugin *Plugin, threads int) (*process, error) {
	// Other people's numerical libraries read their thread count once, from the environment.
	if plugin.isBuiltin() {
		threads = p.options.Threads
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	var ready []*process
	for process, idle := range p.processes {
		select {
		case <-process.gone:
			delete(p.processes, process)
		default:
			if idle && process.alive.Err() == nil && process.plugin == plugin && process.threads == threads {
				ready = append(ready, process)
			}
		}
	}
	if len(ready) == 0 {
		ready = append(ready, start(plugin, threads, p.options, nil))
	}
	taken := slices.MaxFunc(ready, func(a, b *process) int { return a.lastUse - b.lastUse })
	p.processes[taken] = false
	return taken, nil
}

func (p *Pool) put(process *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		process.kill(errClosed)
		return
	}
	p.latest++
	p.processes[process], process.lastUse = true, p.latest
}
