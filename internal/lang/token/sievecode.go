package token

// code passes a token or bracket of a function's body. A macro that stands for a statement gets its semicolon.
func (s *sieve) code() {
	previous := s.peek(-1)
	if s.isMacro(s.i) && s.peek(1) == '(' {
		s.keepValues(s.i + 1)
	}
	switch {
	case s.kind().opens():
		s.inside(func() {
			for s.kind() != closer {
				s.code()
			}
		})
	case (s.isMacro(s.i) || s.isLoopMacro()) && (previous == ';' || previous == '{' || previous == ':' || previous == closer && s.t[s.i].breaks > 0):
		s.statementMacro()
	default:
		s.skip()
	}
}

// isLoopMacro reports whether the cursor is at a call with a block after it, which only a macro can have.
func (s *sieve) isLoopMacro() bool {
	return s.kind() == word && s.peek(1) == '(' && s.peek(-1) != ':' && s.t[s.after(s.i+1)].kind == '{' && !s.is(s.i, "catch")
}

func (s *sieve) statementMacro() {
	end := s.afterMacro(s.i)
	next := s.t[end]
	switch endsLine := next.breaks > 0 && (next.kind.isWord() || next.kind == closer && s.peek(-1) == ';'); {
	case end == s.i+1 && (endsLine || next.kind == '{' && s.peek(-1) != ':' && s.t[s.i].breaks > 0 || next.kind > word && next.kind != kwConst):
		s.drop(end)
		return
	case end > s.i+1 && (endsLine || next.kind == '{') && s.t[end-1].end < next.start:
		s.out[s.t[end-1].end] = ';'
	}
	s.i++
}

// respell simplifies the valid forms that the grammar lacks.
func (s *sieve) respell() {
	for i := 1; i < len(s.t)-padding; i++ {
		switch k, next := s.t[i].kind, s.t[i+1].kind; {
		case k == quoted && next == word && !s.touches(i+1): // "%" PRIu64
			if s.t[i-1].kind != kwExtern && s.t[i-1].kind != kwOperator {
				s.blank(i+1, i+2)
			}
		case k == word && next == scopeOp && s.t[i+2].kind == '*': // void (T::*member)()
			s.blank(i, i+2)
		case k == '.' && next == '*' && s.text(i) == "->":
			copy(s.out[s.t[i].start:], " .")
		case k == kwBranch && s.isMacro(i+1) && s.t[i+2].kind == '(': // if CONSTEXPR (
			s.blank(i+1, i+2)
		case k == '=' && next == '{' && s.t[i+2].kind == closer && (s.t[i+3].kind == ',' || s.text(i+3) == ")"):
			s.replace(i+1, i+3, "0") // an empty default argument
		case k == kwExtern && next == kwHeader: // extern template
			s.blank(i, i+1)
		case k == '*' && s.isMacro(i+1) && s.t[i+2].kind == word: // T* NONNULL p
			s.blank(i+1, i+2)
		case k == '*' && next == '[' && s.t[i-1].kind.isWord(): // new T*[n]
			s.blank(i, i+1)
		}
	}
}

// keepValues replaces each of a macro's arguments that could not be a function's, such as a type or a declaration.
func (s *sieve) keepValues(open int) {
	first, isValue := open+1, true
	for i := first; ; {
		k, end := s.t[i].kind, s.after(i)
		if k == word {
			end = s.afterName(i)
		}
		switch next := s.t[end].kind; {
		case k == ',' || k == closer:
			if !isValue {
				s.replace(first, i, "0")
			}
			if first, isValue = i+1, true; k == closer {
				return
			}
		case s.is(i, "new") || k == kwSizeof:
			end += oneIf(next == kwBuiltin)
		case k == ';', k == kwConst, k == ellipsis && i == first, k == kwBuiltin && next != '(', k.isWord() && next.isWord(),
			!k.endsOperand() && !k.opens() && k != kwNull && k != stepOp && k != ellipsis && (next == ',' || next == closer):
			isValue = false
		}
		i = end
	}
}
