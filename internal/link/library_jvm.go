package link

// jvmLibrary makes a primitive the heir of those that it widens to, so that the
// nearest overload wins. Kotlin's functions on collections stand as their members.
const jvmLibrary = `
Object|Any|@object { toString() String; hashCode() int; equals() boolean; getClass() Class<Self>; javaClass Class<Self> }
@enum { values() @sequence<Self>; entries List<Self>; valueOf() Self; name() String; ordinal|compareTo() int }
@scope {
	let|use<R>(fn(Self) R) R; run<R>(fn(this Self) R) R; apply(fn(this Self)) Self
	also|takeIf|takeUnless(fn(Self)) Self; copy() Self; to<B>(B) Pair<Self, B>
}
@arithmetic {
	of(?, ?) ?; of(int, int) int; of(long, long) long; of(float, float) float; of(double, double) double
	of(String, ?) String; of(?, String) String
}
null {}; boolean {}; double {}; float : double {}; long : float {}; int : long {}; char : int {}; short : int {}; byte : short {}
Comparable<T> {}; Serializable {}; Cloneable {}; AutoCloseable {}; Closeable : AutoCloseable {}; Appendable {}
Number : Serializable { intValue() int; longValue() long; doubleValue() double; floatValue() float }
Boolean : Comparable, Serializable { TRUE|FALSE Boolean; valueOf() Boolean; parseBoolean() boolean }
Character|Char : Comparable, Serializable { valueOf() Character }
Byte : Number, Comparable { MIN_VALUE|MAX_VALUE byte; valueOf() Byte }
Short : Number, Comparable { MIN_VALUE|MAX_VALUE short; valueOf() Short }
Integer|Int : Number, Comparable { MIN_VALUE|MAX_VALUE int; valueOf() Integer; parseInt() int; toHexString() String }
Long : Number, Comparable { MIN_VALUE|MAX_VALUE long; valueOf() Long; parseLong() long }
Float : Number, Comparable { MIN_VALUE|MAX_VALUE|NaN|POSITIVE_INFINITY|NEGATIVE_INFINITY float; valueOf() Float; parseFloat() float }
Double : Number, Comparable { MIN_VALUE|MAX_VALUE|NaN|POSITIVE_INFINITY|NEGATIVE_INFINITY double; valueOf() Double; parseDouble() double }
BigDecimal : Number, Comparable { valueOf() Self; ZERO|ONE|TEN Self }; BigInteger : Number, Comparable { valueOf() Self; ZERO|ONE|TEN Self }
AtomicInteger : Number { get|incrementAndGet|getAndIncrement() int }; AtomicLong : Number { get|incrementAndGet|getAndIncrement() long }
CharSequence { length() int; charAt() char }
String : CharSequence, Comparable, Serializable {
	format|valueOf|join|substring|trim|strip|replace|replaceAll|replaceFirst|toLowerCase|toUpperCase|concat|repeat|intern() String
	trimIndent|trimMargin|lowercase|uppercase|removePrefix|removeSuffix|substringBefore|substringAfter|drop|take|orEmpty() String
	split() @sequence<String>; toCharArray() @sequence<char>; getBytes() @sequence<byte>; indexOf|lastIndexOf|codePointAt() int
	isEmpty|startsWith|endsWith|contains|matches|equalsIgnoreCase() boolean
}
StringBuilder|StringBuffer : CharSequence, Appendable { append|insert() Self; substring() String }
Type {}; ParameterizedType : Type { getRawType|getOwnerType() Type; getActualTypeArguments() @sequence<Type> }
Class<T> : Type, Serializable { cast|newInstance() T; getName|getSimpleName|getCanonicalName() String; getEnumConstants() @sequence<T>; kotlin KClass<T> }
KClass<T> { java Class<T> }
Throwable : Serializable { getMessage() String; getCause() Throwable }; Exception : Throwable {}; Error : Throwable {}
RuntimeException : Exception {}; IOException : Exception {}
IllegalArgumentException : RuntimeException {}; IllegalStateException : RuntimeException {}
Reader : Closeable {}; StringReader : Reader {}; BufferedReader : Reader {}; InputStreamReader|FileReader : Reader {}
Writer : Appendable, Closeable {}; StringWriter : Writer {}; PrintWriter : Writer {}; OutputStreamWriter|FileWriter|BufferedWriter : Writer {}
InputStream : Closeable {}; ByteArrayInputStream : InputStream {}; FileInputStream : InputStream {}; BufferedInputStream : InputStream {}
OutputStream : Closeable {}; ByteArrayOutputStream : OutputStream {}; FileOutputStream : OutputStream {}

Iterator|ListIterator|Enumeration|MutableIterator<E> { @element E; next|previous|nextElement() E }
Iterable|Sequence|MutableIterable<E> {
	@element E
	iterator|listIterator|descendingIterator() Iterator<E>; withIndex() List<Pair<Integer, E>>
	forEach|removeIf|replaceAll|sortBy|sumOf(fn(E)); forEachIndexed(fn(Integer, E)); any|all|none(fn(E)) Boolean; count|indexOfFirst(fn(E)) Integer
	first|firstOrNull|last|lastOrNull|single|singleOrNull|find|findLast|maxByOrNull|minByOrNull|maxBy|minBy|random(fn(E)) E
	filter|filterNot|sortedBy|sortedByDescending|distinctBy|takeWhile|dropWhile|onEach(fn(E)) List<E>
	toList|toMutableList|toSet|toMutableSet|asSequence|asIterable|sorted|sortedWith|reversed|distinct|drop|take|dropLast|filterNotNull|orEmpty|plus|minus() List<E>
	map|mapNotNull<R>(fn(E) R) List<R>; mapIndexed<R>(fn(Integer, E) R) List<R>; flatMap<R>(fn(E) Iterable<R>) List<R>
	filterIsInstance<R>() List<R>; toTypedArray() @sequence<E>; joinToString(fn(E)) String
	associateBy<K>(fn(E) K) Map<K, E>; associateWith<V>(fn(E) V) Map<E, V>; groupBy<K>(fn(E) K) Map<K, List<E>>; associate(fn(E)) ?
}
Collection|MutableCollection|AbstractCollection<E> : Iterable<E> { stream|parallelStream() Stream<E>; toArray<T>(T) T; size() int; isEmpty|contains() boolean }
List|MutableList|AbstractList<E> : Collection<E> {
	get|remove|set|getFirst|getLast|removeFirst|removeLast|removeAt|getOrNull() E; subList() List<E>; sort(fn(E, E)); indexOf() int
	of<T>(T) List<T>; copyOf<T>(Iterable<T>) List<T>
}
ArrayList|CopyOnWriteArrayList|ImmutableList|Vector<E> : List<E> { new(Collection<E>) }
Set|MutableSet|AbstractSet<E> : Collection<E> { of<T>(T) Set<T>; allOf|noneOf<T>(Class<T>) Set<T>; copyOf<T>(Iterable<T>) Set<T> }
HashSet|LinkedHashSet|TreeSet|SortedSet|NavigableSet|EnumSet|ImmutableSet<E> : Set<E> { new(Collection<E>) }
Queue|Deque|BlockingQueue<E> : Collection<E> {
	peek|poll|pop|remove|take|element|getFirst|getLast|peekFirst|peekLast|pollFirst|pollLast|removeFirst|removeLast() E
}
ArrayDeque|PriorityQueue|ConcurrentLinkedQueue|LinkedBlockingQueue|LinkedBlockingDeque<E> : Queue<E> {}
LinkedList|Stack<E> : List<E>, Queue<E> {}
@sequence|Array<E> : Iterable<E> { length int; get() E; clone() Self }
Entry|MutableEntry<K, V> { getKey() K; getValue() V; @first K; @second V }
Pair<A, B> { first|@first A; second|@second B }
Map|MutableMap|AbstractMap<K, V> {
	@element Entry<K, V>; entries Set<Entry<K, V>>; keys Set<K>; values Collection<V>
	get|put|remove|getOrDefault|putIfAbsent|getValue|getOrPut|merge() V; computeIfAbsent(K, fn(K)) V; forEach(fn(K, V))
	entrySet() Set<Entry<K, V>>; keySet() Set<K>; values() Collection<V>; size() int; toMap|toMutableMap() Map<K, V>
}
HashMap|LinkedHashMap|TreeMap|SortedMap|NavigableMap|EnumMap|IdentityHashMap|WeakHashMap|ConcurrentMap|ConcurrentHashMap|ImmutableMap<K, V> : Map<K, V> {}
Stream<E> {
	filter|peek|takeWhile|dropWhile(fn(E)) Stream<E>; sorted|distinct|limit|skip|parallel() Stream<E>; of<T>(T) Stream<T>
	map<R>(fn(E) R) Stream<R>; flatMap<R>(fn(E) Stream<R>) Stream<R>; forEach|forEachOrdered|mapToInt|mapToLong|mapToDouble(fn(E))
	anyMatch|allMatch|noneMatch(fn(E)) boolean; findFirst|findAny|min|max() Optional<E>; toList() List<E>; iterator() Iterator<E>; collect() ?
}
Optional<T> {
	get|orElse|orElseGet|orElseThrow() T; ifPresent|ifPresentOrElse(fn(T)); filter(fn(T)) Optional<T>; stream() Stream<T>
	map<R>(fn(T) R) Optional<R>; flatMap<R>(fn(T) Optional<R>) Optional<R>; of|ofNullable<V>(V) Optional<V>
}
AtomicReference|WeakReference|SoftReference|Reference|ThreadLocal|Future|Provider<T> { get|getAndSet() T }
CompletableFuture<T> : Future<T> { join() T; thenApply<R>(fn(T) R) CompletableFuture<R>; thenAccept(fn(T)) }
Lazy<T> { value T }
Runnable { @call() }; Supplier|Callable<R> { @call|get|call() R }; Consumer<A> { @call(A) }; Predicate<A> { @call(A) boolean }
Function<A, R> { @call|apply(A) R }; UnaryOperator<A> { @call|apply(A) A }; Comparator<A> { @call(A, A) int }
BiConsumer|BiPredicate<A, B> { @call(A, B) }; BiFunction<A, B, R> { @call|apply(A, B) R }

Objects { requireNonNull|requireNonNullElse<T>(T) T }
Preconditions { checkNotNull<T>(T) T }
Arrays { asList<T>(T) List<T>; stream<T>(@sequence<T>) Stream<T>; copyOf|copyOfRange<T>(T) T }
Collections {
	singletonList<T>(T) List<T>; singleton<T>(T) Set<T>; emptyList() List; emptySet() Set; emptyMap|singletonMap() Map
	unmodifiableList|unmodifiableSet|unmodifiableMap|unmodifiableCollection|synchronizedList|synchronizedMap<T>(T) T
}
Math { min|max|abs<T>(T) T }
Mockito { mock<T>(Class<T>) T; spy|verify<T>(T) T }
mock<T>(Class<T>) T; assertThrows|assertInstanceOf<T>(Class<T>) T; spy|verify|requireNonNull|checkNotNull|requireNotNull<T>(T) T
listOf|mutableListOf|arrayListOf|listOfNotNull|emptyList|sequenceOf<T>(T) List<T>; setOf|mutableSetOf|emptySet<T>(T) Set<T>
arrayOf<T>(T) @sequence<T>; mapOf|mutableMapOf|linkedMapOf|hashMapOf|emptyMap<K, V>(Pair<K, V>) Map<K, V>
with<T, R>(T, fn(this T) R) R; run<R>(fn() R) R; synchronized<R>(?, fn() R) R; lazy<T>(fn() T) Lazy<T>
buildString(fn(this StringBuilder)) String
`

const kotlinMethods = `add addAll append clear close compareTo contains containsKey copyTo delete endsWith exists flush get indexOf isEmpty
lastIndexOf put putAll read remove replace set skip split startsWith toByteArray toInt toLong write`
