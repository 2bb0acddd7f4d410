package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"goshawk/internal/terms"
)

const gitTimeout = 40 * time.Second

// git is the one way in which git is run. A repository's configuration can name
// programs for git to start; each such way is closed here.
type git struct {
	folder string
	// config holds the few keys that matter, by their names in git's spelling.
	config map[string]string
	// knownHead is set by the first call of head.
	knownHead *string
}

// newGit reads the configuration that applies in a folder. That starts no other program.
func newGit(ctx context.Context, folder string) (*git, error) {
	g := &git{folder: folder, config: map[string]string{}}
	// core.hooksPath is always set, so finding no other key is not a failure.
	out, err := g.run(ctx, "", "config", "--null", "--get-regexp", `^(core\.(excludesfile|ignorecase|hookspath)|filter\..*)$`)
	for entry := range strings.SplitSeq(out, "\x00") {
		name, value, _ := strings.Cut(entry, "\n")
		if strings.Contains(name, "=") {
			return g, fmt.Errorf("git was not run, as the filter %q cannot be switched off", name)
		}
		g.config[name] = value
	}
	return g, err
}

// run feeds input to a git command and returns its output.
func (g *git) run(ctx context.Context, input, command string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", slices.Concat(g.safeguards(command), args)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.folder, gitEnvironment(), time.Second
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	var out, complaint bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaint
	err := cmd.Run()
	message, _, _ := strings.Cut(strings.TrimPrefix(complaint.String(), "fatal: "), "\n")
	switch {
	case err == nil:
		return out.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("git %s: %w", command, ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed")
	case strings.Contains(message, "dubious ownership"):
		return "", fmt.Errorf("git %s; if you trust it, add it to git's safe.directory setting", message)
	case message != "":
		return "", fmt.Errorf("git %s: %s", command, message)
	}
	return "", fmt.Errorf("git %s: %w", command, err)
}

// safeguards returns the arguments up to the command's own.
func (g *git) safeguards(command string) []string {
	args := []string{"--no-pager", "--literal-pathspecs"}
	for _, setting := range []string{"core.fsmonitor=", "core.hooksPath=" + os.DevNull, "log.showSignature=false", "log.showRoot=false"} {
		args = append(args, "-c", setting)
	}
	for name := range g.config {
		if strings.HasPrefix(name, "filter.") {
			args = append(args, "-c", name+"=")
		}
	}
	args = append(args, command)
	if command == "log" || strings.HasPrefix(command, "diff") {
		// Looking into a submodule would start a git with that repository's own filters.
		args = append(args, "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all")
	}
	return args
}

// gitEnvironment drops what would point git at another repository, as inside a
// hook, and forbids it to write, to ask and to fetch what a partial clone lacks.
func gitEnvironment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !terms.HasAnyPrefix(variable, "GIT_CONFIG_", "GIT_EXEC_PATH=", "GIT_TEST_")
	})
	return append(kept, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C")
}
