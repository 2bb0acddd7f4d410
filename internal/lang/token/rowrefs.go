package token

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// maxListed bounds, in tokens, the part of a list of parameters or imports that is read.
const maxListed = 4 * maxLookahead

// listed yields the items of a list, which may be in brackets.
func (w *walker) listed(list extent) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		if list.isSet() && w.isGroup(list.from) {
			list = extent{list.from + 1, list.to - 1}
		}
		from, end := list.from, min(list.to, list.from+maxListed)
		for i, blocks := from, 0; i < end; {
			k := w.t[i].kind
			blocks += w.blockStep(i)
			if parts := k == ',' || k == ';'; parts && blocks <= 0 || w.hasForms {
				if i > from && !yield(extent{from, i}) {
					return
				}
				from = i + oneIf(parts)
			}
			if k == '<' && w.adjoins(i) {
				i = max(i, w.anglesEnd(i)-1)
			}
			i = w.after(i)
		}
		if from < end {
			yield(extent{from, end})
		}
	}
}

// blockStep is one for a word that opens a block in a list, and minus one for its "end".
func (w *walker) blockStep(i int) int {
	if len(w.row.encloses) == 0 || w.t[i+1].kind == ':' || w.t[i+2].kind == '/' || w.t[i+4].kind == '/' {
		return 0 // a key, or a function named with its arity
	}
	return oneIf(w.isOneOf(i, w.row.encloses)) - oneIf(w.is(i, "end"))
}

// bindPairs binds the names in [name value ...] or in ((name value) ...).
func (w *walker) bindPairs(list extent) {
	isName := true
	for item := range w.listed(list) {
		head := item.from + 1
		switch {
		case w.isGroup(item.from) && (w.t[list.from].kind == '(' || isName && w.t[item.from].kind == '[' && !w.row.patterns):
			if w.t[head].kind == word {
				w.b.Bind(facts.Local, w.str(head), 0, 0)
				w.t[head].kind = variable // so that it is not read as a call
			}
		case isName || w.t[list.from].kind == '(':
			w.bindWords(item)
		}
		isName = !isName
	}
}

// bindParams binds parameters, written as "name: Type", "Type name" or "name", or as patterns.
func (w *walker) bindParams(params extent) {
	for item := range w.listed(params) {
		op, name, typ, typed := facts.Param, 0, facts.ExprID(0), false
		for i := item.from; i < item.to && op != facts.OptionalParam; i = w.after(i) {
			switch text := w.text(i); {
			case text == "=" && !w.row.patterns || text == `\\` || w.caseless && (text == ":=" || w.sameText(text, "default")):
				op = facts.OptionalParam
			case text == "..." || text == "*" && i == item.to-1:
				op = facts.RestParam
			case typed:
			case text == ":" || text == "::" || w.sameText(text, "as"):
				typ, typed = w.typeAt(i+1), true
			case w.t[i].kind == word && (name == 0 || !w.caseless): // there, a type follows its name
				name = i
			case w.t[i].kind == '{' || w.t[i].kind == '[' && name == 0:
				op = facts.RestParam // a group of optional parameters
				w.bindWords(extent{i, w.after(i)})
			}
		}
		if !typed && name > item.from && w.typeEnd(item.from) == name {
			typ = w.typeAt(item.from)
		}
		switch {
		case w.row.patterns || name == 0:
			w.b.Bind(op, 0, 0, 0)
			w.bindWords(extent{item.from, item.from + (item.to-item.from)*oneIf(w.row.patterns)})
		case !w.isOneOf(name, w.row.selves):
			w.b.Bind(op, w.str(name), typ, 0)
		}
	}
	// Further lists, as in f(a)(b).
	for i, n := params.to, 0; params.isSet() && w.t[i].kind == '(' && w.adjoins(i) && n < maxPath; i, n = w.after(i), n+1 {
		w.bindWords(extent{i, w.after(i)})
	}
}

// bindWords binds every word in a pattern but those that name types and constructors.
func (w *walker) bindWords(s extent) {
	for i := s.from; i < min(s.to, s.from+maxListed); i++ {
		if w.t[i].kind == word && (w.caseless || !w.isUpper(i)) && !w.isMember(i) && !w.isOneOf(i, w.row.selves) {
			w.b.Bind(facts.Local, w.str(i), 0, 0)
		}
	}
}

