package index

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"goshawk/internal/facts"
)

// NominateNames is Nominate for the files in which a declaration's name may pass a filter.
// It searches their names as one text, which costs far less than their outlines.
func (s *Snapshot) NominateNames(ctx context.Context, filter Filter) ([]FileID, error) {
	const filesPerWorker = 64
	files, err := s.Nominate(ctx, filter)
	if err != nil || filter.passes(nil) {
		return files, err
	}
	err = Parallel(ctx, Workers(len(files), filesPerWorker), len(files), func(jobs func(func(int) bool)) (err error) {
		var names []byte
		for i := range jobs {
			c, row := s.contentOf(files[i])
			if names, err = facts.Strings(names, c.facts.at(row)); err != nil {
				panic(damage(err.Error()))
			}
			if !filter.passes(names) {
				files[i] = noFile
			}
		}
		return nil
	})
	return slices.DeleteFunc(files, func(file FileID) bool { return file == noFile }), err
}

// passes reports whether a text holds the literals of a filter.
func (f Filter) passes(text []byte) bool {
	passes := func(part Filter) bool { return part.passes(text) }
	fails := func(part Filter) bool { return !part.passes(text) }
	return f.mayStandIn(text) && !slices.ContainsFunc(f.All, fails) && (len(f.Any) == 0 || slices.ContainsFunc(f.Any, passes))
}

func (f Filter) mayStandIn(text []byte) bool {
	switch {
	case f.Literal == "":
		return true
	case !f.Folded:
		return NewNeedle(f.Literal).Index(text) >= 0
	case utf8.RuneCount(text) < len(text) || utf8.RuneCountInString(f.Literal) < len(f.Literal):
		return true // beyond ASCII, lowering is not folding
	}
	return NewNeedle(strings.ToLower(f.Literal)).Index(bytes.ToLower(text)) >= 0
}
