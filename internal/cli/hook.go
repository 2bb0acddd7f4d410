package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"goshawk/internal/hook"
	"goshawk/internal/project"
	"goshawk/internal/tools"
)

// hookPatience is how long an agent is kept waiting for context that it did not ask for.
const hookPatience = time.Second

// hookCommand always succeeds: to most clients, status 2 would mean "block this".
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook FORM EVENT", Short: "Add context to an agent's event; install --hooks sets this up",
		Hidden: true, DisableFlagParsing: true,
		Run: func(command *cobra.Command, operands []string) {
			if len(operands) < 2 {
				return
			}
			form, name := operands[0], operands[1]
			if !hook.IsAboutTool(name) {
				a.out.remark(hook.Reminder(form, name))
				return
			}
			ctx, cancel := context.WithTimeout(command.Context(), hookPatience)
			defer cancel()
			found := make(chan string, 1)
			go func() { found <- a.hookContext(ctx) }()
			select {
			case text := <-found:
				if text != "" {
					a.out.remark(hook.Reply(form, name, text))
				}
			case <-ctx.Done():
			}
		},
	}
}

func (a *app) hookContext(ctx context.Context) string {
	defer func() { _ = recover() }()
	var event hook.Event
	if json.NewDecoder(io.LimitReader(a.in, maxArgumentBytes)).Decode(&event) != nil || event.Folder != "" && os.Chdir(event.Folder) != nil {
		return ""
	}
	return event.Context(func(name string, arguments map[string]any) (string, error) {
		tool, findErr := tools.Find(name)
		encoded, err := json.Marshal(arguments)
		if err := errors.Join(findErr, err, checkIndexed()); err != nil {
			return "", err
		}
		answer, err := a.answer(ctx, tools.Request{Tool: tool, Arguments: encoded, Form: tools.Form{JSON: true}})
		if err != nil {
			return "", err
		}
		return answer.Text, nil
	})
}

// checkIndexed keeps a hook from starting a first index in every folder that an agent visits.
func checkIndexed() error {
	host, err := tools.NewHost(project.AnyFolder, "")
	if err != nil {
		return err
	}
	defer host.Close()
	root, err := host.Scope.Launch()
	if _, stored := project.Stored(host.Settings.CacheDir, root.Dir); err == nil && !stored {
		return errors.New("the project has no index")
	}
	return err
}
