package services

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/overlay"
	"goshawk/internal/source"
)

// surveyor visits the files that may use a library, and gathers what their calls do.
type surveyor struct {
	*evaluator
	Map
	// names holds the names of the rules of the libraries that are used.
	names   map[string]bool
	used    map[*library]bool
	queue   []index.FileID
	visited map[index.FileID]bool

	served   []served
	asked    []asked
	channels map[[3]string]*Channel // by transport, name and scope
	jobs     map[index.Symbol]*Channel
	// bases holds what was put before the paths of one object.
	bases map[place]texts
	// prefixes holds what was put before all of a library's routes or requests below some folder.
	prefixes map[*library][]prefix
	rpcs     []*rpcService
}

// maxRounds bounds the depth of plugins that register plugins.
const maxRounds = 8

func survey(w *overlay.Witness) *Map {
	v := &surveyor{evaluator: newEvaluator(w), names: map[string]bool{}, used: map[*library]bool{}, visited: map[index.FileID]bool{},
		channels: map[[3]string]*Channel{}, jobs: map[index.Symbol]*Channel{}, bases: map[place]texts{}, prefixes: map[*library][]prefix{}}
	tree := v.takeStock()
	v.readProtos(tree.protos)
	v.readStubs(tree.stubs)
	for _, file := range v.users(tree.families, func(l *library) bool { return !l.traits[variables] && !l.does(readsEnv) }) {
		v.visit(file)
		v.learnNames(v.units[file].marked)
	}
	v.run()
	v.addRouteFiles(tree.routeFiles)
	v.placeRoutes()
	v.addFileRoutes(tree.pages)
	v.addRPCs()
	v.addGraphQL(tree)
	v.addSpecifications()
	v.orderRoutes()
	v.matchRequests()
	v.orderChannels()
	v.UnknownRoutes, v.UnknownChannels = orderSites(v.UnknownRoutes), orderSites(v.UnknownChannels)
	return new(v.Map) // a copy, so that the facts are not kept
}

func (v *surveyor) learnNames(used []*library) {
	for _, l := range used {
		if !v.used[l] {
			v.used[l] = true
			for name := range l.rules {
				v.names[name] = true
			}
		}
	}
}

// stock is the files that matter by their language or path alone.
type stock struct {
	families                                  map[string]bool
	protos, stubs, schemas, pages, routeFiles []index.FileID
}

func (e *evaluator) takeStock() stock {
	tree := stock{families: map[string]bool{}}
	for file := range index.FileID(e.Len()) {
		language := e.Language(file)
		switch family := familyOf(language.Name); {
		case language.ID == "protobuf" && e.isOwn(file):
			tree.protos = append(tree.protos, file)
		case language.ID == "graphql" && e.isOwn(file):
			tree.schemas = append(tree.schemas, file)
		case family == "" && mayBeRouteFile(e.Path(file)) && e.isOwn(file):
			tree.routeFiles = append(tree.routeFiles, file)
		case family != "":
			if isStub(e.Path(file)) && e.isOwn(file) {
				tree.stubs = append(tree.stubs, file)
			}
			if tree.families[family] = true; family == "script" && mayBePage(e.Path(file)) {
				tree.pages = append(tree.pages, file)
			}
		}
	}
	return tree
}

// isOwn reports whether a file is no copy of another project's.
func (e *evaluator) isOwn(file index.FileID) bool {
	return !source.RoleOf(e.Path(file)).Has(source.Vendored)
}

// holding returns the files that may hold one of some texts as whole words.
func (e *evaluator) holding(words ...string) []index.FileID {
	var filter index.Filter
	for _, word := range words {
		filter.Any = append(filter.Any, index.Filter{Literal: word, StartsWord: true, EndsWord: true})
	}
	return e.Nominate(filter)
}

