package services

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// A call whose path is a parameter, or an item of a list, is evaluated once for each
// caller or item. That sees through wrappers, tables of routes and routers passed around.

// Limits on the choices that are tried for one call.
const (
	maxChoices  = 5 // one inside another
	maxAttempts = 5_000
)

// choice is a function whose caller is not known, or a loop whose item is not.
type choice struct {
	at    place
	items list
	// isLoop says that a caller would give the list of a loop.
	isLoop bool
}

// option is a caller or an item.
type option struct {
	call *invocation
	item operand
}

// eachOf returns the item of a collection that has been chosen for a loop, or nil.
func (e *evaluator) eachOf(at place, whole value) value {
	items, isList := whole.(list)
	pairs, isEntries := whole.(entries)
	if !isList && !isEntries {
		return itemOfUnknown(whole)
	}
	e.doubts++
	switch chosen, ok := e.chosen[at]; {
	case ok && isEntries:
		return entry(chosen.item)
	case ok:
		return e.eval(chosen.item)
	}
	return &hole{open: &choice{at: at, items: slices.Concat(items, list(pairs))}}
}

// itemOfUnknown returns an item of a list that a caller would give, or nil.
func itemOfUnknown(whole value) value {
	if unknown, isHole := whole.(*hole); isHole && unknown.open != nil {
		loop := *unknown.open
		loop.isLoop = true
		return &hole{open: &loop}
	}
	return nil
}

func (e *evaluator) parameter(o operand) value {
	x := o.expr()
	name := o.Text(x.Name)
	p, isFiled := o.params[o.id]
	if !isFiled {
		return &hole{name: name}
	}
	if p.of.expr == 0 {
		if set := e.injected(o.frame, p.of.Decl, name); set != nil {
			return set
		}
	}
	if call := e.callOf(o.frame, p.of); call != nil {
		argument := passed(call, p, name)
		if !argument.exists() && x.Op == facts.OptionalParam {
			if argument = o.operand(x.Y); x.Y == 0 {
				return record{}
			}
		} else if !argument.exists() && o.family == "script" {
			return record{} // undefined, which has no fields
		}
		return e.typed(e.eval(argument), o.operand(x.X), p.of, name)
	}
	if parents := e.mounted[p.of]; parents != nil && p.number == 0 {
		return &handle{library: parents[0].library, isObject: true, origin: &p.of}
	}
	if supplied := o.Exprs[x.Y]; supplied.Op == facts.Supplied && o.Exprs[supplied.X].Op == facts.Call {
		if v := e.supplied(newInvocation(o.operand(supplied.X)), p); v != nil {
			return v
		}
	}
	return e.typed(&hole{name: name, open: &choice{at: p.of}}, o.operand(x.X), p.of, name)
}

// callOf returns the call through which a function is being evaluated, or which has been chosen for it. It may be nil.
func (e *evaluator) callOf(f frame, function place) *invocation {
	for b := f.calls; b != nil; b = b.outer {
		if b.function == function {
			return b.call
		}
	}
	e.doubts++
	return e.chosen[function].call
}

// supplied returns what a call passes to a parameter of its anonymous function, or nil.
func (e *evaluator) supplied(call *invocation, p parameter) value {
	switch {
	case p.number == 1 && call.family == "script":
		if h := e.handleOf(e.eval(call.operand)); h != nil && h.traits[callbacks] {
			return h
		}
	case p.number != 0:
	case slices.Contains([]string{"forEach", "map", "each"}, call.name):
		return e.eachOf(p.of, e.eval(call.object()))
	case call.name == "then":
		if h := e.handleOf(e.eval(call.object())); h != nil && h.isObject {
			return h
		}
	case call.name == "uri" && call.family == "jvm":
		return e.libraryAt(call.unit, "org.springframework.web.util.UriBuilder")
	}
	return nil
}

// passed returns a call's argument for a parameter, if it has one.
func passed(call *invocation, p parameter, name string) operand {
	if named := call.named(name); named.exists() {
		return named
	}
	args := call.positional()
	if p.number == receiverNumber {
		return call.object()
	}
	return args[min(p.number, len(args)):].first()
}

// options returns the ways to make a choice. Tests are no callers of other code.
func (e *evaluator) options(c *choice) (options []option) {
	for _, item := range c.items {
		options = append(options, option{item: item})
	}
	if c.items == nil && c.at.expr == 0 {
		for _, call := range e.callers(c.at.Symbol) {
			options = append(options, option{call: call})
		}
	}
	return options
}

