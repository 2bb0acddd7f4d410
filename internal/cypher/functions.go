package cypher

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

func stringFunctions() map[string]function {
	mapping := func(change func(string) string) function {
		return takes(typeString).making(typeString, func(c *call) Value { return change(c.str(0)) })
	}
	return map[string]function{
		"tolower": mapping(strings.ToLower),
		"toupper": mapping(strings.ToUpper),
		"trim":    mapping(strings.TrimSpace),
		"ltrim":   mapping(func(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }),
		"rtrim":   mapping(func(s string) string { return strings.TrimRightFunc(s, unicode.IsSpace) }),
		"left": takes(typeString, typeInt).making(typeString, func(c *call) Value {
			return characters(c.str(0), 0, c.length(1))
		}),
		"right": takes(typeString, typeInt).making(typeString, func(c *call) Value {
			return characters(c.str(0), utf8.RuneCountInString(c.str(0))-c.length(1), math.MaxInt)
		}),
		"substring": takes(typeString, typeInt, typeInt).lastOptional().making(typeString, func(c *call) Value {
			if len(c.args) == 2 {
				return characters(c.str(0), c.length(1), math.MaxInt)
			}
			return characters(c.str(0), c.length(1), c.length(2))
		}),
		"replace": takes(typeString, typeString, typeString).making(typeString, func(c *call) Value {
			c.require(strings.Count(c.str(0), c.str(1)), len(c.str(2)))
			return strings.ReplaceAll(c.str(0), c.str(1), c.str(2))
		}),
		"split": takes(typeString, typeString).making(typeList, func(c *call) Value {
			c.require(strings.Count(c.str(0), c.str(1)), valueBytes)
			parts := []Value{}
			for part := range strings.SplitSeq(c.str(0), c.str(1)) {
				parts = append(parts, strings.Clone(part))
			}
			return parts
		}),
	}
}

// length reads an argument that counts characters.
func (c *call) length(i int) int {
	if c.integer(i) < 0 {
		panic(c.errorf("a position or length cannot be negative"))
	}
	return int(c.integer(i))
}

// characters copies part of a string, so that the part does not keep the whole alive.
func characters(text string, skip, count int) string {
	offset := func(n int) int {
		for i := range text {
			if n--; n < 0 {
				return i
			}
		}
		return len(text)
	}
	text = text[offset(max(skip, 0)):]
	return strings.Clone(text[:offset(count)])
}

func listFunctions() map[string]function {
	const sequence = typeList | typeString
	return map[string]function{
		"size":    takes(sequence).gives(typeInt, func(c *call) Value { return sizeOf(c.args[0]) }),
		"isempty": takes(sequence|typeMap).gives(typeBool, func(c *call) Value { return sizeOf(c.args[0]) == 0 }),
		"head":    takes(typeList).gives(typeAny, func(c *call) Value { return elementAt(c.subjectList(), 0) }),
		"last":    takes(typeList).gives(typeAny, func(c *call) Value { return elementAt(c.subjectList(), -1) }),
		"tail":    takes(typeList).gives(typeList, func(c *call) Value { return c.subjectList()[min(1, len(c.subjectList())):] }),
		"range":   takes(typeInt, typeInt, typeInt).lastOptional().making(typeList, integerRange),
		"reverse": takes(sequence).making(sequence, func(c *call) Value {
			if text, ok := c.args[0].(string); ok {
				c.require(len(text), utf8.UTFMax)
				return string(reversed([]rune(text)))
			}
			return reversed(c.subjectList())
		}),
	}
}

func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

func sizeOf(v Value) int64 {
	switch v := v.(type) {
	case string:
		return int64(utf8.RuneCountInString(v))
	case map[string]Value:
		return int64(len(v))
	}
	return int64(len(v.([]Value)))
}

func integerRange(c *call) Value {
	first, last, step := c.integer(0), c.integer(1), int64(1)
	if len(c.args) > 2 {
		step = c.integer(2)
	}
	span, stride := uint64(last-first), uint64(step)
	switch {
	case step == 0:
		panic(c.errorf("the step of a range cannot be 0"))
	case first != last && (first < last) != (step > 0):
		return []Value{}
	case step < 0:
		span, stride = -span, -stride
	}
	count := int(min(span/stride, math.MaxInt-1)) + 1
	c.require(count, valueBytes)
	list := make([]Value, count)
	for i := range list {
		list[i] = first + int64(i)*step
	}
	return list
}

