package formats

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/coterie/coterie/framework/parallel"
)

// parquetMagic takes in the start of the first page's header, since PAR1 is also a gene.
const parquetMagic = "PAR1\x15"

func readParquet(in *input) (*piece, error) {
	table, err := in.openParquet()
	if err != nil {
		return nil, err
	}
	in.columns = table
	return in.readRendered("parquet", table.render)
}

// A parquetTable is the plain columns of a file; lists and structures are left out.
type parquetTable struct {
	file    *parquet.File
	columns []*parquetColumn
	header  []byte
}

func (in *input) openParquet() (*parquetTable, error) {
	stored, err := in.randomAccess()
	if err != nil {
		return nil, err
	}
	t := &parquetTable{}
	in.headed = true
	return t, guarded(func() (err error) {
		if t.file, err = parquet.OpenFile(stored, stored.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return fmt.Errorf("the Parquet file is cut off or damaged: %w", err)
		}
		if t.columns, t.header = parquetColumns(t.file); len(t.columns) == 0 {
			return errors.New("the Parquet file has no column of plain values")
		}
		return checkParquetSize(t.file, len(t.columns))
	})
}

// A parquetColumn holds a batch of one column's cells as text, each followed by a comma.
type parquetColumn struct {
	*parquet.Column
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	values [512]parquet.Value
	text   []byte
	ends   []int
	err    error
	// The rest is what the column's logical type says of its integers.
	unsigned, decimal bool
	scale             int32
}

// render starts with short batches, since only the first rows may be wanted.
func (t *parquetTable) render(w io.Writer) error {
	columns, header, size := t.columns, t.header, t.file.Size()
	var written int64
	for left, cells := t.file.NumRows(), 1<<13; left > 0 || header != nil; header, cells = nil, min(2*cells, 1<<18) {
		rows := int(min(left, int64(1+cells/len(columns))))
		parallel.Each(len(columns), func(_, i int) {
			columns[i].err = columns[i].fill(rows, (freeExpansion+8*size)/int64(len(columns)))
		})
		for _, c := range columns {
			written += int64(len(c.text))
			if err := errors.Join(c.err, checkExpansion(written, size)); err != nil {
				return err
			}
		}
		err := writeRows(w, header, rows, len(columns), func(to []byte, row int) []byte {
			for _, c := range columns {
				to = append(to, c.text[c.ends[row]:c.ends[row+1]]...)
			}
			return to[:len(to)-1]
		})
		if left -= int64(rows); err != nil {
			return err
		}
	}
	return nil
}

// parquetColumns puts the index that pandas stores first and without a head, as in its CSV.
func parquetColumns(file *parquet.File) (columns []*parquetColumn, header []byte) {
	for _, column := range file.Root().Columns() {
		if !column.Leaf() || column.Repeated() {
			continue
		}
		c := &parquetColumn{Column: column, pages: column.Pages()}
		if logical := column.Type().LogicalType(); logical != nil {
			switch logical := logical.Value.(type) {
			case *parquetformat.IntType:
				c.unsigned = !logical.IsSigned
			case *parquetformat.DecimalType:
				c.decimal, c.scale = true, logical.Scale
			}
		}
		if column.Name() == "__index_level_0__" {
			columns, header = slices.Insert(columns, 0, c), slices.Insert(header, 0, ',')
		} else {
			columns, header = append(columns, c), append(appendCell(header, column.Name(), ','), ',')
		}
	}
	return columns, append(header[:max(0, len(header)-1)], '\n')
}

func checkParquetSize(file *parquet.File, columns int) error {
	var expanded, rows int64
	for _, group := range file.Metadata().RowGroups {
		rows += group.NumRows
		for _, chunk := range group.Columns {
			expanded += min(max(0, chunk.MetaData.TotalUncompressedSize), 1<<40)
		}
	}
	if rows != file.NumRows() || rows < 0 {
		return fmt.Errorf("the Parquet file claims %d rows, but its groups have %d", file.NumRows(), rows)
	}
	return checkExpansion(max(expanded, 2*min(rows, 1<<40)*int64(columns)), file.Size())
}

// fill reads the next rows, whose text may take so many bytes.
func (c *parquetColumn) fill(rows int, room int64) error {
	c.text, c.ends = c.text[:0], append(c.ends[:0], 0)
	for rows > 0 {
		if c.reader == nil {
			parquet.Release(c.page)
			var err error
			if c.page, err = c.pages.ReadPage(); err != nil {
				return fmt.Errorf("column %s is cut off or damaged: %w", quote(c.Name()), err)
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.values[:min(rows, len(c.values))])
		if errors.Is(err, io.EOF) {
			c.reader = nil
		} else if err != nil || n == 0 {
			return fmt.Errorf("column %s is damaged: %w", quote(c.Name()), errors.Join(err, io.ErrNoProgress))
		}
		for i := range n {
			c.text = append(c.appendValue(c.text, c.values[i]), ',')
			if c.ends = append(c.ends, len(c.text)); int64(len(c.text)) > room {
				return errBomb
			}
		}
		rows -= n
	}
	return nil
}

func (c *parquetColumn) appendValue(to []byte, v parquet.Value) []byte {
	switch kind := v.Kind(); {
	case v.IsNull():
		return to
	case c.decimal:
		return c.appendDecimal(to, v)
	case c.unsigned && kind == parquet.Int32:
		return strconv.AppendUint(to, uint64(v.Uint32()), 10)
	case c.unsigned:
		return strconv.AppendUint(to, v.Uint64(), 10)
	case kind == parquet.Int32:
		return strconv.AppendInt(to, int64(v.Int32()), 10)
	case kind == parquet.Int64, kind == parquet.Boolean:
		return strconv.AppendInt(to, v.Int64(), 10)
	case kind == parquet.Float:
		return appendNumber(to, float64(v.Float()))
	case kind == parquet.Double:
		return appendNumber(to, v.Double())
	case kind == parquet.ByteArray && bytes.IndexByte(v.ByteArray(), 0) < 0:
		return appendCell(to, view(v.ByteArray()), ',')
	}
	// Such as a UUID, which may well be a node's name, and must not pass for a number.
	return hex.AppendEncode(append(to, 'x'), v.ByteArray())
}

// appendDecimal writes an integer, stored in any width, over a power of ten.
func (c *parquetColumn) appendDecimal(to []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Int32:
		to = strconv.AppendInt(to, int64(v.Int32()), 10)
	case parquet.Int64:
		to = strconv.AppendInt(to, v.Int64(), 10)
	default:
		stored := v.ByteArray()
		digits := new(big.Int).SetBytes(stored)
		if len(stored) > 0 && stored[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
		to = digits.Append(to, 10)
	}
	if c.scale == 0 {
		return to
	}
	return strconv.AppendInt(append(to, 'e'), -int64(c.scale), 10)
}
