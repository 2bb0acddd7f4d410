package rust

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// scanner finds paths, calls and chains of methods in a macro's tokens, whatever syntax lies between them.
type scanner struct {
	*sitter.Walker
	tokens []sitter.Node
}

// scan lowers a token tree. It returns the values between its commas, as far as each is one chain.
func scan(w *sitter.Walker, tree sitter.Node) (values []facts.ExprID) {
	s := scanner{w, slices.Collect(tree.Tokens())}
	if len(s.tokens) < 2 {
		return nil
	}
	if tree.Kind() == "token_tree" {
		s.tokens = s.tokens[1 : len(s.tokens)-1]
	}
	w.OpenBlock()
	for len(s.tokens) > 0 {
		values = append(values, s.argument())
		s.take()
	}
	w.Close(tree.End())
	return values
}

func (s *scanner) peek(n int) sitter.Node {
	if n < len(s.tokens) {
		return s.tokens[n]
	}
	return sitter.Node{}
}

func (s *scanner) take() sitter.Node {
	t := s.peek(0)
	s.tokens = s.tokens[min(1, len(s.tokens)):]
	return t
}

func (s *scanner) is(n int, text string) bool { return s.Content(s.peek(n)) == text }

func (s *scanner) opens(bracket byte) bool {
	return s.peek(0).Kind() == "token_tree" && s.Source[s.peek(0).Start()] == bracket
}

func (s *scanner) isName(n int) bool {
	switch s.peek(n).Kind() {
	case "identifier", "primitive_type", "self", "super", "crate", "default", "union":
		return true
	}
	return s.is(n, "$crate")
}

// argument reads up to a comma or semicolon.
func (s *scanner) argument() facts.ExprID {
	if s.is(0, "move") {
		s.take()
	}
	if !s.is(0, "|") && !s.is(0, "||") {
		return s.expression()
	}
	s.OpenLambda()
	if s.take().Kind() == "|" {
		s.closureParameters()
	}
	s.Return(s.expression())
	return s.Close(0)
}

func (s *scanner) closureParameters() {
	for named := false; len(s.tokens) > 0 && !s.is(0, "|"); {
		switch t := s.take(); {
		case t.Kind() == ",":
			named = false
		case !named && t.Kind() == "token_tree":
			s.Bind(facts.Param, 0, 0, 0)
			s.bindNames(t)
			named = true
		case !named && (t.Kind() == "identifier" || t.Kind() == "_"):
			s.Bind(facts.Param, s.Str(t), s.annotation(), 0)
			named = true
		}
	}
	s.take()
}

// annotation reads the type after a colon, if it is a path or a reference to one.
func (s *scanner) annotation() facts.ExprID {
	if !s.is(0, ":") {
		return 0
	}
	for s.take(); s.is(0, "&") || s.is(0, "mut"); {
		s.take()
	}
	if !s.isName(0) {
		return 0
	}
	typ, at := s.path()
	return s.Use(facts.UsesType, typ, at)
}

// bindNames binds what looks like a variable in a pattern.
func (s *scanner) bindNames(pattern sitter.Node) {
	if pattern.Kind() == "identifier" && !isCapitalised(s.Content(pattern)) {
		s.Bind(facts.Local, s.Str(pattern), 0, 0)
	}
	for c := range pattern.Children() {
		s.bindNames(c)
	}
}

func (s *scanner) expression() (value facts.ExprID) {
	for parts := 0; len(s.tokens) > 0 && !s.is(0, ",") && !s.is(0, ";"); parts++ {
		for s.is(0, "&") || s.is(0, "*") || s.is(0, "mut") {
			s.take()
		}
		if value = s.part(); parts > 0 {
			value = 0
		}
	}
	return value
}

// part reads a chain, or passes over what only looks like one.
func (s *scanner) part() facts.ExprID {
	switch {
	case s.is(0, "let"):
		s.let()
	case s.is(0, "fn"), s.is(0, "'"), s.is(0, "#"), s.isName(0) && (s.is(1, ":") || s.is(1, "=")):
		s.take()
		markStrings(s.Walker, s.take())
	case (s.is(0, "struct") || s.is(0, "enum")) && s.isName(1) && !s.InFunction() && s.Decls[s.Current()].Kind != facts.Macro:
		s.declareType()
	default:
		return s.chain()
	}
	return 0
}

