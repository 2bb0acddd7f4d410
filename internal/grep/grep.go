// Package grep finds the lines that match a pattern. The index nominates files
// and a real regular expression decides, so the answer is that of a plain scan.
package grep

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"goshawk/internal/index"
)

// Query is a search.
type Query struct {
	Pattern            string
	Regexp, IgnoreCase bool
	// Admit, if set, chooses the paths to search.
	Admit func(path string) bool
	// Context is how many lines to give on each side of a match.
	Context int
	// Offset and Limit choose which matches to give in full.
	Offset, Limit int
}

// Check reports what is wrong with the pattern, without needing an index.
func (q Query) Check() error {
	_, err := compile(q.Pattern, q.Regexp, q.IgnoreCase)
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
	compiled, err := compile(query.Pattern, query.Regexp, query.IgnoreCase)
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
	counts, err := count(ctx, snapshot, compiled, files)
	if err != nil {
		return Result{}, err
	}
	var result Result
	pager := pager{scanner: scanner{pattern: compiled}, snapshot: snapshot, query: query}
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

// count returns the number of matching lines in each file.
func count(ctx context.Context, snapshot *index.Snapshot, compiled *pattern, files []index.FileID) ([]int, error) {
	const filesPerWorker = 16
	counts := make([]int, len(files))
	return counts, index.Parallel(ctx, index.Workers(len(files), filesPerWorker), len(files), func(jobs func(func(int) bool)) error {
		s := scanner{pattern: compiled}
		var buffer []byte
		for i := range jobs {
			text, err := snapshot.Source(files[i], buffer)
			// A file that changed since is newer than the question, and is cited only after a second look.
			if changed, ok := errors.AsType[*index.ChangedError](err); ok {
				text = changed.Text
			} else if err != nil {
				return err
			}
			for range s.lines(text) {
				counts[i]++
			}
			if cap(text) > cap(buffer) {
				buffer = text
			}
		}
		return nil
	})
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
	for found := range p.lines(text) {
		if skip--; skip >= 0 {
			continue
		}
		numbers = append(numbers, found.number)
		match := Match{Line: found.number, Text: p.excerpt(text[found.start:found.end])}
		for start := found.start; start > 0 && len(match.Before) < p.query.Context; {
			end := start - 1
			start = bytes.LastIndexByte(text[:end], '\n') + 1
			match.Before = append(match.Before, p.excerpt(text[start:end]))
		}
		slices.Reverse(match.Before)
		for after := range bytes.Lines(text[min(found.end+1, len(text)):]) {
			if len(match.After) >= p.query.Context {
				break
			}
			match.After = append(match.After, p.excerpt(bytes.TrimSuffix(after, []byte("\n"))))
		}
		if p.matches = append(p.matches, match); len(p.matches) == p.query.Limit {
			break
		}
	}
	for i, decl := range p.snapshot.Outline(file).EnclosingEach(numbers) {
		p.matches[first+i].Symbol = index.Symbol{File: file, Decl: decl}
	}
	return nil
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
