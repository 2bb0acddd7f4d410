package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

func cppPolicy() *policy {
	return &policy{
		family:          CFamily,
		locate:          locateIncludeOrUsing,
		includes:        true,
		namespaces:      true,
		outerNamespaces: true,
		openEnums:       true,
		isHeader:        isHeader,
		affinity:        includeAffinity,
		sees:            isAnnounced,
		typeMember:      unhiddenMember,
		lentMember:      inOpenedNamespace,
		implicitThis:    true,
		detached:        true,
		conditional:     true,
		overloads:       true,
		fit:             cppFit,
		plainTypes:      true,
		library:         cppLibrary,
		libraryResults:  whatWentIn,
		protocols:       map[protocol][]string{awaitOf: {"operator*", "operator->"}, elementOf: {"operator[]"}, callOf: {"operator()"}},
	}
}

func locateIncludeOrUsing(r *resolver, u *unit, imp facts.Import) value {
	if imp.Flags&facts.Reexport != 0 {
		return locateInclude(r, u, imp)
	}
	path, isGlobal := strings.CutPrefix(u.Text(imp.Module), "::")
	if isGlobal {
		return r.walk(u, r.rootNamespace(), path, asType)
	}
	head, rest, _ := strings.Cut(path, "::")
	return r.walk(u, r.lookup(u, imp.In, u.policy.word(head), asType), rest, asType)
}

// isAnnounced reports whether a declaration may stand before a file's code. A
// header may lean on its includers, and a type may be known by a pointer alone.
func isAnnounced(r *resolver, from *unit, n *namesake) bool {
	if n.kind == facts.Macro && n.flags.Has(facts.Const) {
		// One that renames a standard function does so for some other system.
		if u, d := r.decl(n.Symbol); standardFunctions()[u.Text(d.Name)] {
			return false
		}
	}
	return n.File == from.id || n.kind == facts.Module || r.sees(n.File) ||
		isHeader(r.path(n.File)) && (n.kind.IsType() || isHeader(from.path) && n.kind != facts.Macro)
}

// unhiddenMember finds a type's member. A class's functions hide its bases' of the same name, unless a using brings those in.
func unhiddenMember(r *resolver, from *unit, t value, name word, as role) value {
	all := r.inheritedMember(from, t, name, as)
	if all.form != overloads {
		return all
	}
	for _, holder := range slices.Concat([]value{t}, r.ancestors(t)) {
		if holder.form != instance && !holder.isType() {
			continue
		}
		for range r.filed(r.unit(holder.file), importShelf, holder.symbol().Decl, name) {
			return all
		}
		// The nearest class's functions lead the list.
		if own := r.ownMember(holder, name, as, false); own.form == overloads {
			functions := r.items(all.list)
			return all.with(r.listOf(functions[:min(len(functions), len(r.items(own.list)))]...))
		} else if own.found() {
			return r.items(all.list)[0].by(all.via)
		}
	}
	return all
}

// inOpenedNamespace finds a member of a namespace that a macro opens. Its declarations were read as global ones.
func inOpenedNamespace(r *resolver, from *unit, ns value, name word, as role) value {
	if ns.isModule() {
		ns = r.namespaceOf(ns)
	}
	if ns.form != namespace || r.words[ns.id].text == "std" {
		return none
	}
	opened := r.words[ns.id]
	all := r.namesakesIn(from.policy, rootPlace, opened)
	for i := range all {
		if n := &all[i]; n.kind == facts.Macro && n.flags.Has(facts.Unlisted) {
			if _, named := r.place(n, opened); named && r.sees(n.File) {
				return r.inPlace(from, rootPlace, name, as).by(ByImport)
			}
		}
	}
	return none
}

