package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"goshawk/internal/settings"
)

// WorkspaceFile lists, in a project's root, the other members of its workspace.
const WorkspaceFile = "goshawk-workspace.toml"

// maxMembers bounds a workspace, each member of which holds mappings and watches.
const maxMembers = 256

// maxMemberPath bounds what a workspace file can put into the notes of every answer.
const maxMemberPath = 512

var errNoConsent = errors.New("it lies outside the project, so it needs the user's consent; they can read " + WorkspaceFile +
	" and run `goshawk workspace allow` in the project")

// Members returns, sorted, the other roots of a project's workspace that the caller may open:
// those that its file lists, and those that the user has linked it with. The notes name the rest.
func (s *Scope) Members(root string, links Links, clientRoots ClientRoots) (members, notes []string, err error) {
	_, _ = s.Launch() // which prepares the scope
	admit := func(given, dir string, access Access, consented bool) {
		err := s.admitMember(root, dir, access, clientRoots)
		if err == nil && !consented {
			err = errNoConsent
		}
		if err != nil {
			notes = append(notes, fmt.Sprintf("the workspace's member %s is left out: %v", given, err))
		} else if dir != root {
			members = append(members, dir)
		}
	}
	listed, err := listedMembers(root)
	if err != nil {
		return nil, nil, err
	}
	linked, err := links.of(root)
	if err != nil {
		return nil, nil, err
	}
	var consents map[string][]string
	if len(listed) > 0 {
		if consents, err = links.consents().read(); err != nil {
			return nil, nil, err
		}
	}
	for _, given := range listed {
		// The file may be a stranger's, so what lies outside needs the user's consent. It also gets indexed,
		// which would open it to agents, so even on the command line it must be what they can open already.
		if dir := resolved(filepath.Join(root, given)); within(root, dir) {
			admit(given, dir, AnyFolder, true)
		} else if !slices.Contains(linked, dir) {
			admit(given, dir, max(s.Access, KnownFolders), slices.Contains(consents[root], dir) || withinAny(s.allowed, dir))
		}
	}
	for _, dir := range linked {
		if !within(dir, root) {
			admit(filepath.Base(dir), resolved(dir), s.Access, true)
		}
	}
	if members = slices.Compact(slices.Sorted(slices.Values(members))); len(members) > maxMembers {
		return nil, nil, fmt.Errorf("the workspace of %s has %d members; the most is %d", root, len(members), maxMembers)
	}
	return members, notes, nil
}

// OuterMembers returns, sorted, the folders outside a project that its workspace file names and could have with the user's consent.
func (s *Scope) OuterMembers(root string) (outer []string, err error) {
	_, _ = s.Launch() // which prepares the scope
	listed, err := listedMembers(root)
	for _, given := range listed {
		if dir := resolved(filepath.Join(root, given)); !within(root, dir) && s.admitMember(root, dir, KnownFolders, nil) == nil {
			outer = append(outer, dir)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(outer))), err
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
