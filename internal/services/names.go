package services

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// name evaluates a name that is no local's. An import of a library in the table decides before the resolver does.
func (e *evaluator) name(o operand) value {
	name := o.Text(o.expr().Name)
	if stub := e.stub(o, name); stub != nil {
		return stub
	}
	imp, isImported := o.importOf(o.expr().Name)
	if isImported {
		if h := e.libraryAt(o.unit, o.importedPath(imp)); h != nil {
			return h
		}
	}
	m := e.meaning(o, (*link.Inquiry).Value)
	switch {
	case m.Sort == link.Declaration, m.Sort == link.WholeFile && o.family != "script":
		return e.meant(m)
	case isImported:
		return e.imported(o.frame, imp)
	}
	if h := e.unqualified(o.unit, name); h != nil {
		return h
	}
	return e.foreign(o.unit, name)
}

// imported returns what an import binds.
func (e *evaluator) imported(f frame, imp facts.Import) value {
	path := f.importedPath(imp)
	if e.libraryAt(f.unit, path) == nil && f.family == "script" {
		if m := e.resolver.Module(f.id, imp); m.Sort == link.WholeFile {
			return e.export(m.File, f.Text(imp.Name))
		}
	}
	return e.foreign(f.unit, path)
}

// export returns what a file offers under a name; with none, the file's own value.
func (e *evaluator) export(file index.FileID, name string) value {
	if e.familyOf(file) != "script" {
		return module(file)
	}
	f := e.frameOf(file)
	for _, export := range slices.Backward(f.Exports) {
		if f.Text(export.Name) == name {
			return e.eval(f.operand(export.Value))
		}
	}
	if name == "" {
		return module(file)
	}
	own := e.export(file, "")
	if _, isModule := own.(module); name == "default" {
		return own
	} else if !isModule {
		return e.memberOf(own, name)
	}
	return nil
}

func (e *evaluator) foreign(u *unit, path string) value {
	if h := e.libraryAt(u, path); h != nil {
		return h
	}
	return outside(path)
}

// libraryAt returns the library's module or member that has a dotted name, or nil.
func (e *evaluator) libraryAt(u *unit, path string) *handle {
	var found *library
	longest := 0
	for _, l := range e.byFamily[u.family] {
		for _, imported := range l.imports {
			if len(imported) > longest && isBelow(path, imported) {
				found, longest = l, len(imported)
			}
		}
	}
	if found == nil {
		return nil
	}
	h := found.named(path[strings.LastIndexAny(path, "./")+1:])
	h.isRoot = longest == len(path)
	return h
}

func (l *library) named(name string) *handle {
	return &handle{library: l, last: name, isObject: slices.Contains(l.objects, name)}
}

// unqualified returns a name of a library that the file imports whole, or that needs no import. It may be nil.
func (e *evaluator) unqualified(u *unit, name string) *handle {
	for _, imp := range u.Imports {
		if imp.Flags&facts.Star != 0 {
			if h := e.libraryAt(u, u.importedPath(imp)+"."+name); h != nil && h.knows(name) {
				return h
			}
		}
	}
	for _, l := range u.marked {
		if l.traits[bare] && l.knows(name) {
			return l.named(name)
		}
	}
	return nil
}

func (e *evaluator) member(o operand) value {
	x := o.expr()
	name := o.Text(x.Name)
	if stub := e.stub(o, name); stub != nil {
		return stub
	}
	if x.X == 0 && o.family == "script" { // as after import.meta
		return e.foreign(o.unit, "import.meta."+name)
	}
	if answer := e.heirsAnswer(o, o.id); answer != nil {
		return answer
	}
	holder := e.eval(o.operand(x.X))
	switch holder := holder.(type) {
	case *handle, texts:
		return e.memberOf(holder, name)
	case record:
		if field, _ := e.field(holder, name); field.exists() {
			return e.eval(field)
		}
	case list:
		if field := e.fieldByPosition(o, holder); field.exists() {
			return e.eval(field)
		}
	case instance:
		if own := e.heirsOwn(holder, o); own != nil {
			return own
		}
	case *hole:
		if holder.open != nil && e.isPassed(o) {
			return &hole{name: name, open: holder.open}
		}
	case outside:
		if h := e.libraryAt(o.unit, qualify(string(holder), name)); h != nil {
			return h
		}
	}
	if m := e.meaning(o, (*link.Inquiry).Value); m.Sort == link.Declaration || m.Sort == link.WholeFile {
		return e.meant(m)
	}
	if path, ok := holder.(outside); ok {
		return outside(qualify(string(path), name))
	}
	return e.memberOf(holder, name)
}

// fieldByPosition returns the item that a member stands for in a struct which is written without the names of its fields.
func (e *evaluator) fieldByPosition(member operand, items list) operand {
	m := e.meaning(member, (*link.Inquiry).Value)
	if m.Sort != link.Declaration || member.family != "go" {
		return operand{}
	}
	f := e.frameOf(m.File)
	if d := &f.Decls[m.Decl]; d.Kind == facts.Field {
		if position := f.positionOf(d.Parent, f.Text(d.Name)); position >= 0 && position < len(items) {
			return items[position]
		}
	}
	return operand{}
}

