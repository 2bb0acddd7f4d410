package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// The most that one read gives.
const maxReadLines, maxReadCharacters = 400, 20_000

func readTool() *Tool {
	return define(Tool{
		Name:    "read",
		Summary: "Read lines start to end of a path, or one symbol. A path alone gives a long file's outline.",
		Details: "It gives at most 400 lines and 20,000 characters, and refuses ignored files and secrets.",
		Verb: Verb{Usage: "read PATH:START-END|SYMBOL", Operands: []string{"path"},
			Example: "goshawk read net/http/server.go:120-160\ngoshawk read Server.Shutdown"},
	}, read)
}

type readArguments struct {
	Path  string `arg:"path" help:"file in the project; it may end in :START-END"`
	Start int    `arg:"start" help:"first line, from 1"`
	End   int    `arg:"end" help:"last line, inclusive"`
	// Symbol may also be given as Path, as the command line does.
	Symbol string `arg:"symbol" help:"name or qualified name of a declaration, in place of a range"`
}

type readResult struct {
	Path      string `json:"path"`
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Language  string `json:"language"`
	Content   string `json:"content"`
	Truncated bool   `json:"truncated"`
	// TotalLines is the length of the whole file.
	TotalLines int          `json:"total_lines"`
	Outline    []outlineRow `json:"outline,omitempty"`
	symbolDetail
	Choice
	Envelope
}

// read needs the index only for an outline, so it answers at once while one is being built.
func read(ctx context.Context, c *Call, a *readArguments) (*readResult, error) {
	if a.Symbol != "" && a.Start+a.End > 0 {
		c.Notef("start and end apply only to a path without symbol, so this is the whole symbol")
	}
	switch {
	case a.Path == "" && a.Symbol == "":
		return nil, Usagef("read needs a path or a symbol")
	case a.Path == "":
		return readSymbol(ctx, c, a.Symbol, false)
	}
	open, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	path, err := c.findFile(ctx, a)
	if a.Symbol != "" {
		return readSymbol(ctx, c, cmp.Or(path, a.Path)+"::"+a.Symbol, false)
	}
	if isMissingFile(err) && mayBeSymbol(a) {
		// Response.json may be either.
		if r, symbolErr := readSymbol(ctx, c, a.Path, false); symbolErr == nil || !looksLikeFile(a.Path) {
			return r, symbolErr
		}
	}
	if err != nil {
		return nil, err
	}
	member, own := open.Holder(path)
	text, err := member.Folder().Read(own, nil)
	if err != nil {
		return nil, err
	}
	if target, found := linkTarget(member.Folder().Root(), own, text.Skip); found {
		return nil, fmt.Errorf("%s is a symbolic link, and links are not followed; read %s", path, member.Path(target))
	}
	if text.Skip != source.NotSkipped {
		return nil, fmt.Errorf("%s is not read: it is %s", path, skipReason(path, text.Skip))
	}
	if text.Undecodable {
		c.Notef("%s: %s", path, undecodable)
	}
	r := &readResult{Path: path, Language: member.Settings.Detector().Detect(own, text.Bytes).Name}
	cut, err := r.fill(text.Bytes, a.Start, a.End)
	if err == nil && r.Truncated && a.Start == 0 && a.End == 0 {
		err = c.View(ctx, func(s *index.Snapshot) error { return c.outline(s, r) })
	}
	if len(r.Outline) > 0 {
		r.Content, r.End = "", r.TotalLines
	} else if r.Truncated {
		c.Notef("%s", cut)
	}
	return r, err
}

// fill takes lines start to end of a text, zero meaning its edge. If it cannot take all, it says what is left.
func (r *readResult) fill(text []byte, start, end int) (cut string, err error) {
	if r.TotalLines = bytes.Count(text, []byte("\n")); len(text) > 0 && text[len(text)-1] != '\n' {
		r.TotalLines++
	}
	switch {
	case end > 0 && end < start:
		return "", Usagef("end (%d) is before start (%d)", end, start)
	case start > max(r.TotalLines, 1):
		return "", Usagef("%s has %d lines, so it has no line %d", r.Path, r.TotalLines, start)
	case end == 0 || end > r.TotalLines:
		end = r.TotalLines
	}
	r.Start = max(start, 1)
	r.End = r.Start - 1
	var content []byte
	number, room := 0, maxReadCharacters
	for line := range bytes.Lines(text) {
		if number++; number < r.Start {
			continue
		}
		if room -= utf8.RuneCount(line); number > end || number-r.Start == maxReadLines || room < 0 && number > r.Start {
			break
		}
		if r.End = number; room < 0 {
			line = []byte(fmt.Sprintf("%.*s", maxReadCharacters, line))
			cut = fmt.Sprintf("line %d has %d more characters; search_code shows the text around a match. ", number, -room)
		}
		content = append(content, line...)
	}
	if r.End < end {
		cut += fmt.Sprintf("%d more lines: read %s", end-r.End, Span(r.Path, r.End+1, end))
	}
	r.Content, r.Truncated = string(content), cut != ""
	return strings.TrimSpace(cut), nil
}

func (r *readResult) Render(t *Text) {
	if r.isOpen() {
		r.Choice.render(t)
		return
	}
	if r.TotalLines == 0 {
		t.Empty(r.Path + " is empty")
		return
	}
	t.Uncap()
	t.Linef("%s %s", Span(r.Path, r.Start, r.End), Faint(fmt.Sprintf("(%s, %d lines in all)", r.Language, r.TotalLines)))
	r.symbolDetail.render(t)
	t.Source(r.Start, r.Content)
	for _, row := range r.Outline {
		t.Linef("%d-%d %s %s", row.StartLine, row.EndLine, Faint(row.Kind), Name(row.Symbol))
	}
}
