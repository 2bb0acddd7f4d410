package cli

import (
	"cmp"
	"context"
	"net"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"goshawk/internal/loopback"
	"goshawk/internal/mcpserver"
	"goshawk/internal/project"
	"goshawk/internal/tools"
)

const defaultPort = 7457

type serveFlags struct {
	http, team    bool
	host, profile string
	port          uint16
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use: "serve", Short: "Serve the tools over MCP", Args: cobra.NoArgs,
		Long: "Serve the tools over MCP, on standard input and output or over HTTP.\n\n" +
			"Over HTTP it prints its address, needs a bearer token, and serves only its own\n" +
			"project and the allowed_roots setting.",
		RunE: func(command *cobra.Command, _ []string) error {
			if !f.http && (command.Flags().Changed("host") || command.Flags().Changed("port")) {
				return tools.Usagef("--host and --port need --http")
			}
			if f.http && command.Flags().Changed("stdio") {
				return tools.Usagef("choose --stdio or --http, not both")
			}
			if f.team && (!f.http || a.remote != "" || a.repo != "") {
				return tools.Usagef("--team needs --http, and takes neither --remote nor --repo")
			}
			return a.serve(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.Bool("stdio", false, "serve on standard input and output (the default)")
	flags.BoolVar(&f.http, "http", false, "serve streamable HTTP at /mcp")
	flags.BoolVar(&f.team, "team", false, "be a team server, to which clients upload their repositories")
	flags.StringVar(&f.host, "host", "127.0.0.1", "address to listen on; a loopback one, unless with --team")
	flags.Uint16Var(&f.port, "port", defaultPort, "port to listen on; 0 takes a free one")
	flags.StringVar(&f.profile, "tool-profile", "", "tools to offer: "+strings.Join(tools.ProfileNames(), ", ")+" (default: the tool_profile setting)")
	completeWith(command, "tool-profile", tools.ProfileNames())
	return command
}

func (a *app) serve(ctx context.Context, f serveFlags) error {
	access := project.KnownFolders
	if f.http {
		access = project.GivenFolders
	}
	host, err := tools.NewHost(access, a.repo)
	if err != nil {
		return err
	}
	defer host.Close()
	profile, err := tools.ProfileNamed(cmp.Or(f.profile, host.Settings.ToolProfile))
	if err != nil {
		return err
	}
	if f.team {
		return a.serveTeam(ctx, host, profile, f)
	}
	disconnect, err := a.connect(host, true)
	if err != nil {
		return err
	}
	defer disconnect()
	if host.Team != nil {
		profile = profile.WithRemote()
	}
	server := mcpserver.New(host, profile, version())
	if f.http {
		return a.serveHTTP(ctx, server, host, f)
	}
	if a.repo != "" {
		if _, err := host.Scope.Launch(); err != nil {
			return err
		}
	}
	return server.ServeStdio(ctx, a.in, a.out.file)
}

func (a *app) serveHTTP(ctx context.Context, server *mcpserver.Server, host *tools.Host, f serveFlags) error {
	if !loopback.Is(f.host) {
		return tools.Usagef("--host must be a loopback address, as source would cross the network unencrypted; use an SSH tunnel from another machine")
	}
	_, err := host.Scope.Launch()
	if err != nil && (a.repo != "" || len(host.Settings.AllowedRoots) == 0) {
		return err
	}
	token, origin := host.Settings.HTTPToken, "the http_token setting"
	if token == "" {
		origin = filepath.Join(host.Settings.DataDir, "http-token")
		if token, err = mcpserver.LoadToken(origin); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(f.host, strconv.Itoa(int(f.port))))
	if err != nil {
		return err
	}
	defer listener.Close()
	a.err.remark("The bearer token is in " + origin)
	if err := a.out.println("http://" + listener.Addr().String() + "/mcp"); err != nil {
		return err
	}
	return loopback.Serve(ctx, listener, server.Handler(token))
}
