package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

func csharpPolicy() *policy {
	return &policy{
		family:             "csharp",
		locate:             locateUsing,
		unbound:            globallyUsed,
		namespaces:         true,
		outerNamespaces:    true,
		affinity:           csharpAffinity,
		implicitThis:       true,
		order:              classesFirst,
		openTypes:          true,
		arityInNames:       true,
		extensionFunctions: true,
		overloads:          true,
		exactArity:         true,
		tieBreak:           csharpTieBreak,
		library:            csharpLibrary,
		libraryMethods:     setOf(csharpMethods),
		libraryResults:     onlyLibraryValues,
		topTypes:           []string{"object", "Object", "null"},
		protocols:          map[protocol][]string{elementOf: {"this[]"}},
	}
}

// locateUsing finds what a using names, which may be relative to the namespace that holds it.
func locateUsing(r *resolver, u *unit, imp facts.Import) value {
	mark := len(r.stack)
	for at := imp.In; at != 0; at = u.Decls[at].Parent {
		d := r.declIn(u, at)
		from := u.placeOf(at)
		for segment := range segments(u.Text(d.Name)) {
			from = from.inside(u.policy.word(segment))
			r.push(from.asItem())
		}
	}
	r.push(rootPlace.asItem())
	start := r.popNamespace(word{}, mark)
	if imp.As != 0 || imp.Flags&facts.StaticOnly != 0 {
		return r.walk(u, start, u.Text(imp.Module), asType)
	}
	// A plain using can only name a namespace, so no declaration need be sought.
	for _, from := range r.items(start.list) {
		r.push(u.descend(from.asPlace(), imp.Module).asItem())
	}
	return r.popNamespace(word{}, mark)
}

// projectFolder returns the nearest folder, from a file's upwards, that has a project file.
func (r *resolver) projectFolder(u *unit) string {
	return shared(r, "csproj", u.folder, func(r *resolver) string {
		for folder := u.folder; folder != ""; folder = folderOf(folder) {
			for file := range r.filesIn(folder) {
				if strings.HasSuffix(r.path(file), ".csproj") {
					return folder
				}
			}
		}
		return ""
	})
}

// globallyUsed finds a name through the global usings of a file's project.
func globallyUsed(r *resolver, u *unit, _ facts.DeclID, name word, as role) value {
	for _, file := range r.globalImports(u.policy, r.projectFolder(u)) {
		holder := r.unit(file)
		if v := r.imported(holder, 0, name, as, facts.Global); v.found() {
			return v
		}
		if v := r.starImported(holder, 0, name, as, facts.Global); v.found() {
			return v
		}
	}
	return none
}

// csharpAffinity hides an extension method whose namespace the file neither uses nor is in.
func csharpAffinity(r *resolver, from *unit, candidate Symbol) int {
	if _, flags := r.tree.Traits(candidate); flags.Has(facts.Extends) && candidate.File != from.id {
		u, d := r.decl(candidate)
		in := u.placeOf(d.Parent).asItem()
		if !slices.Contains(r.usedNamespaces(from), in) && !slices.Contains(r.usedNamespaces(from), u.placeOf(candidate.Decl).asItem()) {
			return -1
		}
	}
	return r.nearness(from, candidate.File)
}

// usedNamespaces lists the places whose extension methods the file being linked sees.
// Of another file only the usings at its top are known.
func (r *resolver) usedNamespaces(u *unit) []value {
	return r.rememberList(question(ofPolicy, 0, u.id, 0), func(int) {
		r.push(rootPlace.asItem())
		pushUsed := func(u *unit, scope facts.DeclID, needed facts.ImportFlags) {
			for _, used := range r.stars(u, scope, needed) {
				if used.form == namespace {
					r.stack = append(r.stack, r.items(used.list)...)
				} else if used.isType() && !used.isOutside() {
					holder, _ := r.decl(used.symbol())
					r.push(holder.placeWithin(used.symbol().Decl).asItem())
				}
			}
		}
		pushUsed(u, 0, 0)
		for _, file := range r.globalImports(u.policy, r.projectFolder(u)) {
			pushUsed(r.unit(file), 0, facts.Global)
		}
		for id := 1; u == r.home && id < len(u.Decls); id++ {
			if d := &u.Decls[id]; d.Kind == facts.Module {
				pushUsed(u, facts.DeclID(id), 0)
				from := u.placeOf(facts.DeclID(id))
				for segment := range segments(u.Text(d.Name)) {
					from = from.inside(u.policy.word(segment))
					r.push(from.asItem())
				}
			}
		}
	})
}

