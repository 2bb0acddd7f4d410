package infra

import (
	"bytes"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"goshawk/internal/source"
)

// value is a part of a YAML document. One that is missing, or of another shape than expected, is empty.
type value struct {
	node *yaml.Node
	*part
}

// part is one document of a file.
type part struct {
	// before is the number of lines before it, and end its last line that is not blank.
	before, end int
	// steps is what is left of the work allowed, which aliases could otherwise multiply.
	steps  int
	breaks source.YAMLBreaks
}

const stepsPerByte = 64

// documents yields those of a file that parse, and notes the first that does not.
func (d *document) documents(text []byte) iter.Seq[value] {
	return func(yield func(value) bool) {
		for before, body := range splitDocuments(text) {
			var root yaml.Node
			p := &part{before, before + 1 + bytes.Count(bytes.TrimRight(body, " \n"), []byte("\n")), stepsPerByte * len(body), source.FindYAMLBreaks(body)}
			err := yaml.Unmarshal(body, &root)
			if err == nil && len(root.Content) > 0 && !yield(value{root.Content[0], p}) {
				return
			}
			if (err != nil || p.steps < 0) && d.brokenAt == 0 {
				d.brokenAt = before + 1
			}
		}
	}
}

// splitDocuments yields each with the number of lines before it, so that a broken one costs no other.
func splitDocuments(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		start, before, at, number := 0, 0, 0, 0
		for line := range bytes.Lines(text) {
			if rest, marks := bytes.CutPrefix(line, []byte("---")); marks && (len(rest) == 0 || rest[0] == '\n' || rest[0] == ' ') {
				if !yield(before, text[start:at]) {
					return
				}
				start, before = at+len(line), number+1
			}
			at, number = at+len(line), number+1
		}
		yield(before, text[start:])
	}
}

// content returns the children of a node of some kind, looking through an alias.
func (v value) content(kind yaml.Kind) []*yaml.Node {
	if n := v.resolved(); n != nil && n.Kind == kind {
		if v.steps -= 1 + len(n.Content); v.steps >= 0 {
			return n.Content
		}
	}
	return nil
}

func (v value) resolved() *yaml.Node {
	if v.node != nil && v.node.Alias != nil {
		return v.node.Alias
	}
	return v.node
}

// pairs yields a mapping's own keys and values, then those that it merges in and does not have.
func (v value) pairs() iter.Seq2[value, value] {
	return func(yield func(key, item value) bool) {
		seen := map[string]bool{}
		for queue := []value{v}; len(queue) > 0; queue = queue[1:] {
			for content := queue[0].content(yaml.MappingNode); len(content) >= 2; content = content[2:] {
				key, item := value{content[0], v.part}, value{content[1], v.part}
				if key.text() == "<<" {
					queue = append(append(queue, item), item.items()...)
				} else if !seen[key.text()] {
					if seen[key.text()] = true; !yield(key, item) {
						return
					}
				}
			}
		}
	}
}

// get follows a dotted path of keys.
func (v value) get(path string) value {
	for name := range strings.SplitSeq(path, ".") {
		found := value{part: v.part}
		for key, item := range v.pairs() {
			if key.text() == name {
				found = item
				break
			}
		}
		v = found
	}
	return v
}

// all returns what a path leads to, going through each item of any list on the way or at its end.
func (v value) all(path string) []value {
	found := []value{v}
	for name := range strings.SplitSeq(path, ".") {
		var next []value
		for _, holder := range found {
			if item := holder.get(name); item.node != nil && item.resolved().Kind == yaml.SequenceNode {
				next = append(next, item.items()...)
			} else if item.node != nil {
				next = append(next, item)
			}
		}
		found = next
	}
	return found
}

func (v value) items() (items []value) {
	for _, n := range v.content(yaml.SequenceNode) {
		items = append(items, value{n, v.part})
	}
	return items
}

func (v value) text() string {
	if n := v.resolved(); n != nil && n.Kind == yaml.ScalarNode && n.Tag != "!!null" {
		return n.Value
	}
	return ""
}

func (v value) line() int {
	if v.node == nil {
		return 0
	}
	// The parser puts an empty document after its last line.
	return min(v.before+v.breaks.Line(v.node.Line), v.end)
}

// lastLine is the line on which a value's last scalar starts.
func (v value) lastLine() int {
	for v.node != nil && len(v.node.Content) > 0 {
		v.node = v.node.Content[len(v.node.Content)-1]
	}
	return v.line()
}

func (v value) mention() mention { return mention{v.text(), v.line()} }

// labels returns a mapping as "key=value".
func (v value) labels() (labels []string) {
	for key, item := range v.pairs() {
		labels = append(labels, key.text()+"="+item.text())
	}
	return labels
}

// refer adds a reference for each name that some paths lead to. An empty kind takes them for paths.
func (r *resource) refer(from value, kind string, paths ...string) {
	for _, path := range paths {
		for _, v := range from.all(path) {
			if v.text() != "" {
				r.references = append(r.references, reference{mention: v.mention(), kind: kind})
			}
		}
	}
}

// takeVariables is refer for targets whose keys become variables.
func (r *resource) takeVariables(from value, kind, prefix string, paths ...string) {
	first := len(r.references)
	r.refer(from, kind, paths...)
	for i := first; i < len(r.references); i++ {
		r.references[i].givesVariables, r.references[i].prefix = true, prefix
	}
}
