package formats

import (
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/coterie/coterie/framework/parallel"
)

// dataRows claims no more rows than bytes, since room is made for them all before any is read.
func (t *parquetTable) dataRows() (rows, line int) {
	return int(t.file.NumRows() * flag(t.file.NumRows() <= t.file.Size())), 2
}

func (t *parquetTable) fillPairs(p *pairColumns) bool {
	groups, columns := t.file.RowGroups(), []int{p.nodes[0], p.nodes[1], p.weight}[:2+flag(p.weight != none)]
	starts := make([]int, len(groups)+1)
	for g, group := range groups {
		starts[g+1] = starts[g] + int(group.NumRows())
	}
	return parallel.Sum(len(groups)*len(columns), 1, func(task, _ int) (failures float64) {
		g, part := task/len(columns), task%len(columns)
		column := t.columns[columns[part]]
		chunk, first, rows := groups[g].ColumnChunks()[column.Index()], starts[g], starts[g+1]-starts[g]
		switch {
		case column.decimal:
			return 1
		case part == 2:
			return float64(flag(!readChunk(chunk, p.Weights[first:], rows, 1, column.weights)))
		}
		return float64(flag(!readChunk(chunk, p.Members[2*first+part:], rows, 2, func(codes []int32, values encoding.Values) ([]int32, bool) {
			return column.codes(p, columns[part], codes, values)
		})))
	}) == 0
}

// readChunk writes so many rows to every step-th place. The values of a dictionary are converted once.
func readChunk[T any](chunk parquet.ColumnChunk, to []T, rows, step int, convert func([]T, encoding.Values) ([]T, bool)) (ok bool) {
	pages := chunk.Pages()
	defer pages.Close()
	var known, plain []T
	for row := 0; ; {
		page, err := pages.ReadPage()
		if err != nil || page.NumNulls() > 0 || page.NumRows() > int64(rows-row) {
			return errors.Is(err, io.EOF) && row == rows
		}
		data, dictionary := page.Data(), page.Dictionary()
		if dictionary == nil {
			if plain, ok = convert(plain[:0], data); !ok {
				return false
			}
			for _, value := range plain {
				to[row*step], row = value, row+1
			}
		} else {
			if known == nil {
				if known, ok = convert(nil, dictionary.Page().Data()); !ok {
					return false
				}
			}
			for _, index := range data.Int32() {
				to[row*step], row = known[index], row+1
			}
		}
		parquet.Release(page)
	}
}

// codes appends the codes of the nodes among values, which stand in this column.
func (c *parquetColumn) codes(p *pairColumns, column int, codes []int32, values encoding.Values) (_ []int32, ok bool) {
	switch kind := values.Kind(); {
	case c.wraps(values):
	case kind == encoding.Int32:
		return p.numberCodes(codes, values.Int32())
	case kind == encoding.Int64:
		return p.numberCodes(codes, values.Int64())
	case kind == encoding.Double:
		return p.numberCodes(codes, values.Double())
	case kind == encoding.ByteArray:
		text, offsets := values.ByteArray()
		return p.textCodes(codes, column, text, offsets)
	}
	return nil, false
}

func (c *parquetColumn) weights(weights []float64, values encoding.Values) (_ []float64, ok bool) {
	switch kind := values.Kind(); {
	case c.wraps(values):
	case kind == encoding.Int32:
		return appendWeights(weights, values.Int32()), true
	case kind == encoding.Int64:
		return appendWeights(weights, values.Int64()), true
	case kind == encoding.Float:
		return appendWeights(weights, values.Float()), true
	case kind == encoding.Double:
		return appendWeights(weights, values.Double()), true
	}
	return nil, false
}

// wraps reports whether an unsigned value is so large that it is stored as a negative one.
func (c *parquetColumn) wraps(values encoding.Values) bool {
	if !c.unsigned || values.Size() == 0 {
		return false
	}
	if values.Kind() == encoding.Int32 {
		return slices.Min(values.Int32()) < 0
	}
	return slices.Min(values.Int64()) < 0
}
