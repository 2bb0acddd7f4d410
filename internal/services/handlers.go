package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// findHandlers gives a route its handlers, or the controller and action that name one. It reports false if the call is no route.
func (v *surveyor) findHandlers(route *served, own *scope, on *handle, call *invocation, r *rule) bool {
	if call.annotates {
		route.handlers = v.withOverriders(call.site)
		if call.Decls[call.in].Kind.IsType() {
			route.handlers = v.classHandlers(call.site.In)
		}
		d := &call.Decls[call.in]
		name := call.Text(d.Name)
		if on.style == "strawberry" {
			root := slices.IndexFunc(rootTypes, func(root string) bool { return strings.HasSuffix(call.Text(call.Decls[d.Parent].Name), root) })
			if root < 0 {
				return false
			}
			name, own.methods = camelCase(name), []string{strings.ToUpper(rootTypes[root])}
		}
		if on.protocol == GraphQL && own.steps == nil {
			own.steps = []texts{literal(name)}
		}
		return true
	}
	given := v.argument(call, r, "handler")
	if on.style == "rails" {
		return v.findRailsAction(route, own, call, v.word(given))
	}
	if given.exists() && given == v.argument(call, r, "path") {
		given = operand{}
	}
	if fields, isRecord := v.eval(given).(record); isRecord && fields.of == nil {
		inner, _ := v.field(fields, "uses")
		if !inner.exists() {
			inner, _ = v.field(fields, "handler")
		}
		given = inner
	}
	if target, isText := v.eval(given).(texts); isText && on.style != "" {
		controller, action, both := strings.Cut(strings.NewReplacer(`\\`, `\`, "::", "@", ":", "@").Replace(target.first()), "@")
		if route.action = controller; both {
			own.controller, route.action = controller, action
		}
		return true
	}
	route.handlers = v.handlersOf(given, call)
	return given.exists() || !r.traits[handled]
}

// findRailsAction reads "c#a", as an option or after an arrow, or else takes the action from the path.
func (v *surveyor) findRailsAction(route *served, own *scope, call *invocation, target string) bool {
	if len(call.args) > 0 && own.steps == nil && call.name != "root" {
		if arrow := call.Exprs[call.args[0]]; arrow.Op == facts.Named {
			own.steps, target = []texts{literal(call.Text(arrow.Name))}, v.word(call.frame.operand(arrow.X))
		}
	}
	route.action = v.word(call.named("action"))
	if controller, action, both := strings.Cut(target, "#"); both {
		own.controller, route.action = cmp.Or(controller, own.controller), action
	} else if route.action == "" && own.steps != nil && !call.named("to").exists() {
		spelled := strings.Trim(own.steps[0].first(), "/")
		last := strings.LastIndexByte(spelled, '/')
		own.controller, route.action = cmp.Or(own.controller, spelled[:max(last, 0)]), spelled[last+1:]
	}
	return own.steps != nil || call.name == "root"
}

// handlersOf returns the code that an argument stands for, looking through the wrappers around it.
func (e *evaluator) handlersOf(given operand, call *invocation) []Handler {
	if e.steps++; !given.exists() || given.id == 0 || e.steps > maxSteps {
		return nil
	}
	switch x := given.expr(); x.Op {
	case facts.Local:
		if op := given.Exprs[x.Y].Op; op == facts.Call || op == facts.Local {
			if wrapped := e.handlersOf(given.operand(x.Y), call); wrapped != nil {
				return wrapped
			}
		}
	case facts.Call:
		if wrapped := e.wrappedHandlers(newInvocation(given), call); wrapped != nil {
			return wrapped
		}
	default:
	}
	switch held := e.eval(given).(type) {
	case function:
		if held.expr == 0 {
			return e.withOverriders(held.site(held.Decl, held.Decls[held.Decl].StartLine))
		}
		if named := e.variableAt(given); named != nil {
			return named
		}
		return []Handler{held.anonymous(call)}
	case class:
		return e.classHandlers(index.Symbol(held))
	case instance:
		return e.classHandlers(index.Symbol(held))
	case record:
		if typ, ok := held.of.(instance); ok {
			return e.classHandlers(index.Symbol(typ))
		}
	case list:
		if len(held) > 0 {
			return e.handlersOf(held[len(held)-1], call)
		}
	}
	return e.variableAt(given)
}

// passedHandlers returns the functions that a wrapper's caller passes, and that the wrapper's own anonymous handler calls.
func (e *evaluator) passedHandlers(own operand, caller *invocation) (found []Handler) {
	if !own.exists() || own.expr().Op != facts.Lambda {
		return nil
	}
	for _, x := range own.Exprs[own.firstIn(own.id):own.id] {
		if p, isParam := own.params[x.X]; x.Op == facts.Call && isParam && p.of.expr == 0 && e.chosen[p.of].call == caller {
			args := caller.positional()
			if p.number == len(own.Items(own.Decls[p.of.Decl].Params))-1 && len(args) > 0 && args[len(args)-1].expr().Op == facts.Lambda {
				found = append(found, e.handlersOf(args[len(args)-1], caller)...) // a trailing block, after any defaults
			} else {
				found = append(found, e.handlersOf(passed(caller, p, own.Text(own.Exprs[x.X].Name)), caller)...)
			}
		}
	}
	return found
}

// variableAt returns the variable that an expression names, if a call gives it its value, as in show = guarded(…).
func (e *evaluator) variableAt(o operand) []Handler {
	if m := e.meaning(o, (*link.Inquiry).Value); m.Sort == link.Declaration {
		f := e.frameOf(m.File)
		if d := &f.Decls[m.Decl]; d.Value != 0 && d.IsNode() {
			return []Handler{{Site: Site{m.Symbol, d.StartLine}}}
		}
	}
	return nil
}

// anonymous returns the lines of an anonymous function, in the declaration around it.
func (f function) anonymous(call *invocation) Handler {
	site := call.site
	if body := f.Exprs[f.expr-1]; body.Op == facts.Body && (f.unit != call.unit || f.expr > call.id || f.calls != call.calls || len(f.around(f.expr)) != len(f.around(call.id))) {
		for id := f.expr - 1; id >= body.X; id-- {
			if ref := f.refTo(id); ref != nil {
				site = f.site(ref.In, ref.Line)
			}
		}
	}
	return Handler{Site: site, EndLine: max(site.Line, f.lastLine(f.expr))}
}

// wrappedHandlers returns the function that a call wraps or binds, or else the project's function that makes the handler.
func (e *evaluator) wrappedHandlers(wrapper, call *invocation) []Handler {
	if wrapper.name == "bind" || wrapper.name == "as_view" {
		return e.handlersOf(wrapper.object(), call)
	}
	var maker function
	if m := e.meaning(wrapper.operand, (*link.Inquiry).Target); m.Sort == link.Declaration {
		maker, _ = e.meant(m).(function)
	}
	for i, arg := range slices.Backward(wrapper.positional()) {
		if _, isFunction := e.eval(arg).(function); isFunction || arg.expr().Op == facts.Call || maker.takesHandler(i) {
			if inner := e.handlersOf(arg, call); inner != nil {
				return inner
			}
		}
	}
	if maker.unit != nil && !maker.Decls[maker.Decl].Flags.Has(facts.Constructor) {
		return []Handler{{Site: maker.site(maker.Decl, maker.Decls[maker.Decl].StartLine)}}
	}
	return nil
}

// takesHandler reports whether the type of a parameter shows a function to be a middleware around that argument.
func (f function) takesHandler(number int) bool {
	if f.unit == nil || f.expr != 0 {
		return false
	}
	params := f.Items(f.Decls[f.Decl].Params)
	if number >= len(params) {
		return false
	}
	typ := f.operand(f.Exprs[params[number]].X)
	return typ.expr().Op == facts.Member && slices.Contains([]string{"Handler", "HandlerFunc"}, f.nameOf(typ.id)) && f.nameOf(typ.expr().X) == "http"
}

// withOverriders returns a method as a handler, and if it is abstract those that implement it.
func (e *evaluator) withOverriders(site Site) []Handler {
	handlers := []Handler{{Site: site}}
	if _, flags := e.Traits(site.In); flags.Has(facts.Abstract) {
		for _, overrider := range e.Sites(site.In, index.In, 1<<link.Override) {
			handlers = append(handlers, e.handlerAt(overrider.Other))
		}
	}
	return handlers
}

func (e *evaluator) handlerAt(s index.Symbol) Handler {
	return Handler{Site: Site{s, e.Outline(s.File).Decls[s.Decl].StartLine}}
}

// classHandlers returns the method by which a class serves, or else the class with its methods that are named for verbs.
func (e *evaluator) classHandlers(typ index.Symbol) []Handler {
	if own := slices.Concat(e.methodNamed(typ, "ServeHTTP"), e.methodNamed(typ, "__invoke")); own != nil {
		return own
	}
	handlers := []Handler{e.handlerAt(typ)}
	for _, verb := range verbs {
		for _, h := range e.methodNamed(typ, strings.ToLower(verb)) {
			handlers = append(handlers, Handler{Site: h.Site, Method: verb})
		}
	}
	return handlers
}

// methodNamed returns the method that a type of the project declares or inherits, if it does.
func (e *evaluator) methodNamed(typ index.Symbol, name string) []Handler {
	if e.familyOf(typ.File) == "elixir" {
		return e.functionsIn(typ, func(own string) bool { return own == name })
	}
	if m := e.resolver.Member(typ, name); m.Sort == link.Declaration {
		if kind, _ := e.Traits(m.Symbol); kind.IsCallable() {
			return []Handler{e.handlerAt(m.Symbol)}
		}
	}
	return nil
}

func (e *evaluator) allFunctionsIn(holder index.Symbol) []Handler {
	return e.functionsIn(holder, func(string) bool { return true })
}

// functionsIn returns some of the functions that are written directly in a declaration.
func (e *evaluator) functionsIn(holder index.Symbol, wanted func(name string) bool) (found []Handler) {
	outline := e.Outline(holder.File)
	for id := range outline.Decls {
		if d := &outline.Decls[id]; d.Parent == holder.Decl && d.Kind.IsCallable() && d.IsNode() && wanted(outline.Text(d.Name)) {
			found = append(found, Handler{Site: Site{index.Symbol{File: holder.File, Decl: facts.DeclID(id)}, d.StartLine}})
		}
	}
	return found
}

// controllerOf finds the class that a scope names. Of several, it is the one with the least beyond that name, then the nearest.
func (e *evaluator) controllerOf(s scope, style string, from index.FileID) (found index.Symbol, ok bool) {
	name := s.module + "/" + s.controller
	if strings.HasPrefix(s.controller, "/") || strings.HasPrefix(s.controller, `\`) || style != "rails" && style != "phoenix" && strings.Contains(s.controller, ".") {
		name = s.controller
	}
	if style == "rails" {
		name += "_controller"
	}
	wanted := plainWords(name)
	if s.controller == "" || wanted == nil {
		return found, false
	}
	family := cmp.Or(e.familyOf(from), "php") // Symfony names controllers in YAML
	bare, best := wanted[len(wanted)-1], 0
	candidates := e.Declared(nil, bare)
	for i := range len(wanted) - 1 { // a module may be declared by its whole name
		candidates = e.Declared(candidates, strings.Join(wanted[i:], "."))
	}
	for _, c := range candidates {
		outline := e.Outline(c.File)
		own := plainWords(outline.Text(outline.Package) + "." + outline.Path(c.Decl))
		extra := len(own) - len(wanted)
		if kind := outline.Decls[c.Decl].Kind; !kind.IsType() && kind != facts.Module || e.familyOf(c.File) != family ||
			extra < 0 || !slices.Equal(own[extra:], wanted) || style == "rails" && extra > 1 {
			continue
		}
		if score := source.SharedFolders(e.Path(c.File), e.Path(from)) - 1000*extra; !ok || score > best {
			found, ok, best = c, true, score
		}
	}
	return found, ok
}

// plainWords splits a qualified name, and drops what differs between snake case and camel case.
func plainWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(name, "_", "")), func(r rune) bool { return strings.ContainsRune(`/\.:`, r) })
}

// functionsNamed returns the functions of a name, in any letter case, that are no tests.
func (e *evaluator) functionsNamed(name string) (found []index.Symbol) {
	for _, s := range e.Declared(nil, name) {
		outline := e.Outline(s.File)
		if d := &outline.Decls[s.Decl]; d.Kind.IsCallable() && d.IsNode() && plainRPC(outline.Text(d.Name)) == plainRPC(name) &&
			e.familyOf(s.File) != "" && !isTest(e.Path(s.File)) && !e.isGenerated(s.File) {
			found = append(found, s)
		}
	}
	return found
}
