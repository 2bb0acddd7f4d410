package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// served is a route whose router may yet be mounted.
type served struct {
	on   *handle // with the route's own path and methods
	site Site
	// handlers are those that were given as values, and action the name of one in the scope's controller.
	handlers []Handler
	action   string
	// isSplit says that a class among the handlers serves only the methods that it has functions for.
	isSplit bool
	// isDescription says that it is served only if its library mounts its function.
	isDescription bool
}

// asked is a request whose client may yet be given a base.
type asked struct {
	by      *handle
	site    Site
	url     texts
	methods []string
	// base, if the call gives one, takes the place of the client's.
	base texts
}

// judge records what a call does, if it is a library's. It reports false if more mounts may give the call a meaning.
func (v *surveyor) judge(call *invocation) (settled bool) {
	if sent, isJob := v.enqueue(call); isJob {
		return sent
	}
	settled = true
	written := call.name
	for _, call.controller = range v.controllersWith(call) {
		settled = v.judgeAs(call, written) && settled
	}
	return settled
}

func (v *surveyor) judgeAs(call *invocation, written string) (settled bool) {
	settled = true
	found := v.explore(call, func() outcome {
		call.name = written
		switch on := v.receiver(call).(type) {
		case *handle:
			return v.act(on, call)
		case *hole:
			if settled = settled && on.open == nil; on.open != nil && v.isPromising(call) {
				return outcome{open: on.open, moves: call.callsParameter()}
			}
		}
		return outcome{}
	})
	return found || settled
}

// isPromising reports whether a call on a parameter of no known type is worth a look at the callers.
func (v *surveyor) isPromising(call *invocation) bool {
	if !slices.Contains(verbs, strings.ToUpper(call.name)) {
		return true
	}
	return slices.ContainsFunc(v.texts(call.positional().first()), func(t text) bool { return strings.Contains(t.String(), "/") })
}

// act applies the first of a library's rules that fits a call.
func (v *surveyor) act(h *handle, call *invocation) outcome {
	made := h.madeAt(call)
	if h.style == "slim" && (h.origin == nil || !slices.Contains(call.around(call.id), *h.origin)) {
		made = cmp.Or(v.slimGroup(call.operand), made)
	}
	if call.annotates {
		if h.origin == nil {
			made.origin = new(call.declared(call.in))
		}
		if !call.Decls[call.in].Kind.IsType() {
			made.scope = made.then(v.annotatedScope(h.library, call))
		}
	}
	for _, r := range h.rulesFor(call.name) {
		if r.traits[annotation] && !call.annotates {
			continue
		}
		var result outcome
		switch on := new(*made); r.action {
		case serves:
			result = v.serve(on, call, r)
		case mounts, scopes:
			result = v.mount(on, call, r)
		case loads:
			result = v.autoload(on, call, r)
		case rebases:
			result = v.rebase(h, call, r)
		case expands:
			result = v.expand(on, call, r)
		case requests:
			result = v.ask(h, on, call, r)
		case emits, listens:
			result = v.signal(on, call, r)
		case defines:
			result = v.defineJob(on, call, r)
		case registers:
			result = v.register(h, call, r)
		default:
		}
		if result.commit != nil || result.open != nil {
			return result
		}
	}
	return outcome{}
}

// annotations returns those of a declaration.
func annotations(f frame, of facts.DeclID) (found []*invocation) {
	if f.annotated == nil {
		f.annotated = map[facts.DeclID][]*facts.Ref{}
		for i, ref := range f.Refs {
			if ref.Kind == facts.Decorates {
				f.annotated[ref.In] = append(f.annotated[ref.In], &f.Refs[i])
			}
		}
	}
	for _, ref := range f.annotated[of] {
		found = append(found, invocationAt(f, ref))
	}
	return found
}

