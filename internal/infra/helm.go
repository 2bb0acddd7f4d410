package infra

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/index"
)

func readChart(text []byte) (d document) {
	for root := range d.documents(text) {
		r := resource{kind: chartKind, name: root.get("name").text(), tool: helm, start: root.line(), end: root.end}
		for _, needed := range root.all("dependencies") {
			if folder, local := strings.CutPrefix(needed.get("repository").text(), "file://"); local {
				r.references = append(r.references, reference{mention: mention{folder, needed.line()}})
			} else {
				r.refer(needed, chartKind, "name")
			}
		}
		if r.name != "" {
			d.resources = append(d.resources, r)
		}
	}
	return d
}

// chart fills in templates as far as its own values go, without running them.
type chart struct {
	folder, name string
	// values holds the scalars of values.yaml, by dotted path.
	values map[string]string
	hash   uint64
}

// unrendered stands for what only running a template could give.
const unrendered = "__templated__"

type chartKey string

// chartAround returns the chart of which a file is a template, or nil.
func (m *model) chartAround(file string) *chart {
	at := strings.LastIndex("/"+file, "/templates/")
	if at < 0 {
		return nil
	}
	return index.Memo(m.Snapshot, chartKey(file[:at]), func() *chart {
		head, exists := m.Find(file[:at] + "Chart.yaml")
		if !exists {
			return nil
		}
		c := &chart{folder: file[:at], values: map[string]string{}}
		for _, r := range readChart(m.Text(head)).resources {
			c.name = r.name
		}
		var text []byte
		if values, exists := m.Find(c.folder + "values.yaml"); exists {
			text = m.Text(values)
		}
		for root := range new(document).documents(text) {
			c.flatten(".Values", root)
		}
		c.hash = xxh3.HashSeed(text, xxh3.HashString(c.name))
		return c
	})
}

func (c *chart) flatten(path string, v value) {
	const maxPathBytes = 200 // an alias may lead back to its own mapping
	if c.values[path] = v.text(); len(path) < maxPathBytes {
		for key, item := range v.pairs() {
			c.flatten(path+"."+key.text(), item)
		}
	}
}

var templateAction = lazily(`(?s)\{\{-?\s*(.*?)\s*-?\}\}`)

// block is an open if, with, range or define.
type block struct {
	// skipping is set while its text is left out, and settled once one of its branches was kept.
	skipping, settled bool
}

// render keeps every line in its place, and a loop's body once. Of a condition's
// branches it keeps one: the first that the values do not rule out, or else the last.
func (c *chart) render(text []byte) []byte {
	var out []byte
	var open []block
	skipped, last := 0, 0
	write := func(part []byte, keep bool) {
		if !keep || skipped > 0 {
			part = bytes.Repeat([]byte("\n"), bytes.Count(part, []byte("\n")))
		}
		out = append(out, part...)
	}
	leave := func() (left block) {
		if len(open) > 0 {
			if left, open = open[len(open)-1], open[:len(open)-1]; left.skipping {
				skipped--
			}
		}
		return left
	}
	enter := func(settled, skipping bool) {
		if open = append(open, block{settled || skipping, settled || !skipping}); settled || skipping {
			skipped++
		}
	}
	actions := templateAction().FindAllSubmatchIndex(text, -1)
	hasElse := branchesWithElse(text, actions)
	for i, at := range actions {
		write(text[last:at[0]], true)
		action := string(text[at[2]:at[3]])
		switch verb, rest, _ := strings.Cut(action, " "); {
		case opensBlock(verb):
			enter(false, verb == "define" || hasElse[i] && c.rulesOut(rest))
		case verb == "else":
			enter(leave().settled, hasElse[i] && c.rulesOut(strings.TrimPrefix(rest, "if ")))
		case verb == "end":
			leave()
		case standsAlone(text, at[0], at[1]), strings.HasPrefix(action, "/*"), strings.Contains(action, ":="), strings.Contains(action, "indent"):
		default:
			write([]byte(c.evaluate(action)), true)
		}
		write(text[at[0]:at[1]], false)
		last = at[1]
	}
	write(text[last:], true)
	return out
}

func opensBlock(verb string) bool {
	return slices.Contains([]string{"if", "with", "range", "block", "define"}, verb)
}

// branchesWithElse marks the actions that start a branch which another follows.
func branchesWithElse(text []byte, actions [][]int) []bool {
	marks := make([]bool, len(actions))
	var open []int
	for i, at := range actions {
		switch verb, _, _ := strings.Cut(string(text[at[2]:at[3]]), " "); {
		case opensBlock(verb):
			open = append(open, i)
		case len(open) == 0:
		case verb == "else":
			marks[open[len(open)-1]], open[len(open)-1] = true, i
		case verb == "end":
			open = open[:len(open)-1]
		}
	}
	return marks
}

func standsAlone(text []byte, start, end int) bool {
	before, after := bytes.TrimRight(text[:start], " "), bytes.TrimLeft(text[end:], " ")
	return (len(before) == 0 || before[len(before)-1] == '\n') && (len(after) == 0 || after[0] == '\n')
}

// rulesOut reports whether the values make a simple condition false.
func (c *chart) rulesOut(condition string) bool {
	switch words := strings.Fields(condition); {
	case len(words) == 1:
		return c.values[words[0]] == "false"
	case len(words) == 2 && words[0] == "not":
		return c.values[words[1]] == "true"
	case len(words) == 3 && words[0] == "eq":
		return c.values[words[1]] != "" && c.values[words[1]] != strings.Trim(words[2], `"`)
	}
	return false
}

var plainScalar = lazily(`^\w[\w./:@-]*$`)

// evaluate gives the value of a pipeline that starts with one. The release is taken to bear the chart's name.
func (c *chart) evaluate(action string) string {
	words := strings.Fields(strings.ReplaceAll(action, "|", " | "))
	if len(words) == 0 || slices.Contains(words, "b64enc") {
		return unrendered
	}
	head := strings.TrimPrefix(words[0], "$")
	found := c.values[head]
	if head == ".Release.Name" || head == ".Chart.Name" ||
		(head == "include" || head == "template") && len(words) > 1 && (strings.HasSuffix(words[1], `.fullname"`) || strings.HasSuffix(words[1], `.name"`)) {
		found = c.name
	}
	if at := slices.Index(words, "default"); at > 0 && at+1 < len(words) {
		found = cmp.Or(found, c.values[words[at+1]], strings.Trim(words[at+1], `"`))
	}
	if !plainScalar().MatchString(found) || strings.HasSuffix(found, ":") {
		return unrendered
	}
	return found
}
