package source

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ErrOutside reports a path that leads out of the root.
var ErrOutside = errors.New("outside the project")

// CleanPath turns a path as a user gives it (absolute, a file: URL, with "./"
// or backslashes) into one relative to root, with "/". The root itself is "".
func CleanPath(root, given string) (string, error) {
	if strings.ContainsRune(given, 0) {
		return "", fmt.Errorf("path %q holds a NUL character", given)
	}
	file := given
	if link, err := url.Parse(given); err == nil && link.Scheme == "file" && link.Host == "" {
		file = link.Path
		if filepath.VolumeName(strings.TrimPrefix(file, "/")) != "" {
			file = file[1:]
		}
	}
	file = strings.ReplaceAll(file, `\`, "/")
	if filepath.IsAbs(file) {
		file = relativeTo(root, file)
	}
	file = path.Clean(file)
	if hasDrive := len(file) > 2 && file[1:3] == ":/"; hasDrive || !isInside(file) {
		return "", fmt.Errorf("path %q is %w; give a path inside %s", given, ErrOutside, root)
	}
	if file == "." {
		return "", nil
	}
	return file, nil
}

// relativeTo also sees through links on the way to the root, such as /tmp on macOS.
// It returns a file that is not under the root as it is.
func relativeTo(root, file string) string {
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return file // a root that is not on disk, as on a team server, is no reason to look at any folder
	}
	for folder := filepath.Clean(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved == root {
			return relativeTo(folder, file)
		}
	}
	return file
}

// Respell returns the listed path that looks like a clean one but has other bytes, if just one does:
// its accents are composed otherwise, or it holds a backslash or bytes that are not UTF-8.
func (f *Folder) Respell(file string) (listed string, found bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.listing == nil {
		return "", false
	}
	return f.listing.Respell(file)
}

// Respell is [Folder.Respell] for one listing.
func (l *Listing) Respell(file string) (listed string, found bool) {
	looks := func(file string) string { return norm.NFC.String(string([]rune(strings.ReplaceAll(file, `\`, "/")))) }
	wanted := looks(file)
	for i := range l.Entries {
		other := l.Entries[i].Path
		if strings.ContainsFunc(other, func(r rune) bool { return r >= utf8.RuneSelf || r == '\\' }) && looks(other) == wanted {
			if found {
				return "", false
			}
			listed, found = other, true
		}
	}
	return listed, found
}

// isInside reports whether a path is relative and has no ".." in it.
func isInside(file string) bool {
	for part := range strings.SplitSeq(file, "/") {
		if part == "" || part == ".." {
			return false
		}
	}
	return !strings.ContainsRune(file, 0)
}

// Parent returns the folder of a path; "" is the root.
func Parent(file string) string { return file[:max(0, strings.LastIndexByte(file, '/'))] }

// SharedFolders counts the leading folders that two paths have in common.
func SharedFolders(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return strings.Count(a[:n], "/")
}
