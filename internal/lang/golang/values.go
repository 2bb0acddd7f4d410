package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"goshawk/internal/facts"
)

// enter goes one level deeper, unless that is too deep. The caller lowers depth again.
func (r *reader) enter(node ast.Node) bool {
	if r.depth == maxDepth {
		r.Incomplete(facts.TooComplex, r.offset(node.Pos()))
		return false
	}
	r.depth++
	return true
}

func (r *reader) refer(kind facts.RefKind, id facts.ExprID, at *ast.Ident) facts.ExprID {
	r.Refer(kind, id, r.offset(at.NamePos))
	return id
}

// value lowers an expression and records what it reads and calls.
func (r *reader) value(x ast.Expr) facts.ExprID {
	if x == nil || !r.enter(x) {
		return 0
	}
	id := r.lowerValue(x)
	r.depth--
	return id
}

func (r *reader) lowerValue(x ast.Expr) facts.ExprID {
	switch x := x.(type) {
	case *ast.Ident:
		switch x.Name {
		case "_", "nil":
			return 0
		case "true", "false", "iota":
			return r.Literal("untyped")
		}
		return r.refer(facts.Reads, r.Name(r.Intern(x.Name)), x)
	case *ast.SelectorExpr:
		return r.refer(facts.Reads, r.selector(x), x.Sel)
	case *ast.BasicLit:
		if r.literal(x); x.Kind == token.STRING && len(x.Value) >= len(`""`) {
			return r.Quote("untyped", x.Value[1:len(x.Value)-1])
		}
		return r.Literal("untyped")
	case *ast.CallExpr:
		return r.call(x)
	case *ast.CompositeLit:
		return r.composite(x, 0)
	case *ast.FuncLit:
		return r.lambda(x.Type, x.Body)
	case *ast.ParenExpr:
		return r.value(x.X)
	case *ast.StarExpr:
		return r.value(x.X)
	case *ast.UnaryExpr:
		if x.Op == token.ARROW {
			return r.Wrap(facts.Element, r.value(x.X))
		}
		return r.value(x.X)
	case *ast.BinaryExpr:
		return r.binary(x)
	case *ast.IndexExpr:
		container := r.value(x.X)
		r.value(x.Index)
		return r.Wrap(facts.Element, container)
	case *ast.IndexListExpr:
		return r.instantiate(r.value(x.X), x.Indices)
	case *ast.SliceExpr:
		sliced := r.value(x.X)
		r.value(x.Low)
		r.value(x.High)
		r.value(x.Max)
		return sliced
	case *ast.TypeAssertExpr:
		operand := r.value(x.X)
		if x.Type == nil {
			return operand
		}
		return r.Wrap(facts.Cast, r.typ(x.Type))
	}
	return r.lowerType(x)
}

func (r *reader) literal(x *ast.BasicLit) {
	if x.Kind == token.STRING {
		r.Mark(facts.Quoted, r.offset(x.ValuePos), r.offset(x.End()))
	}
}

func (r *reader) selector(x *ast.SelectorExpr) facts.ExprID {
	if qualifier, ok := x.X.(*ast.Ident); ok {
		if name := r.Intern(qualifier.Name); slices.Contains(r.packages, name) {
			return r.Member(r.Name(name), r.Intern(x.Sel.Name))
		}
	}
	return r.Member(r.value(x.X), r.Intern(x.Sel.Name))
}

// binary reads a chain of operators in a loop, as generated sums can be very long.
func (r *reader) binary(x *ast.BinaryExpr) facts.ExprID {
	chain := append(make([]*ast.BinaryExpr, 0, 8), x)
	for left, ok := x.X.(*ast.BinaryExpr); ok; left, ok = left.X.(*ast.BinaryExpr) {
		chain = append(chain, left)
	}
	result := r.value(chain[len(chain)-1].X)
	for _, step := range slices.Backward(chain) {
		right := r.value(step.Y)
		switch step.Op {
		case token.LAND, token.LOR:
			r.Branch()
			fallthrough
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			result = r.Literal("untyped")
		case token.SHL, token.SHR:
		default:
			left := result
			if r.Exprs[result].Op == facts.Literal {
				result = right
			}
			if step.Op == token.ADD {
				result = r.Sum(result, left, right)
			}
		}
	}
	return result
}

