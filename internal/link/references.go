package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// node returns the declaration of the home file that stands in the graph for one that may be no node.
func (r *resolver) node(id facts.DeclID) Symbol {
	for id != 0 && !r.home.Decls[id].IsNode() {
		id = r.home.Decls[id].Parent
	}
	return Symbol{r.home.id, id}
}

// end returns the node of the project that a value names, if it names one.
func (r *resolver) end(v value) (Symbol, bool) {
	if !v.isDeclared() || v.isOutside() {
		return Symbol{}, false
	}
	if v.marks&isPlain != 0 {
		return v.symbol(), true
	}
	if v = r.definition(v); !v.found() {
		return Symbol{}, false
	}
	_, d := r.decl(v.symbol())
	return v.symbol(), d.IsNode()
}

// emit adds an edge. Only calls are repeated, and only they may loop.
func (r *resolver) emit(e Edge) {
	if e.Type > MayCall && !r.everyUse {
		key := mix(uint64(e.From.File)<<32|uint64(e.From.Decl), mix(uint64(e.To.File)<<32|uint64(e.To.Decl), uint64(e.Type)))
		if _, isNew := r.emitted.add(key); !isNew || e.From == e.To {
			return
		}
	}
	r.result.Edges = append(r.result.Edges, e)
}

// emitTo adds an edge from a reference to the node that a value names, if there is one.
func (r *resolver) emitTo(ref *facts.Ref, t EdgeType, v value, via Strategy) {
	to, ok := r.end(v)
	if !ok {
		return
	}
	e := Edge{From: r.node(ref.In), To: to, Type: t, Strategy: via, Line: ref.Line, Expr: ref.Expr}
	if t == Decorates {
		e.From, e.To = e.To, e.From
	}
	r.emit(e)
	// An import of a package or namespace names no file, so the files that it is used for stand in.
	if p := r.home.policy; via == ByImport && (p.folderPackages || p.namespaces && !p.includes) {
		r.emit(Edge{From: r.node(0), To: Symbol{File: to.File}, Type: Imports, Strategy: ByImport, Line: ref.Line})
	}
}

func (r *resolver) linkImports() {
	for _, imp := range r.home.Imports {
		target := r.module(r.home, imp, asType)
		if imp.Name != 0 {
			if member := r.importValue(r.home, imp, asValue); member.form == wholeFile || target.form != wholeFile {
				target = member
			}
		}
		if target.form == overloads {
			target = r.items(target.list)[0]
		}
		isBlank := target.form == folderPackage && r.home.Text(imp.As) == "_"
		isSpread := target.isModule() && r.home.policy.namespaces && !r.home.policy.modulesAreTypes
		if target.form == wholeFile || isBlank || target.form == declared && !target.isOutside() && !isSpread {
			r.emit(Edge{From: r.node(0), To: Symbol{File: target.file}, Type: Imports, Strategy: ByImport, Line: imp.Line})
		}
	}
}

func (r *resolver) linkReferences() {
	u := r.home
	for i := range u.Refs {
		ref := &u.Refs[i]
		named := u.Exprs[ref.Expr]
		if named.Op == facts.Call {
			named = u.Exprs[named.X]
		}
		if server := servedBy(u, named); server != nil {
			r.linkServed(ref, server, u.Text(named.Name))
			continue
		}
		switch ref.Kind {
		case facts.Calls:
			r.linkCall(ref)
		case facts.UsesType:
			r.linkUse(ref, r.eval(u, ref.Expr, asType))
		case facts.Reads, facts.Writes:
			v := r.eval(u, ref.Expr, asValue)
			r.linkUse(ref, v)
			if u.policy.linkMagic != nil && named.Op == facts.Member && v.form != declared && v.form != namespace {
				u.policy.linkMagic(r, ref, named)
			}
		case facts.Throws:
			if thrown := r.item(u, ref.Expr); thrown.form == instance {
				r.emitTo(ref, Throws, thrown, ByType)
			}
		case facts.Decorates:
			r.linkDecorator(ref)
		}
	}
}

func (r *resolver) linkUse(ref *facts.Ref, v value) {
	switch {
	case v.form == union || v.form == overloads:
		alternatives := r.items(v.list)
		for _, alternative := range alternatives[:min(len(alternatives), maxGuesses)] {
			r.linkUse(ref, alternative)
		}
	case v.form != declared || v.isOutside() || v.isModule() && !r.home.policy.modulesAreTypes:
	case v.isCallable() && !r.isProperty(v):
		if ref.Kind == facts.Reads {
			r.emitTo(ref, CallReference, v, v.via)
		} else {
			r.emitTo(ref, Usage, v, v.via)
		}
	case !v.isVariable() && !v.isCallable() && v.declKind() != facts.Table || ref.Kind == facts.UsesType:
		r.emitTo(ref, Usage, v, v.via)
	case ref.Kind == facts.Writes:
		r.emitTo(ref, Writes, v, v.via)
	default:
		r.emitTo(ref, Reads, v, v.via)
	}
}

