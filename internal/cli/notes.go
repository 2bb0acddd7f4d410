package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goshawk/internal/tools"
)

// notesCommand gathers the verbs of the notes group. On its own it is "notes list".
func (a *app) notesCommand() *cobra.Command {
	verbs := slices.DeleteFunc(tools.Verbs(), func(t *tools.Tool) bool { return t.Verb.Group != "notes" })
	list := slices.IndexFunc(verbs, func(t *tools.Tool) bool { return strings.HasPrefix(t.Verb.Usage, "list") })
	group := a.toolCommand(verbs[list])
	group.Use, group.Short = "notes [QUERY...]", "List, add, export and import what is recorded about the project"
	for _, tool := range verbs {
		command := a.toolCommand(tool)
		command.GroupID = ""
		group.AddCommand(command)
	}
	return group
}
