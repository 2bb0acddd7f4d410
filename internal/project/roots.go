package project

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"goshawk/internal/settings"
	"goshawk/internal/source"
)

// Name returns the name of the project at a root: its absolute path with separators as "-".
func Name(root string) string {
	return strings.ReplaceAll(strings.Replace(filepath.ToSlash(root), ":/", "/", 1), "/", "-")
}

// goesBy reports whether a name is a root's whole name, with or without its leading "-".
func goesBy(root, name string) bool {
	return strings.TrimPrefix(Name(root), "-") == strings.TrimPrefix(name, "-")
}

// forbidden lists the folders that are never roots, with links resolved.
type forbidden struct {
	home string
	// exact folders are refused, and trees with all that is below them.
	exact, trees []string
}

func newForbidden(private []string) *forbidden {
	f := &forbidden{home: resolved(settings.Home())}
	f.trees = slices.Concat(private, []string{"/etc", "/proc", "/sys", "/dev", "/boot", "/run/secrets", "/usr/local/etc"})
	if windows := os.Getenv("SystemRoot"); windows != "" {
		f.trees = append(f.trees, windows)
	}
	for _, name := range []string{".config", ".local", ".local/share", "Library", "AppData", "AppData/Roaming"} {
		f.exact = append(f.exact, resolved(filepath.Join(f.home, name)))
	}
	for _, name := range []string{".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store",
		".config/gcloud", ".config/gh", ".local/share/keyrings", "Library/Keychains"} {
		f.trees = append(f.trees, filepath.Join(f.home, name))
	}
	for i, tree := range f.trees {
		f.trees[i] = resolved(tree)
	}
	return f
}

// check says why a folder may not be a root, if it may not.
func (f *forbidden) check(dir string) error {
	var reason string
	switch {
	case filepath.Dir(dir) == dir:
		reason = "is the top of the file system"
	case within(f.home, dir) && within(dir, f.home):
		reason = "is the home folder"
	// Build machines often put a scratch home inside the checkout.
	case within(dir, f.home) && !isRepository(dir):
		reason = "holds the home folder"
	case slices.Contains(f.exact, dir), withinAny(f.trees, dir), source.MarksKeyFiles(filepath.Base(dir)),
		slices.ContainsFunc(strings.Split(filepath.ToSlash(dir), "/"), holdsCredentials):
		reason = "holds system configuration or credentials"
	default:
		return nil
	}
	return fmt.Errorf("%s %s, so it is never a project root; name the project's own folder", dir, reason)
}

func holdsCredentials(name string) bool {
	return name == ".ssh" || name == ".gnupg" || name == ".aws" || name == ".git"
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// resolved follows the links in a path that exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}

// within reports whether dir is top or below it. Both are clean and absolute.
func within(top, dir string) bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		top, dir = strings.ToLower(top), strings.ToLower(dir)
	}
	const separator = string(filepath.Separator)
	return dir == top || strings.HasPrefix(dir, strings.TrimSuffix(top, separator)+separator)
}

func withinAny(tops []string, dir string) bool {
	return slices.ContainsFunc(tops, func(top string) bool { return within(top, dir) })
}
