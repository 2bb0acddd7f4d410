package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"

	"goshawk/internal/install"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/tools"
)

func (s *setup) machine() (install.Machine, error) {
	host, err := tools.NewHost(project.AnyFolder, s.repo)
	if err != nil {
		return install.Machine{}, err
	}
	defer host.Close()
	m := install.Machine{
		OS: runtime.GOOS, Home: settings.Home(), Getenv: os.Getenv, Tools: readOnlyTools(), DataDir: host.Settings.DataDir,
		OnPath: func(name string) bool { _, err := exec.LookPath(name); return err == nil },
	}
	if s.project {
		root, err := host.Scope.Launch()
		if err != nil {
			return m, err
		}
		m.Project = root.Dir
	} else if s.repo != "" {
		return m, tools.Usagef("--repo needs --project here")
	}
	m.Program, err = s.program()
	return m, err
}

func readOnlyTools() map[string][]string {
	names := map[string][]string{}
	for _, profile := range tools.Profiles() {
		for _, tool := range profile.Tools() {
			if tool.Effect == tools.ReadOnly {
				names[profile.Name] = append(names[profile.Name], tool.Name)
			}
		}
	}
	return names
}

// program prefers the name on PATH, which outlives an upgrade that moves the file
// itself. A project's settings are shared, so they get the bare name if that works.
func (s *setup) program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if fleeting, _ := regexp.MatchString(`/(_npx|go-build\d*)/`, filepath.ToSlash(self)); fleeting && !s.removing && !s.list && !s.dryRun {
		return "", fmt.Errorf("%s is a temporary copy, which agents could not start later; install the program first (go install, or npm install --global)", self)
	}
	onPath, err := exec.LookPath("goshawk")
	if err != nil {
		return self, nil
	}
	running, _ := os.Stat(self)
	switch named, _ := os.Stat(onPath); {
	case !os.SameFile(running, named):
		return self, nil
	case s.project:
		return "goshawk", nil
	}
	return onPath, nil
}