func (r *reader) call(x *ast.CallExpr) facts.ExprID {
	if result, ok := r.builtInCall(x); ok {
		return result
	}
	callee, name := r.callee(x.Fun)
	mark := len(r.stack)
	for _, arg := range x.Args {
		r.push(r.value(arg))
	}
	if name == nil || r.Exprs[callee].Op.IsVariable() {
		return r.Apply(facts.Call, callee, r.pop(mark)...)
	}
	return r.Invoke(facts.Call, callee, r.pop(mark), r.offset(name.NamePos))
}

// callee lowers what is called. The name is nil unless a declaration may be meant.
func (r *reader) callee(fun ast.Expr) (facts.ExprID, *ast.Ident) {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return r.Name(r.Intern(fun.Name)), fun
	case *ast.SelectorExpr:
		return r.selector(fun), fun.Sel
	case *ast.IndexExpr:
		// f[x]() instantiates a function or picks from a table; only the resolver can tell.
		if _, nested := ast.Unparen(fun.X).(*ast.IndexExpr); !nested {
			generic, name := r.callee(fun.X)
			return r.Apply(facts.Generic, generic, r.typeOrValue(fun.Index)), name
		}
	case *ast.IndexListExpr:
		if _, nested := ast.Unparen(fun.X).(*ast.IndexListExpr); !nested {
			generic, name := r.callee(fun.X)
			return r.instantiate(generic, fun.Indices), name
		}
	}
	return r.value(fun), nil
}

func (r *reader) typeOrValue(x ast.Expr) facts.ExprID {
	if name, ok := x.(*ast.Ident); ok && builtInType(name.Name) != "" {
		return r.typ(x)
	}
	return r.value(x)
}

// builtInCall lowers conversions to unnamed types, and the built-in functions that no package redefines.
func (r *reader) builtInCall(x *ast.CallExpr) (result facts.ExprID, ok bool) {
	args := x.Args
	switch fun := ast.Unparen(x.Fun).(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType, *ast.StructType:
		result = r.Wrap(facts.Cast, r.typ(fun))
	case *ast.Ident:
		switch name := fun.Name; {
		case len(args) == 0 || r.Bound(r.Intern(name)) != 0:
			return 0, false
		case name == "make":
			result, args = r.Wrap(facts.Cast, r.typ(args[0])), args[1:]
		case name == "new":
			result, args = r.Wrap(facts.Cast, r.typeOrValue(args[0])), args[1:]
		case name == "append":
			result, args = r.value(args[0]), args[1:]
		case name == "len", name == "cap":
			result = r.Literal("int")
		case builtInType(name) != "":
			result = r.Literal(builtInType(name))
		default:
			return 0, false
		}
	default:
		return 0, false
	}
	for _, arg := range args {
		r.value(arg)
	}
	return result, true
}

// composite lowers T{...}. A literal inside another may leave its type implied.
func (r *reader) composite(x *ast.CompositeLit, implied facts.ExprID) facts.ExprID {
	whole := implied
	if x.Type != nil {
		whole = r.Wrap(facts.Cast, r.typ(x.Type))
	}
	_, isMap := x.Type.(*ast.MapType)
	_, isArray := x.Type.(*ast.ArrayType)
	var element facts.ExprID
	mark, form := len(r.stack), facts.Tuple
	for _, item := range x.Elts {
		var label facts.Str
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok && !isMap && !isArray {
				label, form = r.Intern(key.Name), facts.Object
				r.refer(facts.Writes, r.Member(whole, label), key)
			} else {
				r.value(pair.Key)
			}
			item = pair.Value
		}
		var value facts.ExprID
		if inner, ok := item.(*ast.CompositeLit); !ok || inner.Type != nil {
			value = r.value(item)
		} else if r.enter(inner) {
			if element == 0 {
				element = r.Wrap(facts.Element, whole)
			}
			value = r.composite(inner, element)
			r.depth--
		}
		if label != 0 {
			value = r.Add(facts.Expr{Op: facts.Named, Name: label, X: value})
		}
		if !isMap {
			r.push(value)
		}
	}
	return r.Written(whole, form, r.pop(mark)...)
}

// part returns value number i of an expression that gives several.
func (r *reader) part(x ast.Expr, whole facts.ExprID, i int) facts.ExprID {
	if _, isCall := ast.Unparen(x).(*ast.CallExpr); isCall {
		return r.Add(facts.Expr{Op: facts.Nth, X: whole, Y: facts.ExprID(i)})
	}
	if i == 0 {
		return whole
	}
	return r.Literal("bool")
}
