package services

import (
	"slices"
	"strings"
)

// maxPlacements bounds the places at which one router is taken to be mounted.
const maxPlacements = 64

// placer works out the whole paths of routers.
type placer struct {
	*surveyor
	placed map[place][]scope
}

// placeRoutes joins each route's path to those of the routers above it.
func (v *surveyor) placeRoutes() {
	p := placer{v, map[place][]scope{}}
	for _, route := range v.served {
		v.steps = 0
		on := route.on
		if on.traits[parts] && v.mounted[*on.origin] == nil && on.steps == nil ||
			route.isDescription && !slices.ContainsFunc(v.mounted[*on.origin], func(parent *handle) bool { return parent.library == on.library }) {
			continue
		}
		for _, s := range p.scopesOf(on) {
			if on.protocol == HTTP {
				s.steps = slices.Concat(v.outermost(route, s), s.steps)
			}
			v.addRoute(route, s)
		}
	}
}

// outermost returns the steps that settings, and calls that hold for a whole application, put before a route.
func (v *surveyor) outermost(route served, s scope) []texts {
	l := route.on.library
	steps := v.configuredPrefix(l, v.Path(route.site.In.File))
	if base := v.prefixFor(l, route.site, false); base != nil && !slices.Contains(base.except, spellPath(joinPaths(s.steps...).first())) {
		steps = append(steps, base.path)
	}
	if base := v.prefixFor(l, route.site, true); base != nil {
		if s.version == nil {
			s.version = base.version
		}
		if s.version.whole() != nil { // a neutral one adds nothing
			steps = append(steps, concatenate(base.path, s.version))
		}
	}
	return steps
}

// scopesOf returns a router's own scope inside each of those that it is mounted in.
func (p placer) scopesOf(h *handle) (all []scope) {
	own := h.scope
	if base := p.bases[*h.origin]; base != nil {
		own = scope{steps: []texts{base}}.then(own)
	}
	outers := p.above(*h.origin, h.library)
	if outers == nil {
		return []scope{own}
	}
	for _, outer := range outers {
		inner := own
		if outer.replaces && own.made > 0 {
			inner.steps = own.steps[own.made:]
		}
		joined := outer.then(inner)
		joined.replaces = own.replaces
		all = append(all, joined)
	}
	return all
}

// above returns the scopes that a router, function or file lies in. It is nil if there are none.
func (p placer) above(at place, l *library) (all []scope) {
	if known, ok := p.placed[at]; ok {
		return known
	}
	p.placed[at] = nil // ends a cycle
	for _, parent := range p.mounted[at] {
		if *parent.origin != at {
			all = append(all, p.scopesOf(parent)...)
		}
	}
	if all == nil && l.traits[ambient] {
		all = p.surroundings(at, l)
	} else if all == nil && at.Decl != 0 && l.traits[nested] {
		f := p.frameOf(at.File)
		all = p.above(f.declared(f.Decls[at.Decl].Parent), l)
	}
	all = p.withOwnMounts(at, all)
	all = all[:min(len(all), maxPlacements)]
	p.placed[at] = all
	return all
}

// withOwnMounts adds the paths at which a router is mounted in itself, where it serves its routes once more.
func (p placer) withOwnMounts(at place, outers []scope) []scope {
	all := slices.Clip(outers)
	for _, parent := range p.mounted[at] {
		if !parent.holdsItself || *parent.origin != at {
			continue
		}
		if outers == nil {
			outers, all = []scope{{}}, []scope{{}}
		}
		for _, outer := range outers {
			all = append(all, outer.then(parent.scope))
		}
	}
	return all
}

// surroundings returns the scopes of the block, function or file that a place is written in.
func (p placer) surroundings(at place, l *library) (all []scope) {
	f := p.frameOf(at.File)
	if at.expr != 0 {
		for _, block := range f.around(at.expr) {
			if p.mounted[block] != nil {
				return p.above(block, l)
			}
		}
		if ref := f.refTo(at.expr); ref != nil {
			return p.above(f.declared(ref.In), l)
		}
	}
	if at.Decl == 0 {
		return p.conventionalScope(f, l)
	}
	for _, call := range p.callers(at.Symbol) {
		all = append(all, p.above(call.at(call.id), l)...)
	}
	if all == nil {
		return p.above(f.declared(0), l)
	}
	return all
}

// conventionalScope returns the prefix that a framework gives a file which nothing mounts.
func (p placer) conventionalScope(f frame, l *library) []scope {
	if l.style == "laravel" && strings.HasSuffix("/"+f.path, "/routes/api.php") {
		return []scope{{steps: []texts{literal("api")}}}
	}
	return nil
}

// prefixFor returns the prefix of a library, or of its versions, that holds at a site, or nil.
func (v *surveyor) prefixFor(l *library, site Site, isVersion bool) *prefix {
	for i, p := range v.prefixes[l] {
		if p.isVersion == isVersion && v.packageOf(v.Path(site.In.File)) == p.folder {
			return &v.prefixes[l][i]
		}
	}
	return nil
}

func (v *surveyor) addRoute(route served, s scope) {
	l, handlers := route.on.library, route.handlers
	if route.action != "" || s.controller != "" && handlers == nil {
		if controller, found := v.controllerOf(s, l.style, route.site.In.File); found && route.action == "" {
			handlers = v.classHandlers(controller)
		} else if found {
			handlers = v.methodNamed(controller, route.action)
		}
	}
	// The path "/" of a router is the router's own.
	if n := len(s.steps); n > 1 && len(s.steps[n-1]) == 1 && s.steps[n-1].first() == "/" {
		s.steps = s.steps[:n-1]
	}
	paths := joinPaths(s.steps...).whole()
	if paths == nil {
		v.UnknownRoutes = append(v.UnknownRoutes, route.site)
	}
	switch l.style {
	case "rails":
		paths = withOptionalParts(paths)
	case "slim":
		for i, path := range paths {
			paths[i] = strings.NewReplacer("[", "(", "]", ")").Replace(spellPath(path))
		}
		paths = withOptionalParts(paths)
	}
	for _, path := range paths {
		if route.isSplit && len(handlers) > 1 {
			for _, h := range handlers[1:] {
				outline := v.Outline(h.In.File)
				if method := strings.ToUpper(outline.Text(outline.Decls[h.In.Decl].Name)); slices.Contains(verbs, method) {
					v.Routes = append(v.Routes, Route{l.protocol, method, spellPath(path), l.name, route.site, []Handler{h}})
				}
			}
			continue
		}
		methods := s.methods
		if l.style == "servemux" {
			methods, path = splitPattern(path)
		}
		if methods == nil {
			methods = []string{AnyMethod}
		}
		for _, method := range methods {
			v.Routes = append(v.Routes, Route{l.protocol, method, spellRoute(l.protocol, method, path), l.name, route.site, handlers})
		}
	}
}
