package link

import (
	"slices"
	"strings"
	"unicode"

	"goshawk/internal/facts"
)

func javaPolicy() *policy {
	p := jvmPolicy()
	p.dialect, p.accessorCalls = "java", true
	return p
}

func kotlinPolicy() *policy {
	p := jvmPolicy()
	p.dialect, p.factories = "kotlin", companionInvoke
	p.libraryMethods = setOf(kotlinMethods)
	p.receiverLambdas, p.implicitParameter = true, true
	return p
}

// jvmPolicy is what Java and Kotlin have in common. They share their classes and their library.
func jvmPolicy() *policy {
	return &policy{
		family:             JVMFamily,
		namespaces:         true,
		sees:               seesSourceSet,
		facadeSuffix:       "Kt",
		seesExtension:      seesExtension,
		affinity:           jvmAffinity,
		typeMember:         jvmMember,
		methodPointers:     true,
		implicitThis:       true,
		order:              classesFirst,
		extensionFunctions: true,
		getters:            []string{"get", "is"},
		overloads:          true,
		fit:                jvmFit,
		inheritsOverloads:  true,
		spreadsLast:        true,
		library:            jvmLibrary,
		libraryResults:     whatWentIn,
	}
}

func isJava(u *unit) bool { return u.policy.dialect == "java" && !u.isLibrary() }

func isKotlin(u *unit) bool { return u.policy.dialect == "kotlin" && !u.isLibrary() }

func (p *policy) isFacade(name word) bool {
	return p.facadeSuffix != "" && strings.HasSuffix(name.text, p.facadeSuffix)
}

// sourceSet returns the name after the last "src" in a path, as Maven and Gradle lay modules out.
func sourceSet(path string) string {
	at := strings.LastIndex("/"+path, "/src/")
	if at < 0 {
		return ""
	}
	set, _, _ := strings.Cut(path[at+len("src/"):], "/")
	return set
}

// seesSourceSet keeps tests from main code, and the default package from named ones.
func seesSourceSet(r *resolver, from *unit, n *namesake) bool {
	own, other := sourceSet(from.path), sourceSet(r.path(n.File))
	if (own == "main" || strings.HasSuffix(own, "Main")) && (other == "test" || strings.HasSuffix(other, "Test")) {
		return false
	}
	return from.Package == 0 || !isJava(from) || r.header(n.File).Package != 0
}

// jvmAffinity prefers the nearest module, and in it the main code.
func jvmAffinity(r *resolver, from *unit, candidate Symbol) int {
	near := 2 * r.nearness(from, candidate.File)
	if set := sourceSet(r.path(candidate.File)); set == "main" || set == "commonMain" {
		near++
	}
	return near
}

// seesExtension reports whether an extension is in the file's package, is imported, or is a member of an implicit receiver.
func seesExtension(r *resolver, from *unit, extension Symbol) bool {
	u, d := r.decl(extension)
	in := u.placeOf(extension.Decl)
	switch parent := r.declIn(u, d.Parent); {
	case !isKotlin(from):
		return false
	case d.Parent == 0 && in == from.descend(rootPlace, from.Package):
		return true
	case parent.Kind.IsType() && r.hasReceiver(from, r.instantiate(u.declaration(d.Parent))):
		return true
	}
	for _, name := range [...]word{u.word(d.Name), u.word(0)} {
		for i := range r.filed(from, importShelf, 0, name) {
			if from.descend(rootPlace, from.Imports[i].Module) == in {
				return true
			}
		}
	}
	return false
}

// jvmMember adds to a class's own members those of its companion, its
// accessors as the other language spells them, and those that all objects have.
func jvmMember(r *resolver, from *unit, t value, name word, as role) value {
	if t.form == declared {
		if v := r.companionMember(from, t, name, as); v.found() {
			return v
		}
	}
	own := r.inheritedMember(from, t, name, as)
	if as == asCallee && own.isVariable() && !r.isInvoked(from, own) {
		heir := t
		heir.marks |= isSuper // the field hides no method of a supertype
		if own = r.inheritedMember(from, heir, name, as); own.isVariable() {
			own = none
		}
	}
	switch {
	case own.found() && as == asCallee && t.form == instance && isKotlin(from):
		return r.merge(own, r.extensionFunction(from, t, name, as))
	case own.found():
		return own
	case as == asType && t.isOutside() && t.form == declared:
		return r.outside(from, name) // the library's table is flat: Map.Entry
	case as == asType:
		return none
	}
	if v := r.companionMember(from, t, name, as); v.found() {
		return v
	}
	if v := r.accessor(from, t, name, as); v.found() {
		return v
	}
	if t.declKind() == facts.Enum {
		if v := r.libraryMember(from, "@enum", t, name, as); v.found() {
			return v
		}
	}
	if isKotlin(from) && as == asCallee {
		if v := r.libraryMember(from, "@scope", t, name, as); v.found() {
			return v
		}
	}
	return r.libraryMember(from, objectType, t, name, as)
}

