package link

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// newPolicies is the table of languages that are linked, by their Name.
func newPolicies() map[string]*policy {
	script, python := scriptPolicy(), pythonPolicy()
	return map[string]*policy{
		"go": goPolicy(),

		"python":     python,
		"notebook":   python,
		"javascript": script,
		"typescript": script,
		"vue":        script,
		"svelte":     script,
		"astro":      script,
		"html":       script,

		"java":   javaPolicy(),
		"kotlin": kotlinPolicy(),
		"php":    phpPolicy(),
		"ruby":   rubyPolicy(),

		"rust": rustPolicy(),
		"cpp":  cppPolicy(),

		"c":      cPolicy(),
		"csharp": csharpPolicy(),
		"perl":   perlPolicy(),
	}
}

var (
	policiesOnce sync.Once
	policyTable  map[string]*policy
	policyList   []*policy // by the number of their library
)

// policyFor returns a language's policy. That of a language with no row resolves nothing beyond the file.
func policyFor(language string) *policy {
	policiesOnce.Do(func() {
		policyTable = newPolicies()
		policyTable[""] = &policy{}
		for _, language := range slices.Sorted(maps.Keys(policyTable)) {
			p := policyTable[language]
			// Languages of one family that declare the same library have its types in common.
			number := slices.IndexFunc(policyList, func(other *policy) bool { return other.family == p.family && other.library == p.library })
			if number < 0 {
				number, policyList = len(policyList), append(policyList, p)
			}
			p.libraryFile, p.familyHash = firstLibrary+FileID(number), xxh3.HashString(p.family)
		}
	})
	if p := policyTable[language]; p != nil {
		return p
	}
	return policyTable[""]
}

// CanCall reports whether code in one language can name a declaration in another.
func CanCall(from, to *lang.Language) bool {
	return Family(from) == Family(to) || from.ServedBy != "" && policyFor(from.ServedBy).family == Family(to)
}

// The families that hold several languages with readers of their own.
const (
	CFamily      = "c" // they share headers and one linker's namespace
	JVMFamily    = "jvm"
	ScriptFamily = "script" // JavaScript and TypeScript
)

// Family gives one name to the languages that see one another's declarations. Any other has its own Name.
func Family(language *lang.Language) string {
	return cmp.Or(policyOfLanguage(language).family, language.Name)
}

