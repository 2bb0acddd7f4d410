// Package grep finds the lines that match a pattern. The index nominates files
// and a real regular expression decides, so the answer is that of a plain scan.
package grep

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"goshawk/internal/index"
)

// Query is a search.
type Query struct {
	Pattern            string
	Regexp, IgnoreCase bool
	// WholeWord keeps the matches with no letter, digit or underscore beside them.
	WholeWord bool
	// Admit, if set, chooses the paths to search.
	Admit func(path string) bool
	// Context is how many lines to give on each side of a match.
	Context int
	// Offset and Limit choose which matches to give in full.
	Offset, Limit int
	// MayStop lets a search that would take long to count every match end with the file in which it finds one beyond the page.
	MayStop bool
}

// Check reports what is wrong with the pattern, without needing an index.
func (q Query) Check() error {
	_, err := compile(q)
	return err
}

// Result is the answer to a Query.
type Result struct {
	// Matches is the page that was asked for, by path and then line.
	Matches []Match
	// Files holds every file that matches, by path.
	Files []FileCount
	// Total counts matching lines.
	Total int
	// Unread counts the files that may match but are in neither Files nor Total, as the search stopped before them.
	Unread int
}

// FileCount is the number of matching lines in a file.
type FileCount struct {
	File  index.FileID
	Count int
}

// Match is a matching line. Long lines are cut to MaxLineBytes around the match.
type Match struct {
	// Symbol is the innermost declaration around the line, or the file.
	Symbol        index.Symbol
	Line          int
	Text          string
	Before, After []string
}

// MaxLineBytes is the most that is given of one line.
const MaxLineBytes = 400

// Search returns the lines of a snapshot's files that match.
func Search(ctx context.Context, snapshot *index.Snapshot, query Query) (Result, error) {
	compiled, err := compile(query)
	if err != nil {
		return Result{}, err
	}
	files, err := snapshot.Nominate(ctx, compiled.filter)
	if err != nil {
		return Result{}, err
	}
	if query.Admit != nil {
		files = slices.DeleteFunc(files, func(file index.FileID) bool { return !query.Admit(snapshot.Path(file)) })
	}
	enough := math.MaxInt
	if query.MayStop && takesLong(snapshot, files) {
		enough = query.Offset + query.Limit + 1
	}
	counts, err := count(ctx, snapshot, compiled, files, enough)
	if err != nil {
		return Result{}, err
	}
	result := Result{Unread: len(files) - len(counts)}
	pager := pager{scanner: newScanner(compiled), snapshot: snapshot, query: query}
	for i, n := range counts {
		if n == 0 {
			continue
		}
		if len(pager.matches) < query.Limit && result.Total+n > query.Offset {
			if err := pager.add(files[i], query.Offset-result.Total); err != nil {
				return Result{}, err
			}
		}
		result.Files, result.Total = append(result.Files, FileCount{File: files[i], Count: n}), result.Total+n
	}
	result.Matches = pager.matches
	return result, nil
}

// takesLong reports whether reading some files takes more than a few hundredths of a second.
func takesLong(snapshot *index.Snapshot, files []index.FileID) bool {
	const mostBytes, bytesPerOpening = 128 << 20, 8 << 10
	var work int64
	for _, file := range files {
		work += snapshot.Size(file) + bytesPerOpening
	}
	return work > mostBytes
}

// count returns the number of matching lines in each file, up to the one that makes enough of them.
func count(ctx context.Context, snapshot *index.Snapshot, compiled *pattern, files []index.FileID, enough int) ([]int, error) {
	const filesPerWorker = 16
	counts := make([]int, len(files))
	var found atomic.Int64
	err := index.Parallel(ctx, index.Workers(len(files), filesPerWorker), len(files), func(jobs func(func(int) bool)) error {
		s := newScanner(compiled)
		var buffer []byte
		for i := range jobs {
			text, err := snapshot.Source(files[i], buffer)
			// A file that changed since is newer than the question, and is cited only after a second look.
			if changed, ok := errors.AsType[*index.ChangedError](err); ok {
				text = changed.Text
			} else if err != nil {
				return err
			}
			counts[i] = s.count(text)
			if found.Add(int64(counts[i])) >= int64(enough) {
				break
			}
			if cap(text) > cap(buffer) {
				buffer = text
			}
		}
		return nil
	})
	// Jobs are handed out in order, so every file before the last that was read is counted. How many more are depends on timing.
	for i, n := range counts {
		if enough -= n; enough <= 0 {
			return counts[:i+1], err
		}
	}
	return counts, err
}

// pager collects the page of matches.
type pager struct {
	scanner
	snapshot *index.Snapshot
	query    Query
	buffer   []byte
	matches  []Match
}

// add takes a file's matches, after the first few.
func (p *pager) add(file index.FileID, skip int) (err error) {
	if p.buffer, err = p.snapshot.Source(file, p.buffer); err != nil {
		return err
	}
	text, first := p.buffer, len(p.matches)
	var numbers []int
	number, counted := 1, 0
	for found := range p.lines(text) {
		if skip--; skip >= 0 {
			continue
		}
		number, counted = number+bytes.Count(text[counted:found.start], []byte("\n")), found.start
		numbers = append(numbers, number)
		match := Match{Line: number, Text: p.excerpt(text[found.start:found.end])}
		match.Before, match.After = p.before(text[:found.start]), p.after(text[min(found.end+1, len(text)):])
		if p.matches = append(p.matches, match); len(p.matches) == p.query.Limit {
			break
		}
	}
	for i, decl := range p.snapshot.Outline(file).EnclosingEach(numbers) {
		p.matches[first+i].Symbol = index.Symbol{File: file, Decl: decl}
	}
	return nil
}

// before returns the lines of context that end a text.
func (p *pager) before(text []byte) (lines []string) {
	for len(text) > 0 && len(lines) < p.query.Context {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		text, lines = text[:start], append(lines, p.excerpt(text[start:len(text)-1]))
	}
	slices.Reverse(lines)
	return lines
}

// after returns the lines of context that start a text.
func (p *pager) after(text []byte) (lines []string) {
	for len(text) > 0 && len(lines) < p.query.Context {
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		text, lines = rest, append(lines, p.excerpt(line))
	}
	return lines
}

// excerpt returns a line, or the part of a long one around its first match.
func (p *pattern) excerpt(text []byte) string {
	if len(text) <= MaxLineBytes {
		return string(text)
	}
	start := 0
	if found := p.whole.FindIndex(text); found != nil {
		start = max(0, min(found[0]-MaxLineBytes/4, len(text)-MaxLineBytes))
	}
	end := start + MaxLineBytes
	for start > 0 && !utf8.RuneStart(text[start]) {
		start++
	}
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	excerpt := string(text[start:end])
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(text) {
		excerpt += "…"
	}
	return excerpt
}
