package facts

type scopeKind uint8

const (
	declScope scopeKind = iota
	lambdaScope
	blockScope
)

// scope is an open declaration, lambda or block.
type scope struct {
	kind         scopeKind
	sealed       bool   // a lambda that, like a declaration, does not see the variables around it
	hoistsFrom   ExprID // if not zero, bindings here also hold before their place in the text, from this expression on
	decl         DeclID // the innermost declaration
	function     int    // the innermost scope that is no block
	firstExpr    ExprID
	firstBinding int
	firstPending int
	firstRef     int
	result       ExprID // what a lambda returns
}

// binding is a name bound in an open scope, with the binding that it hides.
type binding struct {
	name   Str
	hidden ExprID
	// outlives says that it still holds after the block that it is made in.
	outlives bool
}

// meaning caches what a string stands for at the place being read.
type meaning struct {
	bound   ExprID // the visible local variable
	free    ExprID // the latest Name expression
	literal ExprID
}

func (b *Builder) top() *scope { return &b.scopes[len(b.scopes)-1] }

// Current returns the innermost open declaration.
func (b *Builder) Current() DeclID { return b.top().decl }

// Depth returns the number of open declarations, lambdas and blocks.
func (b *Builder) Depth() int { return len(b.scopes) - 1 }

// InFunction reports whether a variable made here is local to a function or lambda.
func (b *Builder) InFunction() bool {
	s := &b.scopes[b.top().function]
	return s.kind == lambdaScope || b.Decls[s.decl].Kind.IsCallable()
}

// Declare adds a declaration that has nothing inside it to the innermost open
// one. Inside a function its name is bound like a local variable's.
func (b *Builder) Declare(d Decl) DeclID {
	id := DeclID(len(b.Decls))
	d.Parent = b.Current()
	b.Decls = append(b.Decls, d)
	switch {
	case d.Name == 0:
	case b.InFunction():
		b.bind(d.Name, b.Declared(id))
	case d.Parent != 0 && d.Kind == Field && b.meanings[d.Name].bound != 0 && b.Exprs[b.meanings[d.Name].bound].Op == Local:
		b.bind(d.Name, 0) // a field of a local class hides the function's variable
	}
	return id
}

// Open declares d and makes it the innermost open declaration, until Close.
func (b *Builder) Open(d Decl) DeclID {
	id := b.Declare(d)
	b.push(declScope, id)
	return id
}

// Enter makes a declaration that was made earlier the innermost open one, until Close.
func (b *Builder) Enter(id DeclID) { b.push(declScope, id) }

// OpenLambda starts an anonymous function, until Close.
func (b *Builder) OpenLambda() { b.push(lambdaScope, b.Current()) }

// Seal hides the variables around the lambda just opened from BoundInside.
func (b *Builder) Seal() { b.top().sealed = true }

// OpenBlock starts a block with variables of its own, until Close.
func (b *Builder) OpenBlock() { b.push(blockScope, b.Current()) }

func (b *Builder) push(kind scopeKind, decl DeclID) {
	function := len(b.scopes)
	if kind == blockScope {
		function = b.top().function
	}
	b.scopes = append(b.scopes, scope{kind: kind, decl: decl, function: function,
		firstExpr: ExprID(len(b.Exprs)), firstBinding: len(b.bindings), firstPending: len(b.pending), firstRef: len(b.Refs)})
}

// Close ends the innermost declaration, lambda or block at an offset. For a
// lambda it returns the Lambda expression.
func (b *Builder) Close(end uint32) ExprID {
	if len(b.scopes) == 1 {
		return 0
	}
	s := *b.top()
	if s.hoistsFrom != 0 {
		b.hoist(s.hoistsFrom, s.firstExpr)
	}
	b.scopes = b.scopes[:len(b.scopes)-1]
	if s.kind == blockScope {
		b.closeBlock(s.firstBinding)
		return 0
	}
	b.unbind(s.firstBinding)
	params, typeParams := b.takeParams(s.firstPending)
	if s.kind == lambdaScope {
		if len(b.Refs) > s.firstRef {
			b.Add(Expr{Op: Body, X: s.firstExpr})
		}
		return b.Add(Expr{Op: Lambda, X: s.result, Y: ExprID(params)})
	}
	d := &b.Decls[s.decl]
	d.End, d.Params, d.TypeParams = end, max(d.Params, params), max(d.TypeParams, typeParams)
	return 0
}

