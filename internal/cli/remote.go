package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"goshawk/internal/project"
	"goshawk/internal/team/client"
	"goshawk/internal/tools"
)

// connect has a host pass its calls to the team server that the user has named, if any. A server also pushes edits as they are saved.
func (a *app) connect(host *tools.Host, serves bool) (disconnect func(), err error) {
	address := cmp.Or(a.remote, host.Settings.Team.Remote)
	if address == "" {
		return func() {}, nil
	}
	remote, err := client.New(address, host.Settings, serves, version())
	if err != nil {
		return nil, tools.Usagef("--remote: %w", err)
	}
	host.Team = remote
	if launch, err := host.Scope.Launch(); err == nil && serves {
		remote.Resume(launch.Dir)
	}
	return remote.Close, nil
}

// nameWorkspace makes a --repo that is nothing on this machine the call's project, for a team server to find.
func nameWorkspace(host *tools.Host, arguments json.RawMessage) json.RawMessage {
	name := host.Scope.Repo
	if host.Team == nil || name == "" || filepath.Base(name) != name {
		return arguments
	}
	var given map[string]json.RawMessage
	if _, err := host.Scope.Resolve("", nil); err == nil || json.Unmarshal(arguments, &given) != nil || given["project"] != nil {
		return arguments
	}
	named := map[string]any{"project": name}
	for key, value := range given {
		named[key] = value
	}
	// The working folder is then the checkout at hand, whose edits a pattern includes.
	scope := host.Scope
	host.Scope = &project.Scope{Access: scope.Access, WorkDir: scope.WorkDir, Allowed: scope.Allowed, Private: scope.Private, Indexed: scope.Indexed}
	arguments, _ = json.Marshal(named) // it was JSON
	return arguments
}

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
			return a.login(command.Context(), strings.TrimSpace(token))
		},
	}
}

func (a *app) login(ctx context.Context, token string) error {
	const patience = 15 * time.Minute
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
	remote, ok := host.Team.(tools.Remote)
	if !ok {
		return tools.Usagef("%w", tools.ErrNoRemote)
	}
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

// report prints a value if JSON is wanted, and else some text.
func (a *app) report(value any, text string) error {
	if a.json {
		encoded, err := json.Marshal(value)
		if err != nil {
			return err
		}
		text = string(encoded)
	}
	return a.out.println(text)
}
