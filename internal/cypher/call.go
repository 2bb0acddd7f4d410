package cypher

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"goshawk/internal/nearest"
)

// function is a row of the table of functions and operators.
type function struct {
	params   []typeSet
	optional int // how many of the last params may be left out
	result   typeSet
	apply    func(*call) Value
	// seesNull is set if apply takes nulls. Otherwise a null argument gives null.
	seesNull bool
	// builds is set if the result takes memory of its own.
	builds bool
}

func takes(params ...typeSet) function { return function{params: params} }

func (f function) gives(result typeSet, apply func(*call) Value) function {
	f.result, f.apply = result, apply
	return f
}

func (f function) lastOptional() function { f.optional = 1; return f }
func (f function) orNull() function       { f.seesNull = true; return f }

func (f function) making(result typeSet, apply func(*call) Value) function {
	f.builds = true
	return f.gives(result, apply)
}

var functions = sync.OnceValue(func() map[string]function {
	all := operators()
	for _, group := range []map[string]function{
		stringFunctions(), listFunctions(), mathFunctions(), conversionFunctions(), graphFunctions(),
	} {
		maps.Copy(all, group)
	}
	return all
})

// call is one place where a function is called, and its current arguments.
type call struct {
	*compiler
	pos  int
	args []Value

	// What =~ and IN last prepared here.
	pattern  string
	regexp   *regexp.Regexp
	longList longList
}

func (c *call) str(i int) string     { return c.args[i].(string) }
func (c *call) integer(i int) int64  { return c.args[i].(int64) }
func (c *call) subjectList() []Value { return c.args[0].([]Value) }

func (c *call) errorf(format string, args ...any) *Error { return errorAt(c.pos, format, args...) }

func (c *compiler) call(e *expr, s *scope) *operand {
	switch {
	case isAggregate(e):
		panic(misplacedAggregate(e))
	case e.distinct:
		panic(errorAt(e.pos, "DISTINCT belongs only in an aggregate"))
	case e.name == "coalesce" && len(e.args) > 0:
		return c.coalesce(e, s)
	case e.name == "exists" && len(e.args) == 1 && e.args[0].kind == exprPattern:
		return computing(typeBool, c.condition(e.args[0], s))
	}
	f, ok := functions()[e.name]
	if !ok {
		panic(unknownFunction(e))
	}
	args := c.arguments(e, s, f.params, f.optional)
	site := &call{compiler: c, pos: e.pos, args: make([]Value, len(args))}
	o := computing(f.result, func() Value {
		c.tick()
		hasNull := false
		for i, arg := range args {
			site.args[i] = arg()
			hasNull = hasNull || site.args[i] == nil
		}
		if hasNull && !f.seesNull {
			return nil
		}
		return f.apply(site)
	})
	switch e.name {
	case "nodes":
		o.element = typeNode
	case "relationships":
		o.element = typeEdge
	case "=~":
		if pattern, ok := c.constantString(e.args[1]); ok {
			site.matcher(pattern) // a bad pattern is an error even if no row reaches it
		}
	}
	if f.builds {
		return c.metered(o)
	}
	return o
}

func (c *compiler) constantString(e *expr) (string, bool) {
	if o := c.operands[e]; o != nil && o.constant {
		text, ok := o.eval().(string)
		return text, ok
	}
	return "", false
}

func (c *compiler) arguments(e *expr, s *scope, params []typeSet, optional int) []func() Value {
	if least, most := len(params)-optional, len(params); len(e.args) < least {
		panic(errorAt(e.pos, "%s has too few arguments: it needs %d", e.name, least))
	} else if len(e.args) > most {
		panic(errorAt(e.pos, "%s has too many arguments: it takes %d", e.name, most))
	}
	args := make([]func() Value, len(e.args))
	for i, arg := range e.args {
		args[i] = c.typed(arg, s, params[i], e.name)
	}
	return args
}

func unknownFunction(e *expr) *Error {
	switch e.name {
	case "coalesce":
		return errorAt(e.pos, "coalesce needs an argument")
	case "date", "datetime", "localdatetime", "time", "localtime", "duration", "timestamp", "point":
		return errorAt(e.pos, "%s is not supported: there are no temporal or spatial types", e.name)
	}
	names := slices.Concat(slices.Collect(maps.Keys(functions())), slices.Collect(maps.Keys(aggregators())), []string{"coalesce"})
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.ContainsFunc(name, isOperatorPart)
	})
	slices.Sort(names)
	return errorAt(e.pos, "there is no function %s%s", excerpt(e.name), nearest.Hint(e.name, names))
}

func isOperatorPart(r rune) bool { return !unicode.IsLower(r) && !isDigit(r) }

// coalesce stops at the first value, since a later one may cost a file read.
func (c *compiler) coalesce(e *expr, s *scope) *operand {
	args := c.exprs(e.args, s)
	return computing(typeAny, func() Value {
		for _, arg := range args {
			if v := arg.eval(); v != nil {
				return v
			}
		}
		return nil
	})
}