// unbind drops the bindings from first on.
func (b *Builder) unbind(first int) {
	for i := len(b.bindings) - 1; i >= first; i-- {
		b.meanings[b.bindings[i].name].bound = b.bindings[i].hidden
	}
	b.bindings = b.bindings[:first]
}

// hoist binds the names that were used in the closing scope before it declared them.
func (b *Builder) hoist(from, first ExprID) {
	for id := from; int(id) < len(b.Exprs); id++ {
		if e := &b.Exprs[id]; e.Op == Name {
			if bound := b.meanings[e.Name].bound; bound >= first {
				*e = Expr{Op: Same, Name: e.Name, X: bound}
			}
		}
	}
}

func (b *Builder) takeParams(first int) (params, typeParams List) {
	pending := b.pending[first:]
	b.pending = b.pending[:first]
	var types []ExprID
	values := pending[:0]
	for _, id := range pending {
		if b.Exprs[id].Op == TypeParam {
			types = append(types, id)
		} else {
			values = append(values, id)
		}
	}
	return b.List(values...), b.List(types...)
}

// Bind makes a Local, a parameter or a TypeParam visible until its scope
// closes. Parameters join those of the innermost declaration or lambda, in order.
func (b *Builder) Bind(op Op, name Str, typ, value ExprID) ExprID {
	id := b.Add(Expr{Op: op, Name: name, X: typ, Y: value})
	if op != Local {
		b.pending = append(b.pending, id)
	}
	if name != 0 {
		b.bind(name, id)
	}
	return id
}

func (b *Builder) bind(name Str, id ExprID) {
	b.bindings = append(b.bindings, binding{name: name, hidden: b.meanings[name].bound})
	b.meanings[name].bound = id
}

// Hoisting makes the innermost scope's bindings hold from its very start, as in a JavaScript block.
func (b *Builder) Hoisting() { b.top().hoistsFrom = b.top().firstExpr }

// HoistingInFunction is Hoisting for the innermost function or lambda, whatever blocks are open in it.
func (b *Builder) HoistingInFunction() {
	s := &b.scopes[b.top().function]
	s.hoistsFrom = s.firstExpr
}

// HoistingFromHere is Hoisting that leaves out what has been read, such as the signature of a Python function.
func (b *Builder) HoistingFromHere() { b.top().hoistsFrom = ExprID(len(b.Exprs)) }

// Bound returns the local variable that a name means here, or zero.
func (b *Builder) Bound(name Str) ExprID { return b.meanings[name].bound }

// BoundHere reports whether the innermost scope itself binds a name.
func (b *Builder) BoundHere(name Str) bool {
	return b.meanings[name].bound >= b.top().firstExpr && b.meanings[name].bound != 0
}

// BoundInside is Bound for languages in which a declaration does not see the variables around it.
func (b *Builder) BoundInside(name Str) ExprID {
	if bound := b.Bound(name); bound >= b.innermostDecl().firstExpr {
		return bound
	}
	return 0
}

func (b *Builder) innermostDecl() *scope {
	at := len(b.scopes) - 1
	for b.scopes[at].kind != declScope && !b.scopes[at].sealed {
		at--
	}
	return &b.scopes[at]
}

// Name returns the expression for a bare name used here.
func (b *Builder) Name(name Str) ExprID {
	if bound := b.Bound(name); bound != 0 {
		return bound
	}
	return b.FreeName(name)
}

// FreeName is Name where no local variable can be meant, as in the call of a Java method.
func (b *Builder) FreeName(name Str) ExprID {
	if name == 0 {
		return 0
	}
	m := &b.meanings[name]
	want := Expr{Op: Name, Name: name, X: ExprID(b.Current())}
	if b.Exprs[m.free] != want {
		m.free = b.Add(want)
	}
	return m.free
}

// Receiver returns the expression for Self or Super used here.
func (b *Builder) Receiver(op Op) ExprID { return b.Add(Expr{Op: op, X: ExprID(b.Current())}) }

// Return records a value that the innermost function or lambda returns.
func (b *Builder) Return(value ExprID) {
	if s := &b.scopes[b.top().function]; s.kind == lambdaScope {
		s.result = b.Either(s.result, value)
	} else if s.decl != 0 {
		b.Decls[s.decl].Value = b.Either(b.Decls[s.decl].Value, value)
	}
}

// InLambda reports whether the innermost function is an anonymous one.
func (b *Builder) InLambda() bool { return b.scopes[b.top().function].kind == lambdaScope }

// Restore makes a name mean again what Bound once returned for it.
func (b *Builder) Restore(name Str, bound ExprID) { b.bind(name, bound) }
