package golang

import (
	"go/ast"

	"goshawk/internal/facts"
)

// typ lowers a type and records the names that it uses.
func (r *reader) typ(x ast.Expr) facts.ExprID {
	if x == nil || !r.enter(x) {
		return 0
	}
	id := r.lowerType(x)
	r.depth--
	return id
}

// quietType lowers a type that is no use of it, such as a receiver's.
func (r *reader) quietType(x ast.Expr) facts.ExprID {
	refs := len(r.Refs)
	id := r.typ(x)
	r.Refs = r.Refs[:refs]
	return id
}

func (r *reader) lowerType(x ast.Expr) facts.ExprID {
	switch x := x.(type) {
	case *ast.Ident:
		name := r.Intern(x.Name)
		if builtIn := builtInType(x.Name); builtIn != "" && r.Bound(name) == 0 {
			return r.Literal(builtIn)
		}
		return r.refer(facts.UsesType, r.Name(name), x)
	case *ast.SelectorExpr:
		return r.refer(facts.UsesType, r.selector(x), x.Sel)
	case *ast.ParenExpr:
		return r.typ(x.X)
	case *ast.StarExpr:
		return r.Wrap(facts.Pointer, r.typ(x.X))
	case *ast.ArrayType:
		r.value(x.Len)
		return r.Add(facts.Expr{Op: facts.Sequence, X: r.typ(x.Elt)})
	case *ast.MapType:
		return r.Add(facts.Expr{Op: facts.MapOf, Y: r.typ(x.Key), X: r.typ(x.Value)})
	case *ast.ChanType:
		return r.Apply(facts.Generic, r.Literal("chan"), r.typ(x.Value))
	case *ast.IndexExpr, *ast.IndexListExpr:
		base, args := splitIndex(x)
		return r.instantiate(r.typ(base), args)
	case *ast.FuncType:
		return r.lambda(x, nil)
	case *ast.StructType:
		return r.anonymous(x.Fields)
	case *ast.InterfaceType:
		if x.Methods.NumFields() == 0 {
			return r.Literal("any")
		}
		return r.anonymous(x.Methods)
	case *ast.UnaryExpr: // ~T
		return r.typ(x.X)
	case *ast.BinaryExpr: // A | B
		return r.Either(r.typ(x.X), r.typ(x.Y))
	}
	return 0
}

// builtInType returns the one spelling of a predeclared type, or "".
func builtInType(name string) string {
	switch name {
	case "bool", "string", "error", "any", "comparable", "uintptr", "int", "int8", "int16", "int32", "int64",
		"uint", "uint8", "uint16", "uint32", "uint64", "float32", "float64", "complex64", "complex128":
		return name
	case "byte":
		return "uint8"
	case "rune":
		return "int32"
	}
	return ""
}

func (r *reader) instantiate(generic facts.ExprID, args []ast.Expr) facts.ExprID {
	mark := len(r.stack)
	for _, arg := range args {
		r.push(r.typ(arg))
	}
	return r.Apply(facts.Generic, generic, r.pop(mark)...)
}

// anonymous lowers a struct or interface type that has no name.
func (r *reader) anonymous(fields *ast.FieldList) facts.ExprID {
	mark := len(r.stack)
	for _, field := range fields.List {
		typ := r.typ(field.Type)
		if len(field.Names) == 0 {
			r.push(r.Add(facts.Expr{Op: facts.Named, Name: r.BareName(typ), X: typ}))
			r.push(typ)
		}
		for _, name := range field.Names {
			r.push(r.Add(facts.Expr{Op: facts.Named, Name: r.Intern(name.Name), X: typ}))
		}
		if field.Tag != nil {
			r.literal(field.Tag)
		}
	}
	return r.Apply(facts.Object, 0, r.pop(mark)...)
}

// lambda lowers a function literal, or with no body a function type.
func (r *reader) lambda(fn *ast.FuncType, body *ast.BlockStmt) facts.ExprID {
	r.OpenLambda()
	r.Return(r.signature(fn))
	if body != nil {
		r.statements(body.List)
	}
	return r.Close(0)
}

func (r *reader) typeParams(list *ast.FieldList) {
	if list == nil {
		return
	}
	// A bound may name any parameter of the list, so all are bound first.
	next := facts.ExprID(len(r.Exprs))
	for _, field := range list.List {
		for _, name := range field.Names {
			r.Bind(facts.TypeParam, r.Intern(name.Name), 0, 0)
		}
	}
	for _, field := range list.List {
		bound := r.typ(field.Type)
		for range field.Names {
			r.Exprs[next].X = bound
			next++
		}
	}
}

// signature binds a function's parameters and named results, and returns its result type.
func (r *reader) signature(fn *ast.FuncType) facts.ExprID {
	r.typeParams(fn.TypeParams)
	// All types come first, as a parameter hides none of them: func(url *url.URL).
	mark := len(r.stack)
	params, results := fieldsOf(fn.Params), fieldsOf(fn.Results)
	for _, fields := range [...][]*ast.Field{params, results} {
		for _, field := range fields {
			if rest, ok := field.Type.(*ast.Ellipsis); ok {
				r.push(r.typ(rest.Elt))
			} else {
				r.push(r.typ(field.Type))
			}
		}
	}
	for i, field := range params {
		op := facts.Param
		if _, ok := field.Type.(*ast.Ellipsis); ok {
			op = facts.RestParam
		}
		if len(field.Names) == 0 {
			r.Bind(op, 0, r.stack[mark+i], 0)
		}
		for _, name := range field.Names {
			r.Bind(op, r.Intern(name.Name), r.stack[mark+i], 0)
		}
	}
	firstResult := len(r.stack)
	for i, field := range results {
		typ := r.stack[mark+len(params)+i]
		for _, name := range field.Names {
			r.Bind(facts.Local, r.Intern(name.Name), typ, 0)
		}
		for range max(len(field.Names), 1) {
			r.push(typ)
		}
	}
	types := r.pop(firstResult)
	r.pop(mark)
	switch len(types) {
	case 0:
		return 0
	case 1:
		return types[0]
	}
	return r.Apply(facts.Tuple, 0, types...)
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}
