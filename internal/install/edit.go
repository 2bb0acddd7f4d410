package install

import (
	"errors"
	"slices"
)

// fileEdit brings one owner's parts in one file to those that are wanted.
type fileEdit struct {
	owner  string
	wanted []part
	// unrecorded parts are removed if they are there, although the record lacks them.
	unrecorded []part
	// linked is set if a link leads to the file, which must then stay.
	linked bool

	content content
	record  fileRecord
	// kept are the parts in whose place stands something that is not ours.
	kept []part
}

func (e *fileEdit) run() error {
	e.record.Existed = e.record.Existed || e.linked && e.record.Parts == nil
	before := e.record
	before.Parts, e.record.Parts = slices.Clone(before.Parts), slices.Clone(before.Parts)
	start := e.content
	if err := e.removeUnwanted(); err != nil {
		return err
	}
	for _, p := range e.wanted {
		earlier := e.content
		if err := e.put(p); err != nil {
			return err
		}
		// A part that was there already is no piece of the original.
		if e.content == earlier && e.recorded(p) >= 0 && !slices.ContainsFunc(before.Parts, p.samePlace) {
			before.Parts = append(before.Parts, p)
		}
	}
	switch {
	case len(e.record.Parts) > 0:
		original := start
		if len(before.Parts) > 0 {
			original = before.restored(before.stripped(start))
		}
		e.record.remember(e.content, original)
	case e.content != start:
		e.content = e.record.restored(e.content)
	}
	return nil
}

func (e *fileEdit) recorded(p part) int { return slices.IndexFunc(e.record.Parts, p.samePlace) }

func (e *fileEdit) removeUnwanted() error {
	for i, p := range slices.Backward(e.record.Parts) {
		if !slices.Contains(p.Owners, e.owner) || slices.ContainsFunc(e.wanted, p.samePlace) {
			continue
		}
		if e.record.Parts[i].Owners = without(p.Owners, e.owner); len(p.Owners) > 1 {
			continue
		}
		if _, err := e.take(p, p.remove, p.Text); err != nil {
			return err
		}
	}
	e.record.Parts = slices.DeleteFunc(e.record.Parts, func(p part) bool { return len(p.Owners) == 0 })
	for _, p := range slices.Backward(e.unrecorded) {
		if e.recorded(p) < 0 {
			if _, err := e.take(p, p.remove, ""); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *fileEdit) put(p part) error {
	i, old := e.recorded(p), part{}
	if i >= 0 {
		old = e.record.Parts[i]
	}
	if ours, err := e.take(p, p.put, old.Text); !ours {
		return err
	}
	p.File, p.Owners = "", append(without(old.Owners, e.owner), e.owner)
	if slices.Sort(p.Owners); i >= 0 {
		e.record.Parts[i] = p
	} else {
		e.record.Parts = append(e.record.Parts, p)
	}
	return nil
}

// take makes a step's result the content, unless the step finds the part's place taken.
func (e *fileEdit) take(p part, step func(content, string) (content, error), recorded string) (done bool, err error) {
	next, err := step(e.content, recorded)
	switch {
	case errors.Is(err, errNotOurs):
		if !p.commonplace {
			e.kept = append(e.kept, p)
		}
		return false, nil
	case err != nil:
		return false, err
	}
	e.content = next
	return true, nil
}
