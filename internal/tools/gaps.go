package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/grep"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/source"
)

// The statuses of a path.
const (
	indexed  = "indexed"
	partial  = "partial"
	skipped  = "skipped"
	excluded = "excluded"
	missing  = "missing"
)

const undecodable = "some bytes are not valid in the encoding and were replaced (set encoding in goshawk.toml)"

// coverage says how much of one path the index holds.
type coverage struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	Reason string `json:"reason"`
	// Freshness is "fresh", or "pending" while the file waits to be read.
	Freshness string `json:"freshness"`
}

func (c coverage) render(t *Text) {
	t.Linef("%s %s", Place(c.Path), strings.TrimSuffix(c.Status+": "+c.Reason, ": "))
}

func coverageOf(info index.FileInfo) coverage {
	c := coverage{Path: info.Path, Status: partial, Freshness: "fresh"}
	switch {
	case info.Skip != source.NotSkipped:
		c.Status, c.Reason = skipped, info.Skip.String()
	case info.Pending:
		c.Reason, c.Freshness = "not read yet", "pending"
	case info.Undecodable:
		c.Reason = undecodable
	case info.Gap != facts.Whole:
		c.Reason = fmt.Sprintf("%v (from line %d); all its text is searchable, but declarations and calls may be missing", info.Gap, max(info.GapLine, 1))
	default:
		c.Status = indexed
	}
	return c
}

// flawedFiles returns the files that were skipped or only partly understood.
func flawedFiles(s *index.Snapshot) []index.FileInfo {
	type key struct{}
	return index.Memo(s, key{}, func() (flawed []index.FileInfo) {
		for file := range index.FileID(s.Len()) {
			if info := s.File(file); info.Skip != source.NotSkipped || info.Undecodable || info.Gap != facts.Whole {
				flawed = append(flawed, info)
			}
		}
		return flawed
	})
}

// isUnreadText reports whether a file that may well hold code was skipped.
func isUnreadText(info index.FileInfo) bool {
	return info.Skip == source.TooLarge || info.Skip == source.Unreadable ||
		info.Skip == source.Binary && isSourceName(info.Path)
}

// isSourceName tells a program that was saved oddly from a picture.
func isSourceName(path string) bool {
	language := lang.Detector{}.Detect(path, nil)
	return language.Category == lang.Code
}

// noteFlaws names the first few flawed files that bear on the answer, and counts the rest.
func (c *Call) noteFlaws(s *index.Snapshot, bears func(index.FileInfo) bool) {
	const named = 3
	count := 0
	for _, info := range flawedFiles(s) {
		if !bears(info) {
			continue
		}
		if count++; count <= named {
			c.noteFlaw(info)
		}
	}
	if count > named {
		c.Notef("%d more files were skipped or read in part; check_index_coverage lists them", count-named)
	}
}

// noteFlawsNaming names the flawed files in which a use of some name may have been missed.
func (c *Call) noteFlawsNaming(ctx context.Context, s *index.Snapshot, name string) error {
	if len(flawedFiles(s)) == 0 {
		return nil
	}
	gapped := map[string]bool{}
	for _, info := range flawedFiles(s) {
		gapped[info.Path] = info.Gap != facts.Whole
	}
	found, err := grep.Search(ctx, s, grep.Query{Pattern: name, Admit: func(path string) bool { return gapped[path] }})
	c.noteFlaws(s, func(info index.FileInfo) bool {
		return isUnreadText(info) && isSourceName(info.Path) ||
			slices.ContainsFunc(found.Files, func(f grep.FileCount) bool { return s.Path(f.File) == info.Path })
	})
	return err
}

// noteFlaw names a file if it is not wholly indexed.
func (c *Call) noteFlaw(info index.FileInfo) {
	if file := coverageOf(info); file.Status != indexed {
		c.Notef("%s is %s: %s", file.Path, file.Status, file.Reason)
	}
}
