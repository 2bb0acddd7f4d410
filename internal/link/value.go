package link

import (
	"slices"
	"unsafe"

	"goshawk/internal/facts"
)

// form is the shape of a value.
type form uint8

const (
	unknown       form = iota
	absent             // a look-up found nothing
	foreign            // something outside the project; id is its name, list its type arguments
	declared           // a declaration itself; list is a type's arguments, or else bindings
	instance           // a value of a declared type; list is its type arguments
	wholeFile          // a file as a module
	folderPackage      // the package to which a file belongs
	bareFolder         // a folder as a module: the first id bytes of the path of a file below it
	namespace          // one that may or may not exist; id is its last name, list the paths that it may have
	parameter          // the type parameter at expression id
	function           // the Lambda at expression id; list is bindings
	record             // the Object at expression id; list is bindings
	tuple              // list
	union              // one of list, depending on the run
	overloads          // one of list, depending on the arguments
)

// marks qualify a value.
type marks uint8

const (
	isSelf        marks = 1 << iota // the receiver, which at a call may be of a subtype
	isSuper                         // the receiver without its own type's members
	isPath                          // a foreign module or type, rather than a value of one
	isPlain                         // a declaration that is a node and no property, which spares decoding its file
	isConditional                   // a module that only some builds import
	isOtherSystem                   // and a build for Linux does not
	isPassedOn                      // a module whose star import is flagged Reexport
	mayBeClass                      // an instance that may in fact be its class, as what "typeof Kind" or [Kind] holds
)

// value is what an expression stands for. The zero value is unknown.
// Its fields are grouped because the compiler keeps a struct in registers only if it has at most four.
type value struct {
	form form
	detail
	origin
	list valueList
}

type detail struct {
	via   Strategy
	marks marks
	kind  uint8 // the facts.Kind of a declaration or instance
}

type origin struct {
	file FileID
	id   uint32
}

// none is the result of a look-up that found nothing.
var none = value{form: absent}

func (v value) found() bool { return v.form != absent }
func (v value) known() bool { return v.form > absent }

func (v value) symbol() Symbol       { return Symbol{v.file, facts.DeclID(v.id)} }
func (v value) declKind() facts.Kind { return facts.Kind(v.kind) }

func (v value) isType() bool     { return v.form == declared && v.declKind().IsType() }
func (v value) isModule() bool   { return v.form == declared && v.declKind() == facts.Module }
func (v value) isCallable() bool { return v.form == declared && v.declKind().IsCallable() }

// isDeclared reports whether the value is a declaration or an instance of one, and so has a symbol.
func (v value) isDeclared() bool { return v.form == declared || v.form == instance }

func (v value) isVariable() bool {
	return v.form == declared && (v.declKind() == facts.Variable || v.declKind() == facts.Field)
}

// isOutside reports whether the value is known not to be the project's.
func (v value) isOutside() bool {
	return v.form == foreign || v.form == namespace || v.file >= firstLibrary
}

func (v value) by(via Strategy) value {
	v.via = via
	return v
}

func (v value) with(list valueList) value {
	v.list = list
	return v
}

// orUnknown turns the failure of a look-up into an unknown value.
func (v value) orUnknown() value {
	if v.found() {
		return v
	}
	return value{}
}

func declaration(s Symbol, kind facts.Kind) value {
	return value{form: declared, detail: detail{kind: uint8(kind)}, origin: origin{s.File, uint32(s.Decl)}}
}

// foundByName returns a declaration that was found by its name.
func foundByName(s Symbol, kind facts.Kind, flags facts.Flags) value {
	v := declaration(s, kind)
	if !flags.Has(facts.Prototype|facts.Property) && !kind.IsType() && kind != facts.Module && kind != facts.Extension {
		v.marks = isPlain
	}
	return v
}

func (n *namesake) value() value { return foundByName(n.Symbol, n.kind, n.flags) }

func (u *unit) declaration(id facts.DeclID) value {
	return declaration(Symbol{u.id, id}, u.Decls[id].Kind)
}

// expression is a type parameter, function or record, which its expression stands for.
func (u *unit) expression(f form, id facts.ExprID) value {
	return value{form: f, origin: origin{u.id, uint32(id)}}
}

func (r *resolver) overloadsOf(functions ...value) value {
	return value{form: overloads, list: r.listOf(functions...)}
}

// fileModule is a file as the target of an import.
func fileModule(file FileID) value { return value{form: wholeFile, origin: origin{file: file}} }

// folderModule is a folder with no file of its own as the target of an import, or none.
func (r *resolver) folderModule(folder string) value {
	if !r.hasFolder(folder) {
		return none
	}
	first, _ := r.tree.Under(folder)
	return value{form: bareFolder, origin: origin{first, uint32(len(folder))}}
}

// library is a module outside the project.
func library() value { return value{form: foreign, detail: detail{marks: isPath}} }

func (r *resolver) push(v value) { r.stack = append(r.stack, v) }

func (r *resolver) pushAll(values []value) { r.stack = append(r.stack, values...) }

// pop returns what was pushed since a mark. It is valid until the next push.
func (r *resolver) pop(mark int) []value {
	items := r.stack[mark:]
	r.stack = r.stack[:mark]
	return items
}

// popTuple pops what was pushed since a mark as one value. Nothing gives none, which is what a cycle assumes.
func (r *resolver) popTuple(mark int) value {
	if len(r.stack) == mark {
		return none
	}
	return value{form: tuple, list: r.listOf(r.pop(mark)...)}
}

// maxUnion bounds the alternatives that are followed. Of a wider union nothing is known.
const maxUnion = 4

// unite pops alternatives into one value. Those that lead nowhere in the project are dropped in favour of the rest.
func (r *resolver) unite(mark int) value {
	var kept [maxUnion]value
	n, fallback := 0, none
	for _, alternative := range r.pop(mark) {
		for _, v := range r.alternatives(&alternative) {
			switch {
			case !v.known() || v.isOutside() && v.list == 0:
				if !fallback.found() || v.form == unknown {
					fallback = v
				}
			case r.includes(kept[:n], v):
			case n == maxUnion:
				return value{}
			default:
				kept[n] = v
				n++
			}
		}
	}
	switch n {
	case 0:
		return fallback
	case 1:
		return kept[0]
	}
	return value{form: union, list: r.listOf(kept[:n]...)}
}

func (r *resolver) includes(values []value, v value) bool {
	for _, other := range values {
		if v.isCallable() && !slices.Equal(r.items(v.list), r.items(other.list)) {
			continue // one method may give each receiver a result of its own
		}
		if other.form == v.form && other.file == v.file && other.id == v.id && (v.list == 0 || other.list != 0) {
			return true
		}
	}
	return false
}

// alternatives returns the members of a union, or else the value alone.
func (r *resolver) alternatives(v *value) []value {
	if v.form == union {
		return r.items(v.list)
	}
	return unsafe.Slice(v, 1)
}

// each applies a step to every alternative of a union.
func (r *resolver) each(u value, step func(value) value) value {
	mark := len(r.stack)
	for _, v := range r.items(u.list) {
		r.push(step(v))
	}
	return r.unite(mark)
}
