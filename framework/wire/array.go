package wire

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// inlineBudget is how many bytes of arrays ride in one message. Beyond it a file is faster.
	inlineBudget = 128 << 10
	// alignment starts each array of a file on a cache line.
	alignment = 64
)

type number interface{ int32 | int64 | float64 }

func dtypeOf[T number]() (dtype string, size int64) {
	switch any(T(0)).(type) {
	case int32:
		return "<i4", 4
	case int64:
		return "<i8", 8
	}
	return "<f8", 8
}

func address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

// A Region is memory of this process whose bytes also lie in a file.
type Region struct {
	Path   string
	Offset int64
	Bytes  []byte
}

// An Encoder turns the values of one message into their wire form. The first
// error stays in Err.
type Encoder struct {
	// Known is memory that the other side can read already. Arrays in it are not copied.
	Known []Region
	// Create gives the path of the file for large arrays. It is called at most once.
	Create func() (path string, err error)
	// Placed lists the arrays that the caller must write to that file.
	Placed []Region
	// Reused lists the arrays that were found in Known.
	Reused []Region
	Err    error

	path        string
	end, inline int64
}

func (e *Encoder) encode[T number](values []T) *Array {
	if values == nil {
		return nil
	}
	dtype, _ := dtypeOf[T]()
	array := &Array{Dtype: dtype, Length: int64(len(values))}
	data := network.BytesOf(values)
	if region, found := e.find(data); found {
		array.Path, array.Offset = region.Path, region.Offset
		e.Reused = append(e.Reused, region)
		return array
	}
	size := int64(len(data))
	if e.inline+size <= inlineBudget {
		e.inline += size
		array.Data = data
		return array
	}
	if e.path == "" && e.Err == nil {
		e.path, e.Err = e.Create()
	}
	array.Path, array.Offset = e.path, e.end
	e.Placed = append(e.Placed, Region{e.path, e.end, data})
	e.end += (size + alignment - 1) / alignment * alignment
	return array
}

func (e *Encoder) find(data []byte) (Region, bool) {
	for _, regions := range [][]Region{e.Known, e.Placed} {
		for _, known := range regions {
			at := address(data) - address(known.Bytes)
			if len(data) > 0 && len(data) <= len(known.Bytes) && at <= uintptr(len(known.Bytes)-len(data)) {
				return Region{known.Path, known.Offset + int64(at), data}, true
			}
		}
	}
	return Region{}, false
}

// A Decoder turns wire forms into values. It trusts nothing in them. The first
// error stays in Err.
type Decoder struct {
	// Known is memory that arrays may lie in. They are not copied, unless Copy is set.
	Known []Region
	Copy  bool
	// Open, if set, maps a file that is not in Known, and the decoder adds it there.
	Open func(path string) ([]byte, error)
	// Output, if set, is a file from which arrays are copied.
	Output *Output
	// Reused lists the arrays that stayed in Known.
	Reused []Region
	Err    error
}

// An Output is the file in which a plugin has left its response's arrays.
type Output struct {
	io.ReaderAt
	Path string
	// Left is how many more bytes may be read, so that a false length allocates nothing.
	Left int64
}

func (d *Decoder) decode[T number](what string, array *Array) []T {
	if array == nil || d.Err != nil {
		return nil
	}
	values, err := d.read[T](array)
	if err != nil {
		d.Err = fmt.Errorf("%s: %w", what, err)
	}
	return values
}

func (d *Decoder) read[T number](array *Array) ([]T, error) {
	dtype, width := dtypeOf[T]()
	size := array.Length * width
	switch {
	case array.Dtype != dtype:
		return nil, fmt.Errorf("dtype %.20q should be %q", array.Dtype, dtype)
	case array.Length < 0 || array.Length > math.MaxInt64/width || array.Offset < 0 || array.Offset%width != 0:
		return nil, fmt.Errorf("%d numbers cannot lie at offset %d", array.Length, array.Offset)
	case array.Path == "" || size == 0:
		if int64(len(array.Data)) != size {
			return nil, fmt.Errorf("%d bytes are not %d numbers", len(array.Data), array.Length)
		}
		values := make([]T, array.Length)
		copy(network.BytesOf(values), array.Data)
		return values, nil
	case d.Output != nil && array.Path == d.Output.Path:
		if d.Output.Left -= size; d.Output.Left < 0 {
			return nil, fmt.Errorf("the output file is too short for %d numbers", array.Length)
		}
		values := parallel.Make[T](int(array.Length))
		if _, err := d.Output.ReadAt(network.BytesOf(values), array.Offset); err != nil {
			return nil, fmt.Errorf("the output file is too short for %d numbers: %w", array.Length, err)
		}
		return values, nil
	}
	data, err := d.locate(array.Path, array.Offset, size)
	if err != nil || address(data)%uintptr(width) != 0 {
		return nil, cmp.Or(err, fmt.Errorf("offset %d is not aligned", array.Offset))
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), array.Length)
	if d.Copy {
		return slices.Clone(values), nil
	}
	d.Reused = append(d.Reused, Region{array.Path, array.Offset, data})
	return values, nil
}

func (d *Decoder) locate(path string, offset, size int64) ([]byte, error) {
	opened := false
	for _, known := range d.Known {
		if known.Path == path {
			opened = true
			if at := offset - known.Offset; at >= 0 && size <= int64(len(known.Bytes))-at {
				return known.Bytes[at : at+size], nil
			}
		}
	}
	if opened || d.Open == nil {
		return nil, fmt.Errorf("%d bytes at offset %d of %.200q are no part of the call", size, offset, path)
	}
	data, err := d.Open(path)
	if err != nil {
		return nil, err
	}
	d.Known = append(d.Known, Region{path, 0, data})
	return d.locate(path, offset, size)
}
