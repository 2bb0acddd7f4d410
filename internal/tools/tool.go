// Package tools is the registry of everything Goshawk can be asked. A tool's
// arguments, handler and rendering are stated once, in the tool's own file;
// the MCP schema, the command-line verb and the reference page derive from it.
//
// To add a tool, write an argument struct (see [Param] for its tags), a result
// that embeds [Envelope] and has a Render method, a function that calls
// define, and a row in [All]. search_code.go is a small example.
package tools

import (
	"context"
	"fmt"
	"reflect"
	"strings"
)

// Tool is one question or action.
type Tool struct {
	Name string
	// OtherNames are accepted and not listed.
	OtherNames []string
	// Summary says when to use the tool, in about 150 bytes: the core profile's list must fit in 7 KB.
	Summary string
	// Details follow the summary wherever there is room.
	Details string
	Effect  Effect
	Verb    Verb
	// Local keeps a tool on this machine even with --remote.
	Local bool
	// UsesModels is set if the tool may call a model server, and so spend a key.
	UsesModels bool

	// Params are the tool's own arguments, then those that every tool takes.
	Params []Param

	argumentType reflect.Type
	run          func(ctx context.Context, call *Call, arguments any) (Result, error)
}

// Effect is what a tool does to the user's state. Keeping an index fresh is no effect.
type Effect uint8

// The effects of a tool.
const (
	ReadOnly Effect = iota
	Additive
	Destructive
)

// Verb is a tool's command-line form. Each argument is also a flag. A tool without one is reached by "call".
type Verb struct {
	// Group, if set, is the word before the verb.
	Group string
	// Usage is the verb and its operands: "grep PATTERN". Operands in brackets are optional.
	Usage string
	// Operands names the argument that each operand fills. If Usage ends in "...", the last takes all the rest.
	Operands []string
	// Piped names the operand that is read from standard input when it is given as "-".
	Piped   string
	Example string
}

// Line is what follows the program's name.
func (v Verb) Line() string { return strings.TrimSpace(v.Group + " " + v.Usage) }

// Result is a tool's answer. Its JSON form is that of the struct, which embeds [Envelope].
type Result interface {
	// Render writes the answer as compact text. Notes are added for it.
	Render(*Text)
	envelope() *Envelope
}

// Envelope is what every answer carries. The registry fills it.
type Envelope struct {
	Project       string `json:"project,omitempty"`
	ProjectSource string `json:"project_source,omitempty"`
	// Complete is false while the first index is still being built.
	Complete bool     `json:"complete"`
	Notes    []string `json:"notes"`
}

func (e *Envelope) envelope() *Envelope { return e }

// define completes a tool with its handler, whose argument struct gives the parameters.
func define[A any, R Result](tool Tool, handler func(context.Context, *Call, *A) (R, error)) *Tool {
	tool.argumentType = reflect.TypeFor[struct {
		Own    A
		Common commonArguments
	}]()
	tool.Params = appendParams(nil, tool.argumentType, nil)
	if _, draws := any(*new(R)).(drawable); draws {
		tool.offerDiagrams()
	}
	tool.run = func(ctx context.Context, call *Call, arguments any) (Result, error) {
		return handler(ctx, call, arguments.(*A))
	}
	return &tool
}

// commonArguments are taken by every tool.
type commonArguments struct {
	Project string `arg:"project" help:"name or folder of the project; inferred if left out"`
	Format  string `arg:"format" enum:"text,json" default:"text" help:"compact rows, or JSON"`
}

// UsageError is a fault in the request, not in answering it.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// Usagef formats a [UsageError].
func Usagef(format string, a ...any) error { return UsageError{fmt.Errorf(format, a...)} }

// Page says which part of a list an answer holds. Results embed it.
type Page struct {
	Total   int  `json:"total"`
	Offset  int  `json:"offset"`
	HasMore bool `json:"has_more"`
	// AtLeast is set if Total counts only part of the list, though more than this page.
	AtLeast bool `json:"total_is_lower_bound,omitempty"`
}

// pageAt describes count rows, taken at an offset from a list of total rows.
func pageAt(offset, count, total int) Page {
	return Page{Total: total, Offset: offset, HasMore: offset+count < total}
}

// paged cuts a page from a whole list. The rows are never nil, so they are a list in JSON.
func paged[T any](all []T, offset, limit int) ([]T, Page) {
	rest := all[min(offset, len(all)):]
	rows := append([]T{}, rest[:min(limit, len(rest))]...)
	return rows, pageAt(offset, len(rows), len(all))
}
