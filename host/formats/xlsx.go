package formats

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook is an open .xlsx file and the sheet to read.
type workbook struct {
	file  *excelize.File
	sheet string
	// others are the other sheets that hold anything.
	others []string
}

func readWorkbook(in *input) (*piece, error) {
	book, err := in.openWorkbook(namesBothEnds)
	if err != nil {
		return nil, err
	}
	p, err := in.readRendered("xlsx", book.render)
	if err != nil {
		return nil, fmt.Errorf("sheet %s: %w", quote(book.sheet), err)
	}
	if p.Details = append(p.Details, "sheet "+quote(book.sheet)); len(book.others) > 0 {
		p.note("read sheet %s and left out %s", quote(book.sheet), some(book.others))
	}
	return p, nil
}

// openWorkbook chooses the first visible sheet with a row near its top that
// fits, or else the first with several columns, or else the first with any.
func (in *input) openWorkbook(fits func(row) bool) (*workbook, error) {
	archive, err := in.archive()
	if err != nil {
		return nil, err
	}
	if _, err := archive.Open("xl/workbook.xml"); err != nil {
		return nil, errors.New("this archive is neither a workbook nor NumPy's; unzip it first")
	}
	book, best := &workbook{}, 0
	return book, guarded(func() (err error) {
		// With limits that the archive is known to keep, nothing goes to a temporary file.
		limit := freeExpansion + maxExpansion*in.stored.Size()
		book.file, err = excelize.OpenReader(io.NewSectionReader(in.stored, 0, in.stored.Size()),
			excelize.Options{RawCellValue: true, UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
		if err != nil {
			return fmt.Errorf("the workbook is damaged: %w", err)
		}
		for _, sheet := range book.file.GetSheetList() {
			if rank := book.rank(sheet, fits); rank > 0 {
				if book.others = append(book.others, sheet); rank > best {
					book.sheet, best = sheet, rank
				}
			}
		}
		if book.others = slices.DeleteFunc(book.others, func(sheet string) bool { return sheet == book.sheet }); best == 0 {
			return errors.New("the workbook has no sheet with anything in it")
		}
		return nil
	})
}

// rank is 0 for a sheet that is hidden, empty or only a chart.
func (b *workbook) rank(sheet string, fits func(row) bool) (rank int) {
	rows, err := b.file.Rows(sheet)
	if visible, _ := b.file.GetSheetVisible(sheet); err != nil || !visible {
		return 0
	}
	for seen := 0; seen < titleRows && rows.Next(); {
		cells, _ := rows.Columns()
		seen, rank = seen+min(1, len(cells)), max(rank, min(2, len(cells)), 3*int(flag(fits(row{cells: cells}))))
	}
	return rank
}

// render writes a line for each row, so that messages give the sheet's own row numbers.
func (b *workbook) render(to io.Writer) error {
	rows, err := b.file.Rows(b.sheet)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(to)
	var line []byte
	var written, stored int64
	for widest := 0; rows.Next(); {
		cells, err := rows.Columns()
		if err != nil {
			return err
		}
		line = line[:0]
		for _, cell := range cells {
			line = append(appendCell(line, strings.Trim(cell, " "), ','), ',')
			stored += flag(cell != "")
			// One long string may be shared by every cell.
			if err := checkExpansion(written+int64(len(line)), stored); err != nil {
				return err
			}
		}
		// A sheet leaves out the empty cells that end a row.
		for widest = max(widest, len(cells)); len(cells) > 0 && len(cells) < widest; cells = append(cells, "") {
			line = append(line, ',')
		}
		line = append(line[:max(0, len(line)-1)], '\n')
		written += int64(len(line))
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return errors.Join(rows.Error(), w.Flush())
}
