package configedit

import (
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

type jsonSyntax struct{ loose bool }

// jsonTree is a parsed text. Its values' offsets are those of the text with JSON5's spellings made standard.
type jsonTree struct {
	text string
	root hujson.Value
	// grown has an offset for each byte that standard spelling added.
	grown []int
}

var looseTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`//[^\n]*|(?s:/\*.*?\*/)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\pL_$][\pL\d_$]*\s*:|[+-]?(?:[\d.][\w.+-]*|Infinity|NaN)`)
})

func (s jsonSyntax) parse(text string) (*jsonTree, error) {
	t := &jsonTree{text: text}
	if s.loose {
		text = t.standardSpelling()
	}
	var err error
	if t.root, err = hujson.Parse([]byte(text + "\n")); err != nil {
		err = errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return t, err
}

func (t *jsonTree) standardSpelling() string {
	var out strings.Builder
	done := 0
	for _, span := range looseTokens().FindAllStringIndex(t.text, -1) {
		token := t.text[span[0]:span[1]]
		switch token[0] {
		case '/', '"':
			continue
		case '\'':
			token = `"` + strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `\u0027`, `"`, `\"`).Replace(inside(token)) + `"`
		default: // a number is only compared, so it too may become a string
			key := strings.TrimRight(token, whitespace+":")
			token = `"` + key + `"` + token[len(key):]
		}
		out.WriteString(t.text[done:span[0]])
		for range len(token) - (span[1] - span[0]) {
			t.grown = append(t.grown, out.Len())
		}
		out.WriteString(token)
		done = span[1]
	}
	return out.String() + t.text[done:]
}

// offset turns one at the edge of a token into an offset of the text.
func (t *jsonTree) offset(at int) int {
	before, _ := slices.BinarySearch(t.grown, at)
	return at - before
}

// withRoot gives a text of only comments and space an empty object.
func withRoot(text string) string {
	if _, err := hujson.Parse([]byte(text + "\n{}")); err == nil {
		return insertLines(text, len(text), "{}\n")
	}
	return text
}

func (s jsonSyntax) decode(text string) (value any, err error) {
	t, err := s.parse(withRoot(text))
	if err != nil {
		return nil, err
	}
	t.root.Standardize()
	err = json.Unmarshal(t.root.Pack(), &value)
	return value, err
}

// element is a member of an object or an item of a list.
type element struct {
	value      *hujson.Value
	name       string
	start, end int
	// comma is the offset of the one that follows, or 0.
	comma int
}

func (t *jsonTree) elements(container *hujson.Value) []element {
	var all []element
	note := func(first, value *hujson.Value, name string, last bool) {
		e := element{value: value, name: name, start: t.offset(first.StartOffset), end: t.offset(value.EndOffset)}
		if !last || value.AfterExtra != nil {
			e.comma = e.end + len(value.AfterExtra)
		}
		all = append(all, e)
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			note(&c.Members[i].Name, &c.Members[i].Value, nameOf(c.Members[i]), i == len(c.Members)-1)
		}
	case *hujson.Array:
		for i := range c.Elements {
			note(&c.Elements[i], &c.Elements[i], "", i == len(c.Elements)-1)
		}
	}
	return all
}

// lastNamed finds the member that counts, as decoders let a repeated key win.
func lastNamed(members []element, name string) int {
	for i, member := range slices.Backward(members) {
		if member.name == name {
			return i
		}
	}
	return -1
}

// descend follows as many of the keys as exist.
func (t *jsonTree) descend(keys []string) (node *hujson.Value, depth int) {
	for node = &t.root; depth < len(keys); depth++ {
		members := t.elements(node)
		i := lastNamed(members, keys[depth])
		if i < 0 {
			break
		}
		node = members[i].value
	}
	return node, depth
}

