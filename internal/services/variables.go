package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

func (e *evaluator) declaration(f frame, id facts.DeclID) value {
	switch d, at := &f.Decls[id], f.declared(id); {
	case d.Kind.IsCallable() && d.Flags.Has(facts.Property):
		return e.remember(at, func() value { return e.result(function{f, at}, nil) })
	case d.Kind.IsCallable():
		return function{f, at}
	case d.Kind == facts.Variable || d.Kind == facts.Field:
		return e.remember(at, func() value { return e.variable(frame{unit: f.unit}, id) })
	default:
		return class(at.Symbol)
	}
}

// given returns what a variable starts with, or a function returns.
func (e *evaluator) given(f frame, id facts.DeclID) value {
	v := e.eval(f.operand(f.Decls[id].Value))
	for _, yielded := range f.yields[id] {
		v = unite(v, e.eval(f.operand(yielded)))
	}
	return v
}

// variable returns what a variable or field starts with or is given, or else what its type says.
func (e *evaluator) variable(f frame, id facts.DeclID) value {
	defer func(outer int) { e.nesting = outer }(e.nesting)
	e.nesting = 0 // its value must not depend on who asks
	d, at := &f.Decls[id], f.declared(id)
	if set := e.injected(f, d.Parent, f.Text(d.Name)); set != nil {
		return set
	}
	v, name := e.given(f, id), f.Text(d.Name)
	if _, isHandle := v.(*handle); !isHandle && (v == nil || !d.Flags.Has(facts.Const)) {
		for _, file := range e.writers(at.Symbol) {
			v = unite(v, e.stored(e.frameOf(file), at.Symbol, name, d.Parent))
		}
	}
	return e.typed(v, f.operand(d.Type), at, name)
}

func (e *evaluator) writers(variable index.Symbol) []index.FileID {
	files := slices.DeleteFunc(e.referrers(variable, 1<<link.Writes), func(file index.FileID) bool {
		return file == variable.File || isTest(e.Path(file))
	})
	if len(files) > maxWriters {
		files = nil
	}
	return append(files, variable.File)
}

// referrers returns, in order, the files with edges of some types to a symbol.
func (e *evaluator) referrers(to index.Symbol, types index.TypeSet) (files []index.FileID) {
	for _, site := range e.Sites(to, index.In, types) {
		files = append(files, site.Other.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// stored returns the values that one file gives a variable.
func (e *evaluator) stored(f frame, variable index.Symbol, name string, parent facts.DeclID) (v value) {
	for _, s := range f.stores[name] {
		if s.op == facts.Assigned && (s.target != 0 && e.meaning(f.operand(s.target), (*link.Inquiry).Value).Symbol == variable ||
			s.holder != 0 && e.meaning(f.operand(s.holder), (*link.Inquiry).Type).Symbol == index.Symbol{File: variable.File, Decl: parent}) {
			v = unite(v, e.eval(f.operand(s.value)))
		}
	}
	return v
}

// typed completes what is known of a variable from its declared type.
func (e *evaluator) typed(v value, typ operand, at place, name string) value {
	if weight(v) > weight(&hole{env: "_"}) {
		return v
	}
	unknown, _ := v.(*hole)
	switch made := e.instantiate(typ, at).(type) {
	case *handle:
		if unknown != nil {
			made.open = unknown.open
		}
		return made
	case instance:
		if unknown == nil || unknown.open == nil || e.inherited(index.Symbol(made)) != nil {
			return made
		}
	}
	return cmp.Or(unknown, &hole{name: name})
}

func (e *evaluator) local(o operand) value {
	x := o.expr()
	v, name := e.eval(o.operand(x.Y)), o.Text(x.Name)
	var appended []texts
	undecided := 0
	for _, s := range o.stores[name] {
		if _, isHandle := v.(*handle); s.target != o.id || isHandle {
			continue
		}
		if given := e.eval(o.operand(s.value)); s.op == facts.Assigned {
			v = unite(v, given)
		} else if more := e.textsOf(given); strings.IndexAny(more[0].String(), "?&") != 0 {
			uses, lacks := e.argumentsIn(o.operand(s.value))
			if !uses {
				undecided++
			}
			if !lacks {
				appended = append(appended, more)
			}
		}
	}
	if start, isText := asString(v); isText && len(appended) > 1 && undecided > 0 {
		return &hole{name: name} // which of them ran is not known
	} else if isText && appended != nil {
		return concatenate(append([]texts{start}, appended...)...)
	}
	return e.typed(v, o.operand(x.X), o.at(o.id), name)
}

// argumentsIn reports whether a string is made from parameters of a known call, and whether that call leaves
// an optional one out or passes null. The facts hold no conditions, but such a piece is added only if its argument is given.
func (e *evaluator) argumentsIn(o operand) (uses, lacks bool) {
	switch x := o.expr(); x.Op {
	case facts.Literal, facts.Valued:
		if x.Y != 0 {
			return e.argumentsIn(o.operand(x.Y))
		}
	case facts.Joined, facts.Formatted:
		for _, id := range o.Items(x.List()) {
			usesOne, lacksOne := e.argumentsIn(o.operand(id))
			uses, lacks = uses || usesOne, lacks || lacksOne
		}
	case facts.Param, facts.OptionalParam:
		p := o.params[o.id]
		if call := e.callOf(o.frame, p.of); call != nil {
			argument := passed(call, p, o.Text(x.Name))
			return true, x.Op == facts.OptionalParam && x.Y == 0 && argument.id == 0
		}
	default:
	}
	return uses, lacks
}
