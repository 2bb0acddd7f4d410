package token

import "strings"

// sieve blanks the macros in C++ that expand to specifiers, attributes or
// whole declarations. It knows them by their capitals and by where they stand.
type sieve struct {
	*parser
	out []byte
}

// LooksLikeMacro reports whether a name is written as macros are by custom.
func LooksLikeMacro(name string) bool {
	return len(name) > 2 && !strings.ContainsFunc(name, func(c rune) bool { return c >= 'a' }) && strings.Trim(name, "_0123456789") != ""
}

func (s *sieve) isMacro(i int) bool { return s.t[i].kind == word && LooksLikeMacro(s.text(i)) }

// afterMacro returns the index after a name and its arguments, if it has any.
func (s *sieve) afterMacro(i int) int {
	if s.t[i+1].kind == '(' {
		return s.after(i + 1)
	}
	return i + 1
}

func (s *sieve) blank(from, to int) {
	for at := s.t[from].start; from < to && at < s.t[to-1].end; at++ {
		s.out[at] = ' '
	}
}

// replace puts a text, no longer than theirs, in the place of some tokens.
func (s *sieve) replace(from, to int, text string) {
	s.blank(from, to)
	copy(s.out[s.t[from].start:s.t[to-1].end], text)
}

// drop blanks from the cursor to an index, and moves there.
func (s *sieve) drop(to int) {
	s.blank(s.i, to)
	s.i = to
}

// afterAngles returns the index after the template arguments that start at an index, or that index.
func (s *sieve) afterAngles(from int) int {
	for i, depth, steps := from, 0, 0; s.t[from].kind == '<' && steps < maxLookahead; i, steps = s.after(i), steps+1 {
		switch k := s.t[i].kind; {
		case k == '<':
			depth++
		case k == '>' || k == otherOp && s.text(i) == ">>":
			if depth -= len(s.text(i)); depth <= 0 {
				return i + 1
			}
		case k == ';' || k == closer:
			return from
		}
	}
	return from
}

// afterName returns the index after a qualified name.
func (s *sieve) afterName(i int) int {
	for i = s.afterAngles(i + 1); s.t[i].kind == scopeOp; {
		if i += 1 + oneIf(s.t[i+1].kind == '~'); s.t[i].kind != word {
			break
		}
		i = s.afterAngles(i + 1)
	}
	return i
}

// declarations sifts a file, a namespace or the body of a class.
func (s *sieve) declarations(class string) {
	for s.kind() != closer {
		switch from := s.i; {
		case s.kind() == kwPublic:
			if s.i++; s.kind() == word && s.peek(1) == ':' { // public slots:
				s.drop(s.i + 1)
			}
			s.take(':')
		case s.kind() == word && s.peek(1) == ':' && class != "": // signals:
			s.drop(s.i + 2)
		case s.kind() == kwModule || s.kind() == kwExtern && s.peek(1) == quoted && s.peek(2) == '{':
			for s.i++; s.kind() != '{' && s.kind() != ';' && s.kind() != closer; {
				if s.peek(-1) == word && s.kind().isWord() {
					s.drop(s.afterMacro(s.i))
				} else {
					s.skip()
				}
			}
			if s.kind() == '{' {
				s.inside(func() { s.declarations("") })
			}
		default:
			if s.declaration(class, ';'); s.i == from {
				s.skip()
			}
		}
	}
}

// progress is how much of a declaration has been passed.
type progress uint8

const (
	beforeType progress = iota
	afterType
	afterName
	afterParameters
)

// declaration sifts one declaration or parameter, up to its end.
func (s *sieve) declaration(class string, end kind) {
	for at := beforeType; ; {
		switch k := s.kind(); {
		case k == closer || s.take(end) || s.take(';'):
			return
		case at == beforeType && (k == kwPublic || k == kwModule || k == kwExtern && s.peek(1) == quoted && s.peek(2) == '{'):
			return
		case k == kwAttribute:
			s.drop(s.afterMacro(s.i))
		case k == '[' && s.peek(1) == '[':
			s.drop(s.after(s.i))
		case k == kwHeader && s.peek(1) != '<' && at == beforeType: // an instantiation declares nothing new
			from := s.i
			s.skipTo(';', ';')
			s.blank(from, s.i)
		case k == kwHeader:
			s.templateHead()
		case k == kwClass || k == kwStruct || k == kwEnum:
			s.typeHead()
			at = afterType
		case k == kwBuiltin:
			s.i, at = s.i+1, max(at, afterType)
		case k == kwTypeof:
			s.i, at = s.afterMacro(s.i), max(at, afterType)
		case k == kwOperator:
			s.i++
			s.skip()
			s.skipTo('(', ';')
			at = afterName
		case k == word:
			at = s.word(at, class, end == ',')
		case k == '(':
			s.inside(s.parameters)
			at = afterParameters
		case k == '.' && at == afterParameters: // a trailing result type
			s.i++
			s.take(kwConst)
			if s.kind() == word {
				s.i = s.afterName(s.i)
			}
		case k == '=' || k == kwImport:
			for s.kind() != end && s.kind() != ';' && s.kind() != closer {
				s.code()
			}
		case k == ':' && at == afterParameters:
			for s.kind() != closer && s.kind() != ';' && (s.kind() != '{' || s.peek(-1) != closer && s.peek(-1) != ellipsis) {
				s.code()
			}
		case k == '{':
			if s.code(); at == afterParameters {
				return
			}
		case k == ',':
			s.i, at = s.i+1, afterType
		default:
			s.skip()
		}
	}
}

