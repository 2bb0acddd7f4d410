package php

import (
	"iter"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// maxTypeDepth bounds the nesting of a docblock's type.
const maxTypeDepth = 16

// docblock returns the text of the /** comment */ just before a node.
func docblock(w *sitter.Walker, n sitter.Node) string {
	text, ok := strings.CutPrefix(w.CommentBefore(n.Start()), "/*")
	if !ok {
		return ""
	}
	return strings.TrimSuffix(text, "*/")
}

// tags yields what follows each use of a tag, in its plain, PHPStan or Psalm spelling.
func tags(doc, tag string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := doc; ; {
			var found bool
			if _, rest, found = strings.Cut(rest, "@"); !found {
				return
			}
			text, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(rest, "phpstan-"), "psalm-"), tag+" ")
			if ok && !yield(strings.TrimLeft(text, " ")) {
				return
			}
		}
	}
}

// documented returns the type that a tag gives, to a variable if one is named.
func documented(w *sitter.Walker, doc, tag, variable string) (typ facts.ExprID) {
	for text := range tags(doc, tag) {
		written, name := cutType(text)
		if variable == "" || name == variable || name == "" && tag == "var" {
			if found := docType(w, written, 0); found != 0 {
				typ = found
			}
		}
	}
	return typ
}

// magicMembers lowers each @mixin to its type, and the @method and @property tags to one Object.
func magicMembers(w *sitter.Walker, doc string) (lenders []facts.ExprID) {
	for text := range tags(doc, "mixin") {
		written, _ := cutType(text)
		lenders = append(lenders, docType(w, written, 0))
	}
	var members []facts.ExprID
	for text := range tags(doc, "method") {
		head, _, _ := strings.Cut(text, "(")
		if result, name := cutOutside(strings.TrimPrefix(head, "static "), " "); name != "" {
			w.OpenLambda()
			w.Return(w.Wrap(facts.Cast, docType(w, result, 0)))
			members = append(members, w.Named(w.Intern(strings.TrimSpace(name)+facts.MagicMethod), w.Close(0)))
		}
	}
	for _, tag := range [...]string{"property", "property-read"} {
		for text := range tags(doc, tag) {
			if written, name := cutType(text); name != "" {
				if typ := docType(w, written, 0); typ != 0 {
					members = append(members, w.Named(w.Intern(name[1:]), w.Wrap(facts.Cast, typ)))
				}
			}
		}
	}
	if members != nil {
		lenders = append(lenders, w.Apply(facts.Object, 0, members...))
	}
	return lenders
}

// cutType splits a tag's text into its type and the variable after that, if there is one.
func cutType(text string) (typ, variable string) {
	typ, rest := cutOutside(text, " \t\n")
	if rest = strings.TrimLeft(rest, " \t&."); strings.HasPrefix(rest, "$") {
		variable = rest[:strings.IndexAny(rest+" ", " \t\n,*")]
	}
	return typ, variable
}

// cutOutside cuts a text at the first separator that is in no brackets.
func cutOutside(text, separators string) (before, after string) {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case strings.IndexByte("<({", c) >= 0:
			depth++
		case strings.IndexByte(">)}", c) >= 0:
			depth--
		case depth <= 0 && strings.IndexByte(separators, c) >= 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// docType lowers a type such as ?Cart, Cart[]|null or array<string, Cart>.
func docType(w *sitter.Walker, text string, depth int) (union facts.ExprID) {
	for text != "" && depth < maxTypeDepth {
		var choice string
		choice, text = cutOutside(text, "|&")
		union = w.Either(union, singleType(w, strings.TrimPrefix(strings.TrimSpace(choice), "?"), depth+1))
	}
	return union
}

func singleType(w *sitter.Walker, text string, depth int) facts.ExprID {
	if element, ok := strings.CutSuffix(text, "[]"); ok {
		return w.Wrap(facts.Sequence, docType(w, element, depth))
	}
	if inner, ok := strings.CutPrefix(text, "("); ok {
		return docType(w, strings.TrimSuffix(inner, ")"), depth)
	}
	name, rest, _ := strings.Cut(text, "<")
	var args []facts.ExprID
	for rest = strings.TrimSuffix(rest, ">"); rest != ""; {
		var arg string
		arg, rest = cutOutside(rest, ",")
		args = append(args, docType(w, arg, depth))
	}
	switch name = strings.TrimPrefix(strings.TrimPrefix(name, "non-empty-"), `\`); name {
	case "class-string":
		return w.Apply(facts.Generic, w.Literal(name), args...)
	case "array", "list", "iterable", "Traversable", "Iterator", "IteratorAggregate", "ArrayIterator", "Generator":
		if len(args) > 0 {
			return w.Wrap(facts.Sequence, args[min(1, len(args)-1)])
		}
	}
	if name == "" || strings.ContainsAny(name, "-{(:'\" *") || name[0] <= '9' && name != "$this" {
		return 0
	}
	name, _, _ = strings.Cut(text, "<")
	base := typeNamed(w, name)
	if base == 0 || len(args) == 0 {
		return base
	}
	return w.Apply(facts.Generic, base, args...)
}

// routeAnnotations records each @Route("/path", methods={"GET"}) of a docblock as the attribute that it stands for.
func routeAnnotations(w *sitter.Walker, doc string, offset uint32) {
	strs := func(text string) (quoted []facts.ExprID) {
		for i, part := range strings.Split(text, `"`) {
			if i%2 == 1 {
				quoted = append(quoted, w.Quote("string", part))
			}
		}
		return quoted
	}
	_, routes, found := strings.Cut(doc, "@Route(")
	if !found {
		return
	}
	for text := range strings.SplitSeq(routes, "@Route(") {
		text, _, _ = strings.Cut(text, "@")
		arguments := strs(text)
		arguments = arguments[:min(len(arguments), 1)]
		if _, methods, listed := strings.Cut(text, "methods="); listed {
			methods = methods[:strings.IndexAny(methods+")", "})")]
			arguments = append(arguments, w.Named(w.Intern("methods"), w.Apply(facts.Tuple, 0, strs(methods)...)))
		}
		w.Decorate(typeNamed(w, "Route"), arguments, offset)
	}
}
