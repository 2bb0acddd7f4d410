package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"goshawk/internal/install"
	"goshawk/internal/nearest"
	"goshawk/internal/tools"
)

// setup is one run of install or uninstall.
type setup struct {
	*app
	removing                   bool
	names                      []string
	project, dryRun, list, yes bool
	// hooks counts only if hooksGiven; else each client stays as it is.
	hooks, hooksGiven bool
}

func (a *app) installCommand() *cobra.Command {
	s := &setup{app: a}
	command := s.command("install", "Wire Goshawk into your coding agents",
		"Add the MCP server, instructions, a skill and sub-agents to each coding agent that is found.\nIt shows the files that it will change, and asks first.")
	command.Example = "  goshawk install\n  goshawk install --client claude-code --hooks --yes\n  goshawk install --client cursor --project --dry-run"
	command.Flags().BoolVar(&s.hooks, "hooks", false, "also add hooks, which give the agent context; --hooks=false takes them out")
	return command
}

func (a *app) uninstallCommand() *cobra.Command {
	return (&setup{app: a, removing: true}).command("uninstall", "Take Goshawk out of your coding agents",
		"Remove what install added. The binary, indexes and notes stay.")
}

func (s *setup) command(verb, short, long string) *cobra.Command {
	command := &cobra.Command{
		Use: verb, Short: short, Long: long,
		RunE: func(command *cobra.Command, operands []string) error {
			if len(operands) > 0 {
				return tools.Usagef("to name clients, use --client %s", strings.Join(operands, ","))
			}
			if command.Flags().Changed("client") && len(s.names) == 0 {
				return tools.Usagef("--client names no client; leave it out for all that are found")
			}
			s.hooksGiven = command.Flags().Changed("hooks")
			if s.hooks && s.project {
				return tools.Usagef("hooks go in your own settings; use --hooks without --project")
			}
			return s.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&s.names, "client", nil, "clients to act on, as --list names them (default: all that are found)")
	flags.BoolVar(&s.project, "project", false, "change the settings inside this repository, not your own")
	flags.BoolVar(&s.dryRun, "dry-run", false, "print a diff and change nothing")
	flags.BoolVar(&s.list, "list", false, "list the known clients and their state")
	flags.BoolVarP(&s.yes, "yes", "y", false, "do not ask")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("client", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return clientNames(), cobra.ShellCompDirectiveNoFileComp
	}))
	return command
}

func clientNames() (names []string) {
	for _, client := range install.Clients() {
		names = append(names, client.Name)
	}
	return names
}

func (s *setup) run(ctx context.Context) error {
	machine, err := s.machine()
	if err != nil {
		return err
	}
	if s.list {
		return s.listClients(machine)
	}
	plan, err := s.plan(machine)
	if err != nil {
		return err
	}
	if err := s.show(plan); err != nil {
		return err
	}
	if s.dryRun {
		return failuresOf(plan)
	}
	changed := len(plan.Changes())
	if changed > 0 && !s.yes {
		if err := s.confirm(ctx); err != nil {
			return err
		}
	}
	release, err := machine.TakeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	// A running client, or another install, may have written meanwhile.
	if plan, err = s.plan(machine); err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	if changed > 0 {
		s.err.remark("Done. Restart your agents for it to take effect.")
	}
	return failuresOf(plan)
}

func failuresOf(plan *install.Plan) error {
	if plan.Failures == nil {
		return nil
	}
	return errors.New(strings.Join(plan.Failures, "\ngoshawk: "))
}

func (s *setup) plan(machine install.Machine) (*install.Plan, error) {
	plan, err := install.NewPlan(machine)
	if err != nil {
		return nil, err
	}
	clients, err := s.chosen(plan)
	for _, client := range clients {
		switch {
		case s.removing:
			plan.Uninstall(client)
		case s.hooksGiven:
			plan.Install(client, s.hooks)
		default:
			plan.Install(client, plan.HasHooks(client))
		}
	}
	return plan, err
}

func (s *setup) chosen(plan *install.Plan) (clients []install.Client, err error) {
	for _, name := range s.names {
		i := slices.Index(clientNames(), strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			best, _ := nearest.Name(name, clientNames())
			return nil, tools.Usagef("there is no client %q; the nearest is %q, and --list shows all", name, best)
		}
		clients = append(clients, install.Clients()[i])
	}
	if len(s.names) == 0 {
		clients = slices.DeleteFunc(install.Clients(), func(c install.Client) bool { return !plan.Installed(c) && !plan.Found(c) })
	}
	if len(clients) == 0 && !s.removing {
		return nil, errors.New("no coding agent was found; name one with --client (--list shows them)")
	}
	return clients, nil
}

func (s *setup) show(plan *install.Plan) error {
	type row struct {
		Action  string   `json:"action"`
		Path    string   `json:"path"`
		Clients []string `json:"clients"`
		Diff    string   `json:"diff"`
	}
	rows, lines := []row{}, []string{}
	for _, change := range plan.Changes() {
		r := row{change.Action(), change.Path, change.Clients, change.Diff()}
		if rows = append(rows, r); s.dryRun {
			lines = append(lines, strings.TrimSuffix(r.Diff, "\n"))
		} else {
			lines = append(lines, fmt.Sprintf("%s %s (%s)", r.Action, r.Path, strings.Join(r.Clients, ", ")))
		}
	}
	if s.json {
		return s.out.printJSON(map[string]any{"changes": rows, "notes": append([]string{}, plan.Notes...), "failures": append([]string{}, plan.Failures...)})
	}
	for _, note := range plan.Notes {
		s.err.remark("note: " + note)
	}
	if len(lines) > 0 {
		return s.out.println(strings.Join(lines, "\n"))
	}
	if plan.Failures == nil {
		s.err.remark("Nothing to change.")
	}
	return nil
}

func (s *setup) confirm(ctx context.Context) error {
	if file, ok := s.in.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return tools.Usagef("nothing was changed, as there is no terminal to ask on; pass --yes")
	}
	fmt.Fprint(s.err.file, "Make these changes? [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(s.in).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was changed")
}

func (s *setup) listClients(machine install.Machine) error {
	plan, err := install.NewPlan(machine)
	if err != nil {
		return err
	}
	var rows []map[string]any
	var lines []string
	for _, c := range install.Clients() {
		if s.project && !c.HasProjectFile() {
			continue
		}
		state := "not found"
		if plan.Installed(c) {
			state = "installed"
		} else if plan.Found(c) {
			state = "found"
		}
		rows = append(rows, map[string]any{"name": c.Name, "title": c.Title, "state": state, "mcp": c.HasServer(), "project": c.HasProjectFile()})
		lines = append(lines, fmt.Sprintf("%-15s %-10s %s", c.Name, state, c.Title))
	}
	if s.json {
		return s.out.printJSON(map[string]any{"clients": rows})
	}
	return s.out.println(strings.Join(lines, "\n"))
}
