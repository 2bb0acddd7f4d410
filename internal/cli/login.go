package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"goshawk/internal/project"
	"goshawk/internal/team/client"
	"goshawk/internal/tools"
)

func (a *app) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use: "login [TOKEN]", Short: "Sign in to a team server", Args: cobra.MaximumNArgs(1),
		Long:    "Sign in to a team server, through its identity provider or with an enrolment token.\nWith - for TOKEN, it is read from standard input.",
		Example: "  goshawk login --remote https://goshawk.example.com",
		RunE: func(command *cobra.Command, operands []string) error {
			token := strings.Join(operands, "")
			if token == "-" {
				typed, err := a.readArguments()
				if err != nil {
					return err
				}
				token = string(typed)
			}
			return a.withRemote(func(remote *client.Client) error { return a.login(command.Context(), remote, strings.TrimSpace(token)) })
		},
	}
}

func (a *app) login(ctx context.Context, remote *client.Client, token string) error {
	const patience = 15 * time.Minute
	state, err := remote.Login(ctx, token)
	if err == nil && state.State == tools.Pending {
		a.err.remark(fmt.Sprintf("Open %s and approve the code %s", state.LoginURL, state.UserCode))
		state, err = remote.Confirm(ctx, patience)
	}
	switch {
	case err != nil:
		return err
	case state.State != tools.SignedIn:
		return errors.New("the code was not approved in time")
	}
	return a.report(state, "signed in as "+state.Person)
}

func (a *app) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Sign out of a team server", Args: cobra.NoArgs,
		Long: "Forget the tokens that login stored, and have the team server revoke those that it issued.\nThe remote_token setting is left as it is.",
		RunE: func(command *cobra.Command, _ []string) error {
			return a.withRemote(func(remote *client.Client) error {
				if err := remote.Logout(command.Context()); err != nil {
					return err
				}
				return a.report(tools.SignIn{State: tools.SignedOut}, "signed out")
			})
		},
	}
}

// withRemote calls use with the client of the team server, which must be named.
func (a *app) withRemote(use func(*client.Client) error) error {
	host, err := tools.NewHost(project.AnyFolder, "")
	if err != nil {
		return err
	}
	defer host.Close()
	disconnect, err := a.connect(host, false)
	if err != nil {
		return err
	}
	defer disconnect()
	remote, ok := host.Team.(*client.Client)
	if !ok {
		return tools.Usagef("%w", tools.ErrNoRemote)
	}
	return use(remote)
}
