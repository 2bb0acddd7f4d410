package link

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"goshawk/internal/facts"
)

func rubyPolicy() *policy {
	return &policy{
		family:               "ruby",
		locate:               locateRuby,
		bareName:             rubyName,
		namespaces:           true,
		typeMember:           rubyMember,
		separateStatics:      true,
		order:                mixinsFirst,
		sharesAnswers:        true,
		prepends:             true,
		openTypes:            true,
		modulesAreTypes:      true,
		inheritsConstructors: true,
		duckTyped:            true,
		dynamic:              true,
		library:              rubyLibrary,
	}
}

// locateRuby finds a required file: beside the one that asks, or in the nearest folder that is on the load path.
func locateRuby(r *resolver, u *unit, imp facts.Import) value {
	if imp.Module == 0 {
		return r.rootNamespace()
	}
	name := strings.TrimSuffix(u.Text(imp.Module), ".rb") + ".rb"
	if imp.Flags&facts.System == 0 {
		return r.firstFile(join(u.folder, name))
	}
	best, nearest := library(), -1
	for _, file := range r.filesNamed(path.Base(name)) {
		folder, matches := strings.CutSuffix("/"+r.path(file), "/"+name)
		root := path.Base(folder)
		if near := r.nearness(u, file); matches && near > nearest && (root == "lib" || root == "test" || root == "spec") {
			best, nearest = fileModule(file), near
		}
	}
	return best
}

func isConstant(name word, as role) bool {
	initial, _ := utf8.DecodeRuneInString(name.text)
	return as != asCallee && unicode.IsUpper(initial)
}

// rubyName finds a constant, or a method of self or of the top level.
func rubyName(r *resolver, u *unit, scope facts.DeclID, name word, as role) value {
	if as != asCallee {
		return r.remember(question(ofPolicy, 0, u.id, mix(uint64(scope), name.hash)), func() value { return r.rubyConstant(u, scope, name) })
	}
	self := r.self(u, scope, isSelf)
	if v := r.findMember(u, self, name, as); v.found() {
		return v.by(ByScope)
	}
	fromLibrary := self.known() && r.undeclaredMember(u, self, name, as).form == foreign
	if v := r.inPlace(u, rootPlace, name, as); v.form == overloads || v.isCallable() && (v.file == u.id || !fromLibrary) {
		return v.by(ByGlobalName)
	}
	if fromLibrary || r.libraryMember(u, objectType, value{}, name, as).found() {
		return value{form: foreign}
	}
	return value{}
}

// rubyConstant looks in the enclosing modules, then in the ancestors of the innermost, then at the top level.
func (r *resolver) rubyConstant(u *unit, scope facts.DeclID, name word) value {
	innermost := none
	for at := scope; at != 0; at = u.Decls[at].Parent {
		if d := r.declIn(u, at); d.Kind == facts.Class || d.Kind == facts.Module {
			if v := r.inPlace(u, u.placeWithin(at), name, asValue); v.found() {
				return v
			}
			if !innermost.found() {
				innermost = u.declaration(at)
			}
		}
	}
	if innermost.found() {
		if v := r.inheritedConstant(u, innermost, name); v.found() {
			return v
		}
	}
	if v := r.inPlace(u, rootPlace, name, asValue); v.found() {
		return v.by(ByGlobalName)
	}
	for _, module := range r.includedEverywhere(u.policy) {
		if v := r.inPlace(u, module, name, asValue); v.found() {
			return v.by(ByGlobalName)
		}
	}
	if v := r.outside(u, name); v.form != foreign {
		return v
	}
	return r.relativeNamespace(u, scope, name) // "class A::B" needs no declaration of A
}

// includedEverywhere returns the modules that some file includes at its top level.
func (r *resolver) includedEverywhere(p *policy) []place {
	return shared(r, "top-level includes", "", func(r *resolver) (modules []place) {
		for _, file := range r.globalImports(p, "") {
			u := r.unit(file)
			for _, imp := range u.Imports {
				if in := u.descend(rootPlace, imp.Module); imp.Flags&facts.Global != 0 && !slices.Contains(modules, in) {
					modules = append(modules, in)
				}
			}
		}
		return modules
	})
}

