package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goshawk/internal/tools"
)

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