// isPrivateToSupertype reports whether a Java class does not inherit a member that was found for it.
func (r *resolver) isPrivateToSupertype(u *unit, class facts.DeclID, member value) bool {
	if !isJava(u) || !member.isCallable() && !member.isVariable() || member.isOutside() {
		return false
	}
	home, d := r.decl(member.symbol())
	return d.Flags.Has(facts.FileLocal) && (home.id != u.id || d.Parent != class)
}

// isInvoked reports whether calling a field's name can mean the field.
func (r *resolver) isInvoked(from *unit, field value) bool {
	if isJava(from) {
		return r.isProperty(field)
	}
	return r.valueOf(field).form == function
}

// companion returns a type's companion object, or none.
func (r *resolver) companion(t value) value {
	if u := r.unit(t.file); isKotlin(u) {
		for id := range r.filed(u, declShelf, t.symbol().Decl, flagged(facts.Embedded)) {
			return r.instantiate(u.declaration(facts.DeclID(id)))
		}
	}
	return none
}

func (r *resolver) companionMember(from *unit, t value, name word, as role) value {
	if companion := r.companion(t); companion.found() {
		return r.inheritedMember(from, companion, name, as)
	}
	return none
}

// companionInvoke finds the "operator fun invoke" of a type's companion.
func companionInvoke(r *resolver, from *unit, typ value) value {
	return r.companionMember(from, typ, from.policy.word("invoke"), asCallee)
}

// accessor finds the property behind Java's getName(), or the getter behind Kotlin's name.
func (r *resolver) accessor(from *unit, t value, name word, as role) value {
	inOtherLanguage := func(v value) bool { return v.known() && !v.isOutside() && isJava(r.unit(v.file)) != isJava(from) }
	if !inOtherLanguage(t) && !slices.ContainsFunc(r.ancestors(t.with(0)), inOtherLanguage) {
		return none
	}
	if as == asValue && isKotlin(from) {
		for _, getter := range [...]string{"get" + withInitial(name.text, unicode.ToUpper), name.text} {
			f := r.pick(from, nil, r.inheritedMember(from, t, from.policy.word(getter), asCallee))
			if f.isCallable() && !isKotlin(r.unit(f.file)) && (getter != name.text || strings.HasPrefix(getter, "is")) {
				return r.resultOf(f)
			}
		}
	}
	if as == asCallee && isJava(from) {
		property := withInitial(strings.TrimPrefix(strings.TrimPrefix(name.text, "get"), "set"), unicode.ToLower)
		if v := r.inheritedMember(from, t, from.policy.word(property), asValue); v.isVariable() && isKotlin(r.unit(v.file)) {
			return v
		}
	}
	return none
}

func withInitial(name string, change func(rune) rune) string {
	if name == "" || name[0] > unicode.MaxASCII {
		return name
	}
	return string(change(rune(name[0]))) + name[1:]
}

// libraryName returns the name of the library's type that a value has, if it has one.
func (r *resolver) libraryName(v value) string {
	if v.form != instance || !v.isOutside() {
		return ""
	}
	u := r.unit(v.file)
	return u.Text(u.Decls[v.id].Name)
}

var (
	primitiveTypes = [...]string{"boolean", "byte", "short", "char", "int", "long", "float", "double"}
	boxedTypes     = [...]string{"Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"}
)

// isSealed reports whether the library lists all of a type's supertypes, and it has no subtypes.
func isSealed(name string) bool {
	return name == "String" || name == sequenceType || name == "Class" ||
		slices.Contains(primitiveTypes[:], name) || slices.Contains(boxedTypes[:], name)
}

// jvmFit knows of null, Object and boxing.
func jvmFit(r *resolver, v, t value) (int, bool) {
	const boxing = 16 // puts a boxed fit below any that only widens
	have, want := r.libraryName(v), r.libraryName(t)
	from, to := slices.Index(primitiveTypes[:], have), slices.Index(primitiveTypes[:], want)
	switch {
	case !v.known() || v.form == foreign && v.id == 0:
		return undecided, v.known() && t.form == instance && t.isOutside() || !v.known()
	case v.isType(): // as a value, the name of an object, or of a class for its companion
		if companion := r.companion(v); companion.found() {
			return r.fit(companion, t), true
		}
		return r.fit(r.instantiate(v), t), true
	case have == "null" && to >= 0:
		return misfit, true
	case want == "Object":
		return fitsAny, true
	case have == "null":
		return fitsOpen, true
	case have == "Object" && t.form == foreign:
		return misfit, true
	case from >= 0 && to < 0 && t.form == instance:
		return r.fit(r.builtIn(r.unit(v.file), boxedTypes[from]), t) - boxing, true
	case to >= 0 && slices.Contains(boxedTypes[:], have):
		return r.fit(r.builtIn(r.unit(v.file), primitiveTypes[slices.Index(boxedTypes[:], have)]), t) - boxing, true
	case have == "Integer" && want == "Long": // a Kotlin literal
		return undecided, true
	case isSealed(have) && t.form == foreign, isSealed(want) && (v.form == foreign || v.form == instance && have != want && from < 0):
		return misfit, true
	}
	return 0, false
}
