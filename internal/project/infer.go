package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/settings"
)

// Access is how far a caller may reach.
type Access uint8

// The degrees of access.
const (
	// AnyFolder is for a person on the command line.
	AnyFolder Access = iota
	// KnownFolders is for a local agent: the launch root, the client's roots,
	// git work trees, indexed projects and the allowed roots.
	KnownFolders
	// GivenFolders is for a network client: the launch root and the allowed roots.
	GivenFolders
)

// Root is a project's folder, with links resolved, and the rule that chose it.
type Root struct{ Dir, Source string }

// Scope decides which project a request means, and whether the caller may have it.
// It is safe for concurrent use once its fields are set.
type Scope struct {
	Access Access
	// Repo is the --repo flag, if given.
	Repo    string
	WorkDir string
	// Allowed is the allowed_roots setting.
	Allowed []string
	// Private folders hold Goshawk's own secrets, and are never roots.
	Private []string
	// Indexed returns the roots that have an index.
	Indexed func() []string

	prepare   sync.Once
	forbidden *forbidden
	allowed   []string
	// launch is chosen once, so that a server's project does not shift as other folders are indexed.
	launch    Root
	launchErr error
}

// ClientRoots returns the folders that an MCP client has open. It is called only if they matter, and may be nil.
type ClientRoots func() ([]string, error)

// Launch returns the root that the process was started for: the flag's, or else the working folder's.
func (s *Scope) Launch() (Root, error) {
	s.prepare.Do(func() {
		s.forbidden = newForbidden(s.Private)
		for _, dir := range s.Allowed {
			s.allowed = append(s.allowed, resolved(s.absolute(dir)))
		}
		if s.Repo != "" {
			s.launch.Source = "repo_flag"
			s.launch.Dir, s.launchErr = s.named(s.Repo, true, s.Indexed)
		} else {
			s.launch.Source = "working_folder"
			s.launch.Dir, s.launchErr = s.around(resolved(s.WorkDir))
		}
	})
	return s.launch, s.launchErr
}

// Resolve returns the project that a request means. The argument is a name, a folder or empty.
func (s *Scope) Resolve(argument string, clientRoots ClientRoots) (Root, error) {
	launch, launchErr := s.Launch()
	if argument != "" {
		dir, err := s.argument(argument, clientRoots)
		return Root{dir, "argument"}, err
	}
	if s.Repo != "" {
		return launch, launchErr
	}
	open, err := s.clientFolders(clientRoots)
	if err != nil {
		return Root{}, err
	}
	if open = slices.DeleteFunc(open, func(dir string) bool { return s.forbidden.check(dir) != nil }); len(open) > 0 {
		dir, err := single(open, "the client has several folders open")
		return Root{dir, "client_roots"}, err
	}
	if launchErr == nil {
		return launch, nil
	}
	indexed := slices.DeleteFunc(s.Indexed(), func(dir string) bool { return !s.Shows(dir) || checkFolder(dir) != nil })
	if len(indexed) == 0 {
		return Root{}, fmt.Errorf("no project was named (pass project, or --repo), and the working folder will not do: %w", launchErr)
	}
	dir, err := single(indexed, "no project was named, and several are indexed")
	return Root{dir, "only_indexed"}, err
}

// Shows reports whether the caller may know of an indexed project.
func (s *Scope) Shows(indexed string) bool { return s.Access != GivenFolders || s.wasGiven(indexed) }

func (s *Scope) wasGiven(dir string) bool {
	launch, err := s.Launch()
	return err == nil && within(launch.Dir, dir) || withinAny(s.allowed, dir)
}

func (s *Scope) argument(argument string, clientRoots ClientRoots) (string, error) {
	var clientErr error
	open := sync.OnceValue(func() (folders []string) {
		folders, clientErr = s.clientFolders(clientRoots)
		return folders
	})
	// A person who types "src" means the folder at hand; an agent repeats a name that it was told.
	dir, err := s.named(argument, s.Access == AnyFolder, func() []string {
		roots := slices.Concat(s.Indexed(), open(), s.allowed)
		if s.launchErr == nil {
			roots = append(roots, s.launch.Dir)
		}
		return slices.DeleteFunc(roots, func(dir string) bool { return !s.Shows(dir) })
	})
	if err == nil {
		err = s.refusal(argument, dir, s.Access, open)
	}
	if clientErr != nil {
		return "", clientErr
	}
	return dir, err
}