func (r *resolver) linkDecorator(ref *facts.Ref) {
	id := ref.Expr
	if e := r.home.Exprs[id]; e.Op == facts.Call || e.Op == facts.New {
		id = e.X
	}
	v := r.eval(r.home, id, asType)
	if v.form != declared {
		v = r.eval(r.home, id, asValue)
	}
	if v.form == declared {
		r.emitTo(ref, Decorates, v, v.via)
	}
}

func (r *resolver) linkCall(ref *facts.Ref) {
	u := r.home
	e := u.Exprs[ref.Expr]
	if callee := u.Exprs[e.X]; callee.Op == facts.Generic {
		if table := r.eval(u, callee.X, asCallee); table.isVariable() { // table[key](), which only looks generic
			r.emitTo(ref, Reads, table, table.via)
		}
	}
	named := r.callee(u, e)
	if named.isVariable() && !u.policy.dynamic {
		r.emitTo(ref, Reads, named, named.via)
		return
	}
	target := r.target(u, ref.Expr)
	switch {
	case named.isVariable() && (target.form != declared && target.form != union || r.holdsMadeFunction(named)):
		// The function is known only by the variable that holds it.
		if named.declKind() == facts.Variable {
			r.emitTo(ref, Calls, named, named.via)
		} else {
			r.emitTo(ref, Reads, named, named.via)
		}
	case !target.known() && !named.known():
		r.guess(ref, e)
		r.linkStray(ref, e, named)
	case named.form == foreign, named.isCallable() && named.isOutside() && target.isOutside(), named.form == function && u.policy.linkMagic != nil:
		r.linkStray(ref, e, named)
	default:
		unresolved, bound := len(r.result.Unresolved), false
		targets := r.alternatives(&target)
		for i, f := range targets {
			if f.form == declared && slices.ContainsFunc(targets[:i], func(earlier value) bool { return earlier.form == declared && earlier.symbol() == f.symbol() }) {
				continue
			}
			twins := r.amongTwins(ref, f)
			for _, f := range r.alternatives(&twins) {
				r.linkTarget(ref, f, target.via)
				bound = bound || f.form == declared
			}
		}
		if bound { // beside what it may also call
			r.result.Unresolved = r.result.Unresolved[:unresolved]
		}
		if named.isType() && (target.form != declared || target.symbol() != named.symbol()) {
			r.emitTo(ref, Usage, named, named.via)
		}
	}
}

// holdsMadeFunction reports whether a variable is given its function by a call, as in shout = cached(speak).
func (r *resolver) holdsMadeFunction(variable value) bool {
	u, d := r.decl(variable.symbol())
	return d.Kind == facts.Variable && u.Exprs[d.Value].Op == facts.Call && !r.valueOf(variable).isType()
}

func (r *resolver) linkTarget(ref *facts.Ref, f value, via Strategy) {
	switch {
	case f.form == overloads:
		candidates := r.items(f.list)
		before := len(r.result.Edges)
		for _, c := range candidates[:min(len(candidates), maxGuesses)] {
			r.emitTo(ref, MayCall, c, ByNameAlone)
		}
		if len(r.result.Edges) > before {
			u, d := r.decl(candidates[0].symbol())
			r.unresolved(ref, u.Text(d.Name))
		}
	case f.form != declared:
	case f.isType() && (r.home.policy.conversions || r.home.policy.plainTypes && f.declKind() >= facts.Enum):
		r.emitTo(ref, Usage, f, via)
	default:
		r.emitTo(ref, Calls, f, via)
	}
}

func (r *resolver) unresolved(ref *facts.Ref, name string) {
	r.result.Unresolved = append(r.result.Unresolved, Unresolved{In: r.node(ref.In).Decl, Name: strings.Clone(name), Line: ref.Line})
}

// Limits on guessing at one call.
const (
	maxGuesses  = 5  // MAY_CALL edges
	maxExamined = 24 // namesakes whose parameters are counted
)

