package listing

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// painter cuts lines into pieces. It must be given them in order.
type painter struct {
	text     []byte
	spans    []facts.Span
	keywords map[string]bool
	names    *names
}

// paint returns pieces that together are the text from start to end, which is on one line.
func (p *painter) paint(line, start, end int) []Piece {
	pieces := []Piece{}
	for at := start; at < end; {
		piece := p.next(line, start, at, end)
		at += len(piece.Text)
		if last := len(pieces) - 1; last >= 0 && pieces[last].Style == piece.Style && piece.Target == 0 {
			pieces[last].Text += piece.Text
		} else {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// next returns the piece that starts at an offset. It is never empty.
func (p *painter) next(line, start, at, end int) Piece {
	for len(p.spans) > 0 && int(p.spans[0].End) <= at {
		p.spans = p.spans[1:]
	}
	code := p.text[:end]
	if len(p.spans) > 0 {
		span := p.spans[0]
		if int(span.Start) <= at {
			return Piece{Text: string(code[at:min(int(span.End), end)]), Style: [...]Style{facts.Comment: Comment, facts.Quoted: Quoted}[span.Kind]}
		}
		code = code[:min(int(span.Start), end)]
	}
	stop := wordEnd(code, at)
	if stop == at {
		for stop < len(code) && !inWord(code[stop]) {
			stop++
		}
		return Piece{Text: string(code[at:stop])}
	}
	word := string(code[at:stop])
	if piece, linked := p.names.piece(wordAt{line, word}, at, p.text[start:end], p.text[stop:end]); linked {
		return piece
	}
	switch {
	case p.keywords == nil:
	case isDigit(word[0]):
		return Piece{Text: word, Style: Number}
	case p.keywords[word] && (at == start || code[at-1] != '.'):
		return Piece{Text: word, Style: Keyword}
	}
	return Piece{Text: word}
}

// keywordsOf returns the words to colour in a language, or nil if it is not code.
func keywordsOf(language *lang.Language) map[string]bool {
	if language.Category != lang.Code {
		return nil
	}
	const (
		common = "if else for while return break continue true false "
		c      = "do switch case default goto const static struct union enum typedef extern inline sizeof volatile void int char " +
			"long short unsigned signed float double bool NULL include define ifdef ifndef endif elif undef pragma "
		classes = "class new this try catch finally throw public private protected static null do switch case default interface enum "
		script  = classes + "function const let var import export from extends async await yield typeof instanceof in of delete undefined super "
		others  = classes + "function procedure subroutine program module import use begin end then elseif elsif do until when def fn " +
			"func fun let var val const local nil not and or in call select from where perform move section division"
	)
	words, known := map[string]string{
		"c":          c,
		"cpp":        c + classes + "namespace template typename using virtual override auto constexpr nullptr operator delete explicit noexcept friend",
		"csharp":     classes + "using namespace void int bool string var readonly override virtual abstract sealed internal async await foreach in is as out ref const struct base",
		"go":         "package import func type struct interface map chan var const range switch case default select go defer goto fallthrough nil",
		"java":       classes + "package import extends implements final abstract void int long boolean char byte double float throws super instanceof synchronized var",
		"javascript": script,
		"typescript": script + "type as implements readonly abstract declare namespace keyof void",
		"kotlin":     classes + "package import fun val var when object override open internal is in as companion sealed suspend super",
		"perl":       "sub my our local use package require elsif unless until foreach last next and or not eq ne undef",
		"php":        classes + "function namespace use extends implements abstract final foreach as elseif const fn match instanceof trait echo",
		"python":     "def class import from as elif try except finally raise with yield lambda pass in is not and or None True False async await global nonlocal assert del self",
		"ruby":       "def class module end do elsif unless until case when then begin rescue ensure yield self nil and or not in require next super",
		"rust":       "fn let mut pub use mod impl trait struct enum match loop in as ref move where const static type dyn async await unsafe crate self Self super",
	}[language.Name]
	if !known { // many of the others ignore case, and are often written in capitals
		words = others + " " + strings.ToUpper(common+others)
	}
	set := map[string]bool{}
	for word := range strings.FieldsSeq(common + words) {
		set[word] = true
	}
	return set
}
