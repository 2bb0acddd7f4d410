package syntax

import "strings"

// literal is what the opening of a string says of it.
type literal struct {
	quote          string
	raw, formatted bool
}

// strings reads a string and those joined to it.
func (p *parser) strings() {
	m := p.open()
	if p.string(); p.token != openQuote {
		return
	}
	for p.token == openQuote {
		p.string()
	}
	p.close(m, "concatenated_string")
}

func (p *parser) literal() literal {
	opening := p.text[p.start:p.at]
	s := literal{quote: opening[strings.IndexByte(opening, opening[len(opening)-1]):]}
	for _, letter := range opening[:len(opening)-len(s.quote)] {
		switch letter {
		case 'r', 'R':
			s.raw = true
		case 'f', 'F', 't', 'T':
			s.formatted = true
		default:
			require(strings.ContainsRune("bBuU", letter))
		}
	}
	return s
}

func (p *parser) string() {
	m, s := p.open(), p.literal()
	p.tree.Leaf("string_start", uint32(p.start), uint32(p.at))
	for {
		start := p.at
		if p.at = p.contentEnd(s); p.at > start {
			require(!s.raw || !endsInBareEscapes(p.text[start:p.at], s.quote))
			p.tree.Leaf("string_content", uint32(start), uint32(p.at))
		}
		if p.text[p.at] != '{' {
			break
		}
		p.interpolation("interpolation")
	}
	p.start, p.at, p.token = p.at, p.at+len(s.quote), openQuote
	p.leaf("string_end")
	p.close(m, "string")
}

// endsInBareEscapes reports whether the grammar may count the end of a raw string's content with its closing quote.
func endsInBareEscapes(content, quote string) bool {
	kept := strings.TrimRight(content, "\\\r\n"+quote)
	tail := content[len(kept):]
	return strings.Contains(tail, `\`) && (kept == "" || len(quote) > 1 && strings.Contains(tail, quote[:1]))
}

// contentEnd returns the offset of the closing quote or the next interpolation.
func (p *parser) contentEnd(s literal) int {
	text, quote := p.text, s.quote[0]
	for at := p.at; at < len(text); at++ {
		switch c := text[at]; {
		case c == quote:
			if strings.HasPrefix(text[at:], s.quote) {
				return at
			}
		case c == '\\':
			at += escapeLength(s, text[at+1:])
		case c == '\n':
			require(len(s.quote) > 1)
		case s.formatted && (c == '{' || c == '}'):
			if p.byteAt(at+1) != c {
				require(c == '{')
				return at
			}
			at++
		}
	}
	panic(declined{})
}

// escapeLength returns how much of the text after a backslash has no meaning of its own.
func escapeLength(s literal, after string) int {
	switch {
	case strings.HasPrefix(after, "\r\n"):
		return 2
	case !s.raw && strings.HasPrefix(after, "N{"):
		end := strings.IndexAny(after, "}\"'\n")
		require(end > len("N{") && after[end] == '}')
		return end + 1
	case strings.HasPrefix(after, "{") || strings.HasPrefix(after, "}"):
		return 0
	}
	return 1
}

// interpolation reads from an opening brace to just after the closing one.
func (p *parser) interpolation(kind string) {
	p.descend()
	m := mark{p.tree.Here(), p.at}
	p.at++
	p.brackets++
	p.next()
	p.expression()
	require(p.tree.Top().Kind() != "named_expression")
	p.accept("=")
	if p.accept("!") {
		p.expect(name)
	}
	if p.token == ":" {
		p.formatSpecifier()
	}
	require(p.token == "}")
	p.done = p.at
	p.close(m, kind)
	p.ascend()
}

// formatSpecifier reads from a colon, and leaves the closing brace as the next token.
func (p *parser) formatSpecifier() {
	m := p.open()
	for c := p.byteAt(p.at); c != '}'; c = p.byteAt(p.at) {
		require(c != 0 && c != '\n')
		if c == '{' {
			p.interpolation("format_expression")
		} else {
			p.at++
		}
	}
	p.next()
	p.close(m, "format_specifier")
}
