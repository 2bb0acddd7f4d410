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

// render keeps every line in its place. Of each condition it keeps the first branch, and a loop's body once.
func (c *chart) render(text []byte) []byte {
	var out []byte
	// skipping says, for each open block, whether its text is left out.
	var skipping []bool
	skipped, last := 0, 0
	write := func(part []byte, keep bool) {
		if keep && skipped == 0 {
			out = append(out, part...)
		} else {
			out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(part, []byte("\n")))...)
		}
	}
	for _, at := range templateAction().FindAllSubmatchIndex(text, -1) {
		write(text[last:at[0]], true)
		action := string(text[at[2]:at[3]])
		after := bytes.TrimLeft(text[at[1]:], " ")
		alone := len(bytes.TrimSpace(out[bytes.LastIndexByte(out, '\n')+1:])) == 0 && (len(after) == 0 || after[0] == '\n' || after[0] == '{')
		switch verb, _, _ := strings.Cut(action, " "); {
		case verb == "if" || verb == "with" || verb == "range" || verb == "block":
			skipping = append(skipping, false)
		case verb == "define":
			skipping, skipped = append(skipping, true), skipped+1
		case verb == "else" && len(skipping) > 0 && !skipping[len(skipping)-1]:
			skipping[len(skipping)-1], skipped = true, skipped+1
		case verb == "end" && len(skipping) > 0:
			if skipping[len(skipping)-1] {
				skipped--
			}
			skipping = skipping[:len(skipping)-1]
		case alone, verb == "else", strings.HasPrefix(action, "/*"), strings.Contains(action, ":="), strings.Contains(action, "indent"):
		default:
			write([]byte(c.evaluate(action)), true)
		}
		write(text[at[0]:at[1]], false)
		last = at[1]
	}
	write(text[last:], true)
	return out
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