// ownConstant finds a constant that a class or module declares itself, or none.
func (r *resolver) ownConstant(from *unit, holder value, name word) value {
	if holder.isOutside() || !holder.isDeclared() {
		return none
	}
	u, _ := r.decl(holder.symbol())
	return r.inPlace(from, u.placeWithin(holder.symbol().Decl), name, asValue)
}

// inheritedConstant finds a constant in what a class or module prepends, includes or inherits, or none.
// The names of those are constants too, which makes a knot. It is tied at one part, not at each of hundreds.
func (r *resolver) inheritedConstant(from *unit, holder value, name word) value {
	places := r.placesOf(from.policy, name)
	if holder.isOutside() || !slices.ContainsFunc(places, func(path uint32) bool { return path != rootPlace.path }) {
		return none
	}
	for _, ancestor := range r.searchOrder(r.firstPart(holder)) {
		if !r.mayHold(ancestor, places) {
			continue
		}
		if v := r.ownConstant(from, ancestor, name); v.found() {
			return v
		}
	}
	return none
}

// rubyMember keeps the methods of a class apart from those of its instances.
func rubyMember(r *resolver, from *unit, t value, name word, as role) value {
	switch {
	case isConstant(name, as):
		if v := r.ownConstant(from, t, name); v.found() {
			return v.by(ByScope)
		}
		return r.inheritedConstant(from, t, name).by(ByScope)
	case name.text == "class" && t.form == instance:
		t.form = declared
		return t
	case as == asType:
		as = asValue // what stands before ".new"
	}
	return r.guarded(t, name, as, func() value { return r.rubyMethod(from, t, name, as) })
}

func (r *resolver) rubyMethod(from *unit, t value, name word, as role) value {
	receiver, places := t, r.placesOf(from.policy, name)
	receiver.form, receiver.marks = instance, t.marks&^isSuper
	for _, holder := range r.searchOrder(t) {
		if !holder.isDeclared() {
			continue
		}
		find := r.instanceMethod
		if t.form == declared {
			find = r.classMethod
		}
		if v := find(holder, name, as, places); v.found() {
			return r.bind(v, holder, receiver).by(ByType)
		}
	}
	return r.libraryMember(from, objectType, t, name, as)
}

// mayHold reports whether a class or module is the library's, or is at one of the places that have a name.
func (r *resolver) mayHold(holder value, places []uint32) bool {
	if !holder.isDeclared() || holder.isOutside() {
		return holder.isDeclared()
	}
	_, found := slices.BinarySearch(places, r.unit(holder.file).placeWithin(holder.symbol().Decl).path)
	return found
}

// searchOrder lists a value's lineage, each class or module after those that it prepends, the last first.
func (r *resolver) searchOrder(t value) []value {
	t.form, t.marks = instance, t.marks&isSuper
	return r.rememberList(question(ofSearchOrder, 0, t.file, mix(uint64(t.id)<<32|uint64(t.list), uint64(t.marks))), func(int) {
		for _, holder := range r.lineage(t) {
			if holder.isDeclared() && !holder.isOutside() {
				for _, module := range slices.Backward(r.mixins(holder, prepended)) {
					r.pushAll(r.lineage(module))
				}
			}
			r.push(holder)
		}
	})
}

// mixing is a way to list a module among the Bases: see the reader of Ruby.
type mixing uint8

const (
	included         mixing = iota // or inherited
	prepended                      // in a Same
	extending                      // in a Pointer
	prependedToClass               // in both
)

func mixingOf(u *unit, base facts.ExprID) mixing {
	switch e := u.Exprs[base]; {
	case e.Op == facts.Same:
		return prepended
	case e.Op != facts.Pointer:
		return included
	case u.Exprs[e.X].Op == facts.Same:
		return prependedToClass
	}
	return extending
}

