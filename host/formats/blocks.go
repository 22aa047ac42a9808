package formats

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"slices"
)

// blockSize is the amount of text that a thread parses at a time.
const blockSize = 256 << 10

// A block is whole lines of text and what was parsed from them.
type block[T any] struct {
	text    []byte
	scanner scanner
	parsed  T
	// err is the error of parsing, and broken that of reading what follows.
	err, broken error
	done        chan struct{}
}

// scanBlocks parses the text from a row onwards on all threads, and commits the
// results in the order of the file. A T is used again after its commit. The
// share passed to commit is how much of the file has been seen, or 0 if unknown.
func (in *input) scanBlocks[T any](d dialect, from row, parse func(*scanner, *T) error, commit func(parsed *T, share float64) error) error {
	work := func(b *block[T]) {
		b.scanner = scanner{dialect: d, text: b.text, cells: b.scanner.cells}
		b.err = parse(&b.scanner, &b.parsed)
	}
	free := make(chan *block[T], 2*runtime.GOMAXPROCS(0)+2)
	queue, stop := make(chan *block[T], cap(free)), make(chan struct{})
	defer close(stop)
	for range cap(free) {
		free <- &block[T]{done: make(chan struct{}, 1)}
	}
	go cutBlocks(in.textFrom(from.offset), free, queue, stop, work)

	// A block may end inside quotes. Its last row is then parsed again with the next.
	var unclosed []byte
	lines, seen := from.line-1, int64(from.offset)
	for b := range queue {
		<-b.done
		seen += int64(len(b.text))
		if unclosed != nil {
			b.text, unclosed = append(unclosed, b.text...), nil
			work(b)
		}
		s := &b.scanner
		if s.unclosed && len(s.text)-s.start < maxLine/4 {
			unclosed, s.lines = slices.Clone(s.text[s.start:]), s.line-1
		} else if b.err == nil {
			b.err = s.err()
		}
		if f, ok := errors.AsType[*fault](b.err); ok {
			return faultAt(lines+f.line, "%s", f.cause)
		}
		if lines += s.lines; b.broken != nil {
			return faultAt(lines+1, "%v", b.broken)
		}
		share := 0.0
		if in.size > 0 && !in.rendered {
			share = float64(seen) / float64(in.size)
		}
		if err := commit(&b.parsed, share); err != nil {
			return err
		}
		free <- b
	}
	if unclosed != nil {
		return (&scanner{unclosed: true, line: lines + 1}).err()
	}
	return nil
}

// cutBlocks fills free blocks with lines, queues them, and starts work on each.
func cutBlocks[T any](stream io.Reader, free, queue chan *block[T], stop chan struct{}, work func(*block[T])) {
	defer close(queue)
	var rest []byte
	for more := true; more; {
		var b *block[T]
		select {
		case b = <-free:
		case <-stop:
			return
		}
		text, end, err := readLines(stream, append(b.text[:0], rest...))
		b.text, rest = text[:end], append(rest[:0], text[end:]...)
		if more = err == nil; !errors.Is(err, io.EOF) {
			b.broken = err
		}
		queue <- b
		go func() {
			work(b)
			b.done <- struct{}{}
		}()
	}
}

// readLines adds a block to text, or more if that holds no line end. Whole lines stop at end.
func readLines(stream io.Reader, text []byte) (_ []byte, end int, err error) {
	for end == 0 && err == nil {
		if len(text) > maxLine {
			return text, 0, errors.New("the line is longer than the limit of 32 MiB")
		}
		from := len(text)
		text = slices.Grow(text, blockSize)
		for len(text) < from+blockSize && err == nil {
			var n int
			n, err = stream.Read(text[len(text) : from+blockSize])
			text = text[:len(text)+n]
		}
		if errors.Is(err, io.EOF) {
			return text, len(text), err
		}
		// A final CR may be the first half of a line end.
		if at := bytes.LastIndexAny(bytes.TrimSuffix(text[from:], []byte{'\r'}), "\r\n"); at >= 0 {
			end = from + at + 1
		}
	}
	return text, end, err
}
