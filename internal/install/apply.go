package install

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/sealed"
)

// Change is what a plan does to one file.
type Change struct {
	Path    string
	Clients []string

	before, after content
	// entries is the text of our entries in the file, as they were and will be.
	entries string
}

// Changes returns them by path.
func (p *Plan) Changes() (changes []Change) {
	for _, file := range slices.Sorted(maps.Keys(p.changes)) {
		if change := p.changes[file]; change.before != change.after {
			changes = append(changes, change)
		}
	}
	return changes
}

// Action is create, change or remove.
func (c Change) Action() string {
	switch {
	case !c.before.exists:
		return "create"
	case !c.after.exists:
		return "remove"
	}
	return "change"
}

// Apply makes the changes and stores the record. A file that cannot be written does not hold up the others.
func (p *Plan) Apply() error {
	if len(p.record.Files) > 0 {
		if err := p.makeFolder(p.machine.DataDir); err != nil {
			return err
		}
	}
	var errs []error
	for _, change := range p.Changes() {
		if err := p.write(change); err != nil {
			errs = append(errs, fmt.Errorf("%s could not be changed: %w", change.Path, err))
			if p.record.Files[change.Path] = p.stored.Files[change.Path]; p.stored.Files[change.Path].Parts == nil {
				delete(p.record.Files, change.Path)
			}
		}
	}
	return errors.Join(append(errs, p.saveRecord())...)
}

func (p *Plan) write(change Change) error {
	if now, err := readContent(change.Path); err != nil || now != change.before {
		return errors.Join(errors.New("another program has just changed it; try again"), err)
	}
	dir := filepath.Dir(change.Path)
	if !change.after.exists {
		if filepath.Base(dir) == serverName {
			p.record.Folders = append(p.record.Folders, dir)
		}
		return os.Remove(change.Path)
	}
	// A user's settings come to hold keys; a project's are shared.
	mode := fs.FileMode(0o600)
	if p.machine.Project != "" {
		mode = 0o644
	} else if strings.HasPrefix(change.after.text, "#!") {
		mode = 0o700
	}
	if err := p.makeFolder(dir); err != nil {
		return err
	}
	return replaceFile(change.Path, change.after.text, mode)
}

func (p *Plan) makeFolder(dir string) error {
	dir = target(dir)
	for missing := dir; !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		p.record.Folders = append(p.record.Folders, missing)
	}
	if p.machine.Project != "" && dir != target(p.machine.DataDir) {
		return os.MkdirAll(dir, 0o755)
	}
	return os.MkdirAll(dir, 0o700)
}

// saveRecord also removes the folders that are left empty, and the record itself once nothing is installed.
func (p *Plan) saveRecord() error {
	file, needed := target(p.machine.recordFile()), len(p.record.Files) > 0
	if !needed {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	var left []string
	for _, dir := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(p.record.Folders)))) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && (needed && dir == filepath.Dir(file) || os.Remove(dir) != nil) {
			left = append(left, dir)
		}
	}
	if p.record.Folders = left; !needed {
		return nil
	}
	text, err := sealed.Marshal(p.record)
	if stored, _ := readContent(file); err != nil || stored.text == string(text) {
		return err
	}
	return replaceFile(file, string(text), 0o600)
}