// policy is all that sets one language apart. Its hooks must reach the tree only
// through the resolver's methods (see consult.go), which note what was consulted.
type policy struct {
	// family names the languages that see one another's declarations, such as "jvm".
	family string
	// dialect tells the languages of one family apart, for the hooks that they share.
	dialect string

	// Imports.

	// locate returns what an import's Module names: fileModule(file), r.walk(...), a
	// library(), or an unknown value. The resolver goes on to the import's Name.
	// Without the hook, Module is a path from the root namespace.
	locate func(r *resolver, u *unit, imp facts.Import) value
	// submodule is asked for a name that a file does not offer, such as a Python package's modules.
	submodule func(r *resolver, module *unit, name word) value
	// inFolder is asked for a name in what folderModule returned.
	inFolder func(r *resolver, folder string, name word) value
	// moduleBody returns the fileModule of a Module whose body is elsewhere (Rust's mod x;), or none.
	moduleBody func(r *resolver, u *unit, module facts.DeclID) value
	// bareName, if set, finds a name in place of the search through enclosing scopes.
	bareName func(r *resolver, u *unit, scope facts.DeclID, name word, as role) value
	// unbound is asked for a name that no scope binds, before it is taken for a library's.
	unbound func(r *resolver, u *unit, scope facts.DeclID, name word, as role) value
	// hiddenFromStar reports whether a star import of a file leaves a name out.
	hiddenFromStar func(r *resolver, module *unit, name word) bool
	// explicitExports: a file offers only its Exports and what is flagged Exported.
	explicitExports bool
	// noExports: the language's files never have Exports, so none are looked for, and no clue is noted for them.
	noExports bool
	// importsAreMembers: importers see all of a file's imports, as if flagged Reexport.
	importsAreMembers bool
	// knottedGlobs: star imports are followed as globs_rust.go does.
	knottedGlobs bool
	// includes: a star import of a file binds nothing, as namespaces already find its names.
	includes bool

	// Visibility.

	// namespaces: files share one tree of namespaces, made of their Package and their Module blocks.
	namespaces bool
	// outerNamespaces: code in a.b also sees the names of a.
	outerNamespaces bool
	// folderPackages: the files of one folder that name one Package share their names.
	folderPackages bool
	// sealedModules: a Module block does not see the names around it.
	sealedModules bool
	// openEnums: an enum's members belong to the scope around it.
	openEnums bool
	// flat: all that a Module holds, however deep, is known throughout it.
	flat bool
	// foldsCase: names match whatever their letter case.
	foldsCase bool
	// isHeader reports whether other files may see the FileLocal declarations at a path.
	isHeader func(path string) bool
	// sees reports whether a file can name what another puts in a namespace.
	sees func(r *resolver, from *unit, n *namesake) bool
	// seesExtension reports whether an extension function is in scope at the resolver's site.
	seesExtension func(r *resolver, from *unit, extension Symbol) bool
	// facadeSuffix ends the name of a class that stands for its package's functions.
	facadeSuffix string
	// affinity ranks a declaration that has namesakes in other files: the highest is meant, and
	// below zero it is out of sight. Equal functions are only MAY_CALL. The default is r.nearness.
	affinity func(r *resolver, from *unit, candidate Symbol) int

	// Members.

	// typeMember, if set, finds the members of types and instances, most often by way of r.inheritedMember.
	typeMember func(r *resolver, from *unit, t value, name word, as role) value
	// lentMember is asked for a member that a value lacks, before its wrapper is looked through.
	lentMember func(r *resolver, from *unit, v value, name word, as role) value
	// methodPointers: a function is a value only inside a Pointer.
	methodPointers bool
	// implicitThis: a bare name may be a member of an enclosing type.
	implicitThis bool
	// receiverLambdas: a bare name may be a member of the receiver of a lambda around it.
	receiverLambdas bool
	// classScope: without implicitThis, a name written directly in a class body still sees its members.
	classScope bool
	// separateMethods: x.name() never means a field, and x.name means a field if there is one.
	separateMethods bool
	// separateStatics: types and their instances have members of their own, told apart by Static.
	separateStatics bool
	// order is that in which supertypes are searched.
	order order
	// prepends: a module may come before the type that lists it. See searchOrder.
	prepends bool
	// detached: members may be declared outside their type, with an Owner or in an Extension.
	detached bool
	// openTypes: types of one qualified name are parts of one type.
	openTypes bool
	// arityInNames: types that differ in their number of type parameters are different types.
	arityInNames bool
	// modulesAreTypes: a Module has methods, Bases and a Self.
	modulesAreTypes bool
	// extensionFunctions: a function flagged Extends is called like a member of its Owner.
	extensionFunctions bool
	// structural: a type implements every interface whose methods it has.
	structural bool
	// linkLiterals links the values of a file that implement a type without being of a class.
	linkLiterals func(r *resolver)
	// subscriptsTypes says that a generic class takes its type arguments as an element would, in Box[int]().
	subscriptsTypes bool
	// linkImplementers is given each declaration that has Bases, to link the types that implement it without saying so.
	linkImplementers func(r *resolver, id facts.DeclID, d *facts.Decl)

	// Calls.

	// overloads: the arguments choose among functions of one name.
	overloads bool
	// traitTwins: without overloads, the arguments still choose among the methods that typeMember offers.
	traitTwins bool
	// conditional: functions may have twins, under other conditions of the build or alike in their parameters.
	conditional bool
	// bracketedCallee, if set, finds a Name that is called inside a Same.
	bracketedCallee func(r *resolver, u *unit, name facts.Expr) value
	// exactArity: a call that no overload takes is of one that a library has.
	exactArity bool
	// inheritsOverloads: a method that cannot take its arguments gives way to one that a library's supertype may have.
	inheritsOverloads bool
	// implicitParameter: a lambda that declares no parameter may still take one.
	implicitParameter bool
	// factories returns the functions that compete with a type's constructors when its name is called, or none.
	factories func(r *resolver, from *unit, typ value) value
	// accessorCalls: calling a field is calling its accessor, and gives what the field holds.
	accessorCalls bool
	// tieBreak ranks overloads that the types of the arguments leave equal.
	tieBreak func(r *resolver, u *unit, args []facts.ExprID, f value) int
	// fit, if it reports true, says how well a value suits a type, ahead of the general rules.
	fit func(r *resolver, v, t value) (int, bool)
	// spreadsLast: arguments are spread over a RestParam only if no other overload takes them.
	spreadsLast bool
	// conversions: calling a type converts to it, and is only a use of the type.
	conversions bool
	// plainTypes: making a value of an enum, or of an alias for a library's type, is only a use of the type,
	// and a class needs no constructor to be copied.
	plainTypes bool
	// inheritsConstructors: a type with no constructor is built by its supertype's.
	inheritsConstructors bool
	// dynamic: a variable may stand for a type, and calling one calls the function that it holds.
	dynamic bool
	// getters start the names of the methods that a template reads like fields.
	getters []string
	// duckTyped: a method may be called on a type of which only subtypes declare it.
	duckTyped bool
	// routineValues: a call of a Pointer is a bare name that may stand for the routine itself, so it is only MAY_CALL.
	routineValues bool
	// openCalls: a bare call that nothing binds may still be a method of the project.
	openCalls bool

	// sharesAnswers: what other files mean is worth finding once for all (see share). No hook may then look at the home file.
	sharesAnswers bool

	// Libraries.

	// library declares the built-in and library types through which the project's values pass. See library.go.
	library string
	// libraryResults says what a library's other functions give.
	libraryResults libraryResults
	// libraryMethods are names that libraries' types often have. See extensions.go.
	libraryMethods map[string]bool
	// madeByLibrary is asked for the result of a call that is not known.
	madeByLibrary func(r *resolver, u *unit, call facts.Expr) value
	// linkMagic is given each use of a member that is bound to nothing in the project, to link what may serve it under another guise.
	linkMagic func(r *resolver, ref *facts.Ref, member facts.Expr)
	// topTypes are the names of types that say nothing about a value, such as "any".
	topTypes []string
	// protocols lists the members through which the project's own types do what a
	// library's do by elementOf, derefOf and the like: "__getitem__", "operator->".
	protocols map[protocol][]string

	familyHash  uint64
	libraryFile FileID
	libraryOnce sync.Once
	libraryUnit *unit
}