// annotatedScope returns what the other annotations of a method, and those of its class, add to one.
func (v *surveyor) annotatedScope(l *library, call *invocation) scope {
	holder := call.controller
	f := v.frameOf(holder.File)
	outer := v.classScope(l, f, holder.Decl, 0)
	if call.family == "jvm" && f.Decls[holder.Decl].Kind == facts.Interface && !outer.isClient {
		for _, heir := range v.Sites(holder, index.In, 1<<link.Implements|1<<link.Inherits) {
			if own := v.scopeAmong(l, annotations(v.frameOf(heir.Other.File), heir.Other.Decl)); own.steps != nil && !own.isClient {
				outer = own // the implementation's path overrides the interface's
			}
		}
	}
	return outer.then(v.scopeAmong(l, slices.DeleteFunc(annotations(call.frame, call.in), func(other *invocation) bool { return other.name == call.name })))
}

const maxAncestors = 4

// classScope returns the path of a class, or else that of its nearest base. The two are never joined.
func (v *surveyor) classScope(l *library, f frame, id facts.DeclID, depth int) scope {
	own := v.scopeAmong(l, annotations(f, id))
	for _, base := range f.Items(f.Decls[id].Bases) {
		if c, ok := v.eval(f.operand(base)).(class); ok && own.steps == nil && depth < maxAncestors && !l.traits[uninherited] {
			own = own.then(v.classScope(l, v.frameOf(c.File), c.Decl, depth+1))
		}
	}
	return own
}

func (v *surveyor) scopeAmong(l *library, annotations []*invocation) (all scope) {
	for _, a := range annotations {
		h, _ := v.receiver(a).(*handle)
		if h == nil || h.library != l {
			continue
		}
		for _, r := range h.rulesFor(a.name) {
			if r.action != refines {
				continue
			}
			own := v.scopeOf(a, r)
			if own.steps == nil && r.options["path"] != nil && !own.isClient {
				own.steps = []texts{literal("")} // an empty path is one all the same
			}
			if len(all.steps) == 1 && len(own.steps) == 1 && !own.isClient && !all.isClient {
				all.steps = []texts{slices.Concat(all.steps[0], own.steps[0])} // each is a path of its own
			} else {
				all = all.then(own)
			}
		}
	}
	return all
}

// chainedMethods returns the methods that later calls of a chain name, as in HandleFunc(…).Methods("GET").
func (v *surveyor) chainedMethods(l *library, call *invocation) []string {
	for id := call.next[call.id]; id != 0; id = call.next[id] {
		later := newInvocation(call.frame.operand(id))
		for _, r := range l.rulesFor(later.name) {
			if r.action != refines {
				return nil
			}
			if methods, _ := v.methods(later, r); methods != nil {
				return methods
			}
		}
	}
	return nil
}

func (s scope) open() *choice {
	for _, step := range s.steps {
		if c := step.open(); c != nil {
			return c
		}
	}
	return nil
}

func (v *surveyor) serve(on *handle, call *invocation, r *rule) outcome {
	if call.annotates && (call.Decls[call.in].Kind.IsType() && !v.servesAsClass(call) || r.traits[alone] && v.hasOtherRoute(on.library, call)) {
		return outcome{}
	}
	own := v.scopeOf(call, r)
	_, unsure := v.methods(call, r)
	if own.methods == nil {
		own.methods = v.chainedMethods(on.library, call)
	}
	if before := call.object(); r.traits[continues] && own.steps == nil {
		for ; own.steps == nil && before.exists() && before.expr().Op == facts.Call && on.rulesFor(newInvocation(before).name) != nil; before = newInvocation(before).object() {
			own.steps = v.scopeOf(newInvocation(before), r).steps
		}
	}
	if call.family == "script" && r.traits[handled] && own.steps == nil && on.steps == nil && len(call.args) > 1 {
		own.steps = []texts{v.textsOf(nil)} // the first argument is a path all the same
	}
	if on.style == "ktor" && own.steps == nil {
		own.steps = v.typedPath(call)
	}
	if r.traits[describes] && own.steps == nil {
		own.steps = []texts{v.textsOf(nil)}
	}
	if base := v.argument(call, r, "base"); base.exists() {
		own.steps = slices.Insert(own.steps, 0, v.texts(base))
	}
	route := served{isSplit: r.traits[split], isDescription: r.traits[describes]}
	if !v.findHandlers(&route, &own, on, call, r) {
		return outcome{}
	}
	if on.traits[ambient] && *on.origin == call.at(call.id) {
		outer := v.outermostCall(call)
		on.origin = new(outer.at(outer.id))
		route.handlers = append(route.handlers, v.passedHandlers(v.argument(call, r, "handler"), outer)...)
	}
	if r.traits[fresh] {
		on.origin, on.scope = new(call.at(call.id)), scope{}
	}
	if on.style == "aspnet" {
		on.scope, own = scope{}, v.aspNetScope(on.scope, own, call)
	}
	if on.scope = on.then(own); on.isClient {
		return outcome{commit: func(site Site) {
			v.asked = append(v.asked, asked{by: on, site: site, url: literal(""), methods: on.methods})
		}}
	}
	route.on = on
	return outcome{open: cmp.Or(own.open(), unsure, on.scope.open(), on.open), moves: own.open() != nil, commit: func(site Site) {
		route.site = site
		v.served = append(v.served, route)
	}}
}

