package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goshawk/internal/tools"
)

// notesCommand gathers the verbs of the notes group. On its own it is "notes list".
func (a *app) notesCommand() *cobra.Command {
	verbs := tools.Verbs()
	list := slices.IndexFunc(verbs, func(t *tools.Tool) bool { return t.Verb.Group == "notes" && strings.HasPrefix(t.Verb.Usage, "list") })
	group := a.toolCommand(verbs[list])
	group.Use, group.Short = "notes [QUERY...]", "List, add, export and import what is recorded about the project"
	return a.withVerbs(group)
}

// withVerbs adds the verbs of the group that has the command's name.
func (a *app) withVerbs(group *cobra.Command) *cobra.Command {
	for _, tool := range tools.Verbs() {
		if tool.Verb.Group == group.Name() {
			command := a.toolCommand(tool)
			command.GroupID = ""
			group.AddCommand(command)
		}
	}
	return group
}
