package cypher

import "strings"

// typeSet is the types that a value may have. Null belongs to every set.
type typeSet uint16

// The types, in the order in which ORDER BY puts them.
const (
	typeMap typeSet = 1 << iota
	typeNode
	typeEdge
	typeList
	typePath
	typeString
	typeBool
	typeInt
	typeFloat

	typeNumber = typeInt | typeFloat
	typeKeyed  = typeMap | typeNode | typeEdge
	typeAny    = typeFloat<<1 - 1
)

func typeOf(v Value) typeSet {
	switch v.(type) {
	case map[string]Value:
		return typeMap
	case Node:
		return typeNode
	case Edge:
		return typeEdge
	case []Value:
		return typeList
	case Path:
		return typePath
	case string:
		return typeString
	case bool:
		return typeBool
	case int64:
		return typeInt
	case float64:
		return typeFloat
	}
	return typeAny
}

func (t typeSet) String() string {
	var names []string
	for i, name := range [...]string{
		"a map", "a node", "a relationship", "a list", "a path", "a string", "a boolean", "an integer", "a float",
	} {
		if t&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// require refuses a value of type t unless it can be what user wants.
func (t typeSet) require(want typeSet, pos int, user string) {
	if t&want == 0 {
		panic(errorAt(pos, "%s needs %s, not %s", user, want, t))
	}
}
