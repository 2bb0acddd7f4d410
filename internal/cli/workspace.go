package cli

import (
	"github.com/spf13/cobra"

	"goshawk/internal/tools"
)

func (a *app) workspaceCommand() *cobra.Command {
	return a.withVerbs(&cobra.Command{
		Use: "workspace", Short: "Allow or revoke the members that a workspace file names outside its project",
		RunE: func(*cobra.Command, []string) error { return tools.Usagef("workspace needs allow or revoke") },
	})
}
