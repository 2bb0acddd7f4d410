package services

import (
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// invocation is a call, a construction or an annotation.
type invocation struct {
	operand
	callee facts.ExprID
	name   string
	args   []facts.ExprID
	site   Site
	// in is the declaration that holds it, or that it annotates.
	in        facts.DeclID
	annotates bool
	// controller is the class under whose path an annotated method is being judged: its own, or one that inherits it.
	controller index.Symbol
}

func newInvocation(o operand) *invocation {
	call := &invocation{operand: o, callee: o.id}
	if x := o.expr(); x.Op == facts.Call || x.Op == facts.New {
		call.callee, call.args = x.X, o.Items(x.List())
	}
	if callee := o.Exprs[call.callee]; callee.Op == facts.Generic {
		call.callee = callee.X
	}
	call.name = o.nameOf(call.callee)
	return call
}

func invocationAt(f frame, ref *facts.Ref) *invocation {
	call := newInvocation(f.operand(ref.Expr))
	call.site, call.in, call.annotates = f.site(ref.In, ref.Line), ref.In, ref.Kind == facts.Decorates
	return call
}

// object returns what stands before the name of a method, if anything does.
func (call *invocation) object() operand {
	if callee := call.Exprs[call.callee]; callee.Op == facts.Member {
		return call.operand.operand(callee.X)
	}
	return operand{}
}

// positional returns the arguments that have no name.
func (call *invocation) positional() (args list) {
	for _, id := range call.args {
		if call.Exprs[id].Op != facts.Named {
			args = append(args, call.frame.operand(id))
		}
	}
	return args
}

func (call *invocation) named(name string) operand {
	for _, id := range call.args {
		if x := call.Exprs[id]; x.Op == facts.Named && call.Text(x.Name) == name {
			return call.frame.operand(x.X)
		}
	}
	return operand{}
}

// receiver returns the value that a call is made on. If that is a handle, the call's name becomes the library's for it.
func (e *evaluator) receiver(call *invocation) value {
	object := call.object()
	if call.family == "ruby" && object.exists() && object.expr().Op == facts.Either && call.Exprs[object.expr().X].Op == facts.Self {
		if h := e.unqualified(call.unit, call.name); h != nil { // a bare name in a block
			return h
		}
	}
	if h := e.classClient(call); h != nil {
		return h
	}
	var holder value
	if object.exists() && call.expr().Op == facts.Call {
		if target := e.meaning(call.operand, (*link.Inquiry).Target); target.Sort == link.Declaration && !e.isGenerated(target.File) {
			return nil
		}
	}
	if object.exists() && call.expr().Op != facts.New {
		holder = e.eval(object)
		if h := e.handleOf(holder); h != nil {
			return h
		}
		if h := e.customary(call, holder); h != nil {
			return h
		}
		if _, isOpen := holder.(*hole); isOpen {
			return holder
		}
	}
	callee := e.eval(call.frame.operand(call.callee))
	h, isHandle := callee.(*handle)
	if !isHandle && !object.exists() {
		h = e.customary(call, callee)
	}
	if h == nil && call.callsParameter() {
		return e.passedMethod(call)
	} else if h == nil {
		return holder
	}
	if call.name = h.last; (h.isRoot || h.origin != nil) && h.rulesFor(h.last) == nil || h.origin != nil && !slices.Contains(h.objects, h.last) {
		call.name = calledItself
	}
	return h
}

// callsParameter reports whether a call is like send(url), where a caller supplies the function.
func (call *invocation) callsParameter() bool {
	return call.Exprs[call.callee].Op == facts.Param && call.callee != call.id && len(call.args) > 0
}

// passedMethod is receiver for a library's method that is passed as a value, as in retry(client.post, url).
// It returns a hole while a caller that may pass one is yet to be chosen, and otherwise nil.
func (e *evaluator) passedMethod(call *invocation) value {
	p, isFiled := call.params[call.callee]
	if !isFiled || p.of.expr != 0 {
		return nil
	}
	parameter := call.nameOf(call.callee)
	caller := e.callOf(call.frame, p.of)
	if caller == nil {
		return &hole{name: parameter, open: &choice{at: p.of}}
	}
	given := passed(caller, p, parameter)
	if !given.exists() || given.expr().Op != facts.Member {
		return nil
	}
	h, name := e.handleOf(e.eval(given.operand(given.expr().X))), given.nameOf(given.id)
	if h == nil || !slices.ContainsFunc(h.rulesFor(name), func(r *rule) bool { return r.action == requests }) {
		return nil
	}
	call.name = name
	return h
}

func (e *evaluator) call(call *invocation) value {
	if call.name == "routes!" {
		return call.positional()
	}
	switch answer := e.heirsAnswer(call.frame.operand(call.callee), call.id).(type) {
	case function:
		return e.result(answer, call)
	case *hole:
		return answer
	}
	on := e.receiver(call)
	if h, ok := on.(*handle); ok {
		return e.libraryCall(h, call)
	}
	target := e.meaning(call.operand, (*link.Inquiry).Target)
	if target.Sort != link.Declaration {
		if v := e.builtIn(call, on); v != nil {
			return v
		}
	}
	callee := e.eval(call.frame.operand(call.callee))
	if _, isClass := callee.(class); !isClass && target.Sort == link.Declaration {
		if f, isFunction := callee.(function); !isFunction || f.Symbol != target.Symbol {
			callee = e.meant(target)
		}
	}
	switch callee := callee.(type) {
	case class:
		if args := call.positional(); call.family == "go" && len(args) == 1 {
			return e.eval(args[0]) // a conversion
		}
		return e.construct(callee, call)
	case function:
		return e.result(callee, call)
	}
	return &hole{name: call.name}
}

// construct returns an instance. If its class extends a router or client whose constructor takes a prefix, so does it.
func (e *evaluator) construct(made class, call *invocation) value {
	if base := e.inherited(index.Symbol(made)); base != nil && slices.ContainsFunc(base.rulesFor(base.last), func(r *rule) bool { return r.action == refines }) {
		asBase := *call
		asBase.name = base.last
		return e.libraryCall(base.named(base.last), &asBase)
	}
	return instance(made)
}

// maxCalls bounds the calls, one inside another, that are followed to their results.
const maxCalls = 6

// result returns what a function returns for a call, or for any if that is nil.
func (e *evaluator) result(f function, call *invocation) value {
	inside := f.frame
	if call != nil {
		if e.nesting == maxCalls {
			e.doubts++
			return nil
		}
		e.nesting++
		defer func() { e.nesting-- }()
		inside.calls = &binding{f.place, call, f.calls}
	}
	if f.expr != 0 {
		return e.eval(inside.operand(f.Exprs[f.expr].X))
	}
	d := &f.Decls[f.Decl]
	v := e.given(inside, f.Decl)
	typ := d.Type
	if results := f.Exprs[typ]; results.Op == facts.Tuple && results.Y != 0 {
		typ = f.Items(results.List())[0]
	}
	return e.typed(v, inside.operand(typ), f.place, f.Text(d.Name))
}

// libraryCall returns the result of a library's function. Unless a rule says otherwise, an object's methods return it.
func (e *evaluator) libraryCall(h *handle, call *invocation) value {
	next := h.madeAt(call)
	for _, r := range h.rulesFor(call.name) {
		if r.traits[annotation] {
			continue
		}
		switch r.action {
		case refines:
			if parent := e.handleOf(e.eval(e.argument(call, r, "parent"))); parent != nil && parent.origin != nil {
				next.origin, next.scope = parent.origin, parent.scope
				next.scope = next.then(e.scopeOf(call, r))
			} else if next.scope = next.then(e.scopeOf(call, r)); h.origin == nil {
				next.made = len(next.steps)
			}
		case passes:
			return e.eval(e.argument(call, r, "path"))
		case includes:
			return e.included(call, e.argument(call, r, "path"), next)
		case readsEnv:
			return e.environment(call, r)
		case requests, emits:
			return &hole{name: call.name}
		default:
		}
		next.isUnscoped = r.traits[unscoped]
		if r.traits[fresh] {
			next.origin, next.scope = new(call.at(call.id)), scope{}
		}
		return next
	}
	if h.isObject || slices.Contains(h.objects, call.name) {
		return next
	}
	return &hole{name: call.name}
}

// madeAt returns a handle as an object, which a call makes unless it is one already.
func (h *handle) madeAt(call *invocation) *handle {
	made := *h
	if made.last, made.isRoot, made.isObject = "", false, true; h.origin == nil {
		made.origin = new(call.at(call.id))
	}
	return &made
}

func (e *evaluator) environment(call *invocation, r *rule) value {
	name := e.texts(e.argument(call, r, "path")).first()
	variable := &hole{name: name, env: name}
	if otherwise, isText := e.eval(e.argument(call, r, "default")).(texts); isText {
		return unite(variable, otherwise)
	}
	return variable
}

// argument returns the first of the arguments that a rule gives a role, if the call has any of them.
func (e *evaluator) argument(call *invocation, r *rule, role string) operand {
	found, _ := e.seek(call, r.options[role])
	return found
}

// seek is argument for some selectors. If it finds nothing, doubt is an argument that may hold it, or nil.
func (e *evaluator) seek(call *invocation, selectors []string) (found operand, doubt *hole) {
	args := call.positional()
	for _, selector := range selectors {
		head, key, _ := strings.Cut(strings.TrimSuffix(selector, "?"), ".")
		number, err := strconv.Atoi(head)
		if head == "last" {
			number, err = len(args)-1, nil
		}
		var holders list
		switch {
		case err != nil:
			found, holders, key = call.named(head), args, head
		case number < 0 || number >= len(args):
		case key == "":
			found = args[number]
		default:
			holders = args[number : number+1]
		}
		for i := 0; i < len(holders) && !found.exists(); i++ {
			var unsure *hole
			held, last := e.eval(holders[i]), key
			if outer, inner, isDeep := strings.Cut(key, "."); isDeep {
				held, last = e.memberOf(held, outer), inner
			}
			switch holder := held.(type) {
			case record:
				found, unsure = e.field(holder, last)
			case *hole:
				unsure = holder
			}
			if err == nil && unsure != nil {
				doubt = unsure
			}
		}
		if found.exists() && e.plays(found, selector, len(selectors) > 1) {
			return found, nil
		}
		found = operand{}
	}
	return operand{}, doubt
}

// plays reports whether an argument fills a role. One that is marked with "?" must look like a
// path, and among several selectors the empty string yields to the next.
func (e *evaluator) plays(argument operand, selector string, hasRivals bool) bool {
	optional := strings.HasSuffix(selector, "?")
	if !optional && !hasRivals {
		return true
	}
	switch v := e.eval(argument).(type) {
	case texts:
		return optional || len(v) != 1 || v[0].String() != ""
	case list:
		return !optional || len(v) > 0 && e.plays(v[0], selector, false)
	case *hole:
		return !optional || v.env != "" || argument.expr().Op != facts.Call && mentions(v.name, "path", "prefix", "base", "url", "root", "point") ||
			argument.family == "jvm" && mentions(v.name, "topic")
	}
	return !optional
}

// mentions reports whether a name holds one of some words, in any letter case.
func mentions(name string, words ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

func (l list) first() operand {
	if len(l) == 0 {
		return operand{}
	}
	return l[0]
}

// word returns an argument that is a string or names a class, or "".
func (e *evaluator) word(o operand) string {
	switch v := e.eval(o).(type) {
	case texts:
		return strings.ReplaceAll(v.first(), `\\`, `\`)
	case class:
		f := e.frameOf(v.File)
		return qualify(f.Text(f.Package), f.Text(f.Decls[v.Decl].Name))
	case outside:
		return string(v)
	}
	return ""
}
