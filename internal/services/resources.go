package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// restAction is one of the routes of a resource.
type restAction struct {
	name, methods string
	isMember      bool
	// form is the last segment of a page that shows one.
	form string
}

func restActions(style string) []restAction {
	switch style {
	case "laravel":
		return []restAction{{"index", "GET", false, ""}, {"create", "GET", false, "create"}, {"store", "POST", false, ""},
			{"show", "GET", true, ""}, {"edit", "GET", true, "edit"}, {"update", "PUT PATCH", true, ""}, {"destroy", "DELETE", true, ""}}
	case "django":
		return []restAction{{"list", "GET", false, ""}, {"create", "POST", false, ""}, {"retrieve", "GET", true, ""},
			{"update", "PUT", true, ""}, {"partial_update", "PATCH", true, ""}, {"destroy", "DELETE", true, ""}}
	}
	remove := map[string]string{"rails": "destroy", "phoenix": "delete"}[style]
	return []restAction{{"index", "GET", false, ""}, {"new", "GET", false, "new"}, {"create", "POST", false, ""},
		{"show", "GET", true, ""}, {"edit", "GET", true, "edit"}, {"update", "PUT PATCH", true, ""}, {remove, "DELETE", true, ""}}
}

// expand evaluates a call that serves the usual actions of a controller.
func (v *surveyor) expand(on *handle, call *invocation, r *rule) outcome {
	if on.style == "django" {
		return v.expandViewSet(on, call, r)
	}
	if call.name == "devise_for" {
		return v.expandDevise(on, call)
	}
	isSingular := r.traits[singular] || on.style == "phoenix" && v.flag(call, "singleton") == "true"
	names := list{v.argument(call, r, "path")}
	block, _ := v.eval(v.argument(call, r, "child")).(function)
	if on.style == "rails" {
		names = slices.DeleteFunc(call.positional(), func(o operand) bool { return o.expr().Op == facts.Lambda })
	}
	blocks := v.concernsOf(call.named("concerns"))
	if block.unit != nil {
		blocks = append(blocks, block.place)
	}
	if several, isRecord := v.eval(names.first()).(record); isRecord {
		return v.expandEach(on, call, r, several)
	}
	only, except := v.restriction(call, "only"), v.restriction(call, "except")
	var routes []served
	var inside []*handle
	for _, given := range names {
		under := *on
		under.scope = on.then(v.resourceScope(v.scopeOf(call, r), call, on.style, v.word(given), isSingular))
		if v.word(given) == "" {
			under.scope = on.then(scope{steps: []texts{v.texts(given)}})
		}
		under.isMember = !isSingular
		inside = append(inside, &under)
		for _, a := range restActions(on.style) {
			if only != nil && !slices.Contains(only, a.name) || slices.Contains(except, a.name) ||
				isSingular && (a.name == "index" || on.style == "laravel" && (!a.isMember || a.name == "destroy")) || r.traits[api] && a.form != "" {
				continue
			}
			routes = append(routes, a.under(under))
		}
	}
	return outcome{open: v.textsOf(names).open(), commit: func(site Site) {
		v.addServed(routes, site)
		for _, under := range inside {
			for _, child := range blocks {
				v.put(child, under, call)
			}
		}
	}}
}

// expandEach serves the resources of a record from names to controllers.
func (v *surveyor) expandEach(on *handle, call *invocation, r *rule, resources record) outcome {
	var routes []served
	for _, id := range resources.items {
		under, x := *on, resources.Exprs[id]
		under.scope = on.then(v.resourceScope(scope{controller: v.word(resources.operand(x.X))}, call, on.style, resources.Text(x.Name), false))
		for _, a := range restActions(on.style) {
			if x.Op == facts.Named && (!r.traits[api] || a.form == "") {
				routes = append(routes, a.under(under))
			}
		}
	}
	return outcome{commit: func(site Site) { v.addServed(routes, site) }}
}

func (v *surveyor) addServed(routes []served, site Site) {
	for _, route := range routes {
		route.site = site
		v.served = append(v.served, route)
	}
}

func (a restAction) under(resource handle) served {
	own := scope{methods: strings.Fields(a.methods), on: "collection", steps: []texts{literal(a.form)}}
	if a.isMember {
		own.on = "member"
	}
	resource.scope = resource.then(own)
	resource.isMember = a.isMember
	return served{on: &resource, action: a.name}
}

// restriction returns the actions that an option, or a later call of the chain, lists. It is nil if there is neither.
func (v *surveyor) restriction(call *invocation, name string) []string {
	given, _ := v.seek(call, []string{name})
	found := list{given}
	for id := call.next[call.id]; id != 0 && !given.exists(); id = call.next[id] {
		if later := newInvocation(call.frame.operand(id)); later.name == name {
			found = later.positional()
		}
	}
	if !found.first().exists() {
		return nil
	}
	return append(v.textsOf(found).whole(), "")
}

