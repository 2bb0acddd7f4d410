package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"goshawk/internal/wholefile"
)

// Links is the user's record, in the data folder, of which projects may be asked together.
type Links struct{ DataDir string }

// targets holds what was linked with target_projects. A link counts at both its ends.
func (l Links) targets() rootLists { return rootLists(filepath.Join(l.DataDir, "workspaces.json")) }

// consents holds the members outside a project that its workspace file may name.
func (l Links) consents() rootLists {
	return rootLists(filepath.Join(l.DataDir, "workspace-consents.json"))
}

func (l Links) of(root string) ([]string, error) {
	all, err := l.targets().read()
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
	return l.targets().update(func(all map[string][]string) {
		for other := range all {
			all[other] = slices.DeleteFunc(all[other], func(target string) bool { return target == root })
		}
		all[root] = targets
	})
}

// Allow makes some roots the only ones outside a project that its workspace file may name.
func (l Links) Allow(root string, members []string) error {
	return l.consents().update(func(all map[string][]string) { all[root] = members })
}

// rootLists is a file with one JSON object, from a root to other roots.
type rootLists string

func (file rootLists) read() (map[string][]string, error) {
	all := map[string][]string{}
	data, err := os.ReadFile(string(file))
	if _, unreachable := errors.AsType[*fs.PathError](err); unreachable && !exists(string(file)) {
		return all, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w); mend it, or delete it to forget the workspaces in it", file, err)
	}
	return maps.Collect(maps.All(all)), nil // "null" leaves no map
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (file rootLists) update(change func(map[string][]string)) error {
	if err := os.MkdirAll(filepath.Dir(string(file)), 0o700); err != nil {
		return err
	}
	lock := flock.New(string(file) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	all, err := file.read()
	if err != nil {
		return err
	}
	change(all)
	maps.DeleteFunc(all, func(_ string, roots []string) bool { return len(roots) == 0 })
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return wholefile.Write(string(file), wholefile.From(bytes.NewReader(data)))
}
