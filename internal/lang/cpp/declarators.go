package cpp

import (
	"bytes"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// declarator is what the marks around a name say.
type declarator struct {
	name sitter.Node
	// typ is that of a variable, or the result of a function.
	typ facts.ExprID
	// function has the parameters, if the name is a function's.
	function    sitter.Node
	initialiser sitter.Node
	// isIndirect is set for a pointer, reference or array.
	isIndirect bool
}

// unwrap follows a declarator inwards to its name, from the type that stands before it.
func unwrap(w *sitter.Walker, n sitter.Node, typ facts.ExprID) declarator {
	d := declarator{typ: typ}
	for n.Exists() {
		inner := n.Field("declarator")
		switch strings.TrimPrefix(n.Kind(), "abstract_") {
		case "init_declarator":
			d.initialiser = n.Field("value")
		case "pointer_declarator", "pointer_type_declarator", "array_declarator":
			w.Value(n.Field("size"))
			if d.isIndirect = true; d.function.Exists() {
				d.typ, d.function = d.valueType(w), sitter.Node{}
			} else {
				d.typ = w.Wrap(facts.Sequence, d.typ)
			}
		case "function_declarator":
			d.function = n
		case "reference_declarator":
			d.isIndirect, inner = true, n.Last()
		case "parenthesized_declarator", "variadic_declarator":
			inner = n.Last()
		case "attributed_declarator":
			inner = n.First()
		default:
			d.name = n
			return d
		}
		n = inner
	}
	return d
}

// valueType is the type of what is declared, be it a function.
func (d declarator) valueType(w *sitter.Walker) facts.ExprID {
	if !d.function.Exists() {
		return d.typ
	}
	w.OpenLambda()
	w.Eval(d.function.Field("parameters"))
	w.Return(d.typ)
	return w.Close(d.function.End())
}

func parameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for p := range n.Tokens() {
		op := facts.Param
		switch p.Kind() {
		case "optional_parameter_declaration":
			op = facts.OptionalParam
		case "variadic_parameter_declaration", "...":
			op = facts.RestParam
		case "parameter_declaration":
		default:
			continue
		}
		if w.Content(p) != "void" {
			bindParameter(w, op, p)
		}
	}
	return 0
}

func bindParameter(w *sitter.Walker, op facts.Op, p sitter.Node) {
	d := unwrap(w, p.Field("declarator"), w.Type(p.Field("type")))
	typ := d.valueType(w)
	w.Value(p.Field("default_value"))
	w.Bind(op, w.Str(d.name), typ, 0)
}

// overload spells the types of parameters so that a prototype and its definition agree: with no names, scopes or const.
func overload(w *sitter.Walker, list sitter.Node) facts.Str {
	var text []byte
	for p := range list.Children() {
		if len(text) > 0 {
			text = append(text, ',')
		}
		if w.Content(p) != "void" {
			text = appendType(w, text, p.Field("type"))
			text = appendType(w, text, p.Field("declarator"))
		}
	}
	return w.Intern(string(text))
}

func appendType(w *sitter.Walker, text []byte, n sitter.Node) []byte {
	switch n.Kind() {
	case "identifier", "type_qualifier", "struct", "class", "enum", "typename":
		return text
	case "qualified_identifier":
		return appendType(w, text, n.Field("name"))
	}
	isLeaf := true
	for c := range n.Tokens() {
		text, isLeaf = appendType(w, text, c), false
	}
	if isLeaf {
		text = append(text, w.Content(n)...)
	}
	return text
}

// spelling returns the name of a function: an operator's has only the spaces that it needs.
func spelling(w *sitter.Walker, name sitter.Node) facts.Str {
	switch name.Kind() {
	case "template_function", "template_method":
		return w.Str(name.Field("name"))
	case "operator_name", "operator_cast", "destructor_name":
		end := name.End()
		if function := unwrap(w, name.Field("declarator"), 0).function; function.Exists() {
			end = function.Field("parameters").Start()
		}
		var text []byte
		for word := range bytes.FieldsSeq(w.Source[name.Start():end]) {
			if len(text) > 0 && isLetter(text[len(text)-1]) && isLetter(word[0]) {
				text = append(text, ' ')
			}
			text = append(text, word...)
		}
		return w.Intern(string(text))
	}
	return w.Str(name)
}

func isLetter(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }
