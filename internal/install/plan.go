package install

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Plan is a set of changes that are not yet on disk.
type Plan struct {
	// Notes say what was kept because it is the user's, and what the user must still do.
	Notes []string
	// Failures say why a client or a file was left alone.
	Failures []string

	machine Machine
	// stored is the record on disk, and record what it will be.
	stored, record record
	// changes are by path, with links followed.
	changes map[string]Change
}

// NewPlan returns one that changes nothing yet.
func NewPlan(m Machine) (*Plan, error) {
	stored, err := loadRecord(m)
	p := &Plan{machine: m, stored: stored, record: stored, changes: map[string]Change{}}
	p.record.Files, p.record.Hooks = maps.Clone(stored.Files), slices.Clone(stored.Hooks)
	return p, err
}

func (p *Plan) owner(c Client) string {
	if p.machine.Project != "" {
		return c.Name + " in " + p.machine.Project
	}
	return c.Name
}

// Installed reports whether the record has the client.
func (p *Plan) Installed(c Client) bool { return p.stored.has(p.owner(c)) }

// HasHooks reports whether the client was last installed with hooks.
func (p *Plan) HasHooks(c Client) bool { return slices.Contains(p.stored.Hooks, p.owner(c)) }

// Found reports whether the client is on the machine and has a place there. Folders of our own making prove nothing.
func (p *Plan) Found(c Client) bool {
	m := p.machine
	isSign := func(path string) bool { return exists(path) && !slices.Contains(p.stored.Folders, target(path)) }
	return len(c.parts(m, false)) > 0 &&
		(slices.ContainsFunc(strings.Fields(c.commands), m.OnPath) || slices.ContainsFunc(m.within(c).paths(cmp.Or(c.signs, "$D")), isSign))
}

// Install gives a client all of its parts, or none if one of its files cannot be changed.
func (p *Plan) Install(c Client, withHooks bool) {
	wanted := c.parts(p.machine, withHooks)
	if len(wanted) == 0 {
		p.Failures = append(p.Failures, c.Name+": "+c.whyNoPlace(p.machine))
		return
	}
	changes, files, notes, failures := maps.Clone(p.changes), maps.Clone(p.record.Files), len(p.Notes), len(p.Failures)
	if p.reconcile(c, wanted, nil); len(p.Failures) > failures {
		p.changes, p.record.Files, p.Notes = changes, files, p.Notes[:notes]
		return
	}
	if p.record.Hooks = without(p.record.Hooks, p.owner(c)); withHooks {
		p.record.Hooks = append(p.record.Hooks, p.owner(c))
		slices.Sort(p.record.Hooks)
	}
	if c.Advice != "" && p.machine.Project == "" {
		p.Notes = append(p.Notes, c.Name+": "+c.Advice)
	}
}

func (c Client) whyNoPlace(m Machine) string {
	if m.Project != "" {
		return "it has no settings file for a project; leave out --project"
	}
	if strings.HasPrefix(c.server.file, "windows:") {
		return "it runs only on Windows"
	}
	places := strings.NewReplacer("?", "", " | ", " or ", "$APPS", m.variable("APPS")).Replace(c.server.file)
	return "its settings file was not found; it is sought at " + places
}

// Uninstall removes a client's parts, but for those that another client has too.
func (p *Plan) Uninstall(c Client) {
	var unrecorded []part
	if !p.Installed(c) {
		unrecorded = c.parts(p.machine, true)
	}
	p.reconcile(c, nil, unrecorded)
	p.record.Hooks = without(p.record.Hooks, p.owner(c))
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
}

// reconcile makes wanted the client's only parts.
func (p *Plan) reconcile(c Client, wanted, unrecorded []part) {
	byFile := map[string]*fileEdit{}
	editOf := func(file string) *fileEdit {
		byFile[file] = cmp.Or(byFile[file], &fileEdit{owner: p.owner(c)})
		return byFile[file]
	}
	for _, file := range p.record.filesOf(p.owner(c)) {
		editOf(file)
	}
	for _, part := range wanted {
		e := editOf(target(part.File))
		e.wanted, e.linked = append(e.wanted, part), isLink(part.File)
	}
	for _, part := range unrecorded {
		e := editOf(target(part.File))
		e.unrecorded, e.linked = append(e.unrecorded, part), isLink(part.File)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if err := p.edit(c, file, byFile[file]); err != nil {
			p.Failures = append(p.Failures, fmt.Sprintf("%s: %s was left alone: %v", c.Name, file, err))
		}
	}
}

func (p *Plan) edit(c Client, file string, e *fileEdit) error {
	if root := p.machine.Project; root != "" && !strings.HasPrefix(file, target(root)+string(filepath.Separator)) {
		return errors.New("a link in the project leads to it, and it lies outside")
	}
	change, known := p.changes[file]
	if !known {
		before, err := readContent(file)
		if err != nil {
			return err
		}
		change = Change{Path: file, before: before, after: before}
	}
	e.content, e.record = change.after, p.record.Files[file]
	change.entries += entriesOf(slices.Concat(e.wanted, e.unrecorded, e.record.Parts))
	if err := e.run(); err != nil {
		return err
	}
	if e.content != change.after {
		if err := checkWritable(file); err != nil {
			return err
		}
		change.after, change.Clients = e.content, append(slices.Clone(change.Clients), c.Name)
	}
	p.changes[file] = change
	if p.record.Files[file] = e.record; len(e.record.Parts) == 0 {
		delete(p.record.Files, file)
	}
	for _, kept := range e.kept {
		p.Notes = append(p.Notes, fmt.Sprintf("%s: kept %s, which is not as goshawk install wrote it", c.Name, strings.TrimPrefix(kept.String()+" in "+file, " in ")))
	}
	return nil
}
