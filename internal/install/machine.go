package install

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Machine is what an installation depends on.
type Machine struct {
	// OS is a GOOS.
	OS, Home string
	Getenv   func(string) string
	// OnPath reports whether a program can be run by its name.
	OnPath func(string) bool
	// Program is how clients are to name the Goshawk binary.
	Program string
	// Tools holds the read-only tools of each profile.
	Tools map[string][]string
	// DataDir holds the record of what is installed.
	DataDir string
	// Project, if set, is the repository to install in, in place of the user's own settings.
	Project string

	variables map[string]string
}

// within adds a client's own variables.
func (m Machine) within(c Client) Machine {
	m.variables = map[string]string{}
	for _, dir := range m.paths(c.dir) {
		m.variables["D"] = dir
	}
	defined := map[string]string{}
	for name, s := range c.variables {
		for _, file := range m.paths(s.file) {
			held, _ := readContent(file) // a fault shows if the file is to be changed
			value, _, _ := s.place(file).Get(held.body())
			defined[name], _ = value.(string)
		}
	}
	maps.Copy(m.variables, defined)
	return m
}

func (m Machine) variable(name string) string {
	if value, ok := m.variables[name]; ok {
		return value
	}
	orInHome := func(variable, folder string) string {
		if dir := m.Getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(m.Home, folder)
	}
	switch {
	case name == "APPS" && m.OS == "darwin":
		return filepath.Join(m.Home, "Library/Application Support")
	case name == "APPS" && m.OS == "windows":
		return orInHome("APPDATA", "AppData/Roaming")
	case name == "APPS", name == "CONFIG":
		return orInHome("XDG_CONFIG_HOME", ".config")
	}
	return m.Getenv(name)
}

// paths resolves places, which are separated by ", ". Of a place's alternatives,
// separated by " | ", the first that applies is taken. One applies if its variables
// are set and it meets its prefixes: "windows:" or another system, and "?" for a
// path that exists. "/*/" stands for each folder there. $CONFIG is the XDG
// folder for settings, and $APPS is the system's own.
func (m Machine) paths(places string) (paths []string) {
	for place := range strings.SplitSeq(places, ", ") {
		for alternative := range strings.SplitSeq(place, " | ") {
			if found := m.resolve(alternative); found != nil {
				paths = append(paths, found...)
				break
			}
		}
	}
	return paths
}

func (m Machine) resolve(place string) (paths []string) {
	if system, rest, ok := strings.Cut(place, ":"); ok {
		if place = rest; system != m.OS {
			return nil
		}
	}
	place, mustExist := strings.CutPrefix(place, "?")
	place, inEach, many := strings.Cut(place, "/*/")
	unset := false
	path := os.Expand(place, func(name string) string {
		value := m.variable(name)
		unset = unset || value == ""
		return value
	})
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		path = m.Home + rest
	}
	if path = filepath.Clean(path); unset || !filepath.IsAbs(path) || mustExist && !exists(path) {
		return nil
	}
	if !many {
		return []string{path}
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(path, entry.Name(), inEach))
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// shellWord names the program to the system's usual shell.
func (m Machine) shellWord() string {
	return m.wordFor(cmp.Or(map[string]shell{"windows": powerShell}[m.OS], posixShell))
}

type shell string

const (
	posixShell shell = "sh"
	powerShell shell = "powershell"
)

// wordFor quotes the program only if it must, so that most commands suit any shell.
func (m Machine) wordFor(s shell) string {
	program := m.Program
	if m.OS == "windows" {
		program = strings.ReplaceAll(program, `\`, "/")
	}
	switch plain, _ := regexp.MatchString(`^[\w./:+-]+$`, program); {
	case plain:
		return program
	case s == powerShell:
		return "& '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(program) + "'"
	}
	return "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
}
