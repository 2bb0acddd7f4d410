package token

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
)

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
	case w.isListed(i, inSelves):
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
	if w.t[open].kind == '<' && w.adjoins(open) {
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
		if w.passesRoutines && w.standsForValue(i) && !w.b.Exprs[x].Op.IsVariable() {
			x = w.b.Wrap(facts.Pointer, x)
		}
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

// standsForValue reports whether a name is a whole argument or all that is assigned, and so may mean the routine and not its result.
func (w *walker) standsForValue(i int) bool {
	if w.isMember(i) && w.sameText(w.text(i), "create") {
		return false // a constructor is never a value
	}
	before, next := w.pathStart(i)-1, w.t[i+1].kind
	if w.text(before) == ":=" {
		return next == ';' || next == closer || slices.Contains([]string{"end", "else", "until", "except", "finally"}, strings.ToLower(w.text(i+1)))
	}
	holder := w.at[i].holder
	inArguments := w.t[holder].kind == '(' && (w.t[holder-1].kind == word || w.t[holder-1].kind == closer || w.isMember(int(holder)-1))
	return inArguments && (before == int(holder) || w.t[before].kind == ',') && (next == ',' || next == closer)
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
	return w.unknowns(count)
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

// arguments returns as many unknown values as a call has arguments.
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
	return w.unknowns(count)
}

// unknowns returns a list of unknown values, which is valid until the next list.
func (w *walker) unknowns(count int) []facts.ExprID {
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