// bindCaptured binds local variables until the end of the brackets that they are in.
func (w *walker) bindCaptured() {
	if holder := w.at[w.i].holder; holder != w.top().holder && w.t[holder].kind == '{' && len(w.frames) < maxOpen/2 {
		w.push(nil, 0, w.limit())
		w.b.OpenBlock()
	}
	if len(w.frames) == 1 {
		return // it would hide its namesakes from the rest of the file
	}
	if name := w.m.name; name.isSet() && !w.isOneOf(name.from, w.row.selves) {
		typ, value := w.typeAndValue(name.to)
		w.b.Bind(facts.Local, w.folded(w.spelling(name)), typ, value)
	}
	w.bindWords(w.m.names)
	w.bindWords(w.m.params)
}

// typeAndValue reads a variable's type, and its initialiser if that is only a name or a call of one.
func (w *walker) typeAndValue(i int) (typ, value facts.ExprID) {
	if w.m.typ.isSet() {
		typ = w.typeAt(w.m.typ.from)
	}
	if w.t[i].kind == ':' || w.caseless && w.sameText(w.text(i), "as") {
		return w.typeAt(i + 1), 0
	}
	if w.t[i].kind != '=' || !w.callsByParens {
		return typ, 0
	}
	if i++; w.is(i, "new") || w.is(i, "try") {
		i++
	}
	if w.t[i].kind != word {
		return typ, 0
	}
	path := extent{i, w.pathEnd(i)}
	end := path.to
	if w.t[end].kind == '(' && w.t[end].breaks == 0 {
		end = w.after(end)
	}
	if next := w.t[end]; next.kind != ';' && next.kind != closer && (next.breaks == 0 || w.at[end].indent > w.at[w.i].indent) {
		return typ, 0
	}
	if value = w.pathExpr(path); end > path.to {
		value = w.b.Apply(facts.Call, value, w.arguments(path.from, path.to)...)
	}
	return typ, value
}

// typeAt returns the type that starts at a token, if it is a plain name or a pointer to one.
func (w *walker) typeAt(i int) facts.ExprID {
	for n := 0; n < 3 && (w.t[i].kind == '*' || w.t[i].kind == '?' || w.is(i, "const") || w.is(i, "inout") || w.caseless && w.t[i].kind == kwPlain); n++ {
		i++
	}
	end := w.pathEnd(i)
	if w.t[i].kind != word || w.t[end].kind == otherOp && w.text(end) != ":=" || w.t[end].kind == '[' && w.t[end+1].kind == closer {
		return 0
	}
	return w.pathExpr(extent{i, end})
}

// pathExpr returns the expression for a name or a qualified one.
func (w *walker) pathExpr(path extent) (x facts.ExprID) {
	for i := path.from; i < path.to; i += 2 {
		if i > path.from {
			x = w.member(x, w.str(i))
		} else {
			x = w.nameExpr(i)
		}
	}
	return x
}

func (w *walker) nameExpr(i int) facts.ExprID {
	switch {
	case w.isOneOf(i, w.row.selves):
		return w.b.Receiver(facts.Self)
	case len(w.row.selves) > 0 && w.is(i, "super"):
		return w.b.Receiver(facts.Super)
	case w.row.apart && w.t[i+1].kind != '.':
		return w.b.FreeName(w.str(i))
	}
	return w.b.Name(w.str(i))
}

