package tools

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"goshawk/internal/grep"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

func searchCodeTool() *Tool {
	return define(Tool{
		Name:    "search_code",
		Summary: "Find exact text or a regex, like grep, with the symbol around each match. file_pattern is a glob, path_filter a regex.",
		Details: "It gives the lines that a scan of every file would, by path and line. Regular expressions are RE2's and match within one line; " +
			`\w, \s and \b know only ASCII. ` +
			"Without limit, a search for lines that would read over 128 MB stops when its page is full, and sets total_is_lower_bound.",
		Verb: Verb{Usage: "grep PATTERN [PATH...]", Operands: []string{"pattern", "paths"},
			Example: "goshawk grep -w ErrTimeout net/http\ngoshawk grep -E 'TODO|FIXME' -g '*.go'"},
	}, searchCode)
}

type searchCodeArguments struct {
	Pattern     string   `arg:"pattern,required" help:"text to find"`
	Regex       bool     `arg:"regex" short:"E" help:"read the pattern as a regular expression"`
	IgnoreCase  bool     `arg:"ignore_case" short:"i" help:"match any letter case"`
	WholeWord   bool     `arg:"whole_word,unlisted" short:"w" help:"match only where no letter, digit or _ of ASCII adjoins"`
	Paths       []string `arg:"paths,unlisted" help:"files and folders to search; the whole project if left out"`
	FilePattern string   `arg:"file_pattern" short:"g" help:"glob that paths must match, such as *.go or src/**/*.ts; a leading ! excludes; join several with commas"`
	PathFilter  string   `arg:"path_filter" help:"regular expression that paths must match"`
	Mode        string   `arg:"mode" enum:"compact,full,files" default:"compact" help:"matching lines, lines with context, or only files"`
	Context     *int     `arg:"context" max:"100" short:"C" help:"lines to give on each side of a match; 3 in full mode"`
	Limit       int      `arg:"limit,more" default:"50" min:"1" max:"1000000" short:"n" help:"most rows to give"`
	Offset      int      `arg:"offset" help:"rows to pass over"`
}

type textMatch struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Text    string   `json:"text"`
	Symbol  string   `json:"symbol"`
	Before  []string `json:"before,omitempty"`
	After   []string `json:"after,omitempty"`
	Project string   `json:"project,omitempty"`
}

type matchingFile struct {
	Path  string `json:"path"`
	Count int    `json:"count"`
}

type searchCodeResult struct {
	Matches []textMatch `json:"matches"`
	// Files is the list that is paged in files mode.
	Files []matchingFile `json:"files,omitzero"`
	Page
	Envelope
}

const fullModeContext = 3

func searchCode(ctx context.Context, c *Call, a *searchCodeArguments) (*searchCodeResult, error) {
	root, err := c.Root()
	if err != nil {
		return nil, err
	}
	admit, err := pathFilter(root, a.FilePattern, a.PathFilter)
	if err != nil {
		return nil, err
	}
	query := grep.Query{Pattern: a.Pattern, Regexp: a.Regex, IgnoreCase: a.IgnoreCase, WholeWord: a.WholeWord,
		Admit: admit, Offset: a.Offset, Limit: a.Limit, MayStop: !c.arguments.limited && a.Mode != "files"}
	if err := query.Check(); err != nil {
		return nil, UsageError{err}
	}
	switch {
	case a.Mode == "files":
		query.Limit = 0
	case a.Context != nil:
		query.Context = *a.Context
	case a.Mode == "full":
		query.Context = fullModeContext
	}
	var r searchCodeResult
	return &r, c.View(ctx, func(s *index.Snapshot) (err error) {
		if query.Admit, err = c.narrowed(s, admit, a.Paths); err != nil {
			return err
		}
		found, err := grep.Search(ctx, s, query)
		if err != nil {
			return err
		}
		r = searchCodeResult{Matches: make([]textMatch, len(found.Matches)), Page: pageAt(a.Offset, len(found.Matches), found.Total)}
		for i, m := range found.Matches {
			path := s.Path(m.Symbol.File)
			r.Matches[i] = textMatch{path, m.Line, m.Text, s.Outline(m.Symbol.File).Path(m.Symbol.Decl), m.Before, m.After, s.ProjectOf(path)}
		}
		if a.Mode == "files" {
			files := make([]matchingFile, len(found.Files))
			for i, f := range found.Files {
				files[i] = matchingFile{s.Path(f.File), f.Count}
			}
			r.Files, r.Page = paged(files, a.Offset, a.Limit)
		}
		if r.AtLeast = found.Unread > 0; r.AtLeast {
			c.Notef("%d more files may match and were not read yet; give a limit to count every match", found.Unread)
		}
		c.noteUnsearched(s, query, found.Total)
		return nil
	})
}

// narrowed keeps a filter to some files and folders, if any are given. Each must be in the project.
func (c *Call) narrowed(s *index.Snapshot, admit func(string) bool, given []string) (_ func(string) bool, err error) {
	if len(given) == 0 {
		return admit, nil
	}
	places := make([]string, len(given))
	for i := range given {
		if places[i], err = c.indexedPath(s, given[i]); err != nil {
			return nil, Usagef("cannot search %q: %w", terms.Clip(given[i], 200), err)
		}
	}
	return func(path string) bool {
		return slices.ContainsFunc(places, func(place string) bool { return liesIn(path, place) }) && admit(path)
	}, nil
}

func (c *Call) noteUnsearched(s *index.Snapshot, query grep.Query, matches int) {
	beyondASCII := utf8.RuneCountInString(query.Pattern) < len(query.Pattern)
	c.noteFlaws(s, func(info index.FileInfo) bool {
		return (isUnreadText(info) || info.Undecodable && beyondASCII) && query.Admit(info.Path)
	})
	if matches > 0 {
		return
	}
	if !query.Regexp && (strings.ContainsAny(query.Pattern, `|\^`) || strings.Contains(query.Pattern, ".*")) {
		c.Notef("the pattern was taken as plain text; pass regex=true for a regular expression")
	}
	c.noteIfNoFile(s, query.Admit)
}

func (r *searchCodeResult) Render(t *Text) {
	if r.Total == 0 {
		t.Empty("no matches")
	}
	if r.Files != nil {
		t.List(r.Page, len(r.Files), func(i int) { t.Linef("%s (%d)", Place(r.Files[i].Path), r.Files[i].Count) })
		return
	}
	shownTo := 0 // the last line written of the file at hand
	t.List(r.Page, len(r.Matches), func(i int) {
		m := r.Matches[i]
		symbol, text := "", m.Text
		if m.Symbol != "" {
			symbol = "  [" + m.Symbol + "]"
		}
		if len(m.Before)+len(m.After) == 0 {
			t.Linef("%s: %s%s", Place(m.Path+":"+strconv.Itoa(m.Line)), strings.TrimSpace(text), Faint(symbol))
			return
		}
		// Matches that lie close together share their context.
		if i > 0 && r.Matches[i-1].Path == m.Path {
			m.Before = m.Before[max(0, len(m.Before)-(m.Line-shownTo-1)):]
		}
		if i+1 < len(r.Matches) && r.Matches[i+1].Path == m.Path {
			m.After = m.After[:min(len(m.After), r.Matches[i+1].Line-m.Line-1)]
		}
		shownTo = m.Line + len(m.After)
		t.Linef("%s%s", Place(m.Path+":"+strconv.Itoa(m.Line)), Faint(symbol))
		t.Source(m.Line-len(m.Before), strings.Join(slices.Concat(m.Before, []string{text}, m.After), "\n")+"\n")
	})
}
