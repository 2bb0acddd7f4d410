// Package condition evaluates the tests of C's preprocessor when only some symbols are known.
//
// A test is written with no spaces, and with "@X" for "defined(X)". A condition
// is the tests around some code, one a line, each after a "+" if it held or a "-" if not.
package condition

import (
	"strconv"
	"strings"
)

// Truth is what is known of a test. Negation negates it, min is "and" and max is "or".
type Truth int8

// The three truths.
const (
	Never  Truth = -1
	Maybe  Truth = 0
	Always Truth = 1
)

// Symbol is what is known of a macro. The zero Symbol is nothing.
type Symbol struct {
	Defined Truth
	// Number is its value, if it is Numbered.
	Number   int32
	Numbered bool
}

// OnLinux returns what GCC says of a symbol that names a system or a compiler.
func OnLinux(name string) Symbol {
	switch name {
	case "__linux__", "__linux", "__unix__", "__STDC__":
		return Symbol{Always, 1, true}
	case "__GNUC__":
		return Symbol{Always, 12, true}
	case "_MSC_VER", "__BORLANDC__", "__WATCOMC__", "__MINGW32__", "__CYGWIN__", "__APPLE__", "__FreeBSD__", "__NetBSD__",
		"__OpenBSD__", "__DragonFly__", "__sun", "_AIX", "__hpux", "__MVS__", "__HAIKU__", "__QNX__", "__VMS", "__ANDROID__":
		return Symbol{Never, 0, true}
	}
	if strings.HasSuffix(name, "WIN32") || strings.HasSuffix(name, "WIN64") || strings.HasSuffix(name, "_WINDOWS") {
		return Symbol{Never, 0, true}
	}
	return Symbol{}
}

// maxTest bounds the length of a test, and so its nesting. Of a longer one nothing is known.
const maxTest = 1 << 10

// Holds evaluates one line of a condition.
func Holds(line string, symbol func(name string) Symbol) Truth {
	if len(line) < 2 || len(line) > maxTest {
		return Maybe
	}
	e := evaluator{rest: strings.TrimSuffix(line[1:], "\n"), symbol: symbol}
	switch holds := e.either().truth; {
	case e.rest != "":
		return Maybe // an operator that is not evaluated
	case line[0] == '-':
		return -holds
	default:
		return holds
	}
}

// Implies says what a condition makes of a line whose test it has too.
func Implies(condition, line string) Truth {
	for own := range strings.Lines(condition) {
		if own[1:] == line[1:] {
			return truthOf(own[0] == line[0])
		}
	}
	return Maybe
}

// Defines says what a condition makes of a symbol that it tests alone.
func Defines(condition, name string) Truth {
	for own := range strings.Lines(condition) {
		if len(own) > 2 && own[1] == '@' && own[2:len(own)-1] == name {
			return truthOf(own[0] == '+')
		}
	}
	return Maybe
}

type evaluator struct {
	rest   string
	symbol func(string) Symbol
}

// operand may have a truth but no number: code that compares a symbol expects the build to set it.
type operand struct {
	truth    Truth
	number   int64
	numbered bool
}

func truthOf(holds bool) Truth {
	if holds {
		return Always
	}
	return Never
}

func (e *evaluator) take(mark string) (found bool) {
	e.rest, found = strings.CutPrefix(e.rest, mark)
	return found
}

func (e *evaluator) either() operand {
	x := e.both()
	for e.take("||") {
		x = operand{truth: max(x.truth, e.both().truth)}
	}
	return x
}

func (e *evaluator) both() operand {
	x := e.comparison()
	for e.take("&&") {
		x = operand{truth: min(x.truth, e.comparison().truth)}
	}
	return x
}

func (e *evaluator) comparison() operand {
	x := e.unary()
	for _, op := range [...]string{"==", "!=", "<=", ">=", "<", ">"} {
		if !e.take(op) {
			continue
		}
		y := e.unary()
		if !x.numbered || !y.numbered {
			return operand{}
		}
		if x.number == y.number {
			return operand{truth: truthOf(op != "!=" && len(op) == 2)}
		}
		return operand{truth: truthOf(op == "!=" || op != "==" && (op[0] == '<') == (x.number < y.number))}
	}
	return x
}

func (e *evaluator) unary() operand {
	switch {
	case e.take("!"):
		return operand{truth: -e.unary().truth}
	case e.take("@"):
		return operand{truth: e.symbol(e.word()).Defined}
	case e.take("("):
		if x := e.either(); e.take(")") {
			return x
		}
		return operand{}
	}
	word := e.word()
	if word == "" || e.skipArguments() {
		return operand{}
	}
	if word[0] <= '9' {
		n, err := strconv.ParseInt(strings.TrimRight(word, "uUlL"), 0, 64)
		if err != nil {
			return operand{}
		}
		return operand{truthOf(n != 0), n, true}
	}
	s := e.symbol(word)
	if s.Numbered {
		return operand{truthOf(s.Number != 0), int64(s.Number), true}
	}
	return operand{truth: min(s.Defined, Maybe)}
}

func (e *evaluator) word() string {
	end := 0
	for ; end < len(e.rest); end++ {
		if c := e.rest[end]; c != '_' && c-'0' > 9 && (c|0x20)-'a' >= 26 {
			break
		}
	}
	word := e.rest[:end]
	e.rest = e.rest[end:]
	return word
}

// skipArguments passes those of a macro, and reports whether there were any.
func (e *evaluator) skipArguments() bool {
	if !e.take("(") {
		return false
	}
	for depth := 1; depth > 0 && e.rest != ""; e.rest = e.rest[1:] {
		switch e.rest[0] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return true
}
