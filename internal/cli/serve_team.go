package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"goshawk/internal/loopback"
	"goshawk/internal/settings"
	"goshawk/internal/team/server"
	"goshawk/internal/tools"
)

func (a *app) serveTeam(ctx context.Context, host *tools.Host, profile tools.Profile, f serveFlags) (err error) {
	config, scheme := host.Settings.Team, "http://"
	var certificates *tls.Config
	if config.TLSCert != "" || config.TLSKey != "" {
		scheme = "https://"
		if certificates, err = server.Certificates(config.TLSCert, config.TLSKey); err != nil {
			return err
		}
	}
	if !loopback.Is(f.host) && !strings.HasPrefix(config.URL, "https://") {
		return tools.Usagef("to listen beyond this machine, set team_url to the server's https:// address, " +
			"and either team_tls_cert and team_tls_key or put a proxy in front that encrypts")
	}
	backend, err := server.Open(ctx, host.Settings, "server", version())
	if err != nil {
		return err
	}
	defer backend.Close()
	listener, err := net.Listen("tcp", net.JoinHostPort(f.host, strconv.Itoa(int(f.port))))
	if err != nil {
		return err
	}
	defer listener.Close()
	address := scheme + listener.Addr().String()
	team, err := server.New(backend, host, profile, cmp.Or(config.URL, address), version())
	if err != nil {
		return err
	}
	if err := a.out.println(address + "/mcp"); err != nil {
		return err
	}
	return team.Serve(ctx, listener, certificates)
}

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "worker", Short: "Do a team server's indexing", Args: cobra.NoArgs,
		Long: "Do a team server's indexing and sweeping, until stopped. It needs the server's\nteam_database and team_bucket settings, and the same release of Goshawk.",
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := settings.Load("")
			if err != nil {
				return err
			}
			backend, err := server.Open(command.Context(), config, "worker", version())
			if err != nil {
				return err
			}
			defer backend.Close()
			return backend.Worker().Run(command.Context())
		},
	}
}
