// Package cli is the command line. Most verbs are derived from the tool
// registry. Results go to standard output and all else to standard error; the
// exit status is 0 for an answer (an empty one too), 1 for a failure and 2 for bad usage.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"goshawk/internal/tools"
)

// The exit statuses.
const (
	answered = 0
	failed   = 1
	badUsage = 2
)

// app is what the verbs share.
type app struct {
	args     []string
	in       io.Reader
	out, err stream
	// repo, remote and json are the flags that every verb takes.
	repo, remote string
	json         bool
	// started is set once a verb runs. Any error before that is bad usage.
	started bool
}

// Main runs one command and returns its exit status.
func Main(args []string) int {
	if os.Getenv("GOGC") == "" {
		defer runtime.KeepAlive(paceCollector())
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	a := &app{args: args, in: os.Stdin, out: newStream(os.Stdout), err: newStream(os.Stderr)}
	root := a.rootCommand()
	if command, _, err := root.Find(args); err == nil && command.Name() == "grep" {
		addGrepHabits(command.Flags())
		args = withoutLineNumbers(args)
	}
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return answered
	}
	if errors.Is(err, errAmbiguous) {
		return badUsage
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	a.err.remark("goshawk: " + err.Error())
	if _, usage := errors.AsType[tools.UsageError](err); usage || !a.started {
		a.err.remark(fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath()))
		return badUsage
	}
	return failed
}

// paceCollector keeps the collector out of a look-up, and then has it run early, as a heap that is mostly free of
// pointers costs little to collect. The ballast is never touched; it keeps a small heap from being collected again and again.
func paceCollector() (ballast []byte) {
	const lookUp, percent, ballastBytes = 20 * time.Millisecond, 50, 24 << 20
	debug.SetGCPercent(-1)
	time.AfterFunc(lookUp, func() { debug.SetGCPercent(percent) })
	return make([]byte, ballastBytes)
}

const toolGroup, otherGroup = "tools", "other"

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "goshawk",
		Short: "Goshawk turns a question about a codebase into exact file:line ranges.",
		Example: `  goshawk locate "where are failed uploads retried?"
  goshawk serve    # the same tools for an agent, over MCP`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown {
			return fmt.Errorf("%w (an operand that starts with - goes after --)", err)
		}
		return err
	})
	root.SetVersionTemplate("goshawk {{.Version}}\n")
	root.PersistentFlags().StringVar(&a.repo, "repo", "", "folder or name of the project (default: inferred from the working folder)")
	root.PersistentFlags().StringVar(&a.remote, "remote", "", "address of a team server to ask (default: the remote setting)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	cobra.CheckErr(root.MarkPersistentFlagDirname("repo"))

	root.AddGroup(&cobra.Group{ID: toolGroup, Title: "Questions and indexes:"}, &cobra.Group{ID: otherGroup, Title: "Serving and set-up:"})
	root.SetHelpCommandGroupID(otherGroup)
	root.SetCompletionCommandGroupID(otherGroup)
	for _, tool := range tools.Verbs() {
		if tool.Verb.Group == "" {
			root.AddCommand(a.toolCommand(tool))
		}
	}
	root.AddCommand(a.notesCommand(), a.callCommand(), a.hookCommand())
	if a.runsOneOf(root.Commands()) {
		return root // questions are asked in a hurry
	}
	for _, command := range []*cobra.Command{a.installCommand(), a.uninstallCommand(), a.workspaceCommand(), a.serveCommand(), a.uiCommand(),
		a.daemonCommand(), a.loginCommand(), a.logoutCommand(), a.workerCommand(), a.teamCommand(), a.doctorCommand(), a.configCommand(), a.versionCommand()} {
		command.GroupID = otherGroup
		root.AddCommand(command)
	}
	// Left alone, cobra answers an unknown shell with its help and success.
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error {
			return tools.Usagef("name a shell: bash, zsh, fish or powershell")
		}
	}
	return root
}

// runsOneOf reports whether the first argument names one of some commands.
func (a *app) runsOneOf(commands []*cobra.Command) bool {
	return len(a.args) > 0 && slices.ContainsFunc(commands, func(c *cobra.Command) bool { return c.Name() == a.args[0] })
}

// completeWith offers a fixed list for a flag of the command.
func completeWith(command *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}