// users returns, in order, the files that use some libraries, and notes which each one does.
func (e *evaluator) users(families map[string]bool, wanted func(*library) bool) (files []index.FileID) {
	for _, l := range libraries() {
		if !families[l.family] || !wanted(l) {
			continue
		}
		marks := l.marks
		if marks == nil {
			marks = l.imports
		}
		for _, file := range e.holding(marks...) {
			if e.familyOf(file) == l.family && e.isOwn(file) && !e.IsTooComplex(file) && e.uses(file, l) {
				u := e.frameOf(file).unit
				u.marked, files = append(u.marked, l), append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (e *evaluator) uses(file index.FileID, l *library) bool {
	if l.paths != nil && !slices.ContainsFunc(l.paths, func(part string) bool { return strings.Contains("/"+e.Path(file), part) }) {
		return false
	}
	return l.traits[bare] || (&unit{File: e.resolver.Facts(file), family: l.family}).mayUse(l)
}

func (v *surveyor) visit(file index.FileID) {
	if !v.visited[file] && v.familyOf(file) != "" && v.isOwn(file) {
		v.visited[file], v.queue = true, append(v.queue, file)
	}
}

// run judges the calls of each file in the queue. Those that meant nothing are judged again while mounts are being found.
func (v *surveyor) run() {
	var waiting []*invocation
	for range maxRounds {
		before := v.mounts
		waiting = slices.DeleteFunc(waiting, v.judge)
		for ; len(v.queue) > 0; v.queue = v.queue[1:] {
			f := v.frameOf(v.queue[0])
			waiting = append(waiting, slices.DeleteFunc(v.candidates(f), v.judge)...)
			v.followAssignments(f)
			v.followHandles(f)
		}
		if v.mounts == before {
			return
		}
	}
}

// candidates returns the calls and annotations of a file that a rule may name, outer ones first.
func (v *surveyor) candidates(f frame) (calls []*invocation) {
	annotations := map[facts.ExprID]bool{}
	for i, ref := range slices.Backward(f.Refs) {
		if ref.Kind != facts.Decorates && (ref.Kind != facts.Calls || annotations[ref.Expr]) {
			continue
		}
		call := invocationAt(f, &f.Refs[i])
		annotations[ref.Expr] = call.annotates
		if v.mayHaveRule(call) {
			calls = append(calls, call)
		}
	}
	for id, x := range f.Exprs { // a literal such as Go's Message{Topic: t} counts as a call of its type
		if x.Op == facts.Cast && f.Exprs[x.Y].Op == facts.Object && v.names[strings.ToLower(f.nameOf(x.X))] && f.refTo(x.X) != nil {
			call := invocationAt(f, f.refTo(x.X))
			call.id, call.args = facts.ExprID(id), f.Items(f.Exprs[x.Y].List())
			calls = append(calls, call)
		}
	}
	return calls
}

func (v *surveyor) mayHaveRule(call *invocation) bool {
	if v.names[strings.ToLower(call.name)] || v.rpcs != nil && v.names[plainRPC(call.name)] {
		return true
	}
	if call.callsParameter() {
		return mentions(call.nameOf(call.args[0]), "url", "uri", "path", "endpoint")
	}
	callee := call.Exprs[call.callee]
	if callee.Op != facts.Name && callee.Op != facts.Local {
		return false
	}
	if imp, isImported := call.importOf(callee.Name); isImported && v.libraryAt(call.unit, call.importedPath(imp)) != nil {
		return true // under another name
	}
	return call.family == "script" && v.names[calledItself] && len(call.args) > 0
}

// glanceSteps bounds the work of asking whether a declaration holds a library's object, which is asked of many.
const glanceSteps = 150

func (v *surveyor) glance() { v.steps = maxSteps - glanceSteps }

// followHandles queues the files that a library's objects reach from this one.
func (v *surveyor) followHandles(f frame) {
	isShared := func(held value) bool {
		h := v.handleOf(held)
		return h != nil && (h.isObject || h.isRoot) && v.used[h.library] || h != nil && h.protocol == GRPC
	}
	for id := 1; id < len(f.Decls); id++ {
		at := f.declared(facts.DeclID(id))
		v.glance()
		held := v.declaration(f, at.Decl)
		if called, isFunction := held.(function); isFunction && f.marked != nil {
			held = v.result(called, nil)
		}
		if isShared(held) {
			v.visitReferrers(at.Symbol)
		}
		if f.Decls[id].Kind.IsType() {
			v.noteJobClass(f, at.Decl)
		}
	}
	for _, export := range f.Exports {
		if v.glance(); f.family == "script" && isShared(v.eval(f.operand(export.Value))) {
			v.visitImporters(f.id, f.Text(export.Name))
		}
	}
	if !f.isTest && slices.Contains([]string{"script", "python", "ruby", "php"}, f.family) {
		v.followArguments(f, isShared)
	}
}

func (v *surveyor) visitReferrers(to index.Symbol) {
	for _, file := range v.referrers(to, index.AllTypes) {
		v.visit(file)
	}
}

// visitImporters queues the files that may take one export of a file. Unless it is the file's own value, they spell its name.
func (v *surveyor) visitImporters(from index.FileID, export string) {
	importers := v.referrers(index.Symbol{File: from}, 1<<link.Imports)
	if export != "" && export != "default" && importers != nil {
		spelling := v.holding(export)
		importers = slices.DeleteFunc(importers, func(file index.FileID) bool {
			_, spells := slices.BinarySearch(spelling, file)
			return !spells
		})
	}
	for _, file := range importers {
		v.visit(file)
	}
}

// followArguments queues the functions that are passed an object, in languages in which they need not name its type.
func (v *surveyor) followArguments(f frame, isShared func(value) bool) {
	for _, ref := range f.Refs {
		if ref.Kind != facts.Calls {
			continue
		}
		v.glance()
		passesOne := slices.ContainsFunc(f.Items(f.Exprs[ref.Expr].List()), func(id facts.ExprID) bool {
			op := f.Exprs[id].Op
			return (op == facts.Name || op == facts.Named || op.IsVariable()) && isShared(v.eval(f.operand(id)))
		})
		if passesOne {
			if target := v.meaning(f.operand(ref.Expr), (*link.Inquiry).Target); target.Sort == link.Declaration {
				v.visit(target.File)
			}
		}
	}
}

func orderSites(sites []Site) []Site {
	slices.SortFunc(sites, compareSites)
	return slices.Compact(sites)
}

func orderHandlers(handlers []Handler) []Handler {
	return slices.Compact(slices.SortedStableFunc(slices.Values(handlers), func(a, b Handler) int { return compareSites(a.Site, b.Site) }))
}

func (v *surveyor) orderChannels() {
	for _, c := range v.channels {
		v.Channels = append(v.Channels, Channel{c.Transport, c.Name, c.Scope, orderSites(c.Emitters), orderHandlers(c.Listeners)})
	}
	slices.SortFunc(v.Channels, func(a, b Channel) int {
		return cmp.Or(cmp.Compare(a.Transport, b.Transport), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Scope, b.Scope))
	})
}

// orderRoutes sorts the routes, and makes one of those that a file declares twice.
func (v *surveyor) orderRoutes() {
	slices.SortStableFunc(v.Routes, func(a, b Route) int {
		return cmp.Or(compareSites(a.Site, b.Site), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
	type key struct {
		file index.FileID
		name string
	}
	places, merged := map[key]int{}, v.Routes[:0]
	for _, r := range v.Routes {
		if i, seen := places[key{r.In.File, r.Name()}]; seen {
			merged[i].Handlers = slices.Concat(merged[i].Handlers, r.Handlers)
		} else {
			places[key{r.In.File, r.Name()}], merged = len(merged), append(merged, r)
		}
	}
	for i := range merged {
		merged[i].Handlers = orderHandlers(merged[i].Handlers)
	}
	v.Routes = merged
}