func (s jsonSyntax) add(text string, p Place, value string) iter.Seq[string] {
	text = withRoot(text)
	t, _ := s.parse(text)
	unit := "  "
	if top := t.elements(&t.root); len(top) > 0 {
		unit = cmp.Or(indentAt(text, top[0].start), unit)
	}
	node, depth := t.descend(p.Keys)
	start, end := t.offset(node.StartOffset), t.offset(node.EndOffset)
	addition, indent := ordered(p.nest(depth, value)), indentAt(text, start)
	if node.Value.Kind() == 'n' {
		return propose(splice(text, start, end, jsonValue(addition, indent, unit)))
	}
	siblings, at := t.elements(node), back(text, end-1, whitespace)
	if len(siblings) == 0 {
		lines := jsonLines(addition, indent+unit, unit)
		if !strings.Contains(text[at:end], "\n") {
			lines += "\n" + indent
		}
		return propose(splice(text, at, at, lines))
	}
	last := siblings[len(siblings)-1]
	if !strings.Contains(text[start:siblings[0].start], "\n") {
		return propose(splice(text, last.end, last.end, ", "+inside(inline(addition, jsonPair))))
	}
	lines := jsonLines(addition, indentAt(text, siblings[0].start), unit)
	if last.comma != 0 {
		return propose(splice(text, at, at, lines+","))
	}
	return propose(splice(splice(text, at, at, lines), last.end, last.end, ","))
}

func jsonPair(key, value string) string { return Quote(key) + ": " + value }

// jsonValue spreads a value over lines, unless it holds no object.
func jsonValue(value hujson.ValueTrimmed, indent, unit string) string {
	switch v := value.(type) {
	case *hujson.Object:
		return "{" + jsonLines(v, indent+unit, unit) + "\n" + indent + "}"
	case *hujson.Array:
		if len(v.Elements) > 0 && v.Elements[0].Value.Kind() == '{' {
			return "[" + jsonLines(v, indent+unit, unit) + "\n" + indent + "]"
		}
	}
	return inline(value, jsonPair)
}

// jsonLines writes a container's elements, each after a line break.
func jsonLines(container hujson.ValueTrimmed, indent, unit string) string {
	var lines []string
	switch c := container.(type) {
	case *hujson.Object:
		for _, member := range c.Members {
			lines = append(lines, "\n"+indent+jsonPair(nameOf(member), jsonValue(member.Value.Value, indent, unit)))
		}
	case *hujson.Array:
		for _, item := range c.Elements {
			lines = append(lines, "\n"+indent+jsonValue(item.Value, indent, unit))
		}
	}
	return strings.Join(lines, ",")
}

func (s jsonSyntax) cut(text string, keys []string, item int) iter.Seq[string] {
	t, _ := s.parse(text)
	container, _ := t.descend(keys)
	if item == whole {
		container, _ = t.descend(keys[:len(keys)-1])
		item = lastNamed(t.elements(container), keys[len(keys)-1])
	}
	siblings := t.elements(container)
	e, open := siblings[item], t.offset(container.StartOffset)+1
	if e.comma != 0 {
		text = splice(text, e.comma, e.comma+1, "")
	}
	// The line break before it may end a comment, and must then stay for what follows on its line.
	if start := back(text, e.start, whitespace); isBlank(text[e.end:lineEnd(text, e.end)]) || !strings.Contains(text[start:e.start], "\n") {
		e.start = start
	}
	if text = text[:e.start] + text[e.end:]; e.comma == 0 && item > 0 {
		text = splice(text, siblings[item-1].comma, siblings[item-1].comma+1, "")
	}
	if next := skip(text, open, whitespace); strings.ContainsAny(text[next:next+1], "]}") {
		text = text[:open] + text[next:]
	}
	return propose(text)
}

// prune keeps a document's only key, which clients that have a file just for their servers require.
func (s jsonSyntax) prune(text string, keys []string) iter.Seq[string] {
	t, _ := s.parse(text)
	parent, depth := t.descend(keys[:len(keys)-1])
	members := t.elements(parent)
	i := lastNamed(members, keys[len(keys)-1])
	if i < 0 || depth < len(keys)-1 || len(keys) == 1 && len(members) == 1 || strings.Contains(text[members[i].start:members[i].end], "/") {
		return propose()
	}
	return s.cut(text, keys, whole)
}
