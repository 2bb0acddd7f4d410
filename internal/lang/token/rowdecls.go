package token

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/section"
	"goshawk/internal/terms"
)

const (
	maxNameSize = 200
	// maxSections bounds the keys that a file of data is known by. The rest is searched in nameless sections.
	maxSections = 500
)

// declare opens the declaration that a rule has matched. A variable in a function is only bound.
func (w *walker) declare(r *rule) {
	b := w.b
	if r.options&isNumbered != 0 {
		leveled := *r
		n, _ := strconv.Atoi(w.text(w.i)) // what is no number adds nothing
		leveled.level, r = r.level+n, &leveled
	}
	if r.level > 0 {
		w.closeLevel(r.level, w.first())
	}
	holder, direct := w.holderKind()
	isMember := direct && r.options&isFree == 0 && (holder.IsType() || holder == facts.Extension)
	if r.kind == facts.Variable && !isMember && (!direct && w.kind() != '(' || holder > facts.Module) {
		w.bindCaptured()
		return
	}
	if r.kind == facts.Section && len(b.Decls) > maxSections && len(w.frames) == 1 {
		w.i = w.top().stop
		return
	}
	d := w.heading(r, isMember)
	if d.Name == 0 && d.Owner == 0 && r.kind != facts.Extension || !w.hasRoom() {
		return
	}
	stop, params := w.stopOf(r), w.paramsOf(r)
	d.SigStart, d.SigEnd = w.signature(r, stop)
	w.document(&d, r, stop)
	if d.Kind.IsCallable() && w.hasOverloads {
		d.Overload = w.overload(r, params)
	}
	w.divideGap(d.Start)
	id := w.enter(r, d)
	if r.options&isFree != 0 {
		b.Decls[id].Parent = 0
	}
	w.push(r, id, stop)
	if w.row.hoists && d.Kind.IsCallable() {
		b.Hoisting()
	}
	w.bindParams(params)
	if w.juxtaposes && d.Kind.IsCallable() {
		w.bindWords(extent{w.i, w.m.name.from}) // the left operand, or the receiver
	}
	w.bindWords(w.m.names)
}

// enter opens a declaration, or the latest one again if this is a further clause of it.
func (w *walker) enter(r *rule, d facts.Decl) facts.DeclID {
	b := w.b
	id, latest := w.latest, &b.Decls[w.latest]
	if r.options&hasClauses == 0 || id == 0 || latest.Parent != b.Current() || latest.Name != d.Name ||
		latest.Kind != d.Kind || latest.Overload != d.Overload || latest.Owner != d.Owner {
		name := w.folded(d.Name)
		hidden := b.Bound(name)
		if id = b.Declare(d); b.InFunction() && (d.Owner != 0 || d.Flags.Has(facts.Unlisted)) {
			b.Restore(name, hidden)
		} else if name != d.Name && b.InFunction() {
			b.Restore(name, b.Bound(d.Name))
		}
	}
	b.Enter(id)
	return id
}

// heading makes a declaration of what a rule captured.
func (w *walker) heading(r *rule, isMember bool) facts.Decl {
	name, owner := w.m.name, w.m.owner
	d := facts.Decl{Kind: r.kind, Flags: r.flags, Start: w.t[w.first()].start}
	switch {
	case r.kind == facts.Extension:
		name, owner = extent{}, name
	case !name.isSet():
		name = extent{w.i, w.i + 1} // the keyword, as in "init"
	case !w.m.isText && name.to-name.from > 1 && r.kind != facts.Module && r.options&isDotted == 0:
		name, owner = extent{name.to - 1, name.to}, extent{name.from, name.to - 2}
	}
	d.Name = w.nameOf(r, name)
	for i := owner.from; i < owner.to; i += 2 {
		if d.Owner == 0 {
			d.Owner = w.b.FreeName(w.str(i))
		} else {
			d.Owner = w.member(d.Owner, w.str(i))
		}
	}
	switch {
	case d.Kind == facts.Function && (isMember || d.Owner != 0):
		d.Kind = facts.Method
	case d.Kind == facts.Variable && isMember:
		d.Kind = facts.Field
	}
	// A function that is the value of a key is known by no bare name.
	if holder := w.t[w.at[w.i].holder].kind; d.Kind == facts.Function && name.from == w.i && w.t[name.to].kind == '=' &&
		(holder == '(' || holder == '{' && w.hasTables) {
		d.Flags |= facts.Unlisted
	}
	if r.kind == facts.Variable || r.kind == facts.Field {
		d.Type, d.Value = w.typeAndValue(name.to)
	} else if r.kind.IsType() || r.kind == facts.Extension {
		d.Bases = w.basesAfter(w.m.name.to)
	}
	if d.Kind != facts.Section {
		d.Flags |= w.traits(r, &d, isMember)
	}
	return d
}