// mention reads a name that no rule has taken, as a call or a use.
func (w *walker) mention() {
	i, k := w.i, w.kind()
	isMember := w.isMember(i)
	if k == kwBranch && !isMember {
		w.b.Branch()
	}
	if len(w.row.calls) == 0 || k != word && !isMember {
		return
	}
	var x facts.ExprID
	if isMember {
		x = w.member(w.at[i-2].value, w.str(i))
	} else {
		x = w.nameExpr(i)
	}
	w.at[i].value = x
	open := i + 1
	if w.adjoins(open) {
		open = max(open, w.anglesEnd(open))
	}
	switch next := w.t[open]; {
	case w.isMember(i + 2):
		if !w.juxtaposes {
			w.refer(facts.Reads, x, i)
		}
	case w.callsBare && w.takesAddress(i):
		w.refer(facts.Reads, x, i)
	case i < w.typesEnd && w.t[i].end-w.t[i].start == 1: // a type variable
	case w.juxtaposes && w.isUpper(i) && !w.isMethodCall(i), i < w.typesEnd:
		w.refer(facts.UsesType, x, i)
	case w.juxtaposes && w.isApplied(i):
		w.invoke(x, nil, i)
	case next.breaks == 0 && (next.kind == '(' && w.callsByParens || next.kind == quoted && w.callsByStrings ||
		next.kind == '{' && w.callsByBraces && w.takesBlock(i)):
		w.at[w.valueEnd(open)-1].value = w.invoke(x, w.arguments(i, open), i)
	case w.callsBare && next.kind != ':' && w.text(open) != "=>" && !w.namesResult(i):
		w.at[i].value = cmp.Or(w.invoke(x, w.bareArguments(i), i), x) // the linker makes it a read if it is no function
	case w.row.apart && !w.isUpper(i), w.juxtaposes && w.text(i+1) == "::":
	case w.peek(1) != ':' && w.peek(1) != '=' && w.peek(-1) != ':' || w.isUpper(i) && w.peek(1) != '=':
		w.refer(facts.Reads, x, i)
	}
}

// isMethodCall finds "x.Run(...)" where a language has objects, though other capitals name types.
func (w *walker) isMethodCall(i int) bool {
	return len(w.row.selves) > 0 && w.isMember(i) && w.t[i+1].kind == '('
}

// takesAddress reports whether a routine is only named, as in Ada's Name'Access.
func (w *walker) takesAddress(i int) bool {
	return w.text(i+1) == "'" && slices.Contains([]string{"access", "address", "unchecked_access", "unrestricted_access"}, strings.ToLower(w.text(i+2)))
}

// bareArguments returns the arguments that follow a statement's first name without brackets, as in Basic.
func (w *walker) bareArguments(name int) []facts.ExprID {
	if w.row.flowing || !w.startsStatement(w.pathStart(name)) {
		return nil
	}
	count := 0
	for i := name + 1; i < name+maxLookahead && w.t[i].breaks == 0 && w.t[i].kind != closer && w.t[i].kind != ':'; i = w.after(i) {
		count = max(count, 1) + oneIf(w.t[i].kind == ',')
	}
	height := len(w.items)
	w.items = append(w.items, make([]facts.ExprID, count)...)
	return w.popItems(height)
}

// namesResult reports whether a word is the name of the function around it, which there is a variable.
func (w *walker) namesResult(i int) bool {
	return !w.isMember(i) && w.sameText(w.text(i), w.b.Text(w.b.Decls[w.b.Current()].Name))
}

// pathStart returns the first token of the qualified name that ends at one.
func (w *walker) pathStart(i int) int {
	for n := 0; n < maxPath && w.isMember(i) && w.t[i-2].kind.isWord(); n++ {
		i -= 2
	}
	return i
}

// isApplied reports whether a name stands where a function does, and not as an argument or a field.
func (w *walker) isApplied(i int) bool {
	first := w.pathStart(i)
	before := w.t[first-1].kind
	if w.t[first].breaks > 0 && w.at[first].indent <= w.at[first-1].indent {
		before = ';'
	}
	return !before.endsOperand() && w.t[i+1].kind != '=' && w.t[i+1].kind != ':' && w.text(i+1) != "::"
}

// takesBlock tells "each { ... }" from the name that ends a heading, as in "if ready { ... }".
func (w *walker) takesBlock(i int) bool {
	first := w.pathStart(i)
	return w.startsStatement(first) || w.t[first-1].kind == '=' || w.t[first].breaks == 0 && w.t[first-1].kind == '.' || w.is(first-1, "return")
}