func (v *surveyor) resourceScope(s scope, call *invocation, style, name string, isSingular bool) scope {
	name = strings.Trim(name, "/")
	s.isShallow = style == "rails" && v.flag(call, "shallow") == "true"
	last := name[strings.LastIndexAny(name, "/.")+1:]
	key := cmp.Or(v.word(call.named("param")), "id")
	s.member, s.nested = ":"+key, ":"+singularOf(last)+"_"+key
	switch style {
	case "laravel":
		s.member = ":" + strings.ReplaceAll(singularOf(last), "-", "_")
		if parent, child, isNested := strings.Cut(name, "."); isNested {
			name = parent + "/:" + singularOf(parent) + "/" + child
		}
	case "rails":
		if s.controller == "" && isSingular {
			s.controller = pluralOf(name)
		}
		s.controller, name = cmp.Or(s.controller, name), cmp.Or(v.word(call.named("path")), name)
	}
	if s.steps = []texts{literal(name)}; isSingular {
		s.member, s.nested = "", ""
	}
	return s
}

func singularOf(noun string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"shes", "sh"}, {"uses", "us"}, {"people", "person"}, {"ss", "ss"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(noun, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return noun
}

func pluralOf(noun string) string {
	for _, ending := range [][2]string{{"ey", "eys"}, {"ay", "ays"}, {"y", "ies"}, {"ss", "sses"}, {"us", "uses"}, {"s", "s"}, {"x", "xes"}, {"ch", "ches"}, {"sh", "shes"}} {
		if stem, ok := strings.CutSuffix(noun, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return noun + "s"
}

// expandViewSet serves the actions that a view set of Django REST framework writes, takes from its mixins, or marks with @action.
func (v *surveyor) expandViewSet(on *handle, call *invocation, r *rule) outcome {
	set, isClass := v.eval(v.argument(call, r, "handler")).(class)
	if !isClass {
		return outcome{}
	}
	typ, own := index.Symbol(set), v.scopeOf(call, r)
	key := "pk"
	if m := v.resolver.Member(typ, "lookup_field"); m.Decl != 0 {
		key = cmp.Or(v.textsOf(v.meant(m)).first(), key)
	}
	own.member = ":" + key
	on.scope = on.then(own)
	var routes []served
	ancestors, foreign := v.ancestry(typ, 0)
	bases := strings.ToLower(strings.Join(foreign, " "))
	for _, a := range restActions("django") {
		route := a.under(*on)
		route.action, route.handlers = "", v.methodNamed(typ, a.name)
		reads := a.methods == "GET" && strings.Contains(bases, "readonlymodelviewset")
		writes := strings.Contains(strings.ReplaceAll(bases, "readonlymodelviewset", ""), "modelviewset")
		if route.handlers == nil && (reads || writes || strings.Contains(bases, strings.TrimPrefix(a.name, "partial_")+"modelmixin")) {
			route.handlers = []Handler{v.handlerAt(typ)}
		}
		if route.handlers != nil {
			routes = append(routes, route)
		}
	}
	routes = append(routes, v.extraActions(typ, ancestors, *on)...)
	if at := on.origin; at.expr == 0 || v.flag(newInvocation(v.frameOf(at.File).operand(at.expr)), "trailing_slash") != "false" {
		for _, route := range routes {
			route.on.steps = append(slices.Clip(route.on.steps), literal("//"))
		}
	}
	return outcome{commit: func(site Site) { v.addServed(routes, site) }}
}

// extraActions serves the methods with @action that a view set writes, or inherits and does not override.
func (v *surveyor) extraActions(typ index.Symbol, ancestors []index.Symbol, on handle) (routes []served) {
	for _, holder := range append(ancestors, typ) {
		f := v.frameOf(holder.File)
		for _, method := range v.allFunctionsIn(holder) {
			for _, a := range annotations(f, method.In.Decl) {
				if a.name == "action" && (holder == typ || slices.Contains(v.methodNamed(typ, f.Text(f.Decls[method.In.Decl].Name)), method)) {
					routes = append(routes, v.extraAction(a, method, on))
				}
			}
		}
	}
	return routes
}

func (v *surveyor) extraAction(annotation *invocation, method Handler, on handle) served {
	d := &annotation.Decls[method.In.Decl]
	methods := cmp.Or(strings.ToUpper(strings.Join(v.texts(annotation.named("methods")).whole(), " ")), "GET")
	head := strings.ReplaceAll(string(v.Text(method.In.File)[d.Start:max(d.Start, d.SigStart)]), " ", "") // facts keep no booleans
	route := restAction{methods: methods, isMember: strings.Contains(head, "detail=True"),
		form: cmp.Or(withoutRegex(v.texts(annotation.named("url_path"))).first(), annotation.Text(d.Name))}.under(on)
	route.handlers = []Handler{method}
	return route
}

// ancestry returns the ancestors of a class that are the project's, and the names of the others.
func (v *surveyor) ancestry(typ index.Symbol, depth int) (own []index.Symbol, foreign []string) {
	f := v.frameOf(typ.File)
	for _, id := range f.Items(f.Decls[typ.Decl].Bases) {
		if base, isOwn := v.eval(f.operand(id)).(class); !isOwn {
			foreign = append(foreign, f.nameOf(id))
		} else if depth < maxAncestors {
			further, names := v.ancestry(index.Symbol(base), depth+1)
			own, foreign = append(append(own, index.Symbol(base)), further...), append(foreign, names...)
		}
	}
	return own, foreign
}
