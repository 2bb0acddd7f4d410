package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// deviseRoute is one of the routes that Devise gives a model with its default modules.
type deviseRoute struct{ controller, action, methods, path, form string }

var deviseRoutes = []deviseRoute{
	{"sessions", "new", "GET", "sign_in", ""}, {"sessions", "create", "POST", "sign_in", ""}, {"sessions", "destroy", "DELETE", "sign_out", ""},
	{"passwords", "new", "GET", "password", "new"}, {"passwords", "edit", "GET", "password", "edit"},
	{"passwords", "update", "PUT PATCH", "password", ""}, {"passwords", "create", "POST", "password", ""},
	{"registrations", "cancel", "GET", "registration", "cancel"}, {"registrations", "new", "GET", "registration", "sign_up"},
	{"registrations", "edit", "GET", "registration", "edit"}, {"registrations", "update", "PUT PATCH", "registration", ""},
	{"registrations", "destroy", "DELETE", "registration", ""}, {"registrations", "create", "POST", "registration", ""},
	{"confirmations", "new", "GET", "confirmation", "new"}, {"confirmations", "show", "GET", "confirmation", ""}, {"confirmations", "create", "POST", "confirmation", ""},
	{"unlocks", "new", "GET", "unlock", "new"}, {"unlocks", "show", "GET", "unlock", ""}, {"unlocks", "create", "POST", "unlock", ""},
}

// deviseModules names the module that a model needs for each controller.
var deviseModules = map[string]string{"sessions": ":database_authenticatable", "passwords": ":recoverable",
	"registrations": ":registerable", "confirmations": ":confirmable", "unlocks": ":lockable"}

// expandDevise serves the routes of the modules that a model has.
func (v *surveyor) expandDevise(on *handle, call *invocation) outcome {
	name := v.word(call.positional().first())
	model, found := v.fileEndingIn(call.unit, "app/models/"+singularOf(name)+".rb")
	if !found {
		return outcome{commit: func(site Site) { v.UnknownRoutes = append(v.UnknownRoutes, site) }}
	}
	var code strings.Builder
	for line := range strings.Lines(string(v.Text(model))) {
		before, _, _ := strings.Cut(line, "#")
		code.WriteString(before)
	}
	option := func(group, key, otherwise string) string {
		if given, isText := v.memberOf(v.eval(call.named(group)), key).(texts); isText {
			return given.first()
		}
		return otherwise
	}
	if own := call.named("path"); own.exists() {
		name = v.word(own)
	}
	only, skip := v.restriction(call, "only"), v.restriction(call, "skip")
	var routes []served
	for _, d := range deviseRoutes {
		if !strings.Contains(code.String(), deviseModules[d.controller]) || only != nil && !slices.Contains(only, d.controller) ||
			slices.Contains(skip, d.controller) || slices.Contains(skip, "all") {
			continue
		}
		under := *on
		under.scope = on.then(scope{methods: strings.Fields(d.methods), controller: option("controllers", d.controller, "devise/"+d.controller), steps: []texts{
			literal(name), literal(option("path_names", d.path, strings.TrimPrefix(d.path, "registration"))), literal(option("path_names", d.form, d.form))}})
		routes = append(routes, served{on: &under, action: d.action})
	}
	return outcome{commit: func(site Site) { v.addServed(routes, site) }}
}

// concernsOf returns the blocks of the Rails concerns that an argument names.
func (v *surveyor) concernsOf(names operand) (blocks []place) {
	if !names.exists() {
		return nil
	}
	wanted := v.texts(names).whole()
	for i, ref := range names.Refs {
		if call := invocationAt(names.frame, &names.Refs[i]); ref.Kind == facts.Calls && call.name == "concern" {
			args := call.positional()
			if block, ok := v.eval(args[max(len(args)-1, 0):].first()).(function); ok && slices.Contains(wanted, v.word(args[0])) {
				blocks = append(blocks, block.place)
			}
		}
	}
	return blocks
}

// typedPath returns the steps of a Ktor resource: the class that a call is given as its type argument, and those around it.
func (v *surveyor) typedPath(call *invocation) (steps []texts) {
	given := call.typeArguments().first()
	if !given.exists() {
		return nil
	}
	if unknown, isHole := v.eval(given).(*hole); isHole && given.expr().Op == facts.TypeParam {
		return []texts{v.textsOf(unknown)}
	}
	typ, isClass := v.instantiate(given, place{}).(instance)
	if !isClass {
		return nil
	}
	f := v.frameOf(typ.File)
	for id := typ.Decl; id != 0; id = f.Decls[id].Parent {
		for _, a := range annotations(f, id) {
			if a.name == "Resource" || a.name == "Location" {
				steps = append([]texts{v.texts(a.positional().first())}, steps...)
			}
		}
	}
	return steps
}

