package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"goshawk/internal/daemon"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

func (a *app) daemonCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "daemon", Short: "Keep projects watched between commands", Args: cobra.NoArgs,
		Long: "Keep projects open and watched between commands, so that commands and hooks on\n" +
			"a huge tree do not check every file. Every command also works without it.",
		RunE: func(*cobra.Command, []string) error { return tools.Usagef("say start, stop, status or run") },
	}
	add := func(use, short string, run func(context.Context, settings.Settings) error) *cobra.Command {
		verb := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(verb *cobra.Command, _ []string) error {
			config, err := settings.Load("")
			if err != nil {
				return err
			}
			return run(verb.Context(), config)
		}}
		command.AddCommand(verb)
		return verb
	}
	add("start", "Start the daemon in the background", func(ctx context.Context, config settings.Settings) error {
		if err := daemon.Start(ctx, config, "daemon", "run"); err != nil {
			return err
		}
		return a.daemonStatus(ctx, config)
	})
	var all bool
	add("stop", "Stop the daemon", func(ctx context.Context, config settings.Settings) error {
		for _, running := range daemon.Running(ctx, config) {
			if !running.Ours && !all {
				continue
			}
			if err := daemon.Stop(ctx, running); err != nil {
				return err
			}
		}
		return a.daemonStatus(ctx, config)
	}).Flags().BoolVar(&all, "all", false, "also stop those of other versions and environments")
	add("status", "Show whether it runs, its projects and its key policy", a.daemonStatus)
	add("run", "Be the daemon, in the foreground, as a service manager wants", func(ctx context.Context, config settings.Settings) error {
		return daemon.Serve(ctx, config, version())
	})
	return command
}

func (a *app) daemonStatus(ctx context.Context, config settings.Settings) error {
	daemons := daemon.Running(ctx, config)
	running := slices.ContainsFunc(daemons, func(d daemon.Status) bool { return d.Ours })
	if a.json {
		return a.out.printJSON(map[string]any{"running": running, "daemons": daemons})
	}
	var lines []string
	if !running {
		lines = append(lines, "not running")
	}
	for _, d := range daemons {
		if d.Stuck {
			lines = append(lines, "not answering, so commands do the work themselves: "+d.Socket)
			continue
		}
		if !d.Ours {
			lines = append(lines, fmt.Sprintf("another build or environment has its own: %s, process %d", d.Version, d.PID))
			continue
		}
		lines = append(lines, fmt.Sprintf("running: %s, process %d, %d calls in %v", d.Version, d.PID, d.Calls, time.Since(d.Started).Round(time.Second)),
			"socket: "+d.Socket, "key policy: "+d.KeyPolicy)
		for _, root := range d.Projects {
			lines = append(lines, "project: "+root)
		}
	}
	return a.out.println(strings.Join(lines, "\n"))
}
