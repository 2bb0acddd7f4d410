package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"goshawk/internal/index"
	"goshawk/internal/settings"
)

// WorkspaceFile lists, in a project's root, the other members of its workspace.
const WorkspaceFile = "goshawk-workspace.toml"

// maxMembers bounds a workspace, each member of which holds mappings and watches.
const maxMembers = 256

// maxMemberPath bounds what a workspace file can put into the notes of every answer.
const maxMemberPath = 512

// Members returns, sorted, the other roots of a project's workspace that the caller may open:
// those that its file lists, and those that the user has linked it with. The notes name the rest.
func (s *Scope) Members(root string, links Links, clientRoots ClientRoots) (members, notes []string, err error) {
	_, _ = s.Launch() // which prepares the scope
	admit := func(given, dir string, access Access) {
		if err := s.admitMember(root, dir, access, clientRoots); err != nil {
			notes = append(notes, fmt.Sprintf("the workspace's member %s is left out: %v", given, err))
		} else if dir != root {
			members = append(members, dir)
		}
	}
	listed, err := listedMembers(root)
	if err != nil {
		return nil, nil, err
	}
	for _, given := range listed {
		// The file may be a stranger's. What it names gets indexed, which would open that folder to
		// agents, so even on the command line it may name only what they can open already.
		if dir := resolved(filepath.Join(root, given)); within(root, dir) {
			admit(given, dir, AnyFolder)
		} else {
			admit(given, dir, max(s.Access, KnownFolders))
		}
	}
	linked, err := links.of(root)
	if err != nil {
		return nil, nil, err
	}
	for _, dir := range linked {
		if !within(dir, root) {
			admit(filepath.Base(dir), resolved(dir), s.Access)
		}
	}
	if members = slices.Compact(slices.Sorted(slices.Values(members))); len(members) > maxMembers {
		return nil, nil, fmt.Errorf("the workspace of %s has %d members; the most is %d", root, len(members), maxMembers)
	}
	return members, notes, nil
}

func (s *Scope) admitMember(root, dir string, access Access, clientRoots ClientRoots) error {
	var clientErr error
	refusal := s.refusal(dir, dir, access, func() (open []string) {
		open, clientErr = s.clientFolders(clientRoots)
		return open
	})
	switch {
	case refusal != nil && access == GivenFolders: // which tells a stranger nothing of the folder
		return errors.New("this server does not serve it; add it to the allowed_roots setting")
	case dir != root && within(dir, root):
		return fmt.Errorf("%s holds the project itself", dir)
	}
	for _, err := range [...]error{clientErr, checkFolder(dir), s.forbidden.check(dir)} {
		if err != nil {
			return err
		}
	}
	return refusal
}

// Targets returns the roots that names or folders stand for, as members of a project's workspace. "*" is every indexed project.
func (s *Scope) Targets(root string, given []string, clientRoots ClientRoots) (targets []string, err error) {
	for _, name := range given {
		if name == "*" {
			targets = append(targets, slices.DeleteFunc(s.Indexed(), func(dir string) bool {
				return within(root, dir) || s.admitMember(root, dir, s.Access, clientRoots) != nil
			})...)
			continue
		}
		target, err := s.argument(name, clientRoots)
		if err == nil {
			err = s.admitMember(root, target, s.Access, clientRoots)
		}
		if err != nil {
			return nil, err
		}
		if target != root {
			targets = append(targets, target)
		}
	}
	if targets = slices.Compact(slices.Sorted(slices.Values(targets))); len(targets) > maxMembers {
		return nil, fmt.Errorf("a workspace has at most %d members", maxMembers)
	}
	return targets, nil
}

// listedMembers returns the folders in a project's workspace file, with its patterns expanded.
func listedMembers(root string) (folders []string, err error) {
	file := filepath.Join(root, WorkspaceFile)
	patterns, err := settings.ReadList(file, "members")
	if len(patterns) > maxMembers {
		err = fmt.Errorf("%s: a workspace has at most %d members", file, maxMembers)
	}
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		if len(pattern) > maxMemberPath {
			return nil, fmt.Errorf("%s: a member's path has at most %d bytes", file, maxMemberPath)
		}
		if filepath.IsAbs(pattern) {
			return nil, fmt.Errorf("%s: write the member %q relative to this file", file, pattern)
		}
		parent, last := filepath.Split(filepath.Clean(pattern))
		if last != "*" {
			folders = append(folders, pattern)
			continue
		}
		if !within(root, resolved(filepath.Join(root, parent))) {
			return nil, fmt.Errorf("%s: %q: a pattern may only match folders beneath this file", file, pattern)
		}
		entries, _ := os.ReadDir(filepath.Join(root, parent)) // a folder that is not there has no members yet
		for _, entry := range entries {
			if entry.IsDir() && entry.Name()[0] != '.' {
				folders = append(folders, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return folders, nil
}

// Links is the user's record of which projects were linked with target_projects: one JSON
// object in the data folder, from a root to its targets. A link counts at both its ends.
type Links struct{ DataDir string }

func (l Links) file() string { return filepath.Join(l.DataDir, "workspaces.json") }

func (l Links) read() (map[string][]string, error) {
	all := map[string][]string{}
	data, err := os.ReadFile(l.file())
	if _, unreachable := errors.AsType[*fs.PathError](err); unreachable && !isFile(l.file()) {
		return all, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w); mend it, or delete it to forget every target_projects", l.file(), err)
	}
	return maps.Collect(maps.All(all)), nil // "null" leaves no map
}

func isFile(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (l Links) of(root string) ([]string, error) {
	all, err := l.read()
	linked := all[root]
	for other, targets := range all {
		if slices.Contains(targets, root) {
			linked = append(linked, other)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(linked))), err
}

// Set makes some roots the only ones that a project is linked with.
func (l Links) Set(root string, targets []string) error {
	if err := os.MkdirAll(l.DataDir, 0o700); err != nil {
		return err
	}
	lock := flock.New(l.file() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	all, err := l.read()
	if err != nil {
		return err
	}
	for other := range all {
		all[other] = slices.DeleteFunc(all[other], func(target string) bool { return target == root })
	}
	all[root] = targets
	maps.DeleteFunc(all, func(_ string, targets []string) bool { return len(targets) == 0 })
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return index.WriteFile(l.file(), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