// order is a way to search supertypes.
type order uint8

const (
	depthFirst   order = iota // left to right; a shared ancestor comes after all its heirs
	breadthFirst              // the shallowest first
	mixinsFirst               // as depthFirst, but what is no class comes first, last written first
	classesFirst              // as depthFirst, but every class comes before any interface
)

// libraryResults says what comes out of a call into a library.
type libraryResults uint8

const (
	anything          libraryResults = iota
	whatWentIn                       // a library's value, unless a value of the project was passed or held
	onlyLibraryValues                // a library's value, unless the project's values are held, or passed in a container
)

// protocol is a member that the language itself uses.
type protocol string

const (
	elementOf  protocol = "@element"
	keyOf      protocol = "@key"
	iteratedOf protocol = "@iterated"
	awaitOf    protocol = "@await"
	derefOf    protocol = "@deref" // lends its members
	callOf     protocol = "@call"
)

// word is a name with the hash by which it is compared.
type word struct {
	text string
	hash uint64
}

func (p *policy) word(text string) word {
	if !p.foldsCase {
		return word{text, xxh3.HashString(text)}
	}
	lower := make([]byte, 0, 128) // stays on the stack, unlike what ToLower makes
	for _, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			c = unicode.ToLower(c)
		}
		lower = utf8.AppendRune(lower, c)
	}
	return word{text, xxh3.Hash(lower)}
}
