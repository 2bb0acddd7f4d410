package cli

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"goshawk/internal/tools"
)

// toolCommand derives a verb from a tool: its operands and flags are the tool's arguments.
func (a *app) toolCommand(tool *tools.Tool) *cobra.Command {
	command := &cobra.Command{
		Use: tool.Verb.Usage, GroupID: toolGroup, Example: indent(tool.Verb.Example),
		Short: firstSentence(tool.Summary), Long: strings.TrimSpace(tool.Summary + "\n\n" + tool.Details),
		RunE: func(command *cobra.Command, operands []string) error {
			if at := slices.Index(tool.Verb.Operands, tool.Verb.Piped); at >= 0 && at < len(operands) && operands[at] == "-" {
				text, err := a.readArguments()
				if err != nil {
					return err
				}
				if !utf8.Valid(text) {
					return tools.Usagef("standard input must be UTF-8, or UTF-16 with a byte order mark")
				}
				operands[at] = string(text)
			}
			arguments, err := commandArguments(tool, command.Flags(), operands)
			if err != nil {
				return err
			}
			format, _ := command.Flags().GetString("format") // only a tool that draws has the flag
			return a.ask(command.Context(), tool, arguments, a.json || strings.EqualFold(format, "json"))
		},
	}
	// Flags are of use only to a verb that is named, whether to run it, explain it or complete it.
	if slices.Contains(a.args, cmp.Or(tool.Verb.Group, command.Name())) {
		addFlags(command, tool)
	}
	return command
}

func addFlags(command *cobra.Command, tool *tools.Tool) {
	for _, p := range tool.Params {
		if p.Name == "project" || p.Name == "format" && !tool.Draws() || slices.Contains(tool.Verb.Operands, p.Name) {
			continue
		}
		name, flags := flagName(p), command.Flags()
		if p.Enum != nil {
			p.Help += " (" + strings.Join(p.Enum, ", ") + ")"
		}
		switch p.Type {
		case "boolean":
			flags.BoolP(name, p.Short, p.Default == "true", p.Help)
		case "integer":
			usual, _ := strconv.Atoi(p.Default)
			flags.IntP(name, p.Short, usual, p.Help)
		case "array":
			flags.StringSliceP(name, p.Short, nil, p.Help)
		default:
			flags.StringP(name, p.Short, p.Default, p.Help)
		}
		if p.Enum != nil {
			completeWith(command, name, p.Enum)
		}
	}
}

func flagName(p tools.Param) string { return strings.TrimPrefix(tools.FlagOf(p.Name), "--") }

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(sentence, ".")
}

func indent(text string) string {
	if text == "" {
		return ""
	}
	return "  " + strings.ReplaceAll(text, "\n", "\n  ")
}

// commandArguments passes values on as strings, which the registry reads by their parameters' types.
func commandArguments(tool *tools.Tool, flags *pflag.FlagSet, operands []string) (json.RawMessage, error) {
	arguments, err := operandArguments(tool, operands)
	if err != nil {
		return nil, err
	}
	for _, p := range tool.Params {
		if !flags.Changed(flagName(p)) {
			continue
		}
		value := flags.Lookup(flagName(p)).Value
		if list, ok := value.(pflag.SliceValue); ok {
			arguments[p.Name] = list.GetSlice()
		} else {
			arguments[p.Name] = value.String()
		}
	}
	return json.Marshal(arguments)
}

func operandArguments(tool *tools.Tool, operands []string) (map[string]any, error) {
	words := strings.Fields(tool.Verb.Usage)[1:]
	misuse := tools.Usagef("usage: goshawk %s (quote an operand that has spaces)", tool.Verb.Line())
	required := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word[0] == '[' }))
	open := len(words) > 0 && strings.Contains(words[len(words)-1], "...")
	if len(operands) < required || len(operands) > len(words) && !open {
		return nil, misuse
	}
	arguments := map[string]any{}
	for i, name := range tool.Verb.Operands[:min(len(operands), len(tool.Verb.Operands))] {
		switch last := i == len(tool.Verb.Operands)-1; {
		case last && tool.Param(name).Type == "array":
			arguments[name] = operands[i:]
		case last:
			arguments[name] = strings.Join(operands[i:], " ")
		default:
			arguments[name] = operands[i]
		}
	}
	return arguments, nil
}