// templateHead passes a template's parameters, of which a macro may make one.
func (s *sieve) templateHead() {
	end := s.afterAngles(s.i + 1)
	for s.i++; s.i < end; s.skip() {
		if s.isMacro(s.i) && s.peek(1) == '(' && (s.peek(-1) == ',' || s.peek(-1) == '<') {
			s.replace(s.i, s.after(s.i+1), "int")
		}
	}
}

func (s *sieve) parameters() {
	for s.kind() != closer {
		from := s.i
		if s.declaration("", ','); s.i == from {
			s.skip()
		}
	}
}

// word passes a name in a declaration, or blanks it.
func (s *sieve) word(at progress, class string, isParameter bool) progress {
	isMacro := s.isMacro(s.i) && s.text(s.i) != class && s.peek(1) != scopeOp && s.peek(1) != '<'
	end := s.afterMacro(s.i)
	switch next := s.t[end].kind; {
	case !isMacro:
	case at >= afterName && !isParameter, at == afterName && (next == ',' || next == closer || next == '='):
		s.drop(end)
		return at
	case at == afterType && end == s.i+1 && !s.isMacro(end) && (next == word || next == '*' || next == '&' || next == kwOperator):
		s.drop(end)
		return at
	case at == beforeType && end > s.i+1 && !isParameter:
		return s.macroCall(end, class)
	case at == beforeType && s.startsDeclaration(end, class) && (!isParameter || next != closer):
		s.drop(end)
		return at
	}
	s.i = s.afterName(s.i)
	return max(at, min(at+1, afterName))
}

// macroCall passes a macro with arguments at the start of a declaration.
func (s *sieve) macroCall(end int, class string) progress {
	switch next := s.t[end].kind; {
	case next == '{': // it defines a function, and its arguments are no parameters
		s.blank(s.i+2, end-1)
	case next != ';' || class != "":
		s.drop(end)
		return beforeType
	default:
		s.keepValues(s.i + 1)
	}
	s.i = end
	return afterParameters
}

// startsDeclaration reports whether what stands at an index needs no type before it.
func (s *sieve) startsDeclaration(i int, class string) bool {
	i += oneIf(s.t[i].kind == kwConst)
	switch k := s.t[i].kind; {
	case k == closer || k == '~':
		return true
	case k == kwOperator:
		return s.t[i+1].kind.isWord()
	case k != word:
		return k.isWord()
	case s.text(i) == class, s.isMacro(i) && s.t[i].breaks > 0:
		return true
	}
	end := s.afterName(i)
	if next := s.t[end].kind; next != '(' {
		return next.isWord() || next == '*' || next == '&' || next == logicalOp || next == ':' && class != ""
	}
	// Only a constructor, a destructor or another macro's call has no result.
	return s.text(end-1) == s.text(i) && end > i+1 || s.t[end-2].kind == '~'
}

// typeHead passes a class or enum, with its body if it has one.
func (s *sieve) typeHead() {
	isEnum, isClass := s.kind() == kwEnum, s.kind() == kwClass
	s.i += 1 + oneIf(isEnum && (s.peek(1) == kwClass || s.peek(1) == kwStruct))
	for {
		end := s.afterMacro(s.i)
		if s.kind() == '[' {
			end = s.after(s.i)
		} else if s.kind() != kwAttribute && !s.precedesTypeName(end, isClass) {
			break
		}
		s.drop(end)
	}
	name := "(anonymous)"
	if s.kind() == word {
		name, s.i = s.text(s.i), s.afterName(s.i)
	}
	if s.isMacro(s.i) && (s.peek(1) == ':' || s.peek(1) == '{') {
		s.drop(s.i + 1)
	}
	if s.kind() == ':' || s.is(s.i, "final") {
		s.skipTo('{', ';')
	}
	switch {
	case s.kind() != '{':
	case isEnum:
		s.inside(s.enumerators)
	default:
		s.inside(func() { s.declarations(name) })
	}
}

// precedesTypeName reports whether the word at the cursor is a macro between a keyword and the name that it introduces.
func (s *sieve) precedesTypeName(end int, isClass bool) bool {
	if !s.isMacro(s.i) || s.t[end].kind != word && s.t[end].kind != kwAttribute || s.is(end, "final") {
		return false
	}
	next := s.t[s.afterName(end)].kind
	return isClass || next == '{' || next == ':' || next == word || next == '(' && s.isMacro(end)
}

func (s *sieve) enumerators() {
	for s.kind() != closer {
		switch {
		case s.isMacro(s.i) && (s.peek(1) == '(' || s.peek(-1) == word):
			s.drop(s.afterMacro(s.i) + oneIf(s.peek(-1) != word && s.t[s.afterMacro(s.i)].kind == ','))
		case s.take('='):
			s.skipTo(',', ',')
		default:
			s.skip()
		}
	}
}
