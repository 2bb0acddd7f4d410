package lang

import (
	"goshawk/internal/facts"
	"goshawk/internal/lang/section"
	"goshawk/internal/lang/sitter"
)

// Reader reads files one after another, reusing its memory. Use one per
// goroutine. The zero value is ready.
type Reader struct {
	builder facts.Builder
	parser  sitter.Parser
}

// Read returns the facts of a text, valid until the next call. It never fails:
// what could not be understood is recorded as the file's Gap.
func (r *Reader) Read(language *Language, text []byte) *facts.File {
	r.builder.Reset(text)
	parsed := language.grammar != nil && r.parser.Read(language.grammar(), &r.builder)
	if !parsed && language.grammar != nil {
		r.builder.Incomplete(facts.TooComplex, 0)
	}
	if !parsed && language.read != nil {
		language.read(&r.builder)
	}
	if len(r.builder.Decls) == 1 {
		section.Plain(&r.builder)
	}
	if saysGenerated(text) {
		r.builder.Decls[0].Flags |= facts.Generated
	}
	return r.builder.Finish()
}

// Close releases what the reader holds.
func (r *Reader) Close() { r.parser.Close() }
