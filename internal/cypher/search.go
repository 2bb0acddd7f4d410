package cypher

import (
	"regexp"
	"slices"
	"strings"
)

// This file holds the operators that prepare their right side once for many rows.

// longList is a list that IN has been given before.
type longList struct {
	elements []Value
	uses     int
	members  *keySet
	hasNull  bool
	key      []byte
}

// Hashing pays for a list this long once it has been searched this often.
const hashedLength, hashedUses = 16, 16

// hashed returns the list as a set, or nil while searching it is cheaper.
func (c *call) hashed(list []Value) *longList {
	l := &c.longList
	if len(list) < hashedLength {
		return nil
	}
	if len(list) != len(l.elements) || &list[0] != &l.elements[0] { // values never change, so this is another list
		if l.members != nil {
			l.members.release()
		}
		*l = longList{elements: list}
	}
	if l.uses++; l.uses < hashedUses {
		return nil
	}
	if l.members == nil {
		l.members, l.hasNull = c.keySet(), slices.ContainsFunc(list, func(v Value) bool { return v == nil })
		for _, element := range list {
			l.key = appendKey(l.key[:0], element)
			l.members.add(l.key)
		}
	}
	return l
}

func (l *longList) has(v Value) Value {
	l.key = appendKey(l.key[:0], v)
	if _, found := l.members.seen[string(l.key)]; found || !l.hasNull {
		return found
	}
	return nil
}

func isIn(c *call) Value {
	list, ok := c.args[1].([]Value)
	if !ok {
		return nil
	}
	const hashable = typeString | typeInt | typeNode | typeEdge // those that hold no null and no NaN
	if typeOf(c.args[0])&^hashable == 0 {
		if set := c.hashed(list); set != nil {
			return set.has(c.args[0])
		}
	}
	var result Value = false
	for _, element := range list {
		if equal, known := equals(c.args[0], element).(bool); !known {
			result = nil
		} else if equal {
			return true
		}
	}
	return result
}

// matcher compiles a regular expression that must match a whole string.
func (c *call) matcher(pattern string) *regexp.Regexp {
	if c.regexp != nil && pattern == c.pattern {
		return c.regexp
	}
	if len(pattern) > maxRegexpBytes {
		panic(c.errorf("a regular expression may have at most %d KiB", maxRegexpBytes>>10))
	}
	_, err := regexp.Compile(pattern) // alone first, or "a)|(b" would slip out of the anchors
	if err == nil {
		c.regexp, err = regexp.Compile(`\A(?:` + pattern + `)\z`)
	}
	if err != nil {
		panic(c.errorf("%s (the syntax is RE2)", err))
	}
	c.pattern = pattern
	return c.regexp
}

func matches(c *call, text, pattern string) bool {
	const instant = 4 << 10 // no pattern takes long over a text this short
	if len(text) <= instant {
		return c.matcher(pattern).MatchString(text)
	}
	return c.matcher(pattern).MatchReader(timedReader{strings.NewReader(text), &c.budget})
}

// timedReader lets the time limit interrupt a regular expression.
type timedReader struct {
	text   *strings.Reader
	budget *budget
}

func (r timedReader) ReadRune() (rune, int, error) {
	r.budget.tick()
	return r.text.ReadRune()
}
