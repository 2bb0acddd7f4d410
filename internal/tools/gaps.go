package tools

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"goshawk/internal/facts"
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
	// Depths says, by language, what is found in the files besides their text.
	Depths map[string]string `json:"depths,omitempty"`
	// Freshness is "fresh", or "pending" while the file waits to be read.
	Freshness string `json:"freshness"`
}

func (c coverage) render(t *Text) {
	t.Linef("%s %s", Place(c.Path), strings.TrimSuffix(c.Status+": "+c.Reason, ": "))
	byDepth := map[string][]string{}
	for _, language := range slices.Sorted(maps.Keys(c.Depths)) {
		byDepth[c.Depths[language]] = append(byDepth[c.Depths[language]], language)
	}
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		t.Linef("  %s: %s", depth, strings.Join(byDepth[depth], " "))
	}
}

func coverageOf(info index.FileInfo) coverage {
	c := coverage{Path: info.Path, Status: partial, Freshness: "fresh"}
	switch {
	case info.Skip != source.NotSkipped:
		c.Status, c.Reason = skipped, skipReason(info.Path, info.Skip)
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

func skipReason(path string, skip source.Skip) string {
	if skip == source.Binary && hasTextName(path) {
		return "binary (it holds NUL bytes; if it is UTF-16 without a byte order mark, set encoding)"
	}
	return skip.String()
}

// hasTextName reports whether a file's name is of some known kind of text.
func hasTextName(path string) bool {
	return lang.Detector{}.Detect(path, nil).ID != "text" || strings.HasSuffix(strings.ToLower(path), ".txt")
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

const namedFlaws = 3

// noteFlaws names the first few flawed files that bear on the answer, and counts the rest.
func (c *Call) noteFlaws(s *index.Snapshot, bears func(index.FileInfo) bool) {
	count := 0
	for _, info := range flawedFiles(s) {
		if !bears(info) {
			continue
		}
		if count++; count <= namedFlaws {
			c.noteFlaw(info)
		}
	}
	if count > namedFlaws {
		c.Notef("%d more files were skipped or read in part; check_index_coverage lists them", count-namedFlaws)
	}
}

// codeGaps are the files from which uses of names may be missing.
type codeGaps struct {
	unread []index.FileID
	partly map[index.FileID]bool
}

func codeGapsOf(s *index.Snapshot) codeGaps {
	type key struct{}
	return index.Memo(s, key{}, func() codeGaps {
		gaps := codeGaps{partly: map[index.FileID]bool{}}
		for _, info := range flawedFiles(s) {
			if file, _ := s.Find(info.Path); info.Gap != facts.Whole {
				gaps.partly[file] = true
			} else if isUnreadText(info) && isSourceName(info.Path) {
				gaps.unread = append(gaps.unread, file)
			}
		}
		return gaps
	})
}

// noteFlawsNaming names the first few flawed files in which a use of some name may have
// been missed. The rest are counted from the index, without being read.
func (c *Call) noteFlawsNaming(ctx context.Context, s *index.Snapshot, name string) error {
	gaps := codeGapsOf(s)
	suspects := gaps.unread
	if len(gaps.partly) > 0 {
		holding, err := s.Nominate(ctx, index.Filter{Literal: name, StartsWord: true, EndsWord: true})
		if err != nil {
			return err
		}
		suspects = slices.Concat(suspects, slices.DeleteFunc(holding, func(file index.FileID) bool { return !gaps.partly[file] }))
	}
	named := 0
	for i, file := range suspects {
		if named == namedFlaws {
			c.Notef("up to %d more files that were skipped or read in part may use it; check_index_coverage lists them", len(suspects)-i)
			break
		}
		if !gaps.partly[file] || bytes.Contains(s.Text(file), []byte(name)) {
			c.noteFlaw(s.File(file))
			named++
		}
	}
	return nil
}

// noteIfNoFile tells filters that leave nothing to look in from a search that found nothing.
func (c *Call) noteIfNoFile(s *index.Snapshot, admit func(path string) bool) {
	for file := range index.FileID(s.Len()) {
		if admit(s.Path(file)) {
			return
		}
	}
	if s.Complete() {
		c.Notef("no file was searched: the project has none that .gitignore and the ignore setting leave in, or none passes the path filters (paths are relative to the root)")
	}
}

// noteFlaw names a file if it is not wholly indexed.
func (c *Call) noteFlaw(info index.FileInfo) {
	if file := coverageOf(info); file.Status != indexed {
		c.Notef("%s is %s: %s", file.Path, file.Status, file.Reason)
	}
}
