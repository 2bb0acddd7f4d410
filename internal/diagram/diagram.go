// Package diagram writes a small directed graph as Mermaid or Graphviz DOT.
// Labels stay text in both, whatever characters they hold.
package diagram

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// The formats.
const (
	Mermaid = "mermaid"
	DOT     = "dot"
)

// Graph is boxes and arrows, written in the order in which they were added.
type Graph struct {
	// Sideways lays the graph out from left to right, not from the top down.
	Sideways bool
	// Remarks are written as comments.
	Remarks []string

	boxes   []Box
	numbers map[string]int
	arrows  []Arrow
}

// Box is a node. Its key is never shown.
type Box struct {
	Key, Title, Detail string
	Bold               bool
}

// Arrow joins the boxes with two keys.
type Arrow struct {
	From, To, Label string
	Dashed, Red     bool
}

const red = "#d1242f"

// Add adds a box, unless there is one with its key.
func (g *Graph) Add(box Box) {
	if _, known := g.numbers[box.Key]; known {
		return
	}
	if g.numbers == nil {
		g.numbers = map[string]int{}
	}
	g.numbers[box.Key], g.boxes = len(g.boxes), append(g.boxes, box)
}

// Join adds an arrow. An end that has no box gets one, titled with its key.
func (g *Graph) Join(arrow Arrow) {
	g.Add(Box{Key: arrow.From, Title: arrow.From})
	g.Add(Box{Key: arrow.To, Title: arrow.To})
	g.arrows = append(g.arrows, arrow)
}

// Write returns the graph in a format, with no final line end.
func (g *Graph) Write(format string) string {
	if format == DOT {
		return strings.Join(g.dot(), "\n")
	}
	return strings.Join(g.mermaid(), "\n")
}

func (g *Graph) direction() string {
	if g.Sideways {
		return "LR"
	}
	return "TB"
}

func (g *Graph) mermaid() []string {
	lines := []string{"flowchart " + g.direction()}
	for _, remark := range g.Remarks {
		lines = append(lines, "  %% "+mermaidText(remark))
	}
	for i, box := range g.boxes {
		label := mermaidText(box.Title)
		if box.Detail != "" {
			label += "<br/>" + mermaidPlace(box.Detail)
		}
		if lines = append(lines, fmt.Sprintf(`  n%d["%s"]`, i, label)); box.Bold {
			lines = append(lines, fmt.Sprintf("  style n%d stroke-width:3px", i))
		}
	}
	for i, arrow := range g.arrows {
		shaft := "-->"
		if arrow.Dashed {
			shaft = "-.->"
		}
		if arrow.Label != "" {
			shaft += `|"` + mermaidText(arrow.Label) + `"|`
		}
		if lines = append(lines, fmt.Sprintf("  n%d %s n%d", g.numbers[arrow.From], shaft, g.numbers[arrow.To])); arrow.Red {
			lines = append(lines, fmt.Sprintf("  linkStyle %d stroke:%s", i, red))
		}
	}
	return lines
}

// mermaidText writes as entities all that Mermaid could take for syntax, HTML, Markdown or an icon.
func mermaidText(text string) string {
	var out strings.Builder
	runes := []rune(printable(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if inWord(i) || strings.ContainsRune(" ./,-='", r) || r == '_' && inWord(i-1) && inWord(i+1) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	// Even in quotes, "direction LR" makes its whole line a statement.
	return strings.ReplaceAll(out.String(), "direction ", "direction#32;")
}

// mermaidPlace keeps the colon of a final ":line" legible. One with an entity after it could be taken for a style.
func mermaidPlace(text string) string {
	colon := strings.LastIndexByte(text, ':')
	if _, err := strconv.ParseUint(text[colon+1:], 10, 64); colon < 0 || err != nil {
		return mermaidText(text)
	}
	return mermaidText(text[:colon]) + text[colon:]
}

func (g *Graph) dot() []string {
	lines := []string{"digraph {", "  rankdir=" + g.direction(), `  node [shape=box, style=rounded, fontname="sans-serif"]`}
	for _, remark := range g.Remarks {
		lines = append(lines, "  // "+printable(remark))
	}
	for i, box := range g.boxes {
		label, more := dotText(box.Title), ""
		if box.Detail != "" {
			label += `\n` + dotText(box.Detail)
		}
		if box.Bold {
			more = ", penwidth=3"
		}
		lines = append(lines, fmt.Sprintf(`  n%d [label="%s"%s]`, i, label, more))
	}
	for _, arrow := range g.arrows {
		line := fmt.Sprintf(`  n%d -> n%d [label="%s"`, g.numbers[arrow.From], g.numbers[arrow.To], dotText(arrow.Label))
		if arrow.Dashed {
			line += ", style=dashed"
		}
		if arrow.Red {
			line += `, color="` + red + `"`
		}
		lines = append(lines, line+"]")
	}
	return append(lines, "}")
}

func dotText(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(printable(text))
}

// printable keeps text on its line, and from driving a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
