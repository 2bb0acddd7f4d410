package services

import (
	"slices"
	"strings"
)

// scopeOf returns what a call adds to its receiver.
func (e *evaluator) scopeOf(call *invocation, r *rule) scope {
	s := scope{isClient: r.traits[client]}
	if path, doubt := e.seek(call, r.options["path"]); path.exists() {
		s.steps = []texts{e.texts(path)}
		if built := e.built(path); built != nil {
			s.steps = built.steps
		}
	} else if r.word("path", "") == "all" {
		for _, segment := range call.positional() {
			s.steps = append(s.steps, e.texts(segment))
		}
	} else if args := call.positional(); r.word("path", "") == "rest" && len(args) > 1 {
		s.steps = []texts{e.textsOf(args[1:])}
	} else if doubt != nil && doubt.open != nil && e.canMake(doubt.open) {
		s.steps = []texts{{{{hole: doubt}}}}
	}
	if r.traits[regex] && s.steps != nil {
		s.steps[0] = withoutRegex(s.steps[0])
	}
	if host := e.argument(call, r, "host"); host.exists() {
		s.host = e.texts(host)
	}
	if version := e.argument(call, r, "version"); version.exists() {
		s.version = e.texts(version)
	}
	s.methods, _ = e.methods(call, r)
	s.module, s.controller = e.word(e.argument(call, r, "module")), e.word(e.argument(call, r, "controller"))
	if r.traits[modular] && s.module == "" {
		s.module = e.word(call.positional().first())
	}
	if s.on = e.word(e.argument(call, r, "on")); call.name == "member" || call.name == "collection" {
		s.on = call.name
	}
	return s
}

// built returns an argument that is a library's URL, request or pattern, or nil.
func (e *evaluator) built(o operand) *handle {
	if h, ok := e.eval(o).(*handle); ok && h.traits[builds] && h.isObject {
		return h
	}
	return nil
}

// methods returns the HTTP methods that a call names, and what would tell if it is not known.
func (e *evaluator) methods(call *invocation, r *rule) (methods []string, open *choice) {
	if r.verb != "" {
		return []string{r.verb}, nil
	}
	if built := e.built(e.argument(call, r, "path")); built != nil && built.methods != nil {
		return built.methods, nil
	}
	selectors := r.options["method"]
	var usual []string
	if n := len(selectors) - 1; n >= 0 && selectors[n][0] >= 'A' && selectors[n] == strings.ToUpper(selectors[n]) {
		selectors, usual = selectors[:n], selectors[n:]
	}
	given, doubt := e.seek(call, selectors)
	alternatives := e.texts(given)
	switch {
	case slices.Contains(selectors, "all"):
		alternatives = e.textsOf(call.positional())
	case doubt != nil:
		return []string{AnyMethod}, doubt.open
	case !given.exists():
		return usual, nil
	}
	for _, t := range alternatives {
		spelled := t.String()
		if spelled == holeMark && t[0].hole != nil && t[0].open == nil {
			spelled = strings.TrimPrefix(strings.ToUpper(t[0].name), "METHOD") // http.MethodGet
		}
		if spelled = strings.ToUpper(spelled); !slices.Contains(verbs, spelled) && (!t.isWhole() || spelled == "ALL" || spelled == "*") {
			return []string{AnyMethod}, alternatives.open()
		}
		methods = append(methods, spelled)
	}
	return methods, nil
}

// then returns a scope with another inside it.
func (s scope) then(inner scope) scope {
	joined := s
	if inner.steps != nil || inner.on != "" {
		tail := s.nested
		if inner.on != "" {
			tail = map[string]string{"member": s.member}[inner.on]
		}
		if joined.member, joined.nested = inner.member, inner.nested; tail != "" {
			joined.steps = append(slices.Clip(joined.steps), literal(tail))
		}
		if joined.isShallow = s.isShallow || inner.isShallow; joined.isShallow && inner.isMember && s.nested != "" && inner.on == "" {
			joined.steps = s.steps[:len(s.steps)-1]
		}
		if joined.steps = slices.Concat(joined.steps, inner.steps); s.steps == nil && s.on == "" {
			joined.on = inner.on
		}
	}
	if inner.methods != nil {
		joined.methods = inner.methods
	}
	if inner.host != nil {
		joined.host = inner.host
	}
	if inner.version != nil {
		joined.version = inner.version
	}
	if inner.controller != "" {
		joined.controller = inner.controller
	}
	joined.module, joined.isClient = strings.Trim(s.module+"/"+inner.module, "/"), s.isClient || inner.isClient
	return joined
}
