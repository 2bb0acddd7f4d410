// Package settings reads the user's and the project's settings.
//
// Later layers win: defaults, the user's file, goshawk.toml in the project root,
// then GOSHAWK_<KEY> variables. A project is untrusted, so its file may set only
// what shapes its own index.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goshawk/internal/lang"
	"goshawk/internal/nearest"
	"goshawk/internal/source"
)

// FileName is the name of both the user's and the project's settings file.
const FileName = "goshawk.toml"

const (
	maxFileSize      = 1 << 20
	defaultCacheSize = 10 << 30
)

// Settings holds the value of every key.
type Settings struct {
	// CacheDir holds indexes, which are disposable; DataDir holds the user's own data.
	// Both are absolute and need not exist.
	CacheDir, DataDir string
	// CacheSize is the room for all indexes, in bytes.
	CacheSize int64
	// ConfigFile is where the user's file is looked for.
	ConfigFile string

	// Ignore holds patterns in the syntax of .gitignore.
	Ignore []string
	// Extensions maps an extension, in lower case with its dot, to a language's ID.
	Extensions map[string]string
	// Languages holds those that the settings add, by name. Extensions has their marks.
	Languages map[string]*lang.Language
	// DisabledLanguages is a set of language names.
	DisabledLanguages map[string]bool
	// Encoding is that of files which are not UTF-8.
	Encoding    string
	MaxFileSize int64
	Watch       bool

	// AllowedRoots are absolute folders in which an MCP client may name projects.
	AllowedRoots []string
	ToolProfile  string
	// HTTPToken is the bearer token of the HTTP server, or empty if the user chose none.
	HTTPToken string

	Models   Models
	Encoders Encoders
	Team     Team

	origins map[string]string // by key; missing for a default
}

// Load returns the settings for the project in a folder, or for no project if root is "".
func Load(root string) (Settings, error) {
	s := Settings{
		Encoding: "utf-8", MaxFileSize: source.DefaultMaxFileSize, Watch: true, CacheSize: defaultCacheSize, ToolProfile: "core",
		Models: DefaultModels(), Encoders: defaultEncoders(), Team: defaultTeam(), origins: map[string]string{},
	}
	s.CacheDir, s.DataDir, s.ConfigFile = defaultPlaces()
	s.ConfigFile = cmp.Or(os.Getenv("GOSHAWK_CONFIG"), s.ConfigFile)
	if err := s.applyFile(s.ConfigFile, true); err != nil {
		return Settings{}, err
	}
	if root != "" {
		if err := s.applyProject(filepath.Join(root, FileName)); err != nil {
			return Settings{}, err
		}
	}
	if err := s.applyEnvironment(); err != nil {
		return Settings{}, err
	}
	s.markLanguages()
	return s, nil
}

// SourceOptions returns the options with which to open the project in a folder.
// Goshawk's own folders are left out of it, should they lie inside.
func (s Settings) SourceOptions(root string) source.Options {
	ignore := slices.Clone(s.Ignore)
	for _, own := range []string{s.CacheDir, s.DataDir} {
		if rel, err := filepath.Rel(root, own); err == nil && filepath.IsLocal(rel) && rel != "." {
			ignore = append(ignore, "/"+filepath.ToSlash(rel)+"/")
		}
	}
	return source.Options{Ignore: ignore, Encoding: s.Encoding, MaxFileSize: s.MaxFileSize, Watch: s.Watch}
}

// Detector returns what decides each file's language.
func (s Settings) Detector() lang.Detector {
	return lang.Detector{Extensions: s.Extensions, Disabled: s.DisabledLanguages}
}

func (s *Settings) applyProject(file string) error {
	if project, err := os.Stat(file); err == nil {
		if user, err := os.Stat(s.ConfigFile); err == nil && os.SameFile(user, project) {
			return nil
		}
	}
	// The user's patterns come last, so that a project cannot negate them.
	users := s.Ignore
	s.Ignore = nil
	err := s.applyFile(file, false)
	s.Ignore = append(s.Ignore, users...)
	return err
}

func (s *Settings) applyFile(file string, trusted bool) error {
	values, err := readFile(file, trusted)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		k, err := findKey(name)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if !trusted && !k.inProject {
			return fmt.Errorf("%s: a project may not set %q; put it in %s or set %s", file, name, s.ConfigFile, k.variable())
		}
		if err := k.set(s, values[name]); err != nil {
			return fmt.Errorf("%s: %s: %w", file, name, err)
		}
		s.origins[name] = file
	}
	return nil
}

// applyEnvironment looks up each key's variable, so other GOSHAWK_ variables are no concern of it.
func (s *Settings) applyEnvironment() error {
	for _, k := range keys() {
		if value := os.Getenv(k.variable()); value != "" {
			if err := k.set(s, value); err != nil {
				return fmt.Errorf("%s: %w", k.variable(), err)
			}
			s.origins[k.name] = k.variable()
		}
	}
	return nil
}

func findKey(name string) (key, error) {
	var names []string
	for _, k := range keys() {
		if k.name == name {
			return k, nil
		}
		names = append(names, k.name)
	}
	best, _ := nearest.Name(name, names)
	return key{}, fmt.Errorf("unknown setting %q; the nearest known one is %q", name, best)
}

// readFile parses a settings file; one that does not exist is empty. Only a trusted file may be a link.
func readFile(file string, trusted bool) (map[string]any, error) {
	stat := os.Lstat
	if trusted {
		stat = os.Stat
	}
	info, err := stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), file == os.DevNull:
		return nil, nil
	case err != nil && trusted:
		return nil, fmt.Errorf("%w; set GOSHAWK_CONFIG to a file that you can read", err)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s: settings must be in a regular file of at most 1 MB", file)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var values map[string]any
	if err := toml.Unmarshal(data, &values); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			file = fmt.Sprintf("%s:%d:%d", file, line, column)
		}
		return nil, fmt.Errorf("%s: %s", file, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return values, nil
}

// ReadList returns the one list of strings that an untrusted TOML file holds; none if there is no such file.
func ReadList(file, name string) ([]string, error) {
	values, err := readFile(file, false)
	for _, other := range slices.Sorted(maps.Keys(values)) {
		if other != name {
			return nil, fmt.Errorf("%s: unknown key %q; the only one is %q", file, other, name)
		}
	}
	if values[name] == nil {
		return nil, err
	}
	list, err := parseList(values[name], ",")
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", file, name, err)
	}
	return list, nil
}

// Value describes one key, for showing to the user.
type Value struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	// Origin is "default", a file or an environment variable.
	Origin string `json:"origin"`
	Help   string `json:"help"`
}

// Values lists every key. Secrets are masked.
func (s Settings) Values() []Value {
	var values []Value
	for _, k := range keys() {
		values = append(values, Value{k.name, k.get(&s), cmp.Or(s.origins[k.name], "default"), k.help})
	}
	return values
}
