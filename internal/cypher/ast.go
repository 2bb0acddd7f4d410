package cypher

import (
	"slices"
	"strconv"
	"strings"
)

// query is one or more runs of clauses joined by UNION.
type query struct {
	parts    [][]clause
	distinct bool // UNION rather than UNION ALL
}

// clause is *matchClause, *unwindClause or *projection.
type clause any

type matchClause struct {
	optional bool
	patterns []*pattern
	where    *expr
}

type unwindClause struct {
	list *expr
	as   identifier
}

// projection is WITH or RETURN.
type projection struct {
	pos                int
	returns            bool
	distinct, star     bool
	items              []item
	order              []sortKey
	skip, limit, where *expr
}

type item struct {
	identifier
	value *expr
}

type sortKey struct {
	value      *expr
	descending bool
}

// identifier is a name where it stands. A path that has none has an empty one.
type identifier struct {
	name string
	pos  int
}

// Unnamed nodes and relationships get names that start with a character no one types.
const anonymousMark = "\x00"

func isAnonymous(name string) bool { return strings.HasPrefix(name, anonymousMark) }

func shown(name string) string { return strings.Replace(name, anonymousMark, "_", 1) }

func anonymousAt(pos int) identifier { return identifier{anonymousMark + strconv.Itoa(pos), pos} }

// pattern is a chain in which edges[i] joins nodes[i] and nodes[i+1].
type pattern struct {
	identifier
	search search
	nodes  []*nodePattern
	edges  []*edgePattern
}

type search uint8

const (
	everyPath search = iota
	oneShortest
	allShortest
)

type nodePattern struct {
	identifier
	labels     labelTest
	properties *expr
}

// labelTest holds if, of each of its lists, the subject has some label.
type labelTest [][]string

type edgePattern struct {
	identifier
	direction  Direction // as seen from the node on the left
	types      []string
	properties *expr
	repeated   bool // of variable length
	min, max   int
}

type exprKind uint8

// The kinds of expression, with the fields that each uses.
const (
	exprLiteral       exprKind = iota // value
	exprParameter                     // name
	exprVariable                      // name
	exprProperty                      // args[0].name
	exprLabels                        // args[0]:labels
	exprList                          // args
	exprMap                           // names to args; subject of a map projection last
	exprCall                          // name(args), for operators too
	exprAnd                           // args
	exprOr                            // args
	exprXor                           // args
	exprNot                           // args[0]
	exprChain                         // args[0] names[0] args[1] names[1] args[2]...
	exprCase                          // args: subject, otherwise, when, then, when...
	exprComprehension                 // [names[0] IN args[0] WHERE args[1] | args[2]]
	exprQuantifier                    // name(names[0] IN args[0] WHERE args[1])
	exprReduce                        // reduce(names[1] = args[1], names[0] IN args[0] | args[2])
	exprSubquery                      // name { query }; value is its text, names its words
	exprPattern                       // a pattern as a condition; fields as exprSubquery
)

// expr is every kind of expression, so that walking and comparing them is
// written once. Parts that were left out are nil in args.
type expr struct {
	kind     exprKind
	pos, end int
	height   int
	name     string
	names    []string
	args     []*expr
	value    Value
	labels   labelTest
	query    *query
	distinct bool // count(DISTINCT x)
	star     bool // count(*), n {.*}
}

// contains reports whether test holds for e or a part of it, subqueries' insides aside.
func (e *expr) contains(test func(*expr) bool) bool {
	return e != nil && (test(e) || slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.contains(test) }))
}

// mentions reports whether e may refer to a variable for which test holds.
func (e *expr) mentions(test func(name string) bool) bool {
	return e.contains(func(part *expr) bool {
		return part.kind == exprVariable && test(part.name) || part.query != nil && slices.ContainsFunc(part.names, test)
	})
}

// equal reports whether two expressions are written alike.
func (e *expr) equal(other *expr) bool {
	if e == nil || other == nil {
		return e == other
	}
	return e.kind == other.kind && e.height == other.height && e.name == other.name && e.value == other.value &&
		e.distinct == other.distinct && e.star == other.star && slices.Equal(e.names, other.names) &&
		slices.EqualFunc(e.labels, other.labels, slices.Equal) && slices.EqualFunc(e.args, other.args, (*expr).equal)
}

func (e *expr) isVariable(name string) bool { return e.kind == exprVariable && e.name == name }

func (e *expr) isCall(name string) bool { return e.kind == exprCall && e.name == name }

// isCallOn reports whether e is function(variable).
func (e *expr) isCallOn(function, variable string) bool {
	return e.isCall(function) && e.args[0].isVariable(variable)
}

func (e *expr) isPropertyOf(variable string) bool {
	return e.kind == exprProperty && e.args[0].isVariable(variable)
}

// isRandom reports whether evaluating e twice may give two values.
func (e *expr) isRandom() bool {
	return e.contains(func(part *expr) bool {
		return part.isCall("rand") || part.query != nil && slices.ContainsFunc(part.names, isWord("rand"))
	})
}

// conjuncts splits a condition at its ANDs.
func (e *expr) conjuncts() []*expr {
	if e == nil {
		return nil
	}
	if e.kind != exprAnd {
		return []*expr{e}
	}
	var all []*expr
	for _, arg := range e.args {
		all = append(all, arg.conjuncts()...)
	}
	return all
}
