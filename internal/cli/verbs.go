package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goshawk/internal/daemon"
	"goshawk/internal/notes"
	"goshawk/internal/project"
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

func flagName(p tools.Param) string { return strings.ReplaceAll(p.Name, "_", "-") }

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

const maxArgumentBytes = 16 << 20

func (a *app) callCommand() *cobra.Command {
	return &cobra.Command{
		Use: "call TOOL [JSON]", GroupID: toolGroup, Args: cobra.RangeArgs(1, 2),
		Short:   "Run any tool and print its JSON result",
		Long:    "Run any tool, whatever the profile, and print its JSON result.\nWith - for JSON, the arguments are read from standard input.",
		Example: `  goshawk call search_code '{"pattern": "TODO", "limit": 5}'`,
		ValidArgsFunction: func(_ *cobra.Command, operands []string, _ string) ([]string, cobra.ShellCompDirective) {
			var names []string
			if len(operands) == 0 {
				for _, tool := range tools.All() {
					names = append(names, cobra.CompletionWithDesc(tool.Name, firstSentence(tool.Summary)))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, operands []string) error {
			tool, err := tools.Find(operands[0])
			if err != nil {
				return err
			}
			arguments := []byte(strings.Join(operands[1:], ""))
			if string(arguments) == "-" {
				if arguments, err = a.readArguments(); err != nil {
					return err
				}
			}
			return a.ask(command.Context(), tool, arguments, true)
		},
	}
}

func (a *app) readArguments() ([]byte, error) {
	decoded := transform.NewReader(a.in, unicode.BOMOverride(transform.Nop))
	arguments, err := io.ReadAll(io.LimitReader(decoded, maxArgumentBytes+1))
	if len(arguments) > maxArgumentBytes {
		return nil, tools.Usagef("the arguments may be at most %d bytes", maxArgumentBytes)
	}
	return arguments, err
}

// ask runs a tool, waiting for its index however long that takes, and prints the answer.
func (a *app) ask(ctx context.Context, tool *tools.Tool, arguments json.RawMessage, asJSON bool) error {
	bar := newProgressBar(a.err)
	answer, err := a.answer(ctx, tools.Request{Tool: tool, Arguments: arguments, Progress: bar.update,
		Form: tools.Form{JSON: asJSON, Person: !asJSON, Terminal: a.out.style.Terminal, Color: a.out.style.Color}})
	bar.erase()
	if err != nil {
		return err
	}
	if asJSON {
		return a.out.println(answer.Text)
	}
	for _, remark := range answer.Remarks {
		a.err.remark(remark)
	}
	if answer.Text != "" {
		_, err = fmt.Fprintln(a.out.file, answer.Text)
	}
	for _, note := range answer.Notes {
		a.err.remark("note: " + note)
	}
	return err
}

// answer runs a tool in the daemon if there is one, and else here.
func (a *app) answer(ctx context.Context, request tools.Request) (*tools.Rendered, error) {
	host, err := tools.NewHost(project.AnyFolder, a.repo)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	disconnect, err := a.connect(host, false)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	request.Arguments = nameWorkspace(host, request.Arguments)
	if host.Team == nil && daemon.Serves(host.Settings, request.Tool) {
		request.ID = notes.NewID()
		call := daemon.Call{ID: request.ID, Tool: request.Tool.Name, Arguments: request.Arguments, WorkDir: host.Scope.WorkDir, Repo: a.repo, Form: request.Form}
		if answer, err := daemon.Ask(ctx, host.Settings, call, request.Progress); !errors.Is(err, daemon.ErrAbsent) {
			return answer, err
		}
	}
	answer, err := host.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return answer.Render(request.Form)
}
