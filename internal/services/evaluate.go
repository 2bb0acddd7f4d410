package services

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/overlay"
)

// Limits on the work of evaluating one call's operands.
const (
	maxSteps = 20_000
	maxDepth = 2_000
	// maxWriters bounds the files that are searched for the values given to a variable.
	maxWriters = 8
)

// evaluator works out the values of expressions, as far as the source fixes them.
type evaluator struct {
	*overlay.Witness
	resolver *link.Inquiry
	units    map[index.FileID]*unit
	byFamily map[string][]*library
	// stubs are the libraries that the project's gRPC services make, by the names of their objects.
	stubs map[string][]*library
	// mounted says under what each router, function or file was put.
	mounted map[place][]*handle
	// mounts counts the mounts and jobs found, after each of which a call may mean more than it did.
	mounts    int
	generated map[index.FileID]bool
	settings  map[string]map[string]string // by the folder of the module
	chosen    map[place]option
	callersOf map[index.Symbol][]*invocation

	// known holds the values that are fixed, and current those that hold until a choice or mount is made.
	known, current map[place]value
	busy           map[place]bool
	// doubts counts the steps that depended on a choice, mount or cycle, and cuts those that met a limit.
	doubts, cuts          int
	steps, depth, nesting int
}

func newEvaluator(w *overlay.Witness) *evaluator {
	e := &evaluator{Witness: w, resolver: w.Linker().Inquire(), units: map[index.FileID]*unit{}, byFamily: map[string][]*library{},
		stubs: map[string][]*library{}, mounted: map[place][]*handle{}, chosen: map[place]option{}, callersOf: map[index.Symbol][]*invocation{},
		generated: map[index.FileID]bool{}, settings: map[string]map[string]string{}, known: map[place]value{}, current: map[place]value{}, busy: map[place]bool{}}
	for _, l := range libraries() {
		e.byFamily[l.family] = append(e.byFamily[l.family], l)
	}
	return e
}

func (e *evaluator) familyOf(file index.FileID) string { return familyOf(e.Language(file).Name) }

func (e *evaluator) frameOf(file index.FileID) frame {
	u := e.units[file]
	if u == nil {
		if family := e.familyOf(file); family == "elixir" {
			u = newUnit(file, e.Path(file), family, readElixirCalls(e.Text(file)))
			u.unlinked = true
		} else {
			u = newUnit(file, e.Path(file), family, e.resolver.Facts(file))
		}
		e.units[file] = u
	}
	return frame{unit: u}
}

// meaning asks the resolver.
func (e *evaluator) meaning(o operand, ask func(*link.Inquiry, index.FileID, facts.ExprID) link.Meaning) link.Meaning {
	if o.unlinked {
		return link.Meaning{}
	}
	return ask(e.resolver, o.unit.id, o.id)
}

// remember computes the value at a place once. A value that was cut short is not kept.
func (e *evaluator) remember(at place, compute func() value) value {
	if v, ok := e.known[at]; ok {
		return v
	}
	if v, ok := e.current[at]; ok {
		e.doubts++
		return v
	}
	if e.busy[at] {
		e.doubts++
		return nil
	}
	doubts, cuts := e.doubts, e.cuts
	e.busy[at] = true
	v := compute()
	switch delete(e.busy, at); {
	case cuts != e.cuts:
	case doubts != e.doubts:
		e.current[at] = v
	default:
		e.known[at] = v
	}
	return v
}

func (e *evaluator) eval(o operand) value {
	if !o.exists() || o.id == 0 {
		return nil
	}
	if e.steps++; e.steps > maxSteps || e.depth > maxDepth {
		e.cuts++
		return nil
	}
	e.depth++
	defer func() { e.depth-- }()
	switch op := o.expr().Op; {
	case o.calls == nil && (op == facts.Call || op == facts.New || op == facts.Name || op == facts.Local):
		return e.remember(o.at(o.id), func() value { return e.compute(o) })
	default:
		return e.compute(o)
	}
}

func (e *evaluator) compute(o operand) value {
	x := o.expr()
	first, second := o.operand(x.X), o.operand(x.Y)
	switch x.Op {
	case facts.Literal, facts.Valued, facts.Sequence:
		if quoted, ok := o.Quoted(o.id); ok && o.family == "jvm" && strings.Contains(quoted, "${") {
			return e.withSettings(o.path, quoted, 0)
		} else if ok {
			return literal(quoted)
		}
		return e.eval(second)
	case facts.Joined, facts.Formatted, facts.Tuple, facts.Object:
		return e.compose(x.Op, o.frame, o.Items(x.List()))
	case facts.Local:
		if _, isReceiver := o.params[o.id]; isReceiver {
			return e.parameter(o)
		}
		return e.local(o)
	case facts.Param, facts.OptionalParam:
		return e.parameter(o)
	case facts.TypeParam:
		return e.typeArgument(o)
	case facts.Name:
		return e.name(o)
	case facts.Imported:
		return e.imported(o.frame, facts.Import{Module: x.Name})
	case facts.Member:
		return e.member(o)
	case facts.Call, facts.New:
		return e.call(newInvocation(o))
	case facts.Declared:
		return e.declaration(o.frame, x.Decl())
	case facts.Lambda:
		return function{o.frame, o.at(o.id)}
	case facts.Self:
		if group := e.slimGroup(o); group != nil {
			return group
		}
		if heir := e.heirCalled(o.frame); heir != nil {
			return heir
		}
		return e.meant(e.meaning(o, (*link.Inquiry).Value))
	case facts.Cast:
		return e.cast(o)
	case facts.Element, facts.Iterated, facts.Nth:
		return e.item(o)
	case facts.Either, facts.Otherwise:
		return e.either(x.Op, first, second)
	case facts.Generic:
		if o.IsLiteral(x.X, "Promise") {
			first = o.operand(o.Items(x.List())[0])
		}
		return e.eval(first)
	case facts.Pointer:
		if m := e.meaning(o, (*link.Inquiry).Value); m.Sort == link.Declaration {
			return e.meant(m)
		}
		return e.eval(first)
	case facts.Qualifier:
		if h := e.libraryAt(o.unit, o.nameOf(x.X)); h != nil && first.expr().Op == facts.Name && e.meaning(first, (*link.Inquiry).Type).Sort != link.Declaration {
			return h // though a function may have the crate's name
		}
		return e.eval(first)
	case facts.Same, facts.Named, facts.Await:
		return e.eval(first)
	default:
		return nil
	}
}

