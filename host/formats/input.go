package formats

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/blake3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// An input is an open file, decompressed.
type input struct {
	ctx context.Context
	Options
	path string
	// file and size are set for a regular file that is not compressed.
	file *os.File
	size int64
	raw  *bufio.Reader
	// digestRest passes over what raw has not read.
	digestRest func() error
	// head is the start of the decoded text, and tail the rest, or nil if there is no more.
	head []byte
	tail io.Reader
	// stored is the whole file, once a format has asked for that.
	stored *io.SectionReader
	// rendered says that the text is CSV made from a binary table, and headed that its first row is a header.
	rendered, headed bool
	// columns is that table, if its columns can be read directly.
	columns columnar
}

// A fault is a mistake on one line of a file.
type fault struct {
	line  int
	cause string
}

func (f *fault) Error() string { return f.cause }

func faultAt(line int, format string, args ...any) error {
	return &fault{line, fmt.Sprintf(format, args...)}
}

// quote shows the start of a user's text in a message.
func quote[T string | []byte](text T) string {
	if len(text) > 60 {
		return fmt.Sprintf("%q...", text[:60])
	}
	return fmt.Sprintf("%q", text)
}

func shown(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// blame turns an error met in reading a file into a refusal that says where.
func blame(path string, err error) error {
	if network.Refused(err) {
		return err
	}
	if f, ok := errors.AsType[*fault](err); ok {
		return network.Refuse("%s:%d: %w", shown(path), f.line, err)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return network.Refuse("%s: %w", shown(path), err)
}

// withInput opens a file for read, and digests all of it meanwhile.
func withInput(ctx context.Context, path string, options Options, read func(*input) error) (Source, error) {
	in := &input{ctx: ctx, Options: options, path: path}
	source := Source{Path: path}
	stream, err := in.open()
	if err != nil {
		return source, blame(path, err)
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { stream.Close() })()
	stored := &meter{reader: stream, hash: blake3.New()}
	in.digestRest = sync.OnceValue(func() error {
		_, err := io.Copy(stored.hash, stream)
		return err
	})
	if source.Details, err = in.decompress(stored); err == nil {
		err = read(in)
	}
	if err == nil {
		err = in.digestRest()
	}
	if ctx.Err() != nil {
		return source, ctx.Err()
	}
	if err != nil {
		return source, blame(path, err)
	}
	source.Digest = fmt.Sprintf("blake3:%x", stored.hash.Sum(nil))
	return source, nil
}

// open returns a stream whose Close ends a read that is waiting.
func (in *input) open() (io.ReadCloser, error) {
	if in.path == "-" {
		stdin := in.Stdin
		if stdin == nil {
			stdin = os.Stdin
		}
		return produce(func(w io.Writer) error {
			_, err := io.Copy(w, stdin)
			return err
		}), nil
	}
	file, err := os.Open(in.path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		in.file, in.size = file, info.Size()
	}
	return file, nil
}

// produce is a stream of what write writes. Closing it makes the writes fail.
func produce(write func(io.Writer) error) io.ReadCloser {
	r, w := io.Pipe()
	go func() { w.CloseWithError(write(w)) }()
	return r
}

// A meter counts and hashes the bytes that pass through it.
type meter struct {
	reader io.Reader
	hash   *blake3.Hasher
	count  int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.reader.Read(p)
	m.hash.Write(p[:n])
	m.count += int64(n)
	return n, err
}

func (in *input) decompress(stored *meter) (details []string, err error) {
	in.raw = bufio.NewReaderSize(stored, 64<<10)
	var expanded io.Reader
	switch {
	case in.startsWith("\x1f\x8b"):
		details = []string{"gzip"}
		expanded, err = gzip.NewReader(in.raw)
	case in.startsWith("\x28\xb5\x2f\xfd"):
		details = []string{"zstd"}
		expanded, err = zstd.NewReader(in.raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	default:
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the compressed data is cut off or damaged: %w", err)
	}
	in.file, in.size = nil, 0
	in.raw = bufio.NewReaderSize(&expansion{reader: expanded, stored: stored}, 64<<10)
	return details, nil
}

// startsWith leaves any error to the read that follows.
func (in *input) startsWith(magic string) bool {
	start, _ := in.raw.Peek(len(magic))
	return string(start) == magic
}

// plainName is the file's name without its folder and its compression suffix.
func plainName(path string) string {
	name := filepath.Base(path)
	switch ext := filepath.Ext(name); strings.ToLower(ext) {
	case ".gz", ".zst", ".zstd":
		return strings.TrimSuffix(name, ext)
	}
	return name
}

func extension(path string) string { return strings.ToLower(filepath.Ext(plainName(path))) }

// decode takes stream as the text of the file, and reads enough to recognise it.
func (in *input) decode(stream io.Reader) error {
	const step, enoughRows, most = 64 << 10, 32, 8 << 20
	in.tail = transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
	for in.head = nil; in.tail != nil && len(in.head) < most && dataLines(in.head) < enoughRows; {
		if err := in.readMoreHead(max(step, len(in.head))); err != nil {
			return err
		}
	}
	if at := bytes.IndexByte(in.head, 0); at >= 0 {
		return faultAt(1+lineEnds(in.head[:at]), "a NUL byte: this is neither a known binary format nor text; save text as UTF-8")
	}
	return nil
}

func (in *input) readMoreHead(more int) error {
	head := bytes.NewBuffer(in.head)
	_, err := io.CopyN(head, in.tail, int64(more))
	if in.head = head.Bytes(); errors.Is(err, io.EOF) {
		in.tail, err = nil, nil
	}
	return err
}

// dataLines counts the lines that are neither empty nor comments.
func dataLines(text []byte) (n int) {
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		n += int(flag(line[0] != '#' && line[0] != '%'))
	}
	return n
}

func lineEnds(text []byte) int {
	if n := bytes.Count(text, []byte{'\n'}); n > 0 {
		return n
	}
	return bytes.Count(text, []byte{'\r'})
}

// textFrom streams the text from an offset in the head.
func (in *input) textFrom(offset int) io.Reader {
	if in.tail == nil {
		return bytes.NewReader(in.head[offset:])
	}
	return io.MultiReader(bytes.NewReader(in.head[offset:]), in.tail)
}

// allText is the whole text, for the formats that are not read block by block.
func (in *input) allText() ([]byte, error) {
	if in.tail == nil {
		return in.head, nil
	}
	return in.readAll(in.textFrom(0))
}

func (in *input) readAll(stream io.Reader) ([]byte, error) {
	all := bytes.NewBuffer(parallel.Make[byte](int(min(in.size, 1<<30)) + bytes.MinRead)[:0])
	_, err := all.ReadFrom(stream)
	return all.Bytes(), err
}

// ReadText is the content of a small text file, as UTF-8.
func ReadText(path string) (text []byte, err error) {
	_, err = withInput(context.Background(), path, Options{}, func(in *input) error {
		if err := in.decode(in.raw); err != nil {
			return err
		}
		if text, err = io.ReadAll(io.LimitReader(in.textFrom(0), maxSmallText+1)); err != nil {
			return err
		}
		if len(text) > maxSmallText {
			return fmt.Errorf("the text is longer than the limit of %d MiB", maxSmallText>>20)
		}
		return checkUTF8(text)
	})
	return text, err
}
