// Package hook answers the events of a coding agent with context for its model.
// An answer never decides anything, and whatever goes wrong gives no answer.
package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"goshawk/internal/configedit"
	"goshawk/internal/graph"
	"goshawk/internal/guidance"
)

// Event is what clients say of one, as far as it matters here.
type Event struct {
	Folder string `json:"cwd"`
	Input  struct {
		Pattern string `json:"pattern"`
		// Clients differ in their name for a file.
		FilePath string `json:"file_path"`
		Path     string `json:"path"`
	} `json:"tool_input"`
}

// Ask runs a tool and returns its JSON.
type Ask func(tool string, arguments map[string]any) (string, error)

// IsAboutTool reports whether an event follows a use of one of the client's own tools.
func IsAboutTool(name string) bool { return strings.Contains(name, "Tool") }

// Reminder is the reply to any other event.
func Reminder(form, name string) string { return Reply(form, name, guidance.Reminder) }

// Reply wraps context in a form: nested, flat, context or text.
func Reply(form, name, context string) string {
	switch form {
	case "nested":
		return configedit.Quote(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": name, "additionalContext": context}})
	case "flat":
		return configedit.Quote(map[string]string{"additionalContext": context})
	case "context":
		return configedit.Quote(map[string]string{"context": context})
	}
	return context
}

// Context returns what the index adds to a search or a read, which is mostly nothing.
func (e Event) Context(ask Ask) string {
	if e.Input.Pattern != "" {
		return declarations(e.Input.Pattern, ask)
	}
	if path := cmp.Or(e.Input.FilePath, e.Input.Path); path != "" {
		return gap(path, ask)
	}
	return ""
}

func askFor(result any, ask Ask, tool string, arguments map[string]any) bool {
	text, err := ask(tool, arguments)
	return err == nil && json.Unmarshal([]byte(text), result) == nil
}

// namesIn picks the longest words of a pattern, which are the likeliest to be names.
func namesIn(pattern string) []string {
	const mostNames, shortestName = 3, 4
	names := slices.DeleteFunc(regexp.MustCompile(`\\.|\*\.\w+|\w+`).FindAllString(pattern, 100), func(word string) bool {
		return len(word) < shortestName || word[0] == '*'
	})
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names[:min(len(names), mostNames)]
}

func declarations(pattern string, ask Ask) string {
	const mostRows = 5
	var found struct {
		Results []graph.Row
		Total   int
	}
	names := namesIn(pattern)
	if len(names) == 0 || !askFor(&found, ask, "search_graph", map[string]any{"name_pattern": "^(" + strings.Join(names, "|") + ")$",
		"label": "Function,Method,Class,Struct,Interface,Enum,Type,Macro", "limit": mostRows}) || len(found.Results) == 0 {
		return ""
	}
	lines := []string{"Goshawk: names in that search are declared here. Its trace_path tool gives their callers, and read their source."}
	for _, row := range found.Results {
		// Quoted, as a repository chooses these names.
		lines = append(lines, fmt.Sprintf("%q %s %q", fmt.Sprintf("%s:%d-%d", row.FilePath, row.StartLine, row.EndLine), row.Label, row.LocalName()))
	}
	if left := found.Total - len(found.Results); left > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which search_graph lists", left))
	}
	return strings.Join(lines, "\n")
}

func gap(path string, ask Ask) string {
	var coverage struct {
		Paths []struct{ Path, Status, Reason string }
	}
	if !askFor(&coverage, ask, "check_index_coverage", map[string]any{"paths": []string{path}, "limit": 1}) ||
		len(coverage.Paths) == 0 || coverage.Paths[0].Status != "partial" {
		return ""
	}
	file := coverage.Paths[0]
	return fmt.Sprintf("Goshawk understands only part of %q (%s), so its call graph may lack what is in it. Trust the text that you read.", file.Path, file.Reason)
}