// arguments returns as many unknown values as a call has arguments. They are valid until the next list.
func (w *walker) arguments(name, open int) []facts.ExprID {
	count := 1
	if w.t[open].kind == '(' {
		count = 0
		for item := range w.listed(extent{open, w.after(open)}) {
			// Where parameters are patterns, the keyed arguments at the end are one list.
			if count++; w.row.patterns && w.t[item.from+1].kind == ':' && !w.adjoins(item.from+2) {
				break
			}
		}
		next := w.after(open)
		count += oneIf(w.t[next].breaks == 0 && (w.callsByBraces && w.t[next].kind == '{' && w.takesBlock(name) && w.t[open+1].kind == closer ||
			w.row.patterns && w.is(next, "do") && w.startsStatement(w.pathStart(name))))
	}
	count += oneIf(w.text(w.pathStart(name)-1) == "|>")
	height := len(w.items)
	w.items = append(w.items, make([]facts.ExprID, count)...)
	return w.popItems(height)
}

func (w *walker) invoke(callee facts.ExprID, args []facts.ExprID, at int) facts.ExprID {
	if callee == 0 || w.b.Exprs[callee].Op.IsVariable() {
		return 0
	}
	return w.b.Invoke(facts.Call, callee, args, w.t[at].start)
}

// referCaptured records the call or use that a rule has matched.
func (w *walker) referCaptured(r *rule) {
	name := w.m.name
	if !name.isSet() {
		if r.ref == facts.UsesType && w.i >= w.typesEnd {
			w.typesEnd = w.stopOf(r)
		}
		return
	}
	var x facts.ExprID
	switch {
	case r.options&asType != 0:
		if x = w.b.Wrap(facts.Qualifier, w.b.FreeName(w.spelling(name))); r.ref != facts.Calls {
			w.b.Refer(r.ref, x, w.t[name.from].start)
			return
		}
	case w.m.owner.isSet():
		x = w.member(w.pathExpr(w.m.owner), w.nameOf(r, name))
	case r.flags.Has(facts.Unlisted):
		x = w.member(0, w.nameOf(r, name))
	case w.m.isText || r.options&isDotted != 0:
		x = w.b.Name(w.folded(w.spelling(name)))
	default:
		x = w.pathExpr(name)
	}
	if r.ref == facts.Calls {
		w.invoke(x, nil, name.from)
	} else {
		w.refer(r.ref, x, name.from)
	}
}

// importCaptured records an import of a module, or of each item that it lists.
func (w *walker) importCaptured(r *rule) {
	b, at := w.b, w.t[w.i].start
	imp := facts.Import{Module: w.spelling(w.m.name), As: w.spelling(w.m.alias)}
	if imp.Module == 0 {
		return
	}
	renames := w.m.alias.from < w.m.name.from // as in x = require("m").y
	for item := range w.listed(w.m.items) {
		one := facts.Import{Module: imp.Module, Name: w.str(item.from), As: w.str(item.from)}
		switch last := item.to - 1; {
		case w.text(last) == "_" && last > item.from, w.t[item.from].kind == '(':
			continue
		case w.text(last) == "_" || w.text(last) == "*":
			one = facts.Import{Module: imp.Module, Flags: facts.Star}
		case imp.As != 0 && renames:
			one.As = imp.As
		case last > item.from && w.t[last].kind == word:
			one.As = w.str(last)
		}
		b.Import(one, at)
	}
	switch {
	case w.m.items.to-w.m.items.from > 2*oneIf(w.isGroup(w.m.items.from)) && (imp.As == 0 || renames):
		return
	case r.options&isCopy != 0:
		imp.Flags = facts.Star | facts.Reexport
	case r.options&isStar != 0:
		imp.Flags = facts.Star | facts.Reexport*facts.ImportFlags(oneIf(r.options&passesOn != 0))
	case r.options&bindsLast != 0 && imp.As == 0:
		path := b.Text(imp.Module)
		imp.As = b.Intern(path[strings.LastIndexAny(path, "./:")+1:])
	case imp.As == 0:
		w.at[w.m.end-1].value = b.Add(facts.Expr{Op: facts.Imported, Name: imp.Module})
	}
	b.Import(imp, at)
}

// namePackage sets the file's package. A second clause names one inside the first.
func (w *walker) namePackage() {
	b, name := w.b, w.spelling(w.m.name)
	if outer := b.Text(b.Package); outer != "" && len(outer) < maxNameSize {
		name = b.Intern(outer + "." + b.Text(name))
	}
	b.Package = name
}