// withArity returns the namesake of a type that has some number of type parameters, as Task<T> is of Task.
func (r *resolver) withArity(t value, arity int) value {
	if !t.isType() || t.isOutside() || !r.policyOf(t.file).arityInNames {
		return t
	}
	u, d := r.decl(t.symbol())
	if len(u.Items(d.TypeParams)) == arity {
		return t
	}
	name, in := u.word(d.Name), u.placeOf(t.symbol().Decl)
	all := r.namesakesIn(u.policy, in, name)
	for i := range all {
		if at, named := r.place(&all[i], name); all[i].kind.IsType() && named && at == in {
			if other, twin := r.decl(all[i].Symbol); len(other.Items(twin.TypeParams)) == arity {
				return declaration(all[i].Symbol, all[i].kind).by(t.via)
			}
		}
	}
	if arity == 0 {
		return t // the name is about to get its arguments
	}
	return r.outside(u, name)
}

// csharpTieBreak weighs what the resolver's values leave out: whether a type is
// nullable or plain object, and whether type arguments could be inferred.
func csharpTieBreak(r *resolver, u *unit, args []facts.ExprID, f value) (score int) {
	const decisive = 1 << 12
	home, d := r.decl(f.symbol())
	if typeParams := home.Items(d.TypeParams); len(typeParams) > 0 && d.Owner == 0 && !f.isOutside() &&
		!r.boundTo(f.list, home.expression(parameter, typeParams[0])).found() &&
		!slices.Contains(strings.FieldsFunc(home.Text(d.Overload), func(c rune) bool { return strings.ContainsRune("<>[](),?", c) }),
			home.Text(home.Exprs[typeParams[0]].Name)) {
		score -= decisive
	}
	for i, arg := range args {
		n := r.position(u, args, i, f)
		if n < 0 {
			continue
		}
		param := home.Exprs[home.Items(d.Params)[n]]
		switch have, want := r.spellingAt(u, arg), spellingOf(home, param.X); {
		case have.isObjectArray && want.isObject && param.Op == facts.RestParam && n == len(args)-1:
			score += decisive
		case have.isObject && !want.isObject && want.isKnown && len(home.Items(d.TypeParams)) == 0:
			score -= decisive
		case have.isKnown && have.isNullable == want.isNullable:
			score++
		}
	}
	return score
}

// spelling is how a type is written.
type spelling struct{ isKnown, isNullable, isObject, isObjectArray bool }

func spellingOf(u *unit, typ facts.ExprID) spelling {
	e := u.Exprs[typ]
	s := spelling{isKnown: typ != 0, isNullable: e.Op == facts.Pointer}
	if s.isNullable {
		e = u.Exprs[e.X]
	}
	s.isObject = e.Op == facts.Literal && u.Text(e.Name) == "object"
	s.isObjectArray = e.Op == facts.Sequence && spellingOf(u, e.X).isObject
	return s
}

// spellingAt returns how the type of an argument is written, where that is one step away.
func (r *resolver) spellingAt(u *unit, arg facts.ExprID) spelling {
	switch e := u.Exprs[arg]; e.Op {
	case facts.Literal:
		return spelling{isKnown: true, isNullable: u.Text(e.Name) == "null"}
	case facts.Local, facts.Param, facts.OptionalParam, facts.Cast, facts.New:
		return spellingOf(u, e.X)
	case facts.RestParam:
		return spelling{isKnown: true, isObjectArray: spellingOf(u, e.X).isObject}
	case facts.Same:
		return spelling{isKnown: true}
	case facts.Name, facts.Member, facts.Call:
		v := r.eval(u, arg, asValue)
		if e.Op == facts.Call {
			v = r.target(u, arg)
		}
		if v.isVariable() || v.isCallable() && e.Op == facts.Call {
			home, d := r.decl(v.symbol())
			return spellingOf(home, d.Type)
		}
	}
	return spelling{}
}

const csharpMethods = `Add AddRange Aggregate Append AppendLine AsSpan Chunk Clear Clone CompareTo Contains ContainsKey CopyTo CopyToAsync
Dispose EndsWith Equals Flush Get GetValue IndexOf Insert Join LastIndexOf Log Order Read ReadAsync Remove Replace SequenceEqual Set
Slice Sort Split StartsWith ToLookup ToString Trim TrimEnd TrimStart TryAdd TryGetValue Write WriteAsync WriteLine Zip`