func (s *scanner) let() {
	if s.take(); s.is(0, "mut") {
		s.take()
	}
	if name := s.peek(0); s.isName(0) && s.is(1, "=") {
		s.tokens = s.tokens[2:]
		value := s.chain()
		if len(s.tokens) > 0 && !s.is(0, ";") {
			value = 0
		}
		s.Bind(facts.Local, s.Str(name), 0, value)
	} else if s.opens('(') || s.isName(0) {
		s.bindNames(s.take())
	}
}

// declareType declares a type that a macro with a syntax of its own makes, as bitflags does.
func (s *scanner) declareType() {
	keyword, name := s.take(), s.take()
	d := facts.Decl{Name: s.Str(name), Kind: facts.Struct, Start: keyword.Start(), End: name.End()}
	if keyword.Kind() == "enum" {
		d.Kind = facts.Enum
	}
	for len(s.tokens) > 0 && !s.opens('{') && !s.is(0, ";") {
		markStrings(s.Walker, s.take())
	}
	d.End = max(d.End, s.peek(0).End())
	markStrings(s.Walker, s.take())
	s.Declare(d)
}

func (s *scanner) chain() facts.ExprID {
	at := s.peek(0)
	var e facts.ExprID
	switch {
	case s.isName(0):
		e, at = s.path()
	case at.Kind() == "token_tree" || at.Kind() == "token_repetition":
		isGroup := s.opens('(')
		if inner := scan(s.Walker, s.take()); len(inner) == 1 && isGroup {
			e = inner[0]
		}
	case at.IsNamed():
		e = s.Eval(s.take())
	case s.is(0, "::") && s.isName(1): // the rest of a path whose start was not understood
		s.tokens, at = s.tokens[2:], s.peek(1)
		e = s.Member(0, s.Str(at))
	case !s.is(0, "."):
		s.take()
		return 0
	}
	for {
		switch {
		case s.opens('('):
			e = invoke(s.Walker, e, scan(s.Walker, s.take()), at.Start())
		case s.opens('['):
			e = s.Wrap(facts.Element, s.Use(facts.Reads, e, at))
			scan(s.Walker, s.take())
		case s.is(0, "?"), s.is(0, ".") && s.is(1, "await"):
			if s.take().Kind() == "." {
				s.take()
			}
			e = s.Wrap(facts.Await, s.Use(facts.Reads, e, at))
		case s.is(0, "."):
			s.take()
			s.Use(facts.Reads, e, at)
			at = s.take()
			e = s.Member(e, s.Str(at))
			s.skipTypeArguments()
		default:
			return s.Use(facts.Reads, e, at)
		}
	}
}

// path reads a path, or the call of a macro, and also returns its last name.
func (s *scanner) path() (facts.ExprID, sitter.Node) {
	var e facts.ExprID
	for isFirst := true; ; isFirst = false {
		at := s.take()
		s.skipTypeArguments()
		name := strings.TrimPrefix(s.Content(at), "$")
		goesOn, isMacro := s.is(0, "::") && s.isName(1), s.is(0, "!") && s.peek(1).Kind() == "token_tree"
		if isMacro {
			name += "!"
		}
		switch {
		case !isFirst:
			e = s.Member(s.Wrap(facts.Qualifier, e), s.Intern(name))
		case name == "Self" || name == "self" && !goesOn:
			e = s.Receiver(facts.Self)
		case goesOn:
			e = s.TypeName(s.Intern(name))
		default:
			e = s.Name(s.Intern(name))
		}
		if !goesOn && !isMacro {
			return e, at
		}
		if s.take(); isMacro {
			return macroCall(s.Walker, e, s.take(), at.Start()), at
		}
	}
}

func (s *scanner) skipTypeArguments() {
	if !s.is(0, "::") || !s.is(1, "<") {
		return
	}
	s.take()
	for depth := 0; len(s.tokens) > 0; {
		t := s.take()
		if markStrings(s.Walker, t); !t.IsNamed() && t.Kind() != "->" {
			depth += strings.Count(t.Kind(), "<") - strings.Count(t.Kind(), ">")
		}
		if depth <= 0 {
			return
		}
	}
}