// either evaluates a choice. An option that was given needs no default, as in options.method || "GET".
func (e *evaluator) either(form facts.Op, first, second operand) value {
	v := e.eval(first)
	if given, isText := v.(texts); isText && !slices.ContainsFunc(given, func(t text) bool { return strings.Trim(t.String(), holeMark) == "" }) {
		if op := first.expr().Op; form == facts.Otherwise || second.expr().Op == facts.Literal && (op == facts.Member || op == facts.Param || op == facts.OptionalParam) {
			return v
		}
	}
	return unite(v, e.eval(second))
}

func (e *evaluator) compose(form facts.Op, f frame, items []facts.ExprID) value {
	if form == facts.Object {
		return record{frame: f, items: items}
	}
	operands := make(list, len(items))
	for i, id := range items {
		operands[i] = f.operand(id)
	}
	switch form {
	case facts.Joined:
		return e.sum(operands)
	case facts.Formatted:
		return e.format(operands)
	default:
		return operands
	}
}

// meant returns the value of what the resolver found.
func (e *evaluator) meant(m link.Meaning) value {
	switch m.Sort {
	case link.Declaration:
		return e.declaration(e.frameOf(m.File), m.Decl)
	case link.Instance:
		return instance(m.Symbol)
	case link.WholeFile:
		return e.export(m.File, "")
	default:
		return nil
	}
}

// instantiate returns a value of the type that an expression spells, which is new if it is a handle.
func (e *evaluator) instantiate(typ operand, at place) value {
	if typ.id == 0 {
		return nil
	}
	if x := typ.expr(); x.Op == facts.Generic && isWrapper(typ.nameOf(x.X)) && x.Y != 0 {
		return e.instantiate(typ.operand(typ.Items(x.List())[0]), at)
	}
	switch t := e.eval(typ).(type) {
	case *handle:
		if t.isObject {
			made := *t
			made.origin = &at
			return &made
		}
	case class:
		return instance(t)
	}
	return nil
}

func isWrapper(typeName string) bool {
	return slices.Contains([]string{"Arc", "Rc", "Box", "Data", "State", "Promise", "Result"}, typeName)
}

// cast evaluates a conversion, or a literal of a named type, which a library's rule may treat as a call.
func (e *evaluator) cast(o operand) value {
	x := o.expr()
	v := e.eval(o.operand(x.Y))
	if items := o.Exprs[x.Y]; items.Op == facts.Tuple && o.family == "go" {
		if made, ok := e.instantiate(o.operand(x.X), o.at(o.id)).(instance); ok && e.frameOf(made.File).Decls[made.Decl].Kind == facts.Struct {
			return record{frame: o.frame, items: o.Items(items.List()), of: made, isOrdered: true}
		}
	}
	fields, isRecord := v.(record)
	if !isRecord {
		return e.typed(v, o.operand(x.X), o.at(o.id), "")
	}
	if path, _ := e.field(fields, "Path"); path.exists() && e.eval(o.operand(x.X)) == value(outside("net/url.URL")) {
		host, _ := e.field(fields, "Host")
		return joinPaths(concatenate(literal("http://"), e.texts(host)), e.texts(path))
	}
	made := e.instantiate(o.operand(x.X), o.at(o.id))
	if h, ok := made.(*handle); ok {
		return e.libraryCall(h, &invocation{operand: o, name: h.last, args: fields.items})
	}
	fields.of = made
	return fields
}

// item evaluates an element of a collection. Of a list, it is the one that has been chosen.
func (e *evaluator) item(o operand) value {
	x := o.expr()
	whole, key := e.eval(o.operand(x.X)), ""
	if x.Op == facts.Element && x.Y != 0 {
		key = e.texts(o.operand(x.Y)).first()
	}
	items, isList := whole.(list)
	pair, isEntry := whole.(entry)
	switch {
	case x.Op == facts.Nth && isEntry && x.Y == 0 && operand(pair).expr().Op == facts.Named:
		return literal(pair.Text(operand(pair).expr().Name))
	case x.Op == facts.Nth && isEntry && x.Y == 1:
		return e.eval(operand(pair))
	case x.Op == facts.Nth && isList && int(x.Y) < len(items):
		return e.eval(items[x.Y])
	case x.Op == facts.Nth && x.Y == 0:
		return whole // the first of several results
	case key != "":
		return e.memberOf(whole, key)
	case x.Y == 0 || x.Op == facts.Nth && !isList:
		return e.eachOf(o.at(o.id), whole)
	}
	return nil
}
