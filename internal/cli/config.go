package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"goshawk/internal/nearest"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

func (a *app) configCommand() *cobra.Command {
	return &cobra.Command{
		Use: "config [KEY]", Short: "Show the settings in force, and where each comes from", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, keys []string) error {
			config, err := a.settingsHere()
			if err != nil {
				return err
			}
			values := config.Values()
			if len(keys) > 0 {
				if values, err = pick(values, keys[0]); err != nil {
					return err
				}
			}
			if a.json {
				return a.out.printJSON(map[string]any{"file": config.ConfigFile, "settings": values})
			}
			a.err.remark("# user settings: " + config.ConfigFile)
			var lines []string
			for _, v := range values {
				text, err := json.Marshal(v.Value)
				if err != nil {
					return err
				}
				if string(text) == "null" {
					text = []byte("(unset)")
				}
				lines = append(lines, fmt.Sprintf("%s = %s  # %s", v.Key, text, v.Origin))
			}
			return a.out.println(strings.Join(lines, "\n"))
		},
	}
}

// settingsHere returns the project's settings, or the user's alone where there is no project.
func (a *app) settingsHere() (settings.Settings, error) {
	host, err := tools.NewHost(project.AnyFolder, a.repo)
	if err != nil {
		return settings.Settings{}, err
	}
	root, err := host.Scope.Launch()
	switch {
	case err == nil:
		return settings.Load(root.Dir)
	case a.repo == "":
		return host.Settings, nil
	}
	return settings.Settings{}, err
}

func pick(values []settings.Value, key string) ([]settings.Value, error) {
	var keys []string
	for _, v := range values {
		keys = append(keys, v.Key)
	}
	if i := slices.Index(keys, key); i >= 0 {
		return values[i : i+1], nil
	}
	best, _ := nearest.Name(key, keys)
	return nil, tools.Usagef("there is no setting %q; the nearest is %q", key, best)
}