// guess handles a call of a name on something unknown. If the project has
// functions of that name, the nearest that take its arguments may be meant.
func (r *resolver) guess(ref *facts.Ref, call facts.Expr) {
	u := r.home
	callee, isMember := calledMember(u, call)
	if !isMember && callee.Op != facts.Name {
		return
	}
	name, count := u.word(callee.Name), len(u.Items(call.List()))
	if u.policy.exactArity && r.everyValueHas(u, name) {
		return
	}
	nearest := r.callablesNamed(name)
	if len(nearest) == 0 {
		return
	}
	r.unresolved(ref, name.text)
	if strings.HasPrefix(name.text, "[") {
		return // indexing something unknown is almost always a library's
	}
	guesses := 0
	for _, f := range nearest {
		_, flags := r.tree.Traits(f.symbol())
		isMethod := f.declKind() == facts.Method || flags.Has(facts.Extends) || u.policy.modulesAreTypes
		if guesses < maxGuesses && (isMethod || !isMember) && (u.policy.dynamic || r.takes(f, count)) {
			r.emitTo(ref, MayCall, f, ByNameAlone)
			guesses++
		}
	}
}

// linkStray handles a call that is bound to nothing in the project, where the project may receive it all the same.
func (r *resolver) linkStray(ref *facts.Ref, call facts.Expr, named value) {
	u := r.home
	callee, isMember := calledMember(u, call)
	if !isMember {
		return
	}
	before := len(r.result.Unresolved)
	switch {
	case named.isCallable() && u.policy.libraryMethods != nil && u.policy.extensionFunctions:
		r.linkTarget(ref, r.hiddenExtension(u, call, callee), ByNameAlone)
	case named.form == foreign && u.policy.duckTyped:
		r.linkTarget(ref, r.inSubtypes(r.receiver(u, callee.X, asCallee), u.word(callee.Name)), ByNameAlone)
	}
	if u.policy.linkMagic != nil && len(r.result.Unresolved) == before {
		u.policy.linkMagic(r, ref, callee)
	}
}

// inSubtypes returns, as mere candidates, the methods of a name that the subtypes of a receiver's type declare.
func (r *resolver) inSubtypes(receiver value, name word) value {
	mark := len(r.stack)
	t := r.instantiate(receiver)
	// PHP's interfaces have many heirs to go through, and linkMagic lists such a call anyway.
	isListed := r.home.policy.linkMagic != nil && t.declKind() == facts.Interface && t.marks&isSelf == 0
	if t.form == instance && !t.isOutside() && t.marks&isSuper == 0 && !isListed && !r.flagsOf(t).Has(facts.Final) {
		for _, f := range r.callablesNamed(name) {
			if holder := r.typeAround(f); holder.form == instance {
				if _, steps := r.viewAs(holder, t); steps > 0 {
					r.push(f)
				}
			}
		}
	}
	return r.overloadsOf(r.pop(mark)...)
}

// typeAround returns an instance of the type in which a member is declared, or none.
func (r *resolver) typeAround(member value) value {
	u, d := r.decl(member.symbol())
	return r.selfOf(u, d.Parent, r.declIn(u, d.Parent))
}

func (r *resolver) callablesNamed(name word) []value { return r.callablesIn(r.home.policy, name) }

// callablesIn remembers nearestCallables.
func (r *resolver) callablesIn(p *policy, name word) []value {
	return r.items(r.remember(question(ofGuess, 0, r.home.id, name.hash^p.familyHash), func() value { return r.nearestCallables(p, name) }).list)
}

// nearestCallables lists the functions of a name, working outwards from the home file.
func (r *resolver) nearestCallables(p *policy, name word) value {
	u := r.home
	r.clues.add(nameClue(anywhere, p, name))
	all, mark := r.namesakes(p, name, &r.declared), len(r.stack)
	above := firstFrom(all, u.id)
	below := above - 1
	// next moves an index on to a function that has the name.
	next := func(i, step int) int {
		for ; i >= 0 && i < len(all); i += step {
			n := &all[i]
			if n.kind.IsCallable() && !n.flags.Has(facts.Prototype) && (!n.flags.Has(facts.FileLocal) || n.File == u.id) {
				if _, named := r.place(n, name); named {
					break
				}
			}
		}
		return i
	}
	for len(r.stack)-mark < maxExamined && (below >= 0 || above < len(all)) {
		switch below, above = next(below, -1), next(above, 1); {
		case above < len(all) && (below < 0 || r.nearness(u, all[above].File) >= r.nearness(u, all[below].File)):
			r.push(all[above].value())
			above++
		case below >= 0:
			r.push(all[below].value())
			below--
		}
	}
	return value{form: tuple, list: r.listOf(r.pop(mark)...)}
}
