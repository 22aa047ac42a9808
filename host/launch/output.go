package launch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
)

const (
	// floodLimit is how many bytes a plugin may print and report in one call.
	floodLimit = 64 << 20
	// keptBytes of the start and of the end of a call's output go into an error:
	// Go says what went wrong first, and Python last.
	keptBytes = 1500
)

// An output takes all that a plugin prints, and never makes it wait.
type output struct {
	log       io.Writer
	flooded   func(error)
	handshake chan handshake
	spent     atomic.Int64

	mu         sync.Mutex
	head, tail []byte
	cut        bool
}

func newOutput(log io.Writer, flooded func(error)) *output {
	return &output{log: log, flooded: flooded, handshake: make(chan handshake, 1)}
}

// read drains the plugin's pipe, and picks out its handshake.
func (o *output) read(pipe io.Reader) {
	lines := bufio.NewReaderSize(pipe, 64<<10)
	var previous []byte
	for {
		line, err := lines.ReadSlice('\n')
		// A handshake may straddle the end of the buffer, after a long print without a newline.
		if h, ok := parseHandshake(string(previous) + string(line)); ok && err == nil {
			o.handshake <- h
			_, _ = lines.WriteTo(o)
			return
		}
		_, _ = o.Write(line)
		switch {
		case err == nil:
			previous = previous[:0]
		case errors.Is(err, bufio.ErrBufferFull):
			previous = append(previous[:0], line[len(line)-keptBytes:]...)
		default:
			return
		}
	}
}

func (o *output) Write(text []byte) (int, error) {
	if o.spend(len(text)) && o.log != nil {
		_, _ = o.log.Write(text)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	room := min(len(text), keptBytes-len(o.head))
	o.head, o.tail = append(o.head, text[:room]...), append(o.tail, text[room:]...)
	if extra := len(o.tail) - keptBytes; extra > 0 {
		o.tail, o.cut = o.tail[:copy(o.tail, o.tail[extra:])], true
	}
	return len(text), nil
}

// spend counts bytes towards the flood limit, and reports whether they are within it.
func (o *output) spend(bytes int) bool {
	if o.spent.Add(int64(bytes)) <= floodLimit {
		return true
	}
	o.flooded(fmt.Errorf("flooded its output with over %d MiB in one call", floodLimit>>20))
	return false
}

// reset forgets the output of a call that went well.
func (o *output) reset() {
	o.spent.Store(0)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.head, o.tail, o.cut = o.head[:0], o.tail[:0], false
}

// lastWords is the kept output as the end of an error, or empty.
func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	gap := ""
	if o.cut {
		gap = "\n...\n"
	}
	text := strings.TrimSpace(string(o.head) + gap + string(o.tail))
	if text == "" {
		return ""
	}
	return "; its last output:\n    " + strings.ReplaceAll(printable(text), "\n", "\n    ")
}

// printable keeps a plugin's words from driving the user's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// A lockedWriter lets several processes share one log.
type lockedWriter struct {
	mu     sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writer.Write(text)
}
