package services

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The table of libraries is text, in libraries/*.rows. docs/services.md gives the notation.

//go:embed libraries/*.rows
var rowFiles embed.FS

// library is a framework, a client or a broker's driver.
type library struct {
	name, family string
	// imports are the modules, or names that need no import, under which its own names lie.
	imports []string
	// marks are texts of which a file that uses it holds one. They are the imports unless given.
	marks []string
	// paths, if set, are texts of which the path of such a file holds one.
	paths []string
	// objects are the names that give a router, client or connection, whose methods are then the library's.
	objects []string
	// customary are the names by which its objects go where nothing is seen to pass them, and settings the keys of prefixes in settings files.
	customary, settings []string
	// ignored are channel names that the library itself uses.
	ignored   []string
	transport string
	protocol  Protocol
	// style chooses the conventions by which it names controllers and spells paths.
	style string
	traits
	rules map[string][]*rule // by the name called, in lower case
}

// traits are the words that stand alone in a row.
type traits map[string]bool

// The traits of a library.
const (
	bare        = "bare"        // in a file with one of its marks, its names need no import
	ambient     = "ambient"     // a route belongs to the block, function or file around it
	nested      = "nested"      // a route belongs to the class or file around it
	intercepted = "intercepted" // something else may put a base before each URL
	proxy       = "proxy"       // an object's members spell the path
	parts       = "parts"       // a route without a path counts only once it is mounted
	callbacks   = "callbacks"   // a call passes its result to a callback, after any error
	builds      = "builds"      // an object stands for the URL or pattern that it has been given
	uninherited = "uninherited" // a class does not take the path of its base
	handed      = "handed"      // a test may hand its requests to a handler of its own
	variables   = "variables"   // its members and elements are environment variables
)

// The traits of a rule.
const (
	fresh      = "fresh"      // the result is a router of its own
	keyed      = "keyed"      // the children are a record, each under its key
	alone      = "alone"      // an annotation that counts only if no other gives a route
	handled    = "handled"    // without a handler the call is something else
	supplies   = "supplies"   // the handler is given an object of the library
	client     = "client"     // the routes beneath are requests
	short      = "short"      // the name is the end of a URL or ARN
	regex      = "regex"      // the path is a regular expression
	singular   = "singular"   // a resource of which there is one
	api        = "api"        // a resource without forms
	modular    = "modular"    // the path is also the module of the controllers
	replaces   = "replaces"   // the path takes the place of the child's own
	annotation = "annotation" // the rule holds for annotations only
	unscoped   = "unscoped"   // the result takes no prefix from the call that registers it
	continues  = "continues"  // without a path, it has that of the call before it in a chain
	split      = "split"      // a class serves the methods that it has functions for
	returned   = "returned"   // the child is the class that the annotated method returns
	needs      = "needs"      // without a path the call changes nothing
	rooted     = "rooted"     // only a string with a slash is a URL
	versions   = "versions"   // it makes versions a part of paths
	describes  = "describes"  // an annotation that is only a description until the library mounts its function
	global     = "global"     // the prefix holds for all routes below the file's folder
)

// action is what a call does.
type action string

const (
	serves    action = "route"    // serves a path
	refines   action = "with"     // gives its receiver with more path, or a method
	mounts    action = "mount"    // puts routers under a path
	scopes    action = "scope"    // puts functions or files under a path
	loads     action = "load"     // registers the plugins of a folder
	rebases   action = "base"     // puts its receiver itself under a path
	expands   action = "resource" // serves the usual actions of a controller
	requests  action = "request"  // asks for a URL
	emits     action = "emit"     // sends on a channel
	listens   action = "listen"   // receives from a channel
	defines   action = "task"     // makes what it annotates, or is mixed into, a job
	enqueues  action = "enqueue"  // called on a job, sends it
	passes    action = "pass"     // stands for one of its arguments
	includes  action = "include"  // stands for the module or routers that it is given
	readsEnv  action = "env"      // reads an environment variable
	registers action = "register" // gives a gRPC service its implementation
)

// rule says what the calls of one name do.
type rule struct {
	action action
	// verb is the HTTP method that the name spells, if it does.
	verb string
	// options holds, for each role such as path or handler, the arguments that may play it.
	options map[string][]string
	traits
}

// calledItself is the name of a call of the library's module or object.
const calledItself = "()"

var verbs = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// libraries returns the table.
var libraries = sync.OnceValue(func() (all []*library) {
	files, _ := rowFiles.ReadDir("libraries") // embedded
	for _, file := range files {
		text, _ := rowFiles.ReadFile("libraries/" + file.Name())
		for line := range strings.Lines(string(text)) {
			switch words := strings.Fields(line); {
			case len(words) == 0 || words[0] == "#":
			case words[0][0] == '[':
				name := strings.Trim(words[0], "[]")
				all = append(all, newLibrary(name, strings.TrimSuffix(file.Name(), ".rows")))
			default:
				all[len(all)-1].read(words[0], words[1:])
			}
		}
	}
	return all
})

func newLibrary(name, family string) *library {
	return &library{name: name, family: family, transport: name, protocol: HTTP, traits: traits{}, rules: map[string][]*rule{}}
}

func (l *library) read(keyword string, words []string) {
	switch keyword {
	case "imports":
		l.imports = append(l.imports, words...)
	case "marks":
		l.marks = append(l.marks, words...)
	case "paths":
		l.paths = words
	case "objects":
		l.objects = append(l.objects, words...)
	case "named":
		l.customary = words
	case "settings":
		l.settings = words
	case "ignore":
		l.ignored = words
	case "transport":
		l.transport = words[0]
	case "protocol":
		l.protocol = Protocol(words[0])
	case "style":
		l.style = words[0]
	case "is":
		for _, word := range words {
			l.traits[word] = true
		}
	default:
		l.addRule(action(keyword), words)
	}
}

// addRule reads names, then after a colon roles and traits.
func (l *library) addRule(act action, words []string) {
	if !slices.Contains([]action{serves, refines, mounts, scopes, loads, rebases, expands, requests, emits, listens, defines, enqueues, passes, includes, readsEnv, registers}, act) {
		panic(fmt.Sprintf("library %s: no action %q", l.name, act))
	}
	names, details, _ := strings.Cut(strings.Join(words, " "), ": ")
	shared := rule{action: act, options: map[string][]string{}, traits: traits{}}
	for word := range strings.FieldsSeq(details) {
		if role, arguments, ok := strings.Cut(word, "="); ok {
			shared.options[role] = strings.Split(arguments, "|")
		} else {
			shared.traits[word] = true
		}
	}
	add := func(name, verb string) {
		own := shared
		own.verb, name = verb, strings.ToLower(name)
		l.rules[name] = append(l.rules[name], &own)
	}
	for name := range strings.FieldsSeq(names) {
		if !strings.Contains(name, "{verb}") {
			add(name, "")
			continue
		}
		for _, verb := range verbs {
			add(strings.Replace(name, "{verb}", verb, 1), verb)
		}
	}
}

func (l *library) rulesFor(name string) []*rule {
	if l.protocol == GRPC {
		return l.rules[plainRPC(name)]
	}
	return l.rules[strings.ToLower(name)]
}

// knows reports whether a name is one of the library's own.
func (l *library) knows(name string) bool {
	return slices.Contains(l.objects, name) || l.rulesFor(name) != nil
}

// does reports whether some call of the library has an action.
func (l *library) does(act action) bool {
	for _, rules := range l.rules {
		if slices.ContainsFunc(rules, func(r *rule) bool { return r.action == act }) {
			return true
		}
	}
	return false
}

// word returns an option that is a word rather than an argument.
func (r *rule) word(role, otherwise string) string {
	return cmp.Or(strings.Join(r.options[role], "|"), otherwise)
}

// familyOf returns the file of rows that serves a language, or "".
func familyOf(language string) string {
	switch language {
	case "go", "python", "csharp", "php", "ruby", "rust", "elixir":
		return language
	case "javascript", "typescript", "vue", "svelte", "astro":
		return "script"
	case "java", "kotlin":
		return "jvm"
	}
	return ""
}

// isBelow reports whether a dotted path is an import or lies under it.
func isBelow(path, imported string) bool {
	rest, ok := strings.CutPrefix(path, imported)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '/')
}
