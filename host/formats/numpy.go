package formats

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const numpyMagic = "\x93NUMPY"

// An ndarray is the content of a .npy file, made little-endian.
type ndarray struct {
	// kind is NumPy's letter for the type, and size the bytes of one item.
	kind  byte
	size  int
	shape []int64
	count int
	data  []byte
	// fortran says that the first index runs fastest.
	fortran bool
}

// headerField is the text of a key's value in the Python dictionary that heads an array.
func headerField(header, key, end string) string {
	_, value, _ := strings.Cut(header, "'"+key+"':")
	value, _, _ = strings.Cut(value, end)
	return strings.Trim(value, " '(")
}

func parseArray(content []byte) (*ndarray, error) {
	if len(content) < 12 || string(content[:len(numpyMagic)]) != numpyMagic {
		return nil, errors.New("this is not a NumPy array")
	}
	start, length := 10, int(binary.LittleEndian.Uint16(content[8:]))
	if content[6] > 1 {
		start, length = 12, int(binary.LittleEndian.Uint32(content[8:]))
	}
	if start+length > len(content) {
		return nil, errCutOff
	}
	header := string(content[start : start+length])
	a := &ndarray{data: content[start+length:], count: 1}
	dtype := headerField(header, "descr", ",")
	if len(dtype) < 3 || !among("b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 S3 U3", dtype[1:]) {
		return nil, fmt.Errorf("the array's type is %s; save it as integers, float32 or float64", quote(dtype))
	}
	if a.kind, a.size = dtype[1], int(dtype[2]-'0'); a.kind == 'U' {
		a.size *= 4
	}
	for field := range strings.FieldsFuncSeq(headerField(header, "shape", ")"), func(r rune) bool { return r == ',' || r == ' ' || r == 'L' }) {
		extent, ok := natural(field)
		if !ok || extent > int64(len(a.data)/max(1, a.count)) && extent > 1 && a.count > 0 || extent > network.MaxNodes*2 {
			return nil, fmt.Errorf("the header claims a dimension of %s, more than the file holds; is it cut off?", quote(field))
		}
		a.shape, a.count = append(a.shape, extent), a.count*int(extent)
	}
	if a.count*a.size != len(a.data) {
		return nil, fmt.Errorf("the header claims %d bytes, but %d follow; is the file cut off?", a.count*a.size, len(a.data))
	}
	if dtype[0] == '>' {
		for item := range slices.Chunk(a.data, a.size) {
			slices.Reverse(item)
		}
	}
	a.fortran = headerField(header, "fortran_order", ",") == "True" && len(a.shape) > 1
	return a, nil
}

// toRowMajor reorders a matrix or a stack of them so that the last index runs fastest.
func (a *ndarray) toRowMajor() {
	if !a.fortran {
		return
	}
	switch a.fortran = false; a.size {
	case 1:
		a.transpose[uint8]()
	case 2:
		a.transpose[uint16]()
	case 4:
		a.transpose[uint32]()
	default:
		a.transpose[uint64]()
	}
}

func (a *ndarray) transpose[T scalar]() {
	first, last := int(a.shape[0]), int(a.shape[len(a.shape)-1])
	middle, from := a.count/first/last, a.items[T]()
	a.data = parallel.Make[byte](len(a.data))
	to := a.items[T]()
	parallel.For(first, 32, func(lo, hi int) {
		for j := range middle {
			for k := range last {
				for i := lo; i < hi; i++ {
					to[(i*middle+j)*last+k] = from[(k*middle+j)*first+i]
				}
			}
		}
	})
}

func (a *ndarray) items[T scalar]() []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(a.data))), a.count)
}

type scalar interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func (a *ndarray) convert[From, To scalar](first int, to []To) {
	for i, value := range a.items[From]()[first : first+len(to)] {
		to[i] = To(value)
	}
}

