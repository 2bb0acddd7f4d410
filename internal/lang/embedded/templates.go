package embedded

import (
	"bytes"
	"regexp"
	"sync"

	"goshawk/internal/facts"
)

// ReadMarkup records the references in the markup around the code, once that has been read.
func (c Code) ReadMarkup(b *facts.Builder) {
	for _, linked := range c.linked {
		b.Import(facts.Import{Module: b.Intern(linked.path), Flags: facts.System}, uint32(linked.at))
	}
	r := markupReader{Builder: b}
	for _, markup := range c.between {
		r.read(c.dialect, markup)
	}
}

// ReadTemplate records the references in an Angular template that stands in the text of its component.
func ReadTemplate(b *facts.Builder, template Stretch, component facts.ExprID) {
	r := markupReader{Builder: b, component: component}
	r.read(pages, template)
}

type markupReader struct {
	*facts.Builder
	// component has the members that bound names mean. If it is unknown, their calls are still counted as unresolved.
	component facts.ExprID
	// topNames has those that the file's code declares or imports, once they are needed.
	topNames map[facts.Str]bool
}

// namePattern has groups for a dot before a name, the name unless it is in a string or path, and what follows it.
var namePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("'[^']*'?|\"[^\"]*\"?|`[^`]*`?|[#:/@\\d][\\w$]*|(\\.?)([A-Za-z_$][\\w$]*)([(:]?)")
})

func (r *markupReader) read(d *dialect, markup Stretch) {
	for kind, expression := range d.expressions(r.Source[:markup.End], markup.Start) {
		text := r.Source[expression.Start:expression.End]
		if kind == bound && r.component == 0 && bytes.IndexByte(text, '(') < 0 {
			continue
		}
		for _, found := range namePattern().FindAllSubmatchIndex(text, -1) {
			if found[4] < 0 {
				continue
			}
			dot, name, next := text[found[2]:found[3]], text[found[4]:found[5]], string(text[found[6]:found[7]])
			switch at := uint32(expression.Start + found[4]); {
			case next == "(" && len(dot) > 0:
				r.Invoke(facts.Call, r.Member(0, r.Intern(string(name))), nil, at)
			case next == "(":
				r.Invoke(facts.Call, r.callee(kind, string(name)), nil, at)
			case next != ":" && len(dot) == 0:
				r.Refer(facts.Reads, r.value(kind, string(name)), at)
			}
		}
	}
}

func (r *markupReader) value(kind expressionKind, name string) facts.ExprID {
	switch {
	case kind != bound:
		return r.FreeName(r.Intern(name))
	case r.component == 0:
		return 0
	}
	return r.Member(r.component, r.Intern(name))
}

// callee is value, but a name that the code lacks is not taken for a library's.
func (r *markupReader) callee(kind expressionKind, name string) facts.ExprID {
	if kind == bound || kind == own && !r.isAtTop(r.Intern(name)) {
		return r.Member(r.component, r.Intern(name))
	}
	return r.value(kind, name)
}

func (r *markupReader) isAtTop(name facts.Str) bool {
	if r.topNames == nil {
		r.topNames = map[facts.Str]bool{}
		for _, d := range r.Decls {
			if d.Parent == 0 && !d.Flags.Has(facts.Unlisted) {
				r.topNames[d.Name] = true
			}
		}
		for _, imp := range r.Imports {
			r.topNames[imp.As] = true
		}
	}
	return r.topNames[name]
}