// outermostCall returns the chosen call of the wrappers around a route, so that it gets that caller's prefix alone.
func (v *surveyor) outermostCall(call *invocation) *invocation {
	for range maxChoices {
		caller := v.chosen[call.declared(call.in)].call
		if caller == nil || slices.ContainsFunc(call.around(call.id), func(block place) bool { return v.mounted[block] != nil }) {
			break
		}
		call = caller
	}
	return call
}

// servesAsClass reports whether the annotation of a class is a route, rather than the prefix of its methods' routes.
func (v *surveyor) servesAsClass(call *invocation) bool {
	if call.family != "php" {
		return call.family == "python"
	}
	methods := v.allFunctionsIn(call.site.In)
	return v.methodNamed(call.site.In, "__invoke") != nil && !slices.ContainsFunc(methods, func(method Handler) bool {
		return slices.ContainsFunc(annotations(call.frame, method.In.Decl), func(a *invocation) bool { return a.name == call.name })
	})
}

func (v *surveyor) hasOtherRoute(l *library, call *invocation) bool {
	return slices.ContainsFunc(annotations(call.frame, call.in), func(other *invocation) bool {
		return slices.ContainsFunc(l.rulesFor(other.name), func(r *rule) bool { return r.action == serves && !r.traits[alone] })
	})
}

func (v *surveyor) ask(called, on *handle, call *invocation, r *rule) outcome {
	given, doubt := v.seek(call, r.options["path"])
	url := v.texts(given)
	switch {
	case on.protocol == GRPC:
		url = literal(r.word("rpc", ""))
	case r.options["path"] == nil:
		url = literal("")
	case doubt != nil:
		url = v.textsOf(doubt)
	case !given.exists() && on.steps == nil:
		return outcome{}
	case !given.exists():
		url = literal("")
	}
	if r.traits[rooted] && !strings.Contains(url[0].String(), "/") {
		return outcome{}
	}
	methods, unsure := v.methods(call, r)
	if on.style == "feign" {
		method, rest, _ := strings.Cut(url.first(), " ")
		methods, url = []string{method}, literal(rest)
	}
	if methods == nil {
		methods = v.chainedMethods(on.library, call)
	}
	if methods == nil {
		methods = on.methods
	}
	if methods == nil {
		methods = []string{r.word("usually", AnyMethod)}
	}
	if called.origin == nil {
		on.origin = nil
	}
	var base texts
	if given := v.argument(call, r, "base"); given.exists() {
		base = v.texts(given)
	}
	// Of edit ? "PUT" : "POST" and edit ? one : all, each method goes with one URL.
	inStep := len(methods) > 1 && len(methods) == len(url)
	result := outcome{commit: func(site Site) {
		for i, method := range methods {
			own := asked{on, site, url, []string{method}, base}
			if inStep {
				own.url = url[i : i+1]
			}
			v.asked = append(v.asked, own)
		}
	}}
	if on.protocol != HTTP {
		return result
	}
	if result.open = v.lacking(url); result.open != nil {
		result.moves = true
	} else if result.open = unsure; unsure != nil && v.canMake(unsure) {
		result.moves = true
	} else if start := url[0]; len(start) > 0 && start[0].hole != nil {
		result.open = start[0].open
	} else if !strings.Contains(start.String(), "://") {
		result.open = cmp.Or(on.scope.open(), on.open)
	}
	return result
}
