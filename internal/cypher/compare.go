package cypher

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
)

// Cypher compares values in three ways: = and < may answer null, ORDER BY puts
// all values in one order, and DISTINCT treats two nulls or two NaNs as the same.

// equals is the = operator: true, false or nil.
func equals(a, b Value) Value {
	if a == nil || b == nil {
		return nil
	}
	switch a := a.(type) {
	case int64, float64:
		return typeOf(b)&typeNumber != 0 && !isNaN(a) && compareNumbers(a, b) == 0
	case []Value:
		b, ok := b.([]Value)
		if !ok || len(a) != len(b) {
			return false
		}
		return allEqual(a, b)
	case map[string]Value:
		b, ok := b.(map[string]Value)
		if !ok || !slices.Equal(sortedKeys(a), sortedKeys(b)) {
			return false
		}
		return allEqual(entries(a), entries(b))
	case Path:
		b, ok := b.(Path)
		return ok && a.Nodes[0] == b.Nodes[0] && slices.Equal(a.Edges, b.Edges)
	}
	return a == b
}

func allEqual(a, b []Value) Value {
	var result Value = true
	for i := range a {
		switch equals(a[i], b[i]) {
		case false:
			return false
		case nil:
			result = nil
		}
	}
	return result
}

func sortedKeys(m map[string]Value) []string { return slices.Sorted(maps.Keys(m)) }

// entries lists a map as key, value, key, value, in the order of its keys.
func entries(m map[string]Value) []Value {
	list := make([]Value, 0, 2*len(m))
	for _, key := range sortedKeys(m) {
		list = append(list, key, m[key])
	}
	return list
}

func isNaN(v Value) bool {
	f, ok := v.(float64)
	return ok && math.IsNaN(f)
}

// wholeNumber returns the integer that equals f, if there is one.
func wholeNumber(f float64) (int64, bool) {
	return int64(f), f == math.Trunc(f) && f >= math.MinInt64 && f < math.MaxInt64
}

func asFloat(number Value) float64 {
	if n, ok := number.(int64); ok {
		return float64(n)
	}
	return number.(float64)
}

// compareNumbers is exact even where a float cannot hold an integer. NaN is greatest.
func compareNumbers(a, b Value) int {
	x, aIsInt := a.(int64)
	y, bIsInt := b.(int64)
	if aIsInt && bIsInt {
		return cmp.Compare(x, y)
	}
	// Negated, because cmp.Compare puts NaN first.
	if c := cmp.Compare(-asFloat(b), -asFloat(a)); c != 0 || aIsInt == bIsInt {
		return c
	}
	if bIsInt {
		return -compareNumbers(b, a)
	}
	if whole, ok := wholeNumber(b.(float64)); ok {
		return cmp.Compare(x, whole)
	}
	return -1
}

// inequality answers <, <=, > or >=, given which signs of a-b satisfy it.
func inequality(a, b Value, holds func(sign int) bool) Value {
	if a == nil || b == nil {
		return nil
	}
	switch left, right := typeOf(a), typeOf(b); {
	case left&typeNumber != 0 && right&typeNumber != 0:
		return !isNaN(a) && !isNaN(b) && holds(compareNumbers(a, b))
	case left != right:
		return nil
	case left == typeString || left == typeBool:
		return holds(order(a, b))
	case left == typeList:
		x, y := a.([]Value), b.([]Value)
		for i := range min(len(x), len(y)) {
			if equals(x[i], y[i]) != true {
				return inequality(x[i], y[i], holds)
			}
		}
		return holds(len(x) - len(y))
	}
	return nil
}

// order is the total order of ORDER BY, min and max. Null is greatest.
func order(a, b Value) int {
	left, right := typeOf(a), typeOf(b)
	if (left|right)&^typeNumber == 0 {
		return compareNumbers(a, b)
	}
	if left != right {
		return cmp.Compare(left, right)
	}
	switch a := a.(type) {
	case string:
		return strings.Compare(a, b.(string))
	case bool:
		return cmp.Compare(boolToInt(a), boolToInt(b.(bool)))
	case Node:
		return cmp.Compare(a, b.(Node))
	case Edge:
		return orderEdges(a, b.(Edge))
	case []Value:
		return slices.CompareFunc(a, b.([]Value), order)
	case map[string]Value:
		return order(entries(a), entries(b.(map[string]Value)))
	case Path:
		b := b.(Path)
		return cmp.Or(slices.Compare(a.Nodes, b.Nodes), slices.CompareFunc(a.Edges, b.Edges, orderEdges))
	}
	return 0
}

func orderEdges(a, b Edge) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Type, b.Type), cmp.Compare(a.To, b.To), cmp.Compare(a.Key, b.Key))
}

func boolToInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// appendKey encodes a value so that two keys are equal just when DISTINCT and
// grouping treat the values as the same.
func appendKey(key []byte, v Value) []byte {
	tagged := func(tag byte, n uint64) []byte { return binary.AppendUvarint(append(key, tag), n) }
	switch v := v.(type) {
	case bool:
		return tagged('b', uint64(boolToInt(v)))
	case int64:
		return tagged('i', uint64(v))
	case float64:
		if whole, ok := wholeNumber(v); ok {
			return tagged('i', uint64(whole))
		}
		if math.IsNaN(v) {
			v = math.NaN()
		}
		return tagged('f', math.Float64bits(v))
	case string:
		return append(tagged('s', uint64(len(v))), v...)
	case Node:
		return tagged('n', uint64(v))
	case Edge:
		key = binary.AppendUvarint(tagged('e', uint64(v.From)), uint64(v.To))
		return binary.AppendUvarint(key, uint64(v.Key)<<32|uint64(v.Type))
	case []Value:
		key = tagged('l', uint64(len(v)))
		for _, element := range v {
			key = appendKey(key, element)
		}
		return key
	case map[string]Value:
		return appendKey(append(key, 'm'), entries(v))
	case Path:
		return appendKey(tagged('p', uint64(v.Nodes[0])), listOf(v.Edges))
	}
	return append(key, '0')
}

func listOf[T any](elements []T) []Value {
	list := make([]Value, len(elements))
	for i, element := range elements {
		list[i] = element
	}
	return list
}

// keySet remembers which keys it has seen, at the budget's expense.
type keySet struct {
	seen   map[string]struct{}
	memory *account
}

func (b *budget) keySet() *keySet { return &keySet{memory: b.account()} }

// add reports whether the key is new.
func (s *keySet) add(key []byte) bool {
	if _, ok := s.seen[string(key)]; ok {
		return false
	}
	if s.seen == nil {
		s.seen = map[string]struct{}{}
	}
	s.memory.add(entryBytes + len(key))
	s.seen[string(key)] = struct{}{}
	return true
}

func (s *keySet) release() {
	s.seen = nil
	s.memory.release()
}
