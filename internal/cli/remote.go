package cli

import (
	"cmp"
	"encoding/json"
	"path/filepath"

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
