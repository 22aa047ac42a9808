package formats

import (
	"bytes"
	"fmt"
	"io"
)

// A rendering writes the table of a binary file as CSV, so that one reader
// understands every table.
type rendering func(io.Writer) error

// randomAccess is the whole file, for the formats that keep their index at the end.
func (in *input) randomAccess() (*io.SectionReader, error) {
	if in.stored == nil && in.file != nil {
		in.stored = io.NewSectionReader(in.file, 0, in.size)
		go in.digestRest() //nolint:errcheck // withInput asks again, and hears any error.
	} else if in.stored == nil {
		content, err := in.readAll(in.raw)
		if err != nil {
			return nil, err
		}
		in.stored = io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	}
	return in.stored, nil
}

// guarded turns the panic of a library that met a damaged file into an error.
func guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	return run()
}

// withRendered runs read with a rendering as the text of the file.
func (in *input) withRendered(render rendering, read func() error) error {
	text := produce(func(w io.Writer) error { return guarded(func() error { return render(w) }) })
	defer text.Close()
	in.rendered = true
	if err := in.decode(text); err != nil {
		return err
	}
	return read()
}

func (in *input) readRendered(format string, render rendering) (p *piece, err error) {
	if err = in.withRendered(render, func() (err error) {
		p, err = readTable(in)
		return err
	}); err != nil {
		return nil, err
	}
	// The first detail is the separator of the rendering.
	p.Format, p.Details = format, append([]string{p.Format}, p.Details[min(1, len(p.Details)):]...)
	return p, nil
}

// asTable runs read with the file's table as its text. Of a workbook it takes
// the first sheet that has a row that fits.
func (in *input) asTable(fits func(row) bool, read func() error) error {
	switch {
	case in.startsWith(parquetMagic):
		table, err := in.openParquet()
		if err != nil {
			return err
		}
		return in.withRendered(table.render, read)
	case in.startsWith(zipMagic):
		book, err := in.openWorkbook(fits)
		if err != nil {
			return err
		}
		return in.withRendered(book.render, read)
	case in.startsWith(numpyMagic):
		a, err := in.array()
		if err != nil {
			return err
		}
		return in.withRendered(a.writeTable, read)
	}
	if err := in.decode(in.raw); err != nil {
		return err
	}
	return read()
}
