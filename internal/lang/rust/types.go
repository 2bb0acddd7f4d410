package rust

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func typeName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch w.Content(n) {
	case "Self":
		return w.Receiver(facts.Self)
	case "_":
		return 0
	}
	return w.TypeName(w.Str(n))
}

func primitive(w *sitter.Walker, n sitter.Node) facts.ExprID { return w.Literal(w.Content(n)) }

func scopedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	path, last := n.Field("path"), n.Field("name")
	switch {
	case last.Kind() == "super": // super::super is one name, as it depends on where it is written
		return w.FreeName(w.Str(n))
	case !path.Exists():
		return w.Imported(w.Str(n))
	}
	return w.Member(qualifier(w, path), w.Str(last))
}

// qualifier lowers what stands before "::".
func qualifier(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch n.Kind() {
	case "crate", "super", "self":
		return w.FreeName(w.Str(n))
	}
	e := w.EvalType(n)
	if !isCapitalised(w.Text(w.Exprs[e].Name)) {
		return e // a module, whose use is no edge
	}
	return w.Use(facts.UsesType, e, n)
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func genericType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return withArguments(w, w.Type(n.Field("type")), n.Field("type_arguments"))
}

func withArguments(w *sitter.Walker, base facts.ExprID, list sitter.Node) facts.ExprID {
	arguments := make([]facts.ExprID, 0, 4)
	for c := range list.Children() {
		if c.Kind() != "lifetime" {
			arguments = append(arguments, w.Type(c))
		}
	}
	return w.Apply(facts.Generic, base, arguments...)
}

// qualifiedType is <T as Trait>, whose members are the trait's.
func qualifiedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Type(n.Field("type"))
	return w.EvalType(n.Field("alias"))
}

// boundedType is dyn A + B. Only the first may have methods.
func boundedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if all := bounds(w, n, nil); len(all) > 0 {
		return all[0]
	}
	return 0
}

func functionType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.OpenLambda()
	for p := range n.Field("parameters").Children() {
		if p.Kind() == "parameter" {
			p = p.Field("type")
		}
		w.Bind(facts.Param, 0, w.Type(p), 0)
	}
	w.Return(w.Type(n.Field("return_type")))
	return w.Close(n.End())
}

// bounds appends the traits in a list, but for those that lend no method of interest.
func bounds(w *sitter.Walker, list sitter.Node, all []facts.ExprID) []facts.ExprID {
	for c := range list.Children() {
		switch w.Content(c) {
		case "Send", "Sync", "Sized", "Copy", "Unpin":
		default:
			if bound := w.Type(c); bound != 0 {
				all = append(all, bound)
			}
		}
	}
	return all
}

// constrain adds bounds to a type parameter. Several make a Tuple, but a function type stands alone.
func constrain(w *sitter.Walker, param facts.ExprID, list sitter.Node) {
	const maxBounds = 16
	var all []facts.ExprID
	if w.Exprs[param].Op != facts.TypeParam {
		bounds(w, list, nil)
		return
	}
	if known := w.Exprs[param].X; w.Exprs[known].Op == facts.Tuple {
		all = append(all, w.Items(w.Exprs[known].List())...)
	} else if known != 0 {
		all = append(all, known)
	}
	all = bounds(w, list, all)
	var bound facts.ExprID
	if i := slices.IndexFunc(all, func(e facts.ExprID) bool { return w.Exprs[e].Op == facts.Lambda }); i >= 0 || len(all) == 1 {
		bound = all[max(i, 0)]
	} else if len(all) > 0 {
		bound = w.Apply(facts.Tuple, 0, all[:min(len(all), maxBounds)]...)
	}
	w.Exprs[param].X = bound
}

func typeParameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for p := range n.Children() {
		if p.Kind() == "type_parameter" || p.Kind() == "const_parameter" {
			w.Bind(facts.TypeParam, w.Str(p.Field("name")), 0, 0)
		}
	}
	for p := range n.Children() {
		if p.Kind() == "type_parameter" {
			constrain(w, w.Bound(w.Str(p.Field("name"))), p.Field("bounds"))
			w.Type(p.Field("default_type"))
		}
	}
	return 0
}

func wherePredicate(w *sitter.Walker, n sitter.Node) facts.ExprID {
	constrain(w, w.Type(n.Field("left")), n.Field("bounds"))
	return 0
}
