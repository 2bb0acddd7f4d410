package cli

import (
	"context"
	"net"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"goshawk/internal/project"
	"goshawk/internal/tools"
	"goshawk/internal/web"
)

func (a *app) uiCommand() *cobra.Command {
	var noOpen bool
	var port uint16
	command := &cobra.Command{
		Use: "ui", Short: "Look at the project in a browser", Args: cobra.NoArgs,
		Long: "Serve a page for searching, reading and mapping the project, to this machine only.\n\n" +
			"The first line of output is the launch link. Whoever has it can read the source.",
		RunE: func(command *cobra.Command, _ []string) error { return a.serveUI(command.Context(), port, !noOpen) },
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "print the link, but open no browser")
	command.Flags().Uint16Var(&port, "port", 0, "port to listen on (default: a free one)")
	return command
}

func (a *app) serveUI(ctx context.Context, port uint16, open bool) error {
	host, err := tools.NewHost(project.KnownFolders, a.repo)
	if err != nil {
		return err
	}
	defer host.Close()
	root, err := host.Scope.Resolve("", nil)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return err
	}
	defer listener.Close()
	server := web.New(host, root.Dir)
	defer server.Close()
	if err := a.out.println(server.Link(listener.Addr())); err != nil {
		return err
	}
	a.err.remark("Serving " + root.Dir + "; press Ctrl-C to stop.")
	if open {
		go func() {
			link, withdraw := server.OneTimeLink(listener.Addr())
			if err := browserCommand(link).Run(); err != nil {
				withdraw()
				a.err.remark("No browser could be opened (" + err.Error() + "); open the link yourself.")
			}
		}()
	}
	return server.Serve(ctx, listener)
}

func browserCommand(link string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", link)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	}
	return exec.Command("xdg-open", link)
}
