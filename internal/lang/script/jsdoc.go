package script

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// jsdoc returns the /** comment */ that ends just before a statement of a JavaScript file, if there is one.
func jsdoc(w *sitter.Walker, start uint32) string {
	if !stateOf(w).plain {
		return ""
	}
	if comment := w.CommentBefore(start); strings.HasPrefix(comment, "/**") {
		return comment
	}
	return ""
}

// tags calls visit for each "@tag {type} name" in a comment.
func tags(comment string, visit func(tag, typ, name string)) {
	for line := range strings.Lines(comment) {
		_, line, _ = strings.Cut(line, "@")
		tag, rest, _ := strings.Cut(line, " {")
		if typ, rest, closed := strings.Cut(rest, "}"); closed {
			name := strings.TrimLeft(rest, " [")
			visit(tag, typ, name[:strings.IndexAny(name+" ", " =]*\n")])
		}
	}
}

// annotate gives a function that has been read the types that its comment states.
func annotate(w *sitter.Walker, d *facts.Decl) {
	tags(jsdoc(w, d.Start), func(tag, typ, name string) {
		switch tag {
		case "param":
			for _, id := range w.Items(d.Params) {
				if p := w.Exprs[id]; p.Op != facts.RestParam && p.X == 0 && w.Text(p.Name) == name {
					p.X = statedType(w, typ)
					w.Exprs[id] = p
				}
			}
		case "returns", "return":
			d.Value = w.Otherwise(w.Wrap(facts.Cast, statedType(w, typ)), d.Value)
		}
	})
}

// statedType is a documented type or else an unknown one. A comment often
// names a type of the project that is not in scope, which must not pass for a library's.
func statedType(w *sitter.Walker, text string) facts.ExprID {
	return w.Wrap(facts.Either, documentedType(w, text))
}

// typeOf returns the type of a variable or field: that of its annotation, or else of its comment's @type.
func typeOf(w *sitter.Walker, statement, annotation sitter.Node) facts.ExprID {
	typ := w.Type(annotation)
	tags(jsdoc(w, statement.Outermost().Start()), func(tag, text, _ string) {
		if tag == "type" {
			typ = statedType(w, text)
		}
	})
	return typ
}

// documentedType reads the common forms of a JSDoc type: Pot, ?Pot, Pot|null,
// Pot[], Promise<Pot> and import("./pot").Pot.
func documentedType(w *sitter.Walker, text string) facts.ExprID {
	const maxLength = 200
	text = strings.TrimSuffix(strings.TrimSuffix(strings.Trim(text, " ?!="), "null"), "undefined")
	if text = strings.TrimRight(text, "| "); len(text) > maxLength {
		return 0
	}
	if element, ok := strings.CutSuffix(text, "[]"); ok {
		return w.Wrap(facts.Sequence, documentedType(w, element))
	}
	if rest, ok := strings.CutPrefix(text, "import("); ok {
		module, name, _ := strings.Cut(rest, ").")
		return w.Member(w.Imported(w.Intern(strings.Trim(module, `"')`))), w.Intern(cmp.Or(name, "default")))
	}
	if base, arguments, ok := strings.Cut(strings.TrimSuffix(text, ">"), "<"); ok {
		var items []facts.ExprID
		for argument := range strings.SplitSeq(arguments, ",") {
			items = append(items, documentedType(w, argument))
		}
		return w.Apply(facts.Generic, w.Dotted(strings.TrimSuffix(base, ".")), items...)
	}
	return w.Dotted(text)
}
