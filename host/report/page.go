package report

import (
	_ "embed"
	"html/template"
	"io"
	"sync"

	"github.com/coterie/coterie/host/result"
)

// A page is report.html. The template escapes every text in it.
type page struct {
	Job, Answer, Release string
	Inputs, Notes        []string
	Facts                []result.Line
	section
	Tree    *branch
	Members *memberList
	// Appendix has the tables that say how the result was made.
	Appendix []table
}

// A section is figures side by side, then tables.
type section struct {
	Figures []figure
	Tables  []table
}

// A table's rows can be sorted by any column.
type table struct {
	Title, Caption string
	Head           []string
	Rows           [][]cell
}

type cell struct {
	Text string
	// Number aligns the cell right, and sorts it by the number that starts it.
	Number bool
	// Swatch, Fill and Ink are colours, or empty.
	Swatch, Fill, Ink string
}

// A branch is a community in a hierarchy, which opens to show its own.
type branch struct {
	Name, Detail, Colour string
	// Share is its part of its parent's nodes, in percent.
	Share float64
	section
	Children []*branch
	// Hidden counts the children that the page leaves out.
	Hidden int
}

// memberList is what the page's script searches.
type memberList struct {
	*members
	Sizes []int    `json:"sizes"`
	Hues  []string `json:"hues"`
	Nodes int      `json:"nodes"`
}

var (
	//go:embed assets/page.html
	pageSource string
	//go:embed assets/page.css
	pageStyle string
	//go:embed assets/page.js
	pageScript string
)

// The template is parsed on first use, since every plugin launch would pay for it otherwise.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(pageStyle) },
		"script": func() template.JS { return template.JS(pageScript) },
	}).Parse(pageSource))
})

func (p *page) write(w io.Writer) error { return pageTemplate().Execute(w, p) }

// figures lists every figure of the page.
func (p *page) figures() []figure {
	all := p.Figures
	var visit func(*branch)
	visit = func(b *branch) {
		all = append(all, b.Figures...)
		for _, child := range b.Children {
			visit(child)
		}
	}
	if p.Tree != nil {
		visit(p.Tree)
	}
	return all
}
