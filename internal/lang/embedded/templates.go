package embedded

import (
	"bytes"
	"iter"
	"regexp"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// ReadMarkup records the references in the markup around the code, once that has been read.
func (c Code) ReadMarkup(b *facts.Builder) {
	for _, linked := range c.linked {
		b.Import(facts.Import{Module: b.Intern(linked.path), Flags: facts.System}, uint32(linked.at))
	}
	r := markupReader{Builder: b}
	if c.dialect == pages && c.Text == nil && isAngular(b.Source) {
		r.bindTo(b.FreeName(b.Intern(facts.OwnComponent)), b.Source)
	}
	if c.dialect == pages && r.component == 0 && isDjango(b.Source) {
		Jinja.Read(b)
	}
	for _, markup := range c.between {
		r.read(c.dialect, markup)
	}
}

type markupReader struct {
	*facts.Builder
	// component has the members that bound names mean. If it is unknown, their calls are still counted as unresolved.
	component facts.ExprID
	// locals are the names that the component's template may declare itself.
	locals map[string]bool
	// topNames has those that the file's code declares or imports, once they are needed.
	topNames map[facts.Str]bool
}

// namePattern has groups for a dot before a name, the name unless it is in a string or path, and what follows it.
var namePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("'[^']*'?|\"[^\"]*\"?|`[^`]*`?|[#:/@\\d][\\w$]*|(\\.?)([A-Za-z_$][\\w$]*)([(:]?)")
})

// mention is a name in an expression.
type mention struct {
	name               string
	at                 int
	isMember, isCalled bool
}

// mentions yields the names in an expression, but for the keys of objects.
func (r *markupReader) mentions(expression Stretch) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		text := terms.View(r.Source[expression.Start:expression.End])
		for _, found := range namePattern().FindAllStringSubmatchIndex(text, -1) {
			if found[4] < 0 {
				continue
			}
			next := text[found[6]:found[7]]
			if next != ":" && !yield(mention{text[found[4]:found[5]], expression.Start + found[4], found[3] > found[2], next == "("}) {
				return
			}
		}
	}
}

func (r *markupReader) use(m mention, meaning facts.ExprID) {
	if m.isCalled {
		r.Invoke(facts.Call, meaning, nil, uint32(m.at))
	} else {
		r.Refer(facts.Reads, meaning, uint32(m.at))
	}
}

func (r *markupReader) read(d *dialect, markup Stretch) {
	for kind, expression := range d.expressions(r.Source[:markup.End], markup.Start) {
		text := r.Source[expression.Start:expression.End]
		if kind == bound && r.component != 0 {
			r.readBound(expression)
			continue
		}
		if kind == bound && bytes.IndexByte(text, '(') < 0 {
			continue
		}
		for m := range r.mentions(expression) {
			switch name := r.Intern(m.name); {
			case m.isCalled && (m.isMember || kind == bound || kind == own && !r.isAtTop(name)):
				r.use(m, r.Member(0, name)) // a name that the code lacks is not taken for a library's
			case !m.isMember && kind != bound:
				r.use(m, r.FreeName(name))
			}
		}
	}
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
