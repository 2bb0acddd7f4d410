package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"goshawk/internal/index"
	"goshawk/internal/locate"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/source"
	"goshawk/internal/tools"
)

// The verdicts of a check. Only a failure stops Goshawk from working as it should.
const fine, warning, failure = "ok", "warn", "fail"

type finding struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the settings, the cache, the model server, the encoder and the project", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			findings := append([]finding{{"version", fine, version()}, checkGit()}, a.examine(command.Context())...)
			healthy := !slices.ContainsFunc(findings, func(f finding) bool { return f.Status == failure })
			var err error
			if a.json {
				err = a.out.printJSON(map[string]any{"ok": healthy, "checks": findings})
			} else {
				for _, f := range findings {
					err = errors.Join(err, a.out.println(fmt.Sprintf("%-5s %-10s %s", f.Status, f.Check, f.Detail)))
				}
			}
			if err == nil && !healthy {
				err = errors.New("a check failed")
			}
			return err
		},
	}
}

func (a *app) examine(ctx context.Context) []finding {
	host, err := tools.NewHost(project.AnyFolder, a.repo)
	if err != nil {
		return []finding{{"settings", failure, err.Error()}}
	}
	defer host.Close()
	findings := []finding{
		checkProfile(host.Settings),
		checkWritable("cache", host.Settings.CacheDir, "GOSHAWK_CACHE_DIR"),
		checkWritable("data", host.Settings.DataDir, "GOSHAWK_DATA_DIR"),
	}
	findings = append(findings, a.checkModels(ctx, host)...)
	root, err := host.Scope.Resolve("", nil)
	switch {
	case err != nil && a.repo == "":
		return append(findings, finding{"project", warning, err.Error()})
	case err != nil:
		return append(findings, finding{"project", failure, err.Error()})
	}
	return append(append(findings, checkProject(ctx, root)...), checkIndex(host.Settings.CacheDir, root.Dir))
}

func (a *app) checkModels(ctx context.Context, host *tools.Host) (findings []finding) {
	config := host.Settings.Models
	bar := newProgressBar(a.err)
	defer bar.erase()
	if config.APIBase != "" {
		bar.update(index.Progress{Status: "trying the model server"})
	}
	checks := locate.Examine(ctx, config)
	checks = append(checks, host.ExamineEncoders(ctx, func(status string) { bar.update(index.Progress{Status: status}) })...)
	for _, check := range checks {
		status := fine
		if check.Failed {
			status = failure
		} else if check.Weak {
			status = warning
		}
		findings = append(findings, finding{check.Name, status, check.Detail})
	}
	return findings
}

func checkGit() finding {
	path, err := exec.LookPath("git")
	if err != nil {
		return finding{"git", warning, "git is not on PATH; history is unavailable, and ignore rules alone decide which files belong"}
	}
	return finding{"git", fine, path}
}

func checkProfile(config settings.Settings) finding {
	if _, err := tools.ProfileNamed(config.ToolProfile); err != nil {
		return finding{"settings", failure, err.Error()}
	}
	if _, err := os.Stat(config.ConfigFile); err != nil {
		return finding{"settings", fine, "no file at " + config.ConfigFile}
	}
	return finding{"settings", fine, config.ConfigFile}
}

// checkWritable tries the folder, or the ancestor in which it would be made, and leaves nothing behind.
func checkWritable(name, dir, variable string) finding {
	existing := dir
	for _, err := os.Stat(existing); errors.Is(err, os.ErrNotExist) && filepath.Dir(existing) != existing; _, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	probe, err := os.CreateTemp(existing, ".goshawk-probe-")
	if err == nil {
		_, err = probe.WriteString("probe")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return finding{name, failure, fmt.Sprintf("%s cannot be written (%v); set %s", dir, err, variable)}
	}
	return finding{name, fine, dir}
}

func checkProject(ctx context.Context, root project.Root) []finding {
	broken := func(err error) []finding { return []finding{{"project", failure, err.Error()}} }
	config, err := settings.Load(root.Dir)
	if err != nil {
		return broken(err)
	}
	folder, err := source.OpenFolder(root.Dir, config.SourceOptions(root.Dir))
	if err != nil {
		return broken(err)
	}
	defer folder.Close()
	listing, err := folder.List(ctx)
	if err != nil {
		return broken(err)
	}
	findings := []finding{{"project", fine, fmt.Sprintf("%s (%s), %d files", root.Dir, root.Source, len(listing.Entries))}}
	for _, note := range listing.Notes {
		findings = append(findings, finding{"files", warning, note})
	}
	if err := folder.Unwatched(); err != nil {
		return append(findings, finding{"watcher", warning, "a server checks each file for changes on every question: " + err.Error()})
	}
	return append(findings, finding{"watcher", fine, "a server learns of changes from the system"})
}

func checkIndex(cacheDir, root string) finding {
	stored, ok := project.Stored(cacheDir, root)
	if !ok {
		return finding{"index", fine, "none yet; the first question builds it"}
	}
	return finding{"index", fine, fmt.Sprintf("%d files, %d symbols, saved %s", stored.Files, stored.Symbols, stored.Updated.Format("2006-01-02 15:04"))}
}
