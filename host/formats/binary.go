package formats

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/coterie/coterie/framework/network"
)

// The binary form is laid out in docs/formats.md. Every processor that Coterie
// is built for is little-endian, so its arrays are used where they lie.
const (
	binaryMagic   = "\x89COTERIE"
	binaryVersion = 1
	// Smaller files are read, since a mapping lasts as long as the process.
	mappedFrom = 1 << 20
)

// An arrays is what is left of a file of arrays, each padded to a multiple of 8 bytes.
type arrays struct {
	rest []byte
	err  error
}

// take is the next array, or nil once the file has run out.
func (a *arrays) take[T any](count int64) []T {
	var value T
	size := int64(unsafe.Sizeof(value))
	if count < 0 || count > int64(len(a.rest))/size || (count*size+7)&^7 > int64(len(a.rest)) {
		a.err = errors.New("the file is cut off: it is shorter than its header claims")
	}
	if a.err != nil || count == 0 {
		return nil
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(&a.rest[0])), count)
	a.rest = a.rest[(count*size+7)&^7:]
	return values
}

// content is the whole of a binary file. Writes to it stay in this process.
func (in *input) content() ([]byte, error) {
	if in.size >= mappedFrom {
		return mmap.Map(in.file, mmap.COPY, 0)
	}
	return in.readAll(in.raw)
}

func readBinary(in *input) (*piece, error) {
	if !in.startsWith(binaryMagic) {
		return nil, errors.New("this is not Coterie's binary form")
	}
	content, err := in.content()
	if err != nil {
		return nil, err
	}
	a := &arrays{rest: content[len(binaryMagic):]}
	header := a.take[int64](5)
	if a.err != nil {
		return nil, a.err
	}
	version, nodes, layers, first, nameBytes := header[0], header[1], header[2], header[3], header[4]
	if version != binaryVersion {
		return nil, fmt.Errorf("the binary form is of version %d, and only version %d is known; update Coterie", version, binaryVersion)
	}
	if nodes < 0 || nodes > network.MaxNodes || layers < 1 || first < 0 || first > smallLimit || first+nodes > network.MaxNodes {
		return nil, fmt.Errorf("the header claims %d nodes, counted from %d, and %d layers", nodes, first, layers)
	}
	p := &piece{Format: "coterie"}
	var names []string
	if nameBytes != 0 {
		names = a.names(nodes, nameBytes)
	}
	for ; layers > 0 && a.err == nil; layers-- {
		p.layers = append(p.layers, a.layer())
	}
	if a.err != nil {
		return nil, a.err
	}
	if len(a.rest) > 0 {
		return nil, fmt.Errorf("%s follow the last layer", counted(len(a.rest), "byte"))
	}
	if err := (&network.Network{Nodes: int(nodes), Layers: p.layers}).Validate(); err != nil {
		return nil, err
	}
	if names == nil {
		return p, p.number(nodes, int32(first))
	}
	p.list(names)
	return p, nil
}

func (a *arrays) names(nodes, size int64) []string {
	ends, text := a.take[int64](nodes), string(a.take[byte](size))
	if a.err != nil {
		return nil
	}
	names, start := make([]string, nodes), int64(0)
	for i, end := range ends {
		if end <= start || end > size || !utf8.ValidString(text[start:end]) {
			a.err = fmt.Errorf("the name of node %d is empty, out of bounds or not UTF-8", i)
			return nil
		}
		names[i], start = text[start:end], end
	}
	return names
}

func (a *arrays) layer() (l network.Layer) {
	header := a.take[int64](6)
	if a.err != nil {
		return l
	}
	size, edges, members, weighted, directed, nameBytes := header[0], header[1], header[2], header[3], header[4], header[5]
	l = network.Layer{Name: string(a.take[byte](nameBytes)), Size: int(size), Directed: directed != 0}
	if size == 0 {
		l.Offsets = a.take[int64](edges + 1)
	}
	l.Members = a.take[int32](members)
	if weighted != 0 {
		l.Weights = a.take[float64](edges)
	}
	if a.err == nil && (size < 0 || size > network.MaxNodes || int64(l.Edges()) != edges || !utf8.ValidString(l.Name)) {
		a.err = fmt.Errorf("layer %s does not have the %d edges of size %d that it claims", quote(l.Name), edges, size)
	}
	return l
}

func writeBinary(to io.Writer, d *Data) error {
	w := bufio.NewWriter(to)
	put := func(array []byte) {
		w.Write(array)
		w.Write(make([]byte, -len(array)&7))
	}
	var ends, text []byte
	for i := 0; i < d.Names.Len() && !d.Names.consecutive(); i++ {
		text = append(text, d.Names.At(i)...)
		ends = binary.LittleEndian.AppendUint64(ends, uint64(len(text)))
	}
	n := d.Network
	put([]byte(binaryMagic))
	put(network.BytesOf([]int64{binaryVersion, int64(n.Nodes), int64(len(n.Layers)), int64(d.Names.first), int64(len(text))}))
	put(ends)
	put(text)
	for _, l := range n.Layers {
		if l.Size == 0 && len(l.Offsets) == 0 {
			l.Offsets = []int64{0}
		}
		put(network.BytesOf([]int64{int64(l.Size), int64(l.Edges()), int64(len(l.Members)), flag(l.Weights != nil), flag(l.Directed), int64(len(l.Name))}))
		put([]byte(l.Name))
		put(network.BytesOf(l.Offsets))
		put(network.BytesOf(l.Members))
		put(network.BytesOf(l.Weights))
	}
	return w.Flush()
}