// load fills to with the items from the first onwards, in the order in which they are stored.
func (a *ndarray) load[To scalar](first int, to []To) []To {
	switch [2]byte{a.kind, byte(a.size)} {
	case [2]byte{'i', 1}:
		a.convert[int8](first, to)
	case [2]byte{'i', 2}:
		a.convert[int16](first, to)
	case [2]byte{'i', 4}:
		a.convert[int32](first, to)
	case [2]byte{'i', 8}:
		a.convert[int64](first, to)
	case [2]byte{'u', 2}:
		a.convert[uint16](first, to)
	case [2]byte{'u', 4}:
		a.convert[uint32](first, to)
	case [2]byte{'u', 8}:
		a.convert[uint64](first, to)
	case [2]byte{'f', 4}:
		a.convert[float32](first, to)
	case [2]byte{'f', 8}:
		a.convert[float64](first, to)
	default:
		a.convert[uint8](first, to)
	}
	return to
}

// floats is all the items, without a copy where they are stored so.
func (a *ndarray) floats() []float64 {
	if a.kind == 'f' && a.size == 8 && uintptr(unsafe.Pointer(unsafe.SliceData(a.data)))%8 == 0 {
		return a.items[float64]()
	}
	values := parallel.Make[float64](a.count)
	parallel.For(a.count, 1<<16, func(lo, hi int) { a.load(lo, values[lo:hi]) })
	return values
}

func (in *input) array() (*ndarray, error) {
	stored, err := in.randomAccess()
	if err != nil {
		return nil, err
	}
	content := parallel.Make[byte](int(stored.Size()))
	if _, err := io.ReadFull(stored, content); err != nil {
		return nil, err
	}
	return parseArray(content)
}

func readNumPy(in *input) (*piece, error) {
	a, err := in.array()
	if err != nil {
		return nil, err
	}
	return a.read(in, "npy")
}

// read takes a square array as a matrix, a stack of them as layers, and two or three columns as a table.
func (a *ndarray) read(in *input, format string) (*piece, error) {
	dims := len(a.shape)
	if a.kind == 'S' || a.kind == 'U' || dims < 2 || dims > 3 || a.count == 0 {
		return nil, fmt.Errorf("an array of shape %v is not a matrix of numbers, a stack of them or a table of edges", a.shape)
	}
	rows, columns := a.shape[dims-2], a.shape[dims-1]
	if dims == 2 && (among("edges hyperedges incidence", in.Format) || rows != columns && columns <= 3 && !among("matrix incidence-matrix", in.Format)) {
		in.columns = a
		return in.readRendered(format, a.writeTable)
	}
	if dims == 3 && (rows != columns || in.Format == "incidence-matrix") {
		return nil, fmt.Errorf("an array of shape %v is not a stack of square matrices; put the layers along the first axis", a.shape)
	}
	layers := a.count / int(rows*columns)
	if layers > maxStack {
		return nil, fmt.Errorf("the stack has more than the limit of %d matrices", maxStack)
	}
	a.toRowMajor()
	p := &piece{Format: format}
	for i := range layers {
		l := a.entries(i*int(rows), int(rows), int(columns))
		if at := network.FirstNotFinite(l.Weights); at >= 0 {
			return nil, fmt.Errorf("entry [%d, %d] is %v; write 0 where there is no edge", l.Members[2*at], l.Members[2*at+1], l.Weights[at])
		}
		if dims == 3 {
			l.Name = strconv.Itoa(i)
		}
		p.layers = append(p.layers, l)
	}
	return p, p.fromEntries(in, rows, columns, 0)
}

// entries has those that are not 0 in so many rows from the first.
func (a *ndarray) entries(first, rows, columns int) network.Layer {
	eachRow := func(visit func(row int, values []float64)) {
		parallel.For(rows, 1+(1<<17)/columns, func(lo, hi int) {
			values := make([]float64, columns)
			for row := lo; row < hi; row++ {
				visit(row, a.load((first+row)*columns, values))
			}
		})
	}
	starts := make([]int, rows+1)
	eachRow(func(row int, values []float64) {
		count := 0
		for _, value := range values {
			count += int(flag(value != 0))
		}
		starts[row+1] = count
	})
	for row := range rows {
		starts[row+1] += starts[row]
	}
	l := network.Layer{Size: 2, Members: parallel.Make[int32](2 * starts[rows]), Weights: parallel.Make[float64](starts[rows])}
	eachRow(func(row int, values []float64) {
		at := starts[row]
		for column, value := range values {
			if value != 0 {
				l.Members[2*at], l.Members[2*at+1], l.Weights[at] = int32(row), int32(column), value
				at++
			}
		}
	})
	return l
}
