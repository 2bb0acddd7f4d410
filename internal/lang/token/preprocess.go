package token

import (
	"bytes"
	"math"
	"sync"

	"goshawk/internal/facts"
)

// The functions in this file stand in for the preprocessor before C++'s grammar.

var cppTokens = sync.OnceValue(func() *syntax {
	r := cRules()
	r.quotes = append([]quote{rawString()}, r.quotes...)
	r.operators[scopeOp] = "::"
	r.keywords[kwBuiltin] += " auto wchar_t char8_t char16_t char32_t"
	r.keywords[kwModifier] = "volatile register inline __inline __inline__ __forceinline restrict __restrict __restrict__ __extension__ " +
		"virtual explicit friend mutable constexpr consteval constinit thread_local __thread typename noexcept"
	r.keywords[kwTypeof] += " decltype"
	r.keywords[kwClass], r.keywords[kwModule], r.keywords[kwOperator] = "class", "namespace", "operator"
	r.keywords[kwImport], r.keywords[kwPublic], r.keywords[kwHeader] = "using", "public protected private", "template"
	return compile(r)
})

var scratchBuilders = sync.Pool{New: func() any { return new(facts.Builder) }}

// Preprocess returns C++ text of the same length, in which all that would
// mislead a grammar is blank: comments, directives, branches that cannot be
// read together, and macros that stand where no name can.
func Preprocess(text []byte) []byte {
	p, b := parsers.Get().(*parser), scratchBuilders.Get().(*facts.Builder)
	b.Reset(text)
	p.begin(cppTokens(), b)
	out := bytes.Repeat([]byte{' '}, len(text))
	for _, t := range p.t {
		copy(out[t.start:t.end], text[t.start:t.end])
	}
	s := sieve{parser: p, out: out}
	s.respell()
	s.declarations("")
	p.release()
	b.Source = nil
	scratchBuilders.Put(b)
	return out
}

// Directives reads what Preprocess hides.
type Directives struct{ p *parser }

// OpenDirectives marks the comments and strings of a builder's C++ text.
func OpenDirectives(b *facts.Builder) Directives {
	p := parsers.Get().(*parser)
	p.begin(cppTokens(), b)
	return Directives{p}
}

// Until declares the includes and macros that stand before an offset.
func (d Directives) Until(offset uint32) {
	if offset > d.p.nextLine {
		d.p.declareLines(offset)
	}
}

// NoteCondition gives a declaration the condition of the code at an offset.
func (d Directives) NoteCondition(decl *facts.Decl, offset uint32) { d.p.noteCondition(decl, offset) }

// Close declares the rest.
func (d Directives) Close() {
	d.p.declareLines(math.MaxUint32)
	d.p.release()
}