// slimGroup returns the group of Slim 3 whose function holds an expression, or nil. That function
// takes no parameter: inside it, $this and the application both stand for the group.
func (e *evaluator) slimGroup(o operand) *handle {
	if o.family != "php" {
		return nil
	}
	for _, block := range o.around(o.id) {
		e.doubts++
		if parents := e.mounted[block]; parents != nil && parents[0].style == "slim" && len(o.Items(o.Exprs[block.expr].List())) == 0 {
			return &handle{library: parents[0].library, isObject: true, origin: &block}
		}
	}
	return nil
}

// classClient returns the client that a Ruby class is, as by including HTTParty, for a bare call of one of its names. It may be nil.
func (e *evaluator) classClient(call *invocation) *handle {
	callee := call.Exprs[call.callee]
	if call.family != "ruby" || callee.Op != facts.Name {
		return nil
	}
	holder := callee.Decl()
	for holder != 0 && call.Decls[holder].Kind.IsCallable() {
		holder = call.Decls[holder].Parent
	}
	if holder == 0 {
		return nil
	}
	h := e.inherited(call.declared(holder).Symbol)
	if h == nil || h.rulesFor(call.name) == nil || !h.does(requests) || e.meaning(call.operand, (*link.Inquiry).Target).Sort == link.Declaration {
		return nil
	}
	return h
}

// rebasesItself reports whether the body of a class gives the client that it inherits a base of its own.
func rebasesItself(f frame, typ facts.DeclID, client *handle) bool {
	return f.family == "ruby" && slices.ContainsFunc(f.Refs, func(ref facts.Ref) bool {
		return ref.In == typ && ref.Kind == facts.Calls &&
			slices.ContainsFunc(client.rulesFor(newInvocation(f.operand(ref.Expr)).name), func(r *rule) bool { return r.action == rebases })
	})
}

// mountModules evaluates NestJS's RouterModule, which puts the controllers of modules under paths.
func (v *surveyor) mountModules(on *handle, call *invocation) outcome {
	found := children{surveyor: v, from: call}
	var walk func(routes value, under handle, depth int)
	walk = func(routes value, outer handle, depth int) {
		items, _ := routes.(list)
		for _, item := range items {
			under, entry := outer, v.eval(item)
			if fields, isRecord := entry.(record); isRecord && depth < maxAncestors {
				under.scope = outer.then(scope{steps: []texts{v.textsOf(v.memberOf(fields, "path"))}})
				walk(v.memberOf(fields, "children"), under, depth+1)
				entry = v.memberOf(fields, "module")
			}
			for _, controller := range v.controllersOf(entry) {
				found.put(controller, &under)
			}
		}
	}
	walk(v.eval(call.positional().first()), *on, 0)
	return found.outcome(on)
}

func (v *surveyor) controllersOf(nestModule value) (found []place) {
	typ, isClass := nestModule.(class)
	if !isClass {
		return nil
	}
	for _, a := range annotations(v.frameOf(typ.File), typ.Decl) {
		given, _ := v.seek(a, []string{"controllers"})
		items, _ := v.eval(given).(list)
		for _, item := range items {
			if controller, ok := v.eval(item).(class); ok {
				found = append(found, place{Symbol: index.Symbol(controller)})
			}
		}
	}
	return found
}

// aspNetScope joins the paths of a controller and an action, of which one that starts at the root stands alone, and fills their tokens.
func (v *surveyor) aspNetScope(outer, own scope, call *invocation) scope {
	joined := outer.then(own)
	if !call.annotates {
		return joined
	}
	d, area, holder := &call.Decls[call.in], "", v.frameOf(call.controller.File)
	action := strings.TrimSuffix(call.Text(d.Name), "Async")
	for _, a := range slices.Concat(annotations(call.frame, d.Parent), annotations(holder, call.controller.Decl), annotations(call.frame, call.in)) {
		switch given := v.word(a.positional().first()); strings.TrimSuffix(a.name, "Attribute") {
		case "Area":
			area = given
		case "ActionName":
			action = cmp.Or(given, action)
		}
	}
	tokens := strings.NewReplacer("[controller]", strings.TrimSuffix(holder.Text(holder.Decls[call.controller.Decl].Name), "Controller"),
		"[action]", action, "[area]", cmp.Or(area, "{area}"), "~/", "/")
	var steps []texts
	for _, step := range joined.steps {
		if spelled := step.first(); strings.HasPrefix(spelled, "/") || strings.HasPrefix(spelled, "~/") {
			steps = nil
		}
		steps = append(steps, step.rewritten(tokens.Replace))
	}
	if joined.steps = steps; steps == nil { // routed by convention
		joined.steps = []texts{literal(area), literal(tokens.Replace("[controller]/[action]"))}
	}
	return joined
}
