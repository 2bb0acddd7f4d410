package lang

import (
	"bytes"

	"goshawk/internal/facts"
	"goshawk/internal/lang/embedded"
	"goshawk/internal/lang/section"
	"goshawk/internal/lang/sitter"
)

// Limits on the files that are given to a grammar.
const (
	maxParsedSize = 8 << 20
	// A file above minifiedSize whose lines average more than minifiedLine is a bundle or data.
	minifiedSize = 100 << 10
	minifiedLine = 250
)

// Reader reads files one after another, reusing its memory. Use one per
// goroutine, and Close it: it starts a process when it first needs a grammar.
// The zero value is ready.
type Reader struct {
	// Host runs the process. If it is nil, the Reader has one to itself.
	Host *Host

	builder facts.Builder
	parser  sitter.Parser

	batch   batch
	replies []byte
	loaded  facts.File // from the worker
	// readIdle counts the bytes read since the last batch, and idleStops the workers stopped for that.
	readIdle, idleStops int
}

// Read returns the facts of a text, valid until the next call. It never fails:
// what could not be understood is recorded as the file's Gap.
func (r *Reader) Read(language *Language, text []byte) (file *facts.File) {
	r.Queue(language, text, func(_ []byte, read *facts.File) { file = read })
	r.Flush()
	return file
}

// readAlone returns the facts of a text, or nil if that takes a worker.
func (r *Reader) readAlone(language *Language, text []byte) *facts.File {
	switch {
	case !language.needsGrammar(text):
		return r.readWith(language.read, text, facts.Whole)
	case len(text) > maxParsedSize, language.embedded == nil && isMinified(text):
		return r.readWith(language.read, text, facts.TooComplex)
	}
	return r.parseDirect(language, text)
}

func (l *Language) needsGrammar(text []byte) bool {
	if l.embedded != nil {
		return l.embedded(text).Text != nil
	}
	return l.grammar != nil && len(text) > 0
}

func isMinified(text []byte) bool {
	return len(text) > minifiedSize && len(text) > minifiedLine*bytes.Count(text, []byte{'\n'})
}

// readWith runs a reader in this process. A bug in it costs one file its declarations, not the tree its index.
func (r *Reader) readWith(read func(*facts.Builder), text []byte, gap facts.Gap) (file *facts.File) {
	r.builder.Reset(text)
	if gap != facts.Whole {
		r.builder.Incomplete(gap, 0)
	}
	if read != nil {
		defer func() {
			if recover() != nil {
				file = r.readWith(nil, text, facts.ParserDied)
			}
		}()
		read(&r.builder)
	}
	return r.finish()
}

// parseDirect runs a grammar's parser in Go, if it has one. It returns nil to
// leave the text to the worker, as it does after a bug.
func (r *Reader) parseDirect(language *Language, text []byte) (file *facts.File) {
	if language.grammar == nil || language.grammar().Direct == nil {
		return nil
	}
	defer func() {
		if recover() != nil {
			file = nil
		}
	}()
	r.builder.Reset(text)
	if !r.parser.ReadDirect(language.grammar(), &r.builder) {
		return nil
	}
	return r.finish()
}

// parseHere runs a grammar in this process. It returns nil if the grammar gave up.
func (r *Reader) parseHere(language *Language, text []byte) *facts.File {
	r.builder.Reset(text)
	if language.embedded != nil {
		return r.parseEmbedded(language.embedded(text))
	}
	if !r.parser.Read(language.grammar(), &r.builder) {
		return nil
	}
	return r.finish()
}

// parseEmbedded reads the code within a text, and divides the rest into sections.
func (r *Reader) parseEmbedded(code embedded.Code) *facts.File {
	b := &r.builder
	whole := b.Source
	b.Source = code.Text
	parsed := r.parser.Read(ByID(code.Language).grammar(), b)
	if b.Source = whole; !parsed {
		return nil
	}
	code.ReadMarkup(b)
	if len(b.Decls) > 1 {
		for _, markup := range code.Markup {
			section.Divide(b, markup.Start, markup.End)
		}
	}
	return r.finish()
}

func (r *Reader) finish() *facts.File {
	if len(r.builder.Decls) == 1 {
		section.Plain(&r.builder)
	}
	if saysGenerated(r.builder.Source) {
		r.builder.Decls[0].Flags |= facts.Generated
	}
	return r.builder.Finish()
}

// Close ends the reader's process, if it has one, and drops the texts that wait. The reader may be used again.
func (r *Reader) Close() {
	r.parser.Close()
	r.Host.stop()
	r.batch, r.replies = batch{}, nil
}
