package embedded

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"goshawk/internal/facts"
)

// ReadTemplate records the references in an Angular template that stands in the text of its component.
func ReadTemplate(b *facts.Builder, template Stretch, component facts.ExprID) {
	r := markupReader{Builder: b}
	r.bindTo(component, b.Source[template.Start:template.End])
	r.read(pages, template)
}

// isAngular tells Angular's templates from the many others that have "{{ }}".
func isAngular(page []byte) bool {
	return slices.ContainsFunc([]string{`)="`, `]="`, " *ng", "@if (", "@for ("}, func(mark string) bool { return bytes.Contains(page, []byte(mark)) })
}

// localPattern matches the ways to declare a name: #a, let-a, let a, as a, @for (a of and a = $index.
var localPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\s#|\bref-|\blet[-\s]\s*|\sas\s+|@for\s*\(\s*)([\w$]+)|,\s*([\w$]+)\s*=\s*\$`)
})

// bindTo makes the names in a template mean the members of a component, unless it declares them anywhere.
func (r *markupReader) bindTo(component facts.ExprID, template []byte) {
	r.component, r.locals = component, map[string]bool{"as": true, "if": true, "let": true, "of": true, "track": true}
	for _, found := range localPattern().FindAllSubmatch(template, -1) {
		r.locals[string(found[1])+string(found[2])] = true
	}
}

// readBound follows chains of members, as in list?.page.next(), up to the first call.
func (r *markupReader) readBound(expression Stretch) {
	var last facts.ExprID
	end := expression.Start // of the last name
	for m := range r.mentions(expression) {
		between := bytes.TrimSpace(r.Source[end:m.at])
		holder := r.component
		switch end = m.at + len(m.name); {
		case m.isMember:
			if holder = last; string(bytes.TrimLeft(between, "?!")) != "." {
				holder = 0
			}
		case m.name == "this":
			last = r.component
			continue
		case r.locals[m.name], isPipe(between):
			last = 0
			continue
		}
		if last = 0; holder != 0 || m.isCalled {
			last = r.Member(holder, r.Intern(m.name))
			r.use(m, last)
		}
	}
}

func isPipe(before []byte) bool {
	return bytes.HasSuffix(before, []byte("|")) && !bytes.HasSuffix(before, []byte("||"))
}