func mathFunctions() map[string]function {
	all := map[string]function{
		"pi":   takes().gives(typeFloat, func(*call) Value { return math.Pi }),
		"e":    takes().gives(typeFloat, func(*call) Value { return math.E }),
		"rand": takes().gives(typeFloat, func(*call) Value { return rand.Float64() }),
		"abs": takes(typeNumber).gives(typeNumber, func(c *call) Value {
			return c.arithmetic('*', c.args[0], sign(c.args[0]))
		}),
		"sign":  takes(typeNumber).gives(typeInt, func(c *call) Value { return sign(c.args[0]) }),
		"isnan": takes(typeNumber).gives(typeBool, func(c *call) Value { return isNaN(c.args[0]) }),
		"atan2": takes(typeNumber, typeNumber).gives(typeFloat, func(c *call) Value {
			return math.Atan2(asFloat(c.args[0]), asFloat(c.args[1]))
		}),
		"round": takes(typeNumber, typeInt).lastOptional().gives(typeFloat, round),
	}
	for name, apply := range map[string]func(float64) float64{
		"ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt, "exp": math.Exp, "log": math.Log, "log10": math.Log10,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"cot":      func(x float64) float64 { return 1 / math.Tan(x) },
		"haversin": func(x float64) float64 { return (1 - math.Cos(x)) / 2 },
		"degrees":  func(x float64) float64 { return x * 180 / math.Pi },
		"radians":  func(x float64) float64 { return x * math.Pi / 180 },
	} {
		all[name] = takes(typeNumber).gives(typeFloat, func(c *call) Value { return apply(asFloat(c.args[0])) })
	}
	return all
}

func sign(number Value) int64 { return boolToInt(asFloat(number) > 0) - boolToInt(asFloat(number) < 0) }

// round takes a half upwards, or away from zero when given a number of decimals.
func round(c *call) Value {
	x := asFloat(c.args[0])
	if len(c.args) == 1 {
		if x-math.Floor(x) == 0.5 {
			return math.Ceil(x)
		}
		return math.Round(x)
	}
	scale := math.Pow(10, float64(c.length(1)))
	if scaled := x * scale; math.Abs(scaled) < 1<<53 {
		return math.Round(scaled) / scale
	}
	return x
}

func conversionFunctions() map[string]function {
	const scalar = typeString | typeNumber | typeBool
	return map[string]function{
		"tostring":  takes(scalar).gives(typeString, func(c *call) Value { return scalarText(c.args[0]) }),
		"tointeger": takes(scalar).gives(typeInt, toInteger),
		"tofloat":   takes(typeString|typeNumber).gives(typeFloat, func(c *call) Value { return toFloat(c.args[0]) }),
		"toboolean": takes(typeString|typeBool|typeInt).gives(typeBool, func(c *call) Value {
			if n, ok := c.args[0].(int64); ok {
				return n != 0
			}
			if text := strings.ToLower(strings.TrimSpace(scalarText(c.args[0]))); text == "true" || text == "false" {
				return text == "true"
			}
			return nil
		}),
	}
}

func scalarText(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return formatFloat(v)
	}
	return fmt.Sprint(v)
}

func toFloat(v Value) Value {
	text, ok := v.(string)
	if !ok {
		return asFloat(v)
	}
	if f, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
		return f
	}
	return nil
}

func toInteger(c *call) Value {
	switch v := c.args[0].(type) {
	case int64:
		return v
	case bool:
		return boolToInt(v)
	case string:
		if n, err := strconv.ParseInt(strings.TrimSpace(v), 10, 64); err == nil {
			return n
		}
	}
	f, ok := toFloat(c.args[0]).(float64)
	if !ok || math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	n, fits := wholeNumber(math.Trunc(f))
	if !fits {
		panic(c.errorf("%s does not fit in a 64-bit integer", formatFloat(f)))
	}
	return n
}

func graphFunctions() map[string]function {
	node, edge, path := takes(typeNode), takes(typeEdge), takes(typePath)
	return map[string]function{
		"id":            node.gives(typeInt, func(c *call) Value { return int64(c.args[0].(Node)) }),
		"labels":        node.gives(typeList, func(c *call) Value { return listOf(c.graph.Labels(c.args[0].(Node))) }),
		"type":          edge.gives(typeString, func(c *call) Value { return c.typeName(c.args[0].(Edge)) }),
		"startnode":     edge.gives(typeNode, func(c *call) Value { return c.args[0].(Edge).From }),
		"endnode":       edge.gives(typeNode, func(c *call) Value { return c.args[0].(Edge).To }),
		"length":        path.gives(typeInt, func(c *call) Value { return int64(len(c.args[0].(Path).Edges)) }),
		"nodes":         path.making(typeList, func(c *call) Value { return listOf(c.args[0].(Path).Nodes) }),
		"relationships": path.making(typeList, func(c *call) Value { return listOf(c.args[0].(Path).Edges) }),
		"properties":    takes(typeKeyed).making(typeMap, func(c *call) Value { return c.properties(c.args[0]) }),
		"keys":          takes(typeKeyed).making(typeList, func(c *call) Value { return listOf(sortedKeys(c.properties(c.args[0]))) }),
	}
}
