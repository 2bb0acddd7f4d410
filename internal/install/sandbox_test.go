package install

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sandbox is a machine with a scratch home, whose environment holds only what a test puts there.
type sandbox struct {
	*testing.T
	Machine
	env map[string]string
}

func newSandbox(t *testing.T) *sandbox {
	s := &sandbox{T: t, env: map[string]string{}}
	home := target(t.TempDir())
	s.Machine = Machine{
		OS: "linux", Home: home, DataDir: filepath.Join(home, "data", "goshawk"), Program: "/opt/my tools/goshawk",
		Getenv: func(name string) string { return s.env[name] }, OnPath: func(string) bool { return false },
		Tools: map[string][]string{"core": {"locate", "search_code"}, "scout": {"locate", "index_status"}, "analysis": {"locate", "search_code", "index_status"}},
	}
	return s
}

// optIn makes the files without which some clients are not set up.
func (s *sandbox) optIn() {
	for _, name := range []string{"TRAE", "ROO", "CODY", "ARIA"} {
		s.env["GOSHAWK_"+name+"_CONFIG_PATH"] = s.write(name+".json", "{}\n")
	}
	s.write(".continue/config.yaml", "name: mine\n")
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) path(name string) string { return filepath.Join(s.Home, name) }

func (s *sandbox) write(name, text string) string {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o644))
	return s.path(name)
}

func (s *sandbox) read(name string) string {
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

// state describes everything in the home folder.
func (s *sandbox) state() map[string]string {
	state := map[string]string{}
	s.must(fs.WalkDir(os.DirFS(s.Home), ".", func(name string, entry fs.DirEntry, err error) error {
		s.must(err)
		info, err := entry.Info()
		s.must(err)
		if state[name] = info.Mode().String(); info.Mode().IsRegular() {
			state[name] += s.read(name)
		}
		return nil
	}))
	return state
}

func (s *sandbox) wantState(want map[string]string, when string) {
	s.Helper()
	got := s.state()
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		if got[name] != want[name] {
			s.Fatalf("%s, %s is\n%q, want\n%q", when, name, got[name], want[name])
		}
	}
}

func (s *sandbox) run(act func(*Plan, Client), names []string) *Plan {
	plan, err := NewPlan(s.Machine)
	s.must(err)
	for _, name := range names {
		act(plan, Clients()[slices.IndexFunc(Clients(), func(c Client) bool { return c.Name == name })])
	}
	s.must(plan.Apply())
	return plan
}

func (s *sandbox) install(names ...string) *Plan {
	return s.run(func(p *Plan, c Client) { p.Install(c, true) }, names)
}

func (s *sandbox) uninstall(names ...string) *Plan { return s.run((*Plan).Uninstall, names) }

func (s *sandbox) wantText(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}