// cppFit adds the implicit conversions: among numbers, and by a constructor.
func cppFit(r *resolver, v, t value) (int, bool) {
	const fitsConverted = fitsOpen - 1
	if t.form != instance || v.form != instance {
		return 0, false
	}
	if r.sameType(v, t) {
		return misfit, r.pointsElsewhere(v, t)
	}
	isNumber := func(v value) bool {
		view, _ := r.viewAs(v, r.builtIn(r.home, "@number"))
		return view.found() || v.declKind() == facts.Enum
	}
	if isNumber(v) && isNumber(t) && t.isOutside() {
		return fitsConverted, true
	}
	if view, _ := r.viewAs(v, t); view.found() {
		return 0, false
	}
	return fitsConverted, r.isMadeFrom(t, func(param value) bool {
		view, _ := r.viewAs(v, param)
		return view.found() && !r.pointsElsewhere(view, param) || param.form == instance && isNumber(param) && isNumber(v)
	})
}

// pointsElsewhere reports whether two pointers or containers of the library are known to be of unrelated types.
func (r *resolver) pointsElsewhere(v, t value) bool {
	have, want := r.items(v.list), r.items(t.list)
	if !t.isOutside() || len(have) == 0 || len(want) == 0 || have[0].form != instance || want[0].form != instance {
		return false
	}
	view, _ := r.viewAs(have[0], want[0])
	return !view.found()
}

// isMadeFrom reports whether a type has a constructor that takes one argument, of a type that passes a test.
func (r *resolver) isMadeFrom(t value, test func(param value) bool) bool {
	candidates := r.candidates(r.ownMember(t, flagged(facts.Constructor), asCallee, false))
	return slices.ContainsFunc(candidates, func(c value) bool { return c.isCallable() && r.takes(c, 1) && test(r.parameterType(c, 0)) })
}

// isPlainCopy reports whether a construction copies a value of a class that declares no constructor for that.
func (r *resolver) isPlainCopy(u *unit, args []facts.ExprID, typ value) bool {
	if len(args) != 1 {
		return false
	}
	t := r.instantiate(typ)
	isOwn := func(v value) bool { return r.sameType(v, t) }
	return t.form == instance && !t.isOutside() && isOwn(r.valueAt(u, args[0])) && !r.isMadeFrom(t, isOwn)
}

const cppLibrary = `
@number {}; bool : @number {}; char|int8_t|uint8_t : @number {}; short|int16_t|uint16_t : @number {}; int|int32_t : @number {}
unsigned|uint32_t : @number {}; long|int64_t|ssize_t|ptrdiff_t : @number {}; size_t|uint64_t : @number {}
float : @number {}; double : @number {}
@sequence<E> { @element E; @await E; @deref E }
string|wstring { new(@sequence<char>); c_str|data() @sequence<char>; size|length() size_t; substr() string }
string_view { new(string); new(@sequence<char>); data() @sequence<char>; size|length() size_t; substr() string_view }
unique_ptr|shared_ptr|auto_ptr<T> { @await T; @element T; get|release() @sequence<T> }
weak_ptr<T> { lock() shared_ptr<T> }
optional|expected<T> { @await T; value|value_or|emplace() T }
reference_wrapper|future|shared_future<T> { get() T }
atomic<T> { load|exchange() T }
function<F> { @deref F }
pair<A, B> { first A; second B }
@iterator<E> { @await E; @element E }
vector|deque|list|forward_list|array|span|initializer_list|set|multiset|unordered_set|queue|stack|priority_queue<E> {
	@element E
	at|front|back|top|emplace_back() E; data() @sequence<E>; size() size_t; empty() bool
	begin|end|cbegin|cend|rbegin|rend|find|erase|lower_bound|upper_bound() @iterator<E>
}
map|multimap|unordered_map|unordered_multimap<K, V> {
	@element V; @iterated pair<K, V>
	at() V; size|count() size_t; empty() bool; insert|emplace|try_emplace() pair<@iterator<pair<K, V>>, bool>
	begin|end|cbegin|cend|rbegin|rend|find|erase|lower_bound|upper_bound() @iterator<pair<K, V>>
}
make_unique<T>() unique_ptr<T>; make_shared|static_pointer_cast|dynamic_pointer_cast<T>() shared_ptr<T>
move|forward|min|max|exchange|as_const|ref|cref|prev|next|find|find_if|lower_bound|upper_bound<T>(T) T
make_pair<A, B>(A, B) pair<A, B>; declval<T>() T
`