// csharpLibrary makes a number the heir of those that it converts to, so that the nearest overload wins.
const csharpLibrary = `
@object { ToString() string; GetHashCode() int; Equals() bool; GetType() Type; MemberwiseClone() ?; ReferenceEquals() bool }
bool|Boolean {}; double|Double {}; decimal|Decimal {}; float|Single : double {}; long|Int64 : float, decimal {}
ulong|UInt64 : float, decimal {}; uint|UInt32 : long, ulong {}; int|Int32 : long {}; short|Int16 : int {}
ushort|UInt16 : int, uint {}; byte|Byte : short, ushort {}; sbyte|SByte : short {}; char|Char : ushort {}
string|String : IEnumerable<char>, ReadOnlySpan<char> {
	Length int; Empty string; Format|Join|Concat|Substring|Trim|Replace|ToLower|ToUpper|ToLowerInvariant|ToString() string
	Split() @sequence<string>; IndexOf|LastIndexOf|CompareTo() int; Contains|StartsWith|EndsWith() bool
	TrimStart|TrimEnd|PadLeft|PadRight|Insert|Remove|Normalize() string
}
IEnumerable|IQueryable|IOrderedEnumerable|IAsyncEnumerable|ParallelQuery<E> {
	@element E
	GetEnumerator|GetAsyncEnumerator() IEnumerator<E>
	First|FirstOrDefault|Last|LastOrDefault|Single|SingleOrDefault|ElementAt|MinBy|MaxBy|Find(fn(E)) E
	FirstAsync|FirstOrDefaultAsync|SingleAsync|SingleOrDefaultAsync(fn(E)) Task<E>
	Where|OrderBy|OrderByDescending|ThenBy|ThenByDescending|TakeWhile|SkipWhile|DistinctBy|FindAll(fn(E)) IEnumerable<E>
	Skip|Take|Distinct|Reverse|Concat|Append|Prepend|Union|Except|Intersect|AsEnumerable|AsQueryable() IEnumerable<E>
	Any|All|Exists(fn(E)) bool; Sum|Min|Max|Average|ForEach|RemoveAll(fn(E)); Count(fn(E)) int
	Select|ConvertAll<R>(fn(E) R) IEnumerable<R>; SelectMany<R>(fn(E) IEnumerable<R>) IEnumerable<R>
	Cast|OfType<R>() IEnumerable<R>; GroupBy<K>(fn(E) K) IEnumerable<IGrouping<K, E>>
	ToList|ToHashSet|ToImmutableArray|ToImmutableList() List<E>; ToArray() @sequence<E>; ToListAsync() Task<List<E>>
	ToDictionary<K>(fn(E) K, fn(E)) Dictionary<K, ?>
}
Stream {}; MemoryStream|FileStream|BufferedStream : Stream {}; BinaryReader {}; BinaryWriter {}
TextReader {}; StringReader|StreamReader : TextReader {}; TextWriter {}; StringWriter|StreamWriter : TextWriter {}
Type {}; Guid {}; Uri {}; TimeSpan {}; DateTime {}; DateTimeOffset {}; CancellationToken {}; StringBuilder {}
IEnumerator|IAsyncEnumerator<E> { Current E }
IGrouping<K, E> : IEnumerable<E> { Key K }
ICollection|IReadOnlyCollection|ISet|HashSet|SortedSet|LinkedList<E> : IEnumerable<E> {}
IList|IReadOnlyList<E> : ICollection<E> {}
List|Collection|ReadOnlyCollection|ObservableCollection|ImmutableArray|ImmutableList<E> : IList<E> { AddRange(IEnumerable<E>) }
@sequence<E> : IList<E> { Length int }
Span|ReadOnlySpan<E> { @element E }
Stack|Queue|ConcurrentQueue<E> : ICollection<E> { Pop|Peek|Dequeue() E; TryPop|TryPeek|TryDequeue(E) bool }
IDictionary|Dictionary|IReadOnlyDictionary|SortedDictionary|ConcurrentDictionary|ImmutableDictionary<K, V> : IEnumerable<KeyValuePair<K, V>> {
	@element V; @iterated KeyValuePair<K, V>; Keys ICollection<K>; Values ICollection<V>; GetOrAdd|GetValueOrDefault() V
	TryGetValue|TryRemove(K, V) bool
}
KeyValuePair<K, V> { Key K; Value V }
Task|ValueTask<T> { @await T; Result T; ConfigureAwait|AsTask|GetAwaiter() Task<T>; GetResult() T }
Lazy|Nullable|ThreadLocal|AsyncLocal|IOptions<T> { Value T }
Action|Predicate|Comparison|EventHandler<A, B, C> { @call(A, B, C) }
GetService|GetRequiredService|CreateInstance<T>() T
`
