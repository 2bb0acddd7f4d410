package php

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// namespace is the walker's state: what names mean at the place being read.
type namespace struct {
	path    string           // with a leading backslash; empty for the global one
	aliases map[alias]string // full names
}

func namespaceOf(w *sitter.Walker) *namespace { return w.State.(*namespace) }

// alias is a name that a use statement binds, in lower case, with "function", "const" or "" for a class.
type alias struct{ kind, name string }

func program(w *sitter.Walker, n sitter.Node) facts.ExprID {
	count := 0
	for c := range n.Children() {
		if c.Kind() == "namespace_definition" {
			count++
		}
	}
	end := uint32(0)
	for c := range n.Children() {
		if c.Kind() == "namespace_definition" {
			w.Close(end)
			enterNamespace(w, c, count == 1)
		} else {
			w.Value(c)
		}
		end = c.End()
	}
	return 0
}

func enterNamespace(w *sitter.Walker, n sitter.Node, alone bool) {
	name, space := n.Field("name"), &namespace{}
	if w.State = space; name.Exists() {
		space.path = `\` + w.Content(name)
		if alone {
			w.Package = w.Str(name)
		} else {
			w.Open(w.Describe(facts.Module, n, name, n.Field("body")))
		}
	}
	w.Rest(n.Field("body"))
}

func useNames(w *sitter.Walker, n sitter.Node) facts.ExprID {
	space, prefix := namespaceOf(w), `\`
	if space.aliases == nil {
		space.aliases = map[alias]string{}
	}
	if group := n.Child("namespace_name"); group.Exists() {
		prefix += w.Content(group) + `\`
	}
	for c := range cmp.Or(n.Field("body"), n).Children() {
		full := prefix + strings.TrimPrefix(w.Content(c.First()), `\`)
		path, name := split(full)
		bound := cmp.Or(w.Content(c.Field("alias")), name)
		space.aliases[alias{cmp.Or(c.Field("type"), n.Field("type")).Kind(), strings.ToLower(bound)}] = full
		w.Import(facts.Import{Module: w.Intern(path), Name: w.Intern(name)}, c.Start())
	}
	return 0
}

func split(full string) (path, name string) {
	last := strings.LastIndexByte(full, '\\')
	return full[:max(last, 1)], full[last+1:]
}

func fullName(w *sitter.Walker, full string) facts.ExprID {
	path, name := split(full)
	return w.Member(w.Imported(w.Intern(path)), w.Intern(name))
}

// resolve lowers the name of a class, or of a "function" or "const".
func resolve(w *sitter.Walker, kind, written string) facts.ExprID {
	space := namespaceOf(w)
	first, rest, qualified := strings.Cut(written, `\`)
	if qualified {
		kind, rest = "", `\`+rest
	}
	full, aliased := space.aliases[alias{kind, strings.ToLower(first)}]
	switch {
	case written == "":
		return 0
	case first == "":
		return fullName(w, written)
	case aliased:
		return fullName(w, full+rest)
	case qualified && first == "namespace":
		return fullName(w, space.path+rest)
	case kind != "": // may fall back on the global namespace, which only the resolver can tell
		return w.FreeName(w.Intern(written))
	}
	return fullName(w, space.path+`\`+written)
}

func constantName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return resolve(w, "const", w.Content(n))
}

func className(w *sitter.Walker, n sitter.Node) facts.ExprID { return typeNamed(w, w.Content(n)) }

// typeNamed lowers a type's name as code or a docblock writes it.
func typeNamed(w *sitter.Walker, name string) facts.ExprID {
	switch name {
	case "self", "static", "$this":
		return w.Receiver(facts.Self)
	case "parent":
		return w.Receiver(facts.Super)
	case "null", "void", "never", "false", "true", "mixed", "object", "callable", "array", "iterable", "list",
		"string", "int", "integer", "float", "double", "bool", "boolean", "resource", "scalar", "numeric":
		return 0
	}
	if bound := w.Bound(w.Intern(name)); w.Exprs[bound].Op == facts.TypeParam {
		return bound
	}
	return resolve(w, "", name)
}

// include records the file that a literal path names, alone or after __DIR__.
func include(w *sitter.Walker, n sitter.Node) facts.ExprID {
	path := n.First()
	if path.Kind() == "parenthesized_expression" {
		path = path.First()
	}
	prefix := ""
	if folder := w.Content(path.Field("left")); folder == "__DIR__" || folder == "dirname(__FILE__)" {
		prefix, path = ".", path.Field("right")
	}
	if text := path.First(); text.Kind() == "string_content" && !text.Next().Exists() {
		module := w.Intern(prefix + w.Content(text))
		w.Import(facts.Import{Module: module}, n.Start())
		w.Imported(module) // it tells in which closure the file is included
	}
	return sitter.Children(w, n)
}
