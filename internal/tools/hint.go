package tools

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// What a hint may name: a tool with its command in brackets; an argument in an error; other quoted text, which
// is the user's, as is the symbol that a quoted note is on; and a word between spaces or signs, with any value.
var hintParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\w+ \((goshawk [^)]+)\)|argument "(\w+)"|"(?:[^"\\]|\\.)*"(?: on \S+)?|[^\s,;()"]+`)
})

// ForPerson spells the tools and arguments in a hint as verbs and flags. tool is the one that gave it, or nil.
func ForPerson(hint string, tool *Tool) string {
	return hintParts().ReplaceAllStringFunc(hint, func(part string) string {
		found := hintParts().FindStringSubmatch(part)
		name, value, hasValue := strings.Cut(cmp.Or(found[2], part), "=")
		isCompound := strings.Contains(name, "_") // a plain word may be only that
		switch at := slices.IndexFunc(All(), func(t *Tool) bool { return t.Name == part }); {
		case found[1] != "":
			return "`" + found[1] + "`"
		case at >= 0 && isCompound:
			tool = All()[at] // the arguments that follow are its own
			return "`goshawk " + tool.command() + "`"
		case tool == nil || !tool.hasFlag(name) || !isCompound && !hasValue && found[2] == "":
			return part
		case part == "format=json":
			return "--json"
		case hasValue && value != "true":
			return FlagOf(name) + " " + value
		}
		return FlagOf(name)
	})
}

// FlagOf returns the flag that stands for an argument.
func FlagOf(argument string) string { return "--" + strings.ReplaceAll(argument, "_", "-") }

// command is the words that run the tool, without operands.
func (t *Tool) command() string {
	if t.Verb.Usage == "" {
		return "call " + t.Name
	}
	verb, _, _ := strings.Cut(t.Verb.Usage, " ")
	return strings.TrimSpace(t.Verb.Group + " " + verb)
}

func (t *Tool) hasFlag(name string) bool {
	return t.Verb.Usage != "" && name != "project" && !slices.Contains(t.Verb.Operands, name) &&
		slices.ContainsFunc(t.Params, func(p Param) bool { return p.Name == name })
}

// Hint spells the tools and arguments in some advice the way that the reader would use them.
func (t *Text) Hint(hint string) string {
	if t.style.Person {
		return ForPerson(hint, nil)
	}
	return hint
}
