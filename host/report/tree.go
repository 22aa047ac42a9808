package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coterie/coterie/host/result"
)

// Bounds on a tree's page. Upper levels are served first.
const (
	maxBranches    = 1500
	maxChildren    = 200
	maxSplitsDrawn = 12
	maxMotifsDrawn = 6
)

// addTree draws the top level on the page itself, and each lower one inside its branch.
func (p *page) addTree(root *result.Subgraph) {
	if root == nil || root.Split == nil || len(root.Children) < 2 {
		return
	}
	type pending struct {
		subgraph *result.Subgraph
		branch   *branch
	}
	p.Tree = &branch{}
	branches, drawn := 0, 0
	for queue := []pending{{root, p.Tree}}; len(queue) > 0; queue = queue[1:] {
		parent, at := queue[0].subgraph, queue[0].branch
		shown := min(len(parent.Children), maxChildren, max(1, maxBranches-branches))
		branches, at.Hidden = branches+shown, len(parent.Children)-shown
		for _, child := range parent.Children[:shown] {
			b := branchOf(child, parent.Children[0].Nodes)
			if at.Children = append(at.Children, b); child.Split != nil && branches < maxBranches {
				queue = append(queue, pending{child, b})
			}
		}
		if compared := pairsOf(parent); parent != root && drawn < maxSplitsDrawn && len(compared.names) > 1 {
			at.Figures, drawn = []figure{compared.figure("dissimilarities-"+fileStem(parent.Path), "Inside community "+parent.Path)}, drawn+1
		}
	}
	if compared := pairsOf(root); len(compared.names) > 1 {
		p.Figures = append(p.Figures, compared.figure("dissimilarities", "How the communities differ"))
		p.Tables = append(p.Tables, compared.table())
	}
	for number, motif := range root.Motifs[:min(len(root.Motifs), maxMotifsDrawn)] {
		p.Figures = append(p.Figures, motifFigures(root, number, motif)...)
	}
}

// fileStem is a path in the tree, as part of a file's name.
func fileStem(path string) string {
	return strings.Join(strings.FieldsFunc(path, func(r rune) bool { return r < '0' || r > '9' }), "-")
}

func branchOf(s *result.Subgraph, widest int) *branch {
	details := []string{result.Count(s.Nodes, "node")}
	if s.Motif != result.NoMotif {
		details = append(details, fmt.Sprint("motif ", s.Motif))
	}
	if s.Split != nil {
		details = append(details, result.Count(len(s.Children), "part"))
	} else if reason, ok := map[result.Stop]string{
		result.TooSmall: "too small to split", result.TooDeep: "at the depth limit",
		result.NoStructure: "no structure inside", result.Refused: "refused by a component",
	}[s.Stop]; ok {
		details = append(details, reason)
	}
	return &branch{Name: s.Path, Detail: strings.Join(details, " · "), Colour: css(hue(s.Motif)), Share: min(100, 100*float64(s.Nodes)/float64(max(widest, 1)))}
}

func pairsOf(s *result.Subgraph) pairs {
	p := pairs{s: s.S, effects: s.Effects, pValues: s.PValues, adjusted: s.Adjusted, dendrogram: s.Dendrogram}
	for _, child := range s.Compared[:min(len(s.Compared), len(s.S))] {
		p.names, p.groups = append(p.names, s.Children[child].Path), append(p.groups, s.Children[child].Motif)
	}
	return p
}

func motifFigures(parent *result.Subgraph, number int, motif result.Motif) (figures []figure) {
	var names []string
	var clouds [][][]float32
	for _, member := range motif.Members {
		names, clouds = append(names, parent.Children[member].Path), append(clouds, parent.Children[member].Points)
	}
	title, stem := fmt.Sprint("Motif ", number), fmt.Sprint("motif-", number)
	if len(motif.Shares) > 1 && len(motif.Blocks) == len(motif.Shares) {
		h := heatMap{values: slices.Concat(motif.Blocks...)}
		for block, share := range motif.Shares {
			h.rows, h.columns = append(h.rows, fmt.Sprintf("%d (%.0f%%)", block, 100*share)), append(h.columns, strconv.Itoa(block))
		}
		caption := "The mean weight between its blocks, with each block's share of the nodes. Its members: " + short(strings.Join(names, ", "), 80) + "."
		f := h.figure(stem+"-blocks", title+": block matrix", caption, "mean weight", h.plot("block", ""), 0)
		f.width, f.height = figureWidth, figureHeight
		figures = append(figures, f)
	}
	if f, ok := cloudsFigure(stem+"-points", title+": aligned points", "A sample of each community's points, turned into one frame.", names, clouds); ok {
		figures = append(figures, f)
	}
	return figures
}