// refusal says why a caller with some access may not open a folder, if it may not.
func (s *Scope) refusal(argument, dir string, access Access, open func() []string) error {
	switch {
	case access == AnyFolder || s.wasGiven(dir):
	case access == GivenFolders:
		return fmt.Errorf("this server does not serve %s; start it with --repo, or add the folder to the allowed_roots setting", argument)
	case !s.inWorkTree(dir) && !withinAny(s.Indexed(), dir) && !withinAny(open(), dir):
		return fmt.Errorf("%s is outside the folders that an agent may open; run `goshawk index` on it once, or add it to the allowed_roots setting", dir)
	}
	return nil
}

// named finds the root that a folder or a project's name stands for.
func (s *Scope) named(name string, folderFirst bool, candidates func() []string) (string, error) {
	dir := resolved(s.absolute(name))
	folderErr := checkFolder(dir)
	isPath := name == "." || name == ".." || name == "~" || strings.ContainsAny(name, "/"+string(filepath.Separator))
	if folderErr == nil && (isPath || folderFirst) {
		return dir, s.forbidden.check(dir)
	}
	roots := candidates()
	// An index may outlive its folder, and must still be found to be deleted.
	matches := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !goesBy(root, name) && (!isPath || root != dir) })
	if len(matches) == 0 {
		matches = slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return filepath.Base(root) != name })
	}
	switch {
	case len(matches) > 0:
		root, err := single(matches, fmt.Sprintf("several projects are called %q", name))
		if err != nil {
			return "", err
		}
		return root, s.forbidden.check(root)
	case folderErr == nil:
		return dir, s.forbidden.check(dir)
	case isPath || len(roots) == 0:
		return "", folderErr
	}
	return "", fmt.Errorf("%q is neither a folder nor a project's name; the known projects are:%s", name, listed(roots))
}

// around returns the nearest indexed ancestor or repository root of a folder, or else the folder.
func (s *Scope) around(start string) (string, error) {
	if !filepath.IsAbs(start) {
		return "", errors.New("the working folder no longer exists")
	}
	indexed := sync.OnceValue(s.Indexed)
	for dir := start; s.forbidden.check(dir) == nil; dir = filepath.Dir(dir) {
		if isRepository(dir) || slices.Contains(indexed(), dir) {
			return dir, nil
		}
	}
	return start, s.forbidden.check(start)
}

// inWorkTree does not count a repository of dotfiles, which would open the whole home folder.
func (s *Scope) inWorkTree(dir string) bool {
	for ; s.forbidden.check(dir) == nil; dir = filepath.Dir(dir) {
		if isRepository(dir) {
			return true
		}
	}
	return false
}

func (s *Scope) clientFolders(clientRoots ClientRoots) ([]string, error) {
	if clientRoots == nil || s.Access == GivenFolders {
		return nil, nil
	}
	given, err := clientRoots()
	var folders []string
	for _, dir := range given {
		if dir = resolved(dir); checkFolder(dir) == nil {
			folders = append(folders, dir)
		}
	}
	return folders, err
}

func (s *Scope) absolute(path string) string {
	if path = settings.ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.WorkDir, path)
}

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the folder %s does not exist", dir)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file; a project is a folder", dir)
	}
	return err
}

// single returns the one distinct root, or an error that lists them all.
func single(roots []string, problem string) (string, error) {
	if slices.ContainsFunc(roots, func(root string) bool { return root != roots[0] }) {
		return "", fmt.Errorf("%s; pass one of these as project (or --repo):%s", problem, listed(roots))
	}
	return roots[0], nil
}

func listed(roots []string) string {
	const most = 20
	roots = slices.Compact(slices.Sorted(slices.Values(roots)))
	if len(roots) > most {
		roots = append(roots[:most], fmt.Sprintf("and %d more, which list_projects shows", len(roots)-most))
	}
	return "\n  " + strings.Join(roots, "\n  ")
}