// canMake reports whether a choice is still to be made, and there is a way to make it.
func (e *evaluator) canMake(c *choice) bool {
	_, taken := e.chosen[c.at]
	return !taken && (c.items != nil || c.at.expr == 0 && e.callers(c.at.Symbol) != nil)
}

func (e *evaluator) callers(function index.Symbol) []*invocation {
	calls, known := e.callersOf[function]
	if known {
		return calls
	}
	sites := e.Sites(function, index.In, 1<<link.Calls)
	for _, overridden := range e.Sites(function, index.Out, 1<<link.Override) {
		sites = append(sites, e.Sites(overridden.Other, index.In, 1<<link.Calls)...)
	}
	lines := map[index.FileID][]uint32{}
	var files []index.FileID
	for _, site := range sites {
		if file := site.Other.File; isTest(e.Path(function.File)) || !isTest(e.Path(file)) {
			files, lines[file] = append(files, file), append(lines[file], site.Line)
		}
	}
	name := e.soleExtension(function)
	if name != "" {
		files = slices.DeleteFunc(e.holding(name), func(file index.FileID) bool {
			return e.familyOf(file) != e.familyOf(function.File) || isTest(e.Path(file))
		})
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		f := e.frameOf(file)
		for i, ref := range f.Refs {
			call := f.operand(ref.Expr)
			if ref.Kind != facts.Calls || isOnTypeParameter(call) {
				continue
			}
			if slices.Contains(lines[file], ref.Line) && e.runs(call, function) ||
				name != "" && newInvocation(call).name == name && e.meaning(call, (*link.Inquiry).Target).Sort != link.Declaration {
				calls = append(calls, invocationAt(f, &f.Refs[i]))
			}
		}
	}
	e.callersOf[function] = calls // for now, as the search below may come back here
	calls = append(calls, e.genericCallers(function)...)
	e.callersOf[function] = calls
	return calls
}

// soleExtension returns the name of an extension function that no other has, or "". The resolver
// does not know a library's types, so it cannot bind the calls of one that extends them.
func (e *evaluator) soleExtension(function index.Symbol) string {
	outline := e.Outline(function.File)
	if d := &outline.Decls[function.Decl]; d.Flags.Has(facts.Extends) && !slices.ContainsFunc(e.functionsNamed(outline.Text(d.Name)), func(other index.Symbol) bool {
		_, flags := e.Traits(other)
		return other != function && flags.Has(facts.Extends)
	}) {
		return outline.Text(d.Name)
	}
	return ""
}

// runs reports whether a call is of a function, or of a method that it overrides.
func (e *evaluator) runs(call operand, function index.Symbol) bool {
	target := e.meaning(call, (*link.Inquiry).Target)
	return target.Sort == link.Declaration && (target.Symbol == function ||
		slices.ContainsFunc(e.Sites(function, index.Out, 1<<link.Override), func(s index.Site) bool { return s.Other == target.Symbol }))
}

// outcome is what evaluating a call gave.
type outcome struct {
	// open is a choice that would tell more. If moves is set, the path is then the caller's own, and so is the finding.
	open  *choice
	moves bool
	// commit records the finding as it stands, at a site.
	commit func(Site)
}

// explore evaluates a call for each way of making the choices that it needs. It reports whether anything was found.
func (e *evaluator) explore(call *invocation, attempt func() outcome) bool {
	attempts := 0
	var try func(holder *invocation) bool
	try = func(holder *invocation) (found bool) {
		e.steps = 0
		attempts++
		result := attempt()
		if c := result.open; c != nil && len(e.chosen) < maxChoices && attempts < maxAttempts {
			if _, taken := e.chosen[c.at]; !taken {
				before, mounts := e.current, e.mounts
				for _, o := range e.options(c) {
					next := holder
					if result.moves && o.call != nil && holder.unit.id == c.at.File && holder.isWithin(holder.in, c.at.Decl) {
						next = o.call
					}
					e.chosen[c.at] = o
					e.current = map[place]value{}
					found = try(next) || found
				}
				delete(e.chosen, c.at)
				if e.current = before; e.mounts != mounts {
					clear(e.current)
				}
			}
		}
		if !found && result.commit != nil {
			result.commit(holder.site)
			return true
		}
		return found
	}
	return try(call)
}
