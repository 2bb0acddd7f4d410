package cypher

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error says why a query was refused or stopped.
type Error struct {
	Message string
	// Line and Column count from 1, in characters. They are 0 when no one
	// place in the query is at fault.
	Line, Column int

	offset int
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// nowhere is the offset of an error that belongs to the whole query.
const nowhere = -1

// errorAt makes the value to panic with. Errors unwind by panic, as far as Run,
// so that the closures on the hot path need not return them.
func errorAt(offset int, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), offset: offset}
}

// catch turns a panic with an *Error into *err, placed within text.
func catch(text string, err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		if failure.offset != nowhere {
			failure.Line, failure.Column = position(text, failure.offset)
		}
		*err = failure
	default:
		panic(failure)
	}
}

func position(text string, offset int) (line, column int) {
	before := text[:offset]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

// excerpt shortens query text for a message.
func excerpt(text string) string {
	const longest = 80
	text = strings.Join(strings.Fields(text), " ")
	if utf8.RuneCountInString(text) > longest {
		return string([]rune(text)[:longest]) + "…"
	}
	return text
}