// mixins lists the modules that any part of a class or module, or an Extension of it, mixes in in one way.
func (r *resolver) mixins(holder value, way mixing) []value {
	return r.shareList(r.unit(holder.file), question(ofMixins, 0, holder.file, uint64(holder.id)<<8|uint64(way)), func(r *resolver, _ int) {
		push := func(part Symbol) {
			u := r.unit(part.File) // finding the part noted a clue that covers it
			for _, base := range u.Items(u.Decls[part.Decl].Bases) {
				if mixingOf(u, base) != way {
					continue
				}
				if module := r.typeAt(u, base); module.form == instance {
					r.push(module)
				}
			}
		}
		for _, part := range r.parts(holder) {
			push(part.symbol())
		}
		for extension := range r.extensionsOf(holder) {
			push(extension)
		}
	})
}

// flagsOf returns those of a member, or of the first of its rival definitions.
func (r *resolver) flagsOf(v value) facts.Flags {
	if v.form == overloads {
		v = r.items(v.list)[0]
	}
	_, d := r.decl(v.symbol())
	return d.Flags
}

func (r *resolver) instanceMethod(holder value, name word, as role, places []uint32) value {
	if !r.mayHold(holder, places) {
		return none
	}
	v := r.ownMember(holder, name, as, false)
	if v.found() && !v.isVariable() && r.flagsOf(v)&(facts.Static|facts.Embedded) == facts.Static {
		return none
	}
	return v
}

// classMethod looks in the modules that come before a class or module, then in it, then in those that extend it.
func (r *resolver) classMethod(holder value, name word, as role, places []uint32) value {
	if holder.isOutside() {
		return r.staticMethod(holder, name, as)
	}
	for _, module := range slices.Backward(r.mixins(holder, prependedToClass)) {
		for _, m := range r.searchOrder(module) {
			if v := r.instanceMethod(m, name, as, places); v.found() {
				return v
			}
		}
	}
	if r.mayHold(holder, places) {
		if v := r.staticMethod(holder, name, as); v.found() {
			return v
		}
	}
	for _, module := range r.extendedBy(holder) {
		if v := r.instanceMethod(module, name, as, places); v.found() {
			return v
		}
	}
	return none
}

func (r *resolver) staticMethod(holder value, name word, as role) value {
	if v := r.ownMember(holder, name, as, true); v.found() && (v.isVariable() || r.flagsOf(v).Has(facts.Static)) {
		return v
	}
	return none
}

// extendedBy lists the modules that extend a class or module, the ClassMethods that a mixin brings along, and their ancestors.
func (r *resolver) extendedBy(holder value) []value {
	return r.shareList(r.unit(holder.file), question(ofPolicy, asType, holder.file, uint64(holder.id)), func(r *resolver, mark int) {
		r.pushAll(r.mixins(holder, extending))
		if u := r.unit(holder.file); holder.declKind() == facts.Module {
			if module := r.instantiate(r.ownConstant(u, holder, u.policy.word("ClassMethods"))); module.form == instance {
				r.push(module)
			}
		}
		for _, module := range r.items(r.listOf(r.pop(mark)...)) {
			r.pushAll(r.lineage(module))
		}
	})
}

const rubyLibrary = `
@object {
	dup|clone|freeze|itself() Self; tap(fn(Self)) Self; then<R>(fn(Self) R) R
	to_s|inspect|hash|puts|print|p|pp|warn|format|sprintf|printf|sleep|exit|abort|system|loop|catch|throw|rand|open()
	lambda|proc|instance_variable_get|instance_variable_set|instance_eval|instance_exec|send|public_send() ?
}
@sequence|Array<E> {
	@element E; []|first|last|pop|shift|sample|fetch() E; find|detect|min_by|max_by(fn(E)) E
	each|each_with_index|reverse_each|select|reject|filter|sort_by|sort|reverse|uniq|compact|take|drop|to_a(fn(E)) @sequence<E>
	map|collect|filter_map<R>(fn(E) R) @sequence<R>; flat_map|each_with_object|group_by|sum|count(fn(E)) ?
}
`
