package link

import (
	"strings"

	"goshawk/internal/facts"
)

func rustPolicy() *policy {
	return &policy{
		family:            "rust",
		locate:            locateUse,
		submodule:         crateMacro,
		moduleBody:        rustModuleBody,
		unbound:           rustUnbound,
		noExports:         true,
		importsAreMembers: true,
		knottedGlobs:      true,
		sharesAnswers:     true,
		sealedModules:     true,
		typeMember:        implementedMember,
		libraryMethods:    setOf(rustMethods),
		lentMember:        rustLentMember,
		separateMethods:   true,
		detached:          true,
		conditional:       true,
		traitTwins:        true,
		library:           rustLibrary,
		libraryResults:    whatWentIn,
		protocols:         map[protocol][]string{derefOf: {"deref"}, elementOf: {"index"}},
	}
}

// locateUse follows the path of a use.
func locateUse(r *resolver, u *unit, imp facts.Import) value {
	path, isAbsolute := strings.CutPrefix(u.Text(imp.Module), "::")
	head, rest, _ := strings.Cut(path, "::")
	v := r.pathKeyword(u, imp.In, head)
	if isStandard := head == "std" || head == "core" || head == "alloc"; isStandard {
		v = library()
	}
	// "use name;" cannot mean what it binds itself.
	if !v.found() && !isAbsolute && (u.Text(imp.As) != head || imp.Name != 0 || rest != "") {
		if local := r.lookup(u, imp.In, u.policy.word(head), asType); local.known() && local.form != foreign {
			v = local
		}
	}
	if !v.found() {
		v = r.crate(u, head)
	}
	if !v.found() && r.isFirstEdition(u) && r.crateRoot(u.id) != u.id {
		v = r.blockMember(r.unit(r.crateRoot(u.id)), 0, u.policy.word(head), asType)
	}
	if !v.found() {
		v = library()
	}
	for segment := range segments(rest) {
		if segment == "super" {
			v = r.superModule(v)
		} else {
			v = r.member(u, v, u.policy.word(segment), asType)
		}
	}
	if v.isModule() {
		if body := rustModuleBody(r, r.unit(v.file), v.symbol().Decl); body.found() {
			return body
		}
	}
	return v
}

// pathKeyword returns what crate, self or a run of super means, or none for any other name.
func (r *resolver) pathKeyword(u *unit, scope facts.DeclID, name string) value {
	switch {
	case name == "crate":
		return fileModule(r.crateRoot(u.id))
	case name != "self" && name != "super" && !strings.HasPrefix(name, "super::"):
		return none
	}
	module := r.enclosingModule(u, scope)
	for range strings.Count(name, "super") {
		module = r.superModule(module)
	}
	return module
}

func (r *resolver) superModule(module value) value {
	switch {
	case module.form == wholeFile:
		return r.parentModule(r.unit(module.file)).orUnknown()
	case module.isModule():
		u, d := r.decl(module.symbol())
		return r.enclosingModule(u, d.Parent)
	}
	return value{}
}

func rustUnbound(r *resolver, u *unit, scope facts.DeclID, name word, as role) value {
	if bare, isMacro := strings.CutSuffix(name.text, "!"); isMacro {
		return r.macroInScope(u, scope, bare)
	}
	if as != asType || name.text == "" || name.text[0] < 'a' {
		return none
	}
	if v := r.pathKeyword(u, scope, name.text); v.found() {
		return v
	}
	return r.crate(u, name.text)
}

