package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

// load reads the given user's and project's files in an otherwise empty home.
func load(t *testing.T, user, project string, environment ...string) (s Settings, home string, err error) {
	t.Helper()
	home = t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GOSHAWK_") || strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range append(environment, "HOME="+home, "GOSHAWK_CONFIG="+filepath.Join(home, "user.toml")) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	for file, text := range map[string]string{"user.toml": user, FileName: project} {
		if err := os.WriteFile(filepath.Join(home, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err = Load(home)
	return s, home, err
}

func TestLaterLayersWin(t *testing.T) {
	s, home, err := load(t,
		"\uFEFFencoding = 'gbk'\r\nwatch = true\r\nmax_file_size = '1.5 MB'\r\nignore = ['user']\r\nallowed_roots = ['~/src']\r\nhttp_token = 'abc'",
		"encoding = 'latin1'\nignore = ['project']\ndisabled_languages = ['Go']\n[extensions]\nINC = 'go'",
		"GOSHAWK_WATCH=off", "GOSHAWK_IGNORE=a, b", "GOSHAWK_UNRELATED=1")
	if err != nil {
		t.Fatal(err)
	}
	got := []any{s.Encoding, s.Watch, s.MaxFileSize, s.Ignore, s.AllowedRoots, s.Extensions, len(s.DisabledLanguages), s.HTTPToken}
	want := []any{"latin1", false, int64(3 << 19), []string{"project", "user", "a", "b"}, []string{filepath.Join(home, "src")}, map[string]string{".inc": "go"}, 1, "abc"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for _, v := range s.Values() {
		if v.Value == "abc" || v.Key == "watch" && v.Origin != "GOSHAWK_WATCH" {
			t.Errorf("shown as %+v", v)
		}
	}
}

func TestFoldersWithoutXDG(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the folders are those of Linux")
	}
	s, home, err := load(t, "", "", "XDG_DATA_HOME=relative")
	if err != nil || s.CacheDir != home+"/.cache/goshawk" || s.DataDir != home+"/.local/share/goshawk" {
		t.Errorf("%+v, %v", s, err)
	}
	if got := s.SourceOptions(home + "/.cache").Ignore; !reflect.DeepEqual(got, []string{"/goshawk/"}) {
		t.Errorf("a root that holds the cache ignores %q", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, c := range []struct{ user, project, variable, want string }{
		{user: "max_filesize = 3", want: `the nearest known one is "max_file_size"`},
		{user: "\nwatch = ", want: "user.toml:2:"},
		{user: "ignore = [1]", want: "ignore: expected a list of strings"},
		{user: "max_file_size = '8GB'", want: "expected a size"},
		{user: "lm_api_base = 'localhost:8080'", want: "lm_api_base: expected an address"},
		{user: "lm_api_key_env = 'sk-abc'", want: "and not the key itself"},
		{user: "scout_max_turns = 0", want: "expected a whole number from 1"},
		{user: "verify_method = 'vote'", want: "expected one of model, exists"},
		{project: "encoding = 'klingon'", want: "unknown encoding"},
		{project: "extensions = { x = 'pyhton' }", want: `did you mean "python"`},
		{variable: "GOSHAWK_WATCH=maybe", want: "GOSHAWK_WATCH: expected true or false"},
	} {
		if _, _, err := load(t, c.user, c.project, strings.Fields(c.variable)...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestProjectMayShapeOnlyItsIndex(t *testing.T) {
	for _, name := range []string{"allowed_roots", "max_file_size", "watch", "tool_profile", "http_token", "cache_dir", "data_dir"} {
		if _, _, err := load(t, "", name+" = '1'"); err == nil || !strings.Contains(err.Error(), "a project may not set") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestProjectMaySetNothingOfModels(t *testing.T) {
	for _, k := range modelKeys() {
		if _, _, err := load(t, "", k.name+" = '1'"); err == nil || !strings.Contains(err.Error(), "a project may not set") {
			t.Errorf("%s: got %v", k.name, err)
		}
	}
}
