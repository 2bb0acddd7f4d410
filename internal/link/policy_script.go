package link

import (
	"path"
	"strings"

	"goshawk/internal/facts"
)

// scriptPolicy is that of JavaScript and TypeScript, which import each other.
func scriptPolicy() *policy {
	return &policy{
		family:               ScriptFamily,
		locate:               locateScript,
		submodule:            commonDefault,
		hiddenFromStar:       hiddenFromScriptStar,
		unbound:              scriptGlobal,
		explicitExports:      true,
		typeMember:           scriptMember,
		lentMember:           windowMember,
		linkLiterals:         linkLiterals,
		duckTyped:            true,
		separateStatics:      true,
		order:                classesFirst,
		detached:             true,
		inheritsConstructors: true,
		dynamic:              true,
		library:              scriptLibrary,
		libraryResults:       whatWentIn,
		topTypes:             []string{"Function"},
	}
}

const scriptLibrary = `
@object { toString|valueOf|hasOwnProperty() }
@function<F> { call|apply F; bind() F }
Array|Set|ReadonlySet|WeakSet|Iterable|IterableIterator|Iterator|Generator|AsyncIterable|AsyncIterableIterator|AsyncGenerator|ArrayLike|@sequence<E> {
	@element E; new(Array<E>)
	at|pop|shift() E; find|findLast(fn(E)) E
	filter(fn(E)) Array<E>; sort|toSorted(fn(E, E)) Array<E>
	slice|splice|concat|reverse|toReversed|values|keys() Array<E>; entries() Array<(number, E)>
	forEach|some|every|findIndex|findLastIndex(fn(E))
	map<R>(fn(E) R) Array<R>; flatMap<R>(fn(E) Array<R>) Array<R>
	reduce|reduceRight<R>(fn(R, E), R) R
	from<T>(Array<T>) Array<T>
}
Map|ReadonlyMap|WeakMap<K, V> {
	@iterated() (K, V); get() V; keys() Array<K>; values() Array<V>; entries() Array<(K, V)>; forEach(fn(V, K))
}
@map<K, V> { @element V }
Promise|PromiseLike<T> {
	@await T; then<R>(fn(T) R) Promise<R>; catch|finally() Promise<T>
	resolve<V>(V) Promise<V>; all<V>(V) Promise<V>
}
Object {
	freeze|seal|assign|create<T>(T) T
	values<V>(@map<?, V>) Array<V>; entries<V>(@map<?, V>) Array<(string, V)>
}
useCallback|memo|forwardRef|observer|structuredClone<T>(T) T
inject<T>(Class<T>) T
useMemo<T>(fn() T) T
useState<T>(T) (T, ?)
Ref<T> { current T }; useRef<T>(T) Ref<T>
`

// scriptMember keeps a class's static methods apart from those of its instances.
func scriptMember(r *resolver, from *unit, t value, name word, as role) value {
	v, static := r.inheritedMember(from, t, name, as), t.form == declared
	if t.declKind() != facts.Class || !v.isCallable() || v.isOutside() || r.flagsOf(v).Has(facts.Static) == static {
		return v
	}
	receiver := t
	receiver.form, receiver.marks = instance, t.marks&^isSuper
	for _, holder := range r.lineage(t) {
		if !holder.isDeclared() {
			continue
		}
		if own := r.ownMember(holder, name, as, static); own.found() && r.flagsOf(own).Has(facts.Static) == static {
			return r.bind(own, holder, receiver).by(ByType)
		}
	}
	switch {
	case t.marks&isSelf != 0:
		return none
	case as == asCallee && t.marks&mayBeClass == 0:
		return r.doubted(v)
	}
	return v
}

// commonDefault makes a CommonJS module its own default export.
func commonDefault(r *resolver, module *unit, name word) value {
	if name.text != "default" {
		return none
	}
	if own := r.exported(module, module.word(0), asValue); own.known() {
		return own
	}
	return fileModule(module.id)
}

// hiddenFromScriptStar hides the default export, also under the name that its own file has for it.
func hiddenFromScriptStar(r *resolver, module *unit, name word) bool {
	if r.exports(module, name) || r.exports(module, module.word(0)) {
		return name.text == "default"
	}
	return name.text == "default" || r.children(module, 0, name, asValue).found()
}

// scriptGlobal finds a name in the files that are no modules, which share one
// scope. A module is taken to use only what TypeScript files declare there.
func scriptGlobal(r *resolver, u *unit, _ facts.DeclID, name word, as role) value {
	if name.text == "exports" {
		return fileModule(u.id)
	}
	if name.text == facts.OwnComponent {
		return componentOf(r, u)
	}
	v := r.inPlace(u, rootPlace, name, as).by(ByGlobalName)
	if v.form != declared || r.outside(u, name).form != foreign {
		return none
	}
	home, d := r.decl(v.symbol())
	isModule := r.isAway(u) || len(u.Exports) > 0 || len(u.Imports) > 0 && u.Imports[0].Flags&facts.System == 0 // a page's <script src> comes last
	if d.Flags.Has(facts.Exported) || isModule && !strings.HasSuffix(home.path, ".ts") {
		return none
	}
	return v
}

// componentOf returns an instance of the class that has a page as its template, if that is in the script of the same name.
func componentOf(r *resolver, page *unit) value {
	script, exists := r.find(strings.TrimSuffix(page.path, path.Ext(page.path)) + ".ts")
	if !exists {
		return value{}
	}
	return r.exported(r.unit(script), page.policy.word(facts.OwnComponent+path.Base(page.path)), asValue).orUnknown()
}