// rustLibrary takes a trait's associated Item or Output as its type argument.
const rustLibrary = `
Option<T> {
	@await T; @iterated T
	unwrap|expect|unwrap_or|unwrap_or_default|unwrap_or_else|unwrap_unchecked|insert|get_or_insert|get_or_insert_with() T
	as_ref|as_mut|as_deref|as_deref_mut|as_pin_mut|take|replace|clone|cloned|copied|or|or_else|xor() Option<T>
	filter|inspect|take_if(fn(T)) Option<T>; is_some_and|is_none_or(fn(T)); is_some|is_none()
	map<R>(fn(T) R) Option<R>; and_then<R>(fn(T) Option<R>) Option<R>; map_or|map_or_else<R>(?, fn(T) R) R
	ok_or|ok_or_else|context|with_context() Result<T, ?>; iter|iter_mut|into_iter() Iterator<T>; flatten() T
}
Result|LockResult<T, E> {
	@await T; @iterated T; @error E
	unwrap|expect|unwrap_or|unwrap_or_default() T; unwrap_or_else(fn(E)) T; unwrap_err|expect_err() E
	as_ref|as_mut|clone() Result<T, E>; ok() Option<T>; err() Option<E>; is_ok|is_err()
	map<R>(fn(T) R) Result<R, E>; and_then<R>(fn(T) Result<R, ?>) Result<R, E>; map_or<R>(?, fn(T) R) R
	map_err<R>(fn(E) R) Result<T, R>; or_else|inspect_err(fn(E)) Result<T, ?>; context|with_context() Result<T, ?>
}
Some<T>(T) Option<T>; Ok<T>(T) Result<T, ?>; Err<E>(E) Result<?, E>
Future|JoinHandle<T> { @await T }
Poll<T> { @await T; map<R>(fn(T) R) Poll<R> }
Box<T> { @deref T; new|from|pin(T) Box<T>; as_ref|as_mut|deref|deref_mut|leak() T; clone() Box<T> }
Arc|Rc<T> { @deref T; new|from(T) Arc<T>; as_ref|deref() T; clone() Arc<T>; downgrade(Arc<T>) Weak<T>; make_mut(Arc<T>) T }
Weak<T> { upgrade() Option<Arc<T>>; clone() Weak<T> }
Pin<T> { @deref T; new|new_unchecked(T) Pin<T>; as_ref|as_mut() Pin<T>; get_mut|get_ref|get_unchecked_mut() T }
Cow<T> { @deref T; as_ref|to_mut|into_owned() T; clone() Cow<T> }
Ref|RefMut|MutexGuard|RwLockReadGuard|RwLockWriteGuard|ManuallyDrop|Lazy|LazyLock|LazyCell<T> { @deref T }
NonNull<T> { as_ref|as_mut|as_ptr() T }
RefCell<T> { new(T) RefCell<T>; borrow|borrow_mut|get_mut|into_inner|replace|take() T }
Cell|UnsafeCell<T> { new(T) Cell<T>; get|get_mut|into_inner|replace|take() T }
OnceCell|OnceLock<T> { get|get_mut() Option<T>; get_or_init() T }
// Libraries differ in whether a lock gives a guard, a Result or a Future.
Mutex|RwLock<T> { new(T) Mutex<T>; lock|read|write|try_lock|get_mut|into_inner() @guard<T> }
@guard<T> { @deref T; @await Ref<T>; unwrap|expect|unwrap_or_else() Ref<T> }
Iterator|DoubleEndedIterator|ExactSizeIterator|IntoIterator<E> {
	@iterated E
	next|next_back|last|nth|peek|min|max() Option<E>; find|rfind|min_by_key|max_by_key(fn(E)) Option<E>; min_by|max_by|reduce(fn(E, E)) Option<E>
	into_iter|rev|skip|take|step_by|chain|cloned|copied|peekable|by_ref|fuse|cycle() Iterator<E>
	filter|skip_while|take_while|inspect(fn(E)) Iterator<E>; any|all|position|for_each|try_for_each|partition(fn(E))
	map<R>(fn(E) R) Iterator<R>; filter_map|map_while<R>(fn(E) Option<R>) Iterator<R>; find_map<R>(fn(E) Option<R>) Option<R>
	flat_map<R>(fn(E) Iterator<R>) Iterator<R>; fold<R>(R, fn(R, E)) R; collect<C>() C; flatten() Iterator<?>
	enumerate() Iterator<(usize, E)>; zip<R>(@sequence<R>) Iterator<(E, R)>; count()
}
@sequence|Vec|VecDeque|LinkedList|BinaryHeap|HashSet|BTreeSet|IndexSet|FxHashSet<E> {
	@element E
	iter|iter_mut|into_iter|drain() Iterator<E>; remove|swap_remove|get_unchecked() E; windows|chunks() Iterator<Vec<E>>
	get|get_mut|first|first_mut|last|last_mut|pop|pop_front|pop_back|front|front_mut|back|back_mut|peek() Option<E>
	as_slice|as_mut_slice|as_ref|to_vec|to_owned|clone|split_off|into_boxed_slice() Vec<E>
	retain|retain_mut|sort_by_key|sort_unstable_by_key|binary_search_by|binary_search_by_key(fn(E)); sort_by|sort_unstable_by|dedup_by(fn(E, E))
	len|is_empty|push|insert|clear|contains|extend()
}
HashMap|BTreeMap|IndexMap|FxHashMap<K, V> {
	@element V; @iterated() (K, V)
	get|get_mut|remove|insert() Option<V>; entry() @entry<V>; retain(fn(K, V)); clone() HashMap<K, V>
	iter|iter_mut|into_iter|drain() Iterator<(K, V)>; keys|into_keys() Iterator<K>; values|values_mut|into_values() Iterator<V>
}
@entry<V> { or_insert|or_insert_with|or_default() V; and_modify(fn(V)) @entry<V> }
Receiver<T> { @iterated T; recv|try_recv() Result<T, ?> }
String { @deref str; new|from() String; as_str() str }
Default { default() Self }
Into|AsRef|AsMut|Borrow<T> { into|as_ref|as_mut|borrow() T }
`

// rustMethods are inherent in the standard library's strings, slices, collections and numbers.
const rustMethods = `abs as_bytes as_ptr as_slice as_str capacity ceil chars clear contains contains_key ends_with find first floor get get_mut
get_unchecked insert is_empty is_finite is_nan iter iter_mut join keys last len lines parse pop pow push push_str remove replace reserve
round sort split sqrt starts_with to_be_bytes to_le_bytes to_lowercase to_uppercase to_vec trim truncate values`