func (w *walker) traits(r *rule, d *facts.Decl, isMember bool) (flags facts.Flags) {
	private, public := r.options&isPrivate != 0 || r.options&isSolo != 0 && w.latest != 0 && !isMember, len(w.row.public) == 0
	for i := w.first(); i <= w.i; i = w.after(i) {
		private, public = private || w.isListed(i, inPrivate), public || w.isListed(i, inPublic)
		if w.is(i, "override") {
			flags |= facts.Overrides
		}
	}
	switch name := w.b.Text(d.Name); {
	case name == "main" && d.Kind.IsCallable():
		flags |= facts.EntryPoint
	case private && !isMember:
		flags |= facts.FileLocal
	case public && !private && !strings.HasPrefix(name, "_") && (!w.b.InFunction() || r.options&isFree != 0) && !d.Flags.Has(facts.Unlisted):
		flags |= facts.Exported
	}
	return flags
}

// nameOf returns the name that a rule captured. That of a selector is all its parts, as in "at:put:".
func (w *walker) nameOf(r *rule, name extent) facts.Str {
	if r.options&isSelector == 0 || w.t[name.to].kind != ':' {
		return w.spelling(name)
	}
	var parts strings.Builder
	conditions := 0
	for i := name.from; i < name.from+maxListed && w.t[i].kind != closer && w.t[i].kind != ';'; i = w.after(i) {
		switch k := w.t[i].kind; {
		case k == '{' && r.action == declares:
			return w.b.Intern(parts.String())
		case k == '?':
			conditions++
		case k == ':' && conditions > 0:
			conditions--
		case k == ':' && parts.Len() < maxNameSize:
			parts.WriteString(w.text(i-1) + ":")
		}
	}
	return w.b.Intern(parts.String())
}

// spelling returns the text of some tokens, without the marks around a string.
func (w *walker) spelling(s extent) facts.Str {
	if !s.isSet() {
		return 0
	}
	text := terms.View(w.b.Source[w.t[s.from].start:w.at[s.to-1].end])
	if len(text) > maxNameSize || strings.Contains(text, "\n") {
		return 0
	}
	if w.t[s.from].kind == quoted || w.m.isText && strings.HasSuffix(text, text[:min(len(text), 1)]) {
		text = strings.ReplaceAll(strings.Trim(text, "\"'`"), `" "`, ".") // several strings are a path
	}
	return w.b.Intern(text)
}

// signature runs from the modifiers on the keyword's line to the body, or else to the end of the heading's line.
func (w *walker) signature(r *rule, stop int) (start, end uint32) {
	first := w.i
	for first > w.first() && w.t[first].breaks == 0 {
		first--
	}
	i := w.i + 1
	for ; i < min(stop, w.i+maxLookahead); i++ {
		t := w.t[i]
		if i >= w.m.name.to && (t.kind == '{' && (r.ending != withBraces || w.after(i) >= stop-1) || t.breaks > 0 && (r.ending != withBraces && r.ending != withBody || r.kind == facts.Variable)) {
			break
		}
		if (t.kind == '(' || t.kind == '[') && r.kind != facts.Variable && r.kind != facts.Section && w.after(i) < w.i+maxLookahead {
			i = w.after(i) - 1
		}
	}
	return w.t[first].start, max(w.t[first].start, w.t[i-1].end)
}

// document finds a doc string. Comments above a declaration are found by the builder.
func (w *walker) document(d *facts.Decl, r *rule, stop int) {
	doc := w.doc
	for i, n := w.m.name.to, 0; r.options&hasDocstring != 0 && i > 0 && i < stop-2 && n < 2 && w.t[i].kind != closer; i, n = w.after(i), n+1 {
		if w.t[i].kind == quoted {
			doc = extent{i, i + 1}
			break
		}
	}
	if doc.isSet() {
		d.DocStart, d.DocEnd = w.t[doc.from].start, w.at[doc.to-1].end
	} else if r.options&hasDocstring != 0 && !w.hasForms {
		if d.DocStart, d.DocEnd = w.commentsBelow(d.SigEnd); r.ending == withBraces {
			d.DocStart, d.DocEnd = w.commentOpening(stop - 1)
		}
	}
}

