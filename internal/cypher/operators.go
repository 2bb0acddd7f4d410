package cypher

import (
	"math"
	"slices"
	"strings"
)

func operators() map[string]function {
	anything, numbers := takes(typeAny, typeAny), takes(typeNumber, typeNumber)
	comparison := func(holds func(sign int) bool) function {
		return anything.gives(typeBool, func(c *call) Value { return inequality(c.args[0], c.args[1], holds) })
	}
	stringTest := func(holds func(c *call, text, other string) bool) function {
		return anything.gives(typeBool, func(c *call) Value {
			if typeOf(c.args[0])|typeOf(c.args[1]) != typeString {
				return nil
			}
			return holds(c, c.str(0), c.str(1))
		})
	}
	isSet := takes(typeAny).orNull().gives(typeBool, func(c *call) Value { return c.args[0] != nil })
	return map[string]function{
		"=": anything.gives(typeBool, func(c *call) Value { return equals(c.args[0], c.args[1]) }),
		"<>": anything.gives(typeBool, func(c *call) Value {
			if equal, known := equals(c.args[0], c.args[1]).(bool); known {
				return !equal
			}
			return nil
		}),
		"<":  comparison(func(sign int) bool { return sign < 0 }),
		"<=": comparison(func(sign int) bool { return sign <= 0 }),
		">":  comparison(func(sign int) bool { return sign > 0 }),
		">=": comparison(func(sign int) bool { return sign >= 0 }),

		"IS NULL":     takes(typeAny).orNull().gives(typeBool, func(c *call) Value { return c.args[0] == nil }),
		"IS NOT NULL": isSet,
		"exists":      isSet,
		"IN":          takes(typeAny, typeList).orNull().gives(typeBool, isIn),

		"STARTS WITH": stringTest(func(_ *call, text, prefix string) bool { return strings.HasPrefix(text, prefix) }),
		"ENDS WITH":   stringTest(func(_ *call, text, suffix string) bool { return strings.HasSuffix(text, suffix) }),
		"CONTAINS":    stringTest(func(_ *call, text, part string) bool { return strings.Contains(text, part) }),
		"=~":          stringTest(matches),

		"+": anything.making(typeAny, plus),
		"-": numbers.gives(typeNumber, func(c *call) Value { return c.arithmetic('-', c.args[0], c.args[1]) }),
		"*": numbers.gives(typeNumber, func(c *call) Value { return c.arithmetic('*', c.args[0], c.args[1]) }),
		"/": numbers.gives(typeNumber, func(c *call) Value { return c.arithmetic('/', c.args[0], c.args[1]) }),
		"%": numbers.gives(typeNumber, func(c *call) Value { return c.arithmetic('%', c.args[0], c.args[1]) }),
		"^": numbers.gives(typeFloat, func(c *call) Value { return math.Pow(asFloat(c.args[0]), asFloat(c.args[1])) }),

		"unary -": takes(typeNumber).gives(typeNumber, func(c *call) Value { return c.arithmetic('*', c.args[0], int64(-1)) }),
		"unary +": takes(typeNumber).gives(typeNumber, func(c *call) Value { return c.args[0] }),

		"[]":   takes(typeList|typeKeyed, typeInt|typeString).gives(typeAny, subscript),
		"[..]": takes(typeList, typeInt, typeInt).lastOptional().making(typeList, sublist),
	}
}

func plus(c *call) Value {
	a, b := c.args[0], c.args[1]
	switch both := typeOf(a) | typeOf(b); {
	case both&^typeNumber == 0:
		return c.arithmetic('+', a, b)
	case both&typeList != 0:
		return concatenate(c, asList(a), asList(b))
	case both&^(typeString|typeNumber) == 0:
		return scalarText(a) + scalarText(b)
	}
	panic(c.errorf("cannot add %s and %s", typeOf(a), typeOf(b)))
}

func concatenate(c *call, a, b []Value) []Value {
	c.require(len(a)+len(b), valueBytes)
	return slices.Concat(a, b)
}

func asList(v Value) []Value {
	if list, ok := v.([]Value); ok {
		return list
	}
	return []Value{v}
}

// arithmetic stays in integers if it can, and refuses to overflow them.
func (c *call) arithmetic(operator byte, a, b Value) Value {
	x, aIsInt := a.(int64)
	y, bIsInt := b.(int64)
	if !aIsInt || !bIsInt {
		return floatArithmetic(operator, asFloat(a), asFloat(b))
	}
	if y == 0 && (operator == '/' || operator == '%') {
		panic(c.errorf("division by zero"))
	}
	result, fits := integerArithmetic(operator, x, y)
	if !fits {
		panic(c.errorf("%d %c %d does not fit in 64 bits", x, operator, y))
	}
	return result
}

func integerArithmetic(operator byte, x, y int64) (result int64, fits bool) {
	wraps := x == math.MinInt64 && y == -1
	switch operator {
	case '+':
		return x + y, (x+y > x) == (y > 0)
	case '-':
		return x - y, (x-y < x) == (y > 0)
	case '*':
		return x * y, y == 0 || !wraps && x*y/y == x
	case '/':
		return x / y, !wraps
	}
	return x % y, true
}

func floatArithmetic(operator byte, x, y float64) float64 {
	switch operator {
	case '+':
		return x + y
	case '-':
		return x - y
	case '*':
		return x * y
	case '/':
		return x / y
	}
	return math.Mod(x, y)
}

func subscript(c *call) Value {
	list, isList := c.args[0].([]Value)
	if !isList {
		typeOf(c.args[1]).require(typeString, c.pos, "a key")
		return c.propertyOf(c.args[0], c.str(1))
	}
	typeOf(c.args[1]).require(typeInt, c.pos, "a list index")
	return elementAt(list, c.integer(1))
}

// fromEnd resolves a negative index, which counts from the end of the list.
func fromEnd(list []Value, index int64) int64 {
	if index < 0 {
		return index + int64(len(list))
	}
	return index
}

func elementAt(list []Value, index int64) Value {
	if i := fromEnd(list, index); i >= 0 && i < int64(len(list)) {
		return list[i]
	}
	return nil
}

func sublist(c *call) Value {
	list := c.subjectList()
	bound := func(arg int) int { return int(max(0, min(fromEnd(list, c.integer(arg)), int64(len(list))))) }
	from, to := bound(1), len(list)
	if len(c.args) > 2 {
		to = bound(2)
	}
	return slices.Clone(list[from:max(from, to)]) // a copy, or a short list would keep a long one alive
}