// positionOf returns the number of a struct's own field, or -1.
func (u *unit) positionOf(typ facts.DeclID, name string) int {
	position := 0
	for id := typ + 1; int(id) < len(u.Decls) && u.isWithin(id, typ); id++ {
		if d := &u.Decls[id]; d.Parent == typ && d.Kind == facts.Field {
			if u.Text(d.Name) == name {
				return position
			}
			position++
		}
	}
	return -1
}

// customary returns the object that an unknown value is by its name, in a file that uses the library, or nil.
func (e *evaluator) customary(call *invocation, v value) *handle {
	unknown, isHole := v.(*hole)
	for _, l := range call.marked {
		if isHole && slices.Contains(l.customary, unknown.name) {
			h := &handle{library: l, last: calledItself, isObject: true, open: unknown.open}
			if unknown.open != nil && l.does(serves) {
				h.origin = &unknown.open.at
			}
			return h
		}
	}
	return nil
}

// isPassed reports whether a member of a parameter is better sought among its callers' arguments than in its type.
func (e *evaluator) isPassed(member operand) bool {
	m := e.meaning(member, (*link.Inquiry).Value)
	if m.Sort != link.Declaration {
		return true
	}
	f := e.frameOf(m.File)
	if d := &f.Decls[m.Decl]; d.Kind != facts.Field || d.Value != 0 || f.yields[m.Decl] != nil {
		return false
	}
	_, isHandle := e.instantiate(f.operand(f.Decls[m.Decl].Type), place{}).(*handle)
	return !isHandle
}

func qualify(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

// memberOf returns a member as far as the holder's value tells, without the resolver.
func (e *evaluator) memberOf(holder value, name string) value {
	switch holder := holder.(type) {
	case *handle:
		return holder.memberNamed(name)
	case record:
		switch field, doubt := e.field(holder, name); {
		case field.exists():
			return e.eval(field)
		case doubt != nil:
			return e.memberOf(doubt, name)
		case holder.of == nil:
			return nil
		}
		return e.memberOf(holder.of, name)
	case module:
		if e.familyOf(index.FileID(holder)) == "script" {
			return e.export(index.FileID(holder), name)
		}
	case instance:
		if m := e.resolver.Member(index.Symbol(holder), name); m.Sort == link.Declaration {
			return e.meant(m)
		}
		if base := e.inherited(index.Symbol(holder)); base != nil {
			return base.memberNamed(name)
		}
	case texts:
		if slices.Contains([]string{"value", "href", "Value"}, name) { // of an enum's member or a URL
			return holder
		}
	case *hole:
		return &hole{name: name, open: holder.open}
	}
	return &hole{name: name}
}

func (h *handle) memberNamed(name string) value {
	next := *h
	next.last, next.isRoot = name, false
	switch {
	case h.traits[variables] && h.isObject:
		return &hole{name: name, env: name}
	case h.traits[proxy] && h.origin != nil:
		next.steps = append(slices.Clip(h.steps), literal(name))
	case slices.Contains(h.objects, name):
		next.isObject = true
	case h.origin != nil:
		return &hole{name: name}
	default:
		next.isObject = false
	}
	return &next
}

// field finds the last entry of a name in a record or in those spread into it. If there is
// none, doubt is what may yet hold one, or nil.
func (e *evaluator) field(r record, name string) (found operand, doubt *hole) {
	if typ, ok := r.of.(instance); ok && r.isOrdered {
		if position := e.frameOf(typ.File).positionOf(typ.Decl, name); position >= 0 && position < len(r.items) {
			found = r.operand(r.items[position])
		}
		return found, nil
	}
	for _, id := range slices.Backward(r.items) {
		if x := r.Exprs[id]; x.Op == facts.Named {
			if r.Text(x.Name) == name {
				return r.operand(x.X), nil
			}
			continue
		}
		switch spread := e.eval(r.operand(id)).(type) {
		case record:
			if found, inner := e.field(spread, name); found.exists() {
				return found, nil
			} else if inner != nil {
				doubt = inner
			}
		case *hole:
			if spread.open != nil {
				return operand{}, spread
			}
			doubt = spread
		}
	}
	return operand{}, doubt
}

// inherited returns the library's object that a type of the project extends or embeds, or nil.
func (e *evaluator) inherited(typ index.Symbol) *handle {
	f, at := e.frameOf(typ.File), place{Symbol: typ}
	base, _ := e.remember(at, func() value {
		for _, id := range f.Items(f.Decls[typ.Decl].Bases) {
			switch base := e.instantiate(f.operand(id), at).(type) {
			case *handle:
				return base
			case instance:
				if h := e.inherited(index.Symbol(base)); h != nil && rebasesItself(f, typ.Decl, h) {
					return &handle{library: h.library, isObject: true, origin: &at}
				} else if h != nil {
					return h
				}
			}
		}
		return nil
	}).(*handle)
	return base
}

// handleOf returns a value as an object of a library, or nil.
func (e *evaluator) handleOf(v value) *handle {
	switch v := v.(type) {
	case *handle:
		return v
	case instance:
		return e.inherited(index.Symbol(v))
	case class:
		return e.inherited(index.Symbol(v))
	case record:
		return e.handleOf(v.of)
	}
	return nil
}
