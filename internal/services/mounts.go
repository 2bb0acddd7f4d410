package services

import (
	"cmp"
	"path"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

func (v *surveyor) mount(on *handle, call *invocation, r *rule) outcome {
	if r.traits[fresh] {
		on.origin, on.scope = new(call.at(call.id)), scope{}
	}
	if on.style == "nestjs" {
		return v.mountModules(on, call)
	}
	own, outer := v.scopeOf(call, r), *on
	if r.traits[needs] && own.steps == nil {
		return outcome{}
	}
	on.scope = on.then(own)
	on.replaces = r.traits[replaces] && own.steps != nil
	given := list{v.argument(call, r, "child")}
	if r.word("child", "") == "all" {
		given = call.positional()
	}
	found := children{surveyor: v, rule: r, from: call, outer: &outer}
	for _, child := range given {
		on.holdsItself = on.holdsItself || isSameVariable(child, call.object())
		found.add(v.eval(child), on)
		for depth := 0; call.family == "go" && found.places == nil && child.exists() && child.expr().Op == facts.Call && depth < maxCalls; depth++ {
			child = newInvocation(child).positional().first() // middleware around a router
			found.add(v.eval(child), on)
		}
	}
	if r.traits[returned] && call.Decls[call.in].Kind.IsCallable() && !v.hasOtherRoute(on.library, call) {
		if typ, ok := v.instantiate(call.frame.operand(call.Decls[call.in].Type), place{}).(instance); ok {
			found.put(place{Symbol: index.Symbol(typ)}, on)
		}
	}
	for _, block := range v.concernsOf(v.argument(call, r, "concerns")) {
		found.put(block, on)
	}
	return found.outcome(on)
}

func isSameVariable(a, b operand) bool {
	return a.exists() && a.unit == b.unit && (a.expr().Op.IsVariable() && a.id == b.id || a.expr().Op == facts.Name && a.expr() == b.expr())
}

func (c *children) put(child place, under *handle) {
	c.places, c.under = append(c.places, child), append(c.under, under)
}

// outcome mounts the children that were found.
func (c *children) outcome(on *handle) outcome {
	if c.places == nil {
		return outcome{open: c.open}
	}
	return outcome{open: cmp.Or(on.scope.open(), on.open), commit: func(Site) {
		for i, child := range c.places {
			c.surveyor.put(child, c.under[i], c.from)
		}
	}}
}

// put records that a router, function or file lies under a router. Tests do not move other code's routes.
func (v *surveyor) put(child place, under *handle, call *invocation) {
	if !call.isTest || isTest(v.Path(child.File)) {
		v.mounted[child] = append(v.mounted[child], under)
		v.mounts++
		clear(v.current)
		v.visit(child.File)
	}
}

// children gathers what one call mounts.
type children struct {
	*surveyor
	rule *rule
	from *invocation
	// outer is the router without the call's own prefix.
	outer  *handle
	places []place
	under  []*handle
	open   *choice
	depth  int
}

func (c *children) add(child value, under *handle) {
	if c.depth++; c.depth > maxCalls {
		child = nil
	}
	defer func() { c.depth-- }()
	put := func(at place) { c.put(at, under) }
	takesCode := c.rule.action != mounts
	if h := c.handleOf(child); h != nil && h.isObject && h.protocol == under.protocol {
		if h.isUnscoped {
			under = c.outer
		}
		put(*h.madeAt(c.from).origin)
		return
	}
	switch child := child.(type) {
	case list:
		for _, item := range child {
			c.add(c.eval(item), under)
		}
	case record:
		for _, id := range child.items {
			if x := child.Exprs[id]; c.rule.traits[keyed] && x.Op == facts.Named {
				deeper := *under
				deeper.scope = under.then(scope{steps: []texts{literal(child.Text(x.Name))}})
				c.add(c.eval(child.operand(x.X)), &deeper)
			}
		}
	case function:
		if takesCode {
			put(child.place)
			for _, file := range c.requiredIn(child) {
				c.add(module(file), under)
			}
		}
	case module:
		if own := c.export(index.FileID(child), "default"); own != value(child) {
			c.add(own, under)
		} else {
			put(place{Symbol: index.Symbol{File: index.FileID(child)}})
		}
	case texts:
		spelled := child[0].String()
		if under.style == "rails" {
			spelled = "routes/" + spelled + ".rb"
		}
		if takesCode && (strings.HasSuffix(spelled, ".php") || under.style == "rails") {
			if file, found := c.fileEndingIn(c.from.unit, strings.TrimLeft(spelled, holeMark+"./")); found {
				c.add(module(file), under)
			}
		}
	case *hole:
		if c.open == nil && child.open != nil && (child.open.items != nil || child.open.isLoop || takesCode) {
			c.open = child.open
		}
	}
}

// included returns the module that a dotted string names, or the routers that it is given. Of anything else it returns otherwise.
func (e *evaluator) included(call *invocation, given operand, otherwise *handle) value {
	v := e.eval(given)
	if pair, isList := v.(list); isList && given.expr().Op == facts.Tuple { // with the application's name
		v = e.eval(pair.first())
	}
	switch v := v.(type) {
	case texts:
		name := strings.ReplaceAll(v.first(), ".", "/")
		for _, ending := range []string{".py", "/__init__.py"} {
			if file, found := e.fileEndingIn(call.unit, name+ending); found {
				return module(file)
			}
		}
	case list, module, *handle:
		return v
	}
	return otherwise
}

// fileEndingIn finds a relative path from the nearest folder above a file that has it, or else wherever only one has.
func (e *evaluator) fileEndingIn(from *unit, tail string) (index.FileID, bool) {
	for folder := path.Dir(from.path); ; folder = path.Dir(folder) {
		if file, found := e.Find(path.Join(folder, tail)); found {
			return file, true
		}
		if folder == "." || path.Base(folder) == ".." {
			break
		}
	}
	var found []index.FileID
	for file := range index.FileID(e.Len()) {
		if strings.HasSuffix(e.Path(file), "/"+tail) {
			found = append(found, file)
		}
	}
	return append(found, 0)[0], len(found) == 1
}

// prefix is a path that holds for the files below a folder.
type prefix struct {
	folder string
	path   texts
	// except are the paths that it does not hold for.
	except []string
	// isVersion says that the routes' versions follow it, and version is that of those which have none.
	isVersion bool
	version   texts
}

// rebase records a path that is put before all those of an object, or of the whole library.
func (v *surveyor) rebase(h *handle, call *invocation, r *rule) outcome {
	own := v.scopeOf(call, r)
	if kind := v.argument(call, r, "type"); r.traits[versions] && own.steps == nil && (!kind.exists() || kind.nameOf(kind.id) == "URI") {
		own.steps = []texts{literal("v")}
	}
	if own.steps == nil {
		return outcome{}
	}
	all := prefix{folder: v.packageOf(call.path), path: own.steps[0], isVersion: r.traits[versions], version: own.version}
	excluded, _ := v.eval(v.argument(call, r, "except")).(list)
	for _, item := range excluded {
		entry := v.eval(item)
		if fields, isRecord := entry.(record); isRecord {
			entry = v.memberOf(fields, "path")
		}
		all.except = append(all.except, spellPath(v.textsOf(entry).first()))
	}
	return outcome{commit: func(Site) {
		switch {
		case h.origin != nil && !r.traits[global]:
			v.bases[*h.origin] = all.path
		case !call.isTest:
			v.prefixes[h.library] = append(v.prefixes[h.library], all)
		}
	}}
}

// followAssignments applies the rules for properties, such as a client's base address, whose names end in "=".
func (v *surveyor) followAssignments(f frame) {
	for _, x := range f.Exprs {
		if x.Op != facts.Assigned {
			continue
		}
		target := f.Exprs[x.X]
		if target.Op != facts.Member || !v.names[strings.ToLower(f.Text(target.Name))+"="] {
			continue
		}
		v.steps = 0
		if h := v.handleOf(v.eval(f.operand(target.X))); h != nil {
			call := &invocation{operand: f.operand(x.X), args: []facts.ExprID{x.Y}}
			for _, r := range h.rulesFor(f.Text(target.Name) + "=") {
				v.rebase(h, call, r).commit(Site{})
			}
		}
	}
}

// packageOf returns, with its slash, the folder of the module or package that holds a file, or else "".
func (e *evaluator) packageOf(file string) string {
	manifest := "/package.json"
	switch path.Ext(file) {
	case ".java", ".kt":
		if root, _, found := strings.Cut("/"+file, "/src/main/"); found {
			return (root + "/")[1:]
		}
		manifest = "/pom.xml"
	case ".php", ".yaml", ".yml":
		manifest = "/composer.json"
	}
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if _, found := e.Find(folder + manifest); found {
			return folder + "/"
		}
	}
	return ""
}