// commentOpening returns a comment of several lines that stands first in the braces that a token closes.
func (w *walker) commentOpening(closing int) (start, end uint32) {
	if w.t[closing].kind != closer {
		return 0, 0
	}
	src := w.b.Source
	first := len(src) - len(bytes.TrimLeft(src[w.t[w.t[closing].mate].end:], " \t\n"))
	if start, end = w.commentAt(uint32(first)); !bytes.Contains(src[start:end], []byte("\n")) {
		return 0, 0
	}
	return start, end
}

// commentsBelow returns the block of comments that starts on the line after an offset.
func (w *walker) commentsBelow(offset uint32) (start, end uint32) {
	for src := w.b.Source; hasAt(src, int(offset), "\n"); offset = end {
		next := len(src) - len(bytes.TrimLeft(src[offset+1:], " \t"))
		from, to := w.commentAt(uint32(next))
		if to == 0 {
			break
		}
		start, end = cmp.Or(start, from), to
	}
	return start, end
}

// basesAfter lists the types that a heading names after the row's marks of inheritance.
func (w *walker) basesAfter(from int) facts.List {
	if w.m.items.isSet() {
		return w.listedBases()
	}
	height, listing := len(w.items), false
	for i := max(from, w.i+1); len(w.row.bases) > 0 && i < from+maxLookahead; i = max(w.after(i), w.anglesEnd(i)) {
		k := w.t[i].kind
		if k == closer || k == '{' || k == ';' || k == '=' || w.leaves(i, w.at[w.i].indent) || w.is(i, "where") {
			break
		}
		if w.isListed(i, inBases) || listing && k == ',' {
			if listing = true; w.t[i+1].kind == word && w.t[i+1].breaks == 0 {
				w.items = append(w.items, w.pathExpr(extent{i + 1, w.pathEnd(i + 1)}))
			}
		} else if w.t[i].breaks > 0 && listing && w.t[i-1].kind != ',' {
			break
		}
	}
	return w.b.List(w.popItems(height)...)
}

// paramsOf returns the brackets that a rule captured as parameters, or else those after a function's name.
func (w *walker) paramsOf(r *rule) extent {
	if w.m.params.isSet() || !r.kind.IsCallable() && r.kind != facts.Macro || w.juxtaposes {
		return w.m.params
	}
	for _, i := range [...]int{max(w.m.name.to, w.i+1), w.m.end} {
		if i = max(i, w.anglesEnd(i)); w.t[i].kind == '[' {
			i = w.after(i)
		}
		if w.t[i].kind == '(' && w.t[i].breaks == 0 && w.t[w.i].kind != '(' {
			return extent{i, w.after(i)}
		}
	}
	return extent{}
}

// overload tells functions of one name apart: by their number of parameters if they have clauses, else by their text.
func (w *walker) overload(r *rule, params extent) facts.Str {
	count, text := 0, w.spelt[:0]
	for item := range w.listed(params) {
		if count++; count > 1 {
			text = append(text, ',')
		}
		for i := item.from; i < item.to && w.t[i].kind != '=' && len(text) < maxNameSize; i++ {
			text = append(text, w.text(i)...)
		}
	}
	if w.spelt = text; r.options&hasClauses != 0 {
		return w.b.Intern(strconv.Itoa(count))
	}
	return w.b.Intern(terms.View(text))
}

// divide cuts a long section that holds nothing else into parts that a search can cite.
func (w *walker) divide(id facts.DeclID, end uint32) {
	if d := w.b.Decls[id]; d.Kind == facts.Section && int(id) == len(w.b.Decls)-1 && d.Start < end {
		section.DivideLong(w.b, int(d.Start), int(end))
	}
}

// divideGap makes nameless sections of a long stretch of data that no declaration holds.
func (w *walker) divideGap(end uint32) {
	const longGap = 2 << 10
	if start := w.b.Decls[w.latest].End * uint32(oneIf(w.latest != 0)); w.row.Sections && len(w.frames) == 1 && start+longGap < end {
		section.Divide(w.b, int(start), int(end))
	}
}

// promoteOwners makes a module of each variable that functions are declared in, as a Lua table is.
func (w *walker) promoteOwners() {
	if !w.hasTables {
		return
	}
	b, owners := w.b, map[facts.Str]bool{}
	for _, d := range b.Decls {
		if e := b.Exprs[d.Owner]; e.Op == facts.Name {
			owners[e.Name] = true
		}
	}
	for i := range b.Decls {
		if d := &b.Decls[i]; d.Kind == facts.Variable && owners[d.Name] {
			d.Kind, d.Value = facts.Module, 0
		}
	}
}
