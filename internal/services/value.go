package services

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// value is what an expression stands for: nil if nothing is known, or one of the types below.
type value any

type (
	// texts is a string: any one of these.
	texts []text
	// list is the items of an array or tuple.
	list []operand
	// entries is the fields of a record as a list, and entry one of them: its key and its value.
	entries list
	entry   operand
	// record is an object, map or struct, with the items of a facts.Object.
	record struct {
		frame
		items []facts.ExprID
		// of is its type, if the project declares that.
		of value
		// isOrdered says that the items have no names, and are the fields of that type in order.
		isOrdered bool
	}
	// function is a declared or anonymous function, with the frame that it was made in.
	function struct {
		frame
		place
	}
	class    index.Symbol
	instance index.Symbol
	module   index.FileID
	// outside is the dotted name of something that is neither the project's nor in the table.
	outside string
)

// hole is a value that is not known here.
type hole struct {
	name string
	// env is set if the value is that of an environment variable.
	env string
	// open is set if the value would be known once a caller or an item is chosen.
	open *choice
}

// handle is a module, router, client or connection of a library.
type handle struct {
	*library
	// last is the name that led to it.
	last string
	// isRoot is set for the imported module itself, and isObject for one of the library's objects or their types.
	isRoot, isObject bool
	// isUnscoped is set for a plugin that takes no prefix from the call that registers it.
	isUnscoped bool
	// holdsItself is set for a router that is mounted in itself by name. An origin does not tell, as one function may make many routers.
	holdsItself bool
	// origin is where the object was made. Mounts name it by that.
	origin *place
	open   *choice
	scope
}

// scope is what a router or client adds to the calls made on it.
type scope struct {
	steps   []texts // of the path
	methods []string
	host    texts
	// version is that of the routes, where the framework puts it in the path.
	version texts
	// isShallow says that a resource's members, for which isMember is set, are served without the resource around it.
	isShallow, isMember bool
	// module and controller say where the handlers that are given by name lie.
	module, controller string
	// member and nested follow the steps of a resource, and on chooses "member" or "collection" in place of nested.
	member, nested, on string
	isClient           bool
	// replaces says that the routers mounted here lose the prefix that they were made with.
	replaces bool
	made     int // the steps of that prefix
}

// frame is a file, and the arguments of the calls through which it is being evaluated.
type frame struct {
	*unit
	calls *binding
}

type binding struct {
	function place
	call     *invocation
	outer    *binding
}

// operand is an expression that has not been evaluated yet.
type operand struct {
	frame
	id facts.ExprID
}

func (o operand) exists() bool     { return o.unit != nil }
func (o operand) expr() facts.Expr { return o.Exprs[o.id] }

func (f frame) operand(id facts.ExprID) operand { return operand{f, id} }

// text is one string, in pieces.
type text []piece

// piece is either literal or a hole.
type piece struct {
	literal string
	*hole
}

// maxTexts bounds the alternatives of one string. Beyond it the string is not known.
const maxTexts = 32

func literal(s string) texts { return texts{{{literal: s}}} }

// holeMark stands for a hole in the spelling of a text.
const holeMark = "\x00"

func (t text) String() string {
	var spelled strings.Builder
	for _, p := range t {
		if spelled.WriteString(p.literal); p.hole != nil {
			spelled.WriteString(holeMark)
		}
	}
	return spelled.String()
}

// compact drops the empty pieces.
func (t text) compact() text {
	return slices.DeleteFunc(t, func(p piece) bool { return p == piece{} })
}

func (t text) isWhole() bool {
	return !slices.ContainsFunc(t, func(p piece) bool { return p.hole != nil })
}

// whole returns the alternatives that have no hole.
func (ts texts) whole() (known []string) {
	for _, t := range ts {
		if t.isWhole() {
			known = append(known, t.String())
		}
	}
	return known
}

// first returns the first alternative that has no hole, or "".
func (ts texts) first() string { return append(ts.whole(), "")[0] }

// open returns the first choice that would fill a hole, or nil.
func (ts texts) open() *choice {
	for _, t := range ts {
		for _, p := range t {
			if p.hole != nil && p.open != nil {
				return p.open
			}
		}
	}
	return nil
}

func concatenate(parts ...texts) texts {
	product := texts{nil}
	for _, part := range parts {
		if len(part) == 0 || len(product)*len(part) > maxTexts {
			part = texts{{{hole: &hole{}}}}
		}
		var longer texts
		for _, start := range product {
			for _, end := range part {
				longer = append(longer, slices.Concat(start, end))
			}
		}
		product = longer
	}
	return product
}

// unite returns a value that is either of two. Strings are kept together; of other values, the more telling.
func unite(a, b value) value {
	x, aIsText := asString(a)
	y, bIsText := asString(b)
	if aIsText && bIsText && (weight(a) > weight(&hole{}) || weight(b) > weight(&hole{})) {
		all := slices.Clone(x)
		for _, t := range y {
			if !t.isWhole() || !slices.Contains(x.whole(), t.String()) {
				all = append(all, t)
			}
		}
		if len(all) > maxTexts {
			return &hole{}
		}
		return all
	}
	if weight(b) > weight(a) {
		return b
	}
	return a
}

func asString(v value) (texts, bool) {
	switch v := v.(type) {
	case texts:
		return v, true
	case *hole:
		return texts{{{hole: v}}}, true
	}
	return nil, false
}

func weight(v value) int {
	switch v := v.(type) {
	case nil:
		return 0
	case outside:
		return 1
	case *hole:
		if v.open != nil || v.env != "" {
			return 3
		}
		return 2
	case *handle:
		return 5
	}
	return 4
}
