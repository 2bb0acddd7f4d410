package token

import "goshawk/internal/facts"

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
		case !w.isListed(name, inSelves):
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
		if w.t[i].kind == word && (w.caseless || !w.isUpper(i)) && !w.isMember(i) && !w.isListed(i, inSelves) {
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
	if name := w.m.name; name.isSet() && !w.isListed(name.from, inSelves) {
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
