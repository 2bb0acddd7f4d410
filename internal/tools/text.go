package tools

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"goshawk/internal/terms"
)

// The cap on an answer's text, unless the caller asks for more.
const (
	maxTextBytes = 8000
	maxTextLines = 200
	// Room is kept for the lines that say what was cut.
	footerBytes, footerLines = 300, 4
	maxNotes, maxNoteBytes   = 6, 400
)

// Style says where text is going.
type Style struct {
	// Person is set on the command line: there is no cap, and hints name flags.
	Person bool
	// Terminal makes control characters visible, so that a file cannot drive the terminal.
	Terminal bool
	Color    bool
	// Remark, if set, takes what is said about the answer but is no part of it.
	Remark func(string)
}

// Arguments of [Text.Linef] that are coloured on a terminal.
type (
	// Place is a path, with or without lines.
	Place string
	// Name is a symbol or a heading.
	Name string
	// Faint is detail.
	Faint string
)

// Span formats "path:start-end".
func Span(path string, start, end int) Place {
	return Place(path + ":" + strconv.Itoa(start) + "-" + strconv.Itoa(end))
}

// Text collects an answer's lines and keeps them under the cap. Nothing is cut silently.
type Text struct {
	style  Style
	capped bool
	out    []byte
	lines  int
	// The room for the result itself, after that for notes.
	maxBytes, maxLines int
	dropped            int
}

// Linef writes one line. Strings among the arguments stay on that line whatever they hold.
func (t *Text) Linef(format string, a ...any) {
	if t.dropped > 0 {
		t.dropped++
		return
	}
	before := len(t.out)
	t.write(format, a...)
	if t.capped && (len(t.out) > t.maxBytes || t.lines > t.maxLines) {
		t.out, t.lines, t.dropped = t.out[:before], t.lines-1, 1
	}
}

func (t *Text) write(format string, a ...any) {
	shown := make([]any, len(a))
	for i, value := range a {
		switch value := value.(type) {
		case string:
			shown[i] = t.paint("", value)
		case Place:
			shown[i] = t.paint("35", string(value))
		case Name:
			shown[i] = t.paint("1", string(value))
		case Faint:
			shown[i] = t.paint("2", string(value))
		default:
			shown[i] = value
		}
	}
	t.out = append(fmt.Appendf(t.out, format, shown...), '\n')
	t.lines++
}

func (t *Text) paint(color, s string) string {
	s = strings.ReplaceAll(s, "\n", `\n`)
	if t.style.Terminal {
		s = Visible(s)
	}
	if t.style.Color && color != "" && s != "" {
		return "\x1b[" + color + "m" + s + "\x1b[0m"
	}
	return s
}

// Visible spells out the characters that a terminal would obey, other than tabs and line ends.
// The \uXXXX form is also JSON's, so JSON stays valid.
func Visible(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r != '\t' && r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Source writes numbered lines of a file, the first being line start.
func (t *Text) Source(start int, content string) {
	for line := range strings.Lines(content) {
		t.Linef("%s\t%s", Faint(strconv.Itoa(start)), strings.TrimSuffix(line, "\n"))
		start++
	}
}

// Excerpt is Source for the first of several pieces that must share the room that is left.
func (t *Text) Excerpt(path string, start int, content string, pieces int) {
	const headBytes, headLines, numberBytes = 250, 2, 6
	roomBytes, roomLines := (t.maxBytes-len(t.out))/pieces-headBytes, (t.maxLines-t.lines)/pieces-headLines
	lines := slices.Collect(strings.Lines(content))
	for i, line := range lines {
		if roomBytes -= len(line) + numberBytes; t.capped && (roomBytes < 0 || i >= roomLines) {
			t.Linef("… %d more lines: read %s", len(lines)-i, Span(path, start+i, start+len(lines)-1))
			return
		}
		t.Source(start+i, line)
	}
}

// List writes the count rows of a page, each by calling row, which may write several lines.
// It stops at a whole row when the cap is reached, and says how to get the rest. It returns how many it wrote.
func (t *Text) List(page Page, count int, row func(i int)) (shown int) {
	for ; shown < count && t.dropped == 0; shown++ {
		size, lines := len(t.out), t.lines
		if row(shown); t.dropped > 0 && shown > 0 {
			t.out, t.lines, t.dropped = t.out[:size], lines, 0
			break
		}
	}
	next := page.Offset + shown
	switch {
	case count > 0 && shown == 0:
		t.dropped += count
	case page.AtLeast:
		t.write("%s", Faint(fmt.Sprintf("… at least %d more: pass %s", page.Total-next, t.Argument("offset", next))))
	case next < page.Total:
		t.write("%s", Faint(fmt.Sprintf("… %d more of %d: pass %s", page.Total-next, page.Total, t.Argument("offset", next))))
	case count == 0 && page.Total > 0:
		t.Linef("nothing at offset %d: there are %d in all", page.Offset, page.Total)
	}
	return shown
}

// Footer writes one short last line, in the room that is kept for it.
func (t *Text) Footer(line string) { t.write("%s", Faint(line)) }

// Empty says that nothing was found. A person is told on standard error, so that pipes stay clean.
func (t *Text) Empty(message string) {
	if t.style.Remark != nil {
		t.style.Remark(message)
	} else {
		t.Linef("%s", message)
	}
}

// Share writes several lists. Each may fill an even share of the room that those before it leave.
func (t *Text) Share(lists ...func()) {
	maxBytes, maxLines := t.maxBytes, t.maxLines
	for i, list := range lists {
		left := len(lists) - i
		t.maxBytes, t.maxLines = len(t.out)+(maxBytes-len(t.out))/left, t.lines+(maxLines-t.lines)/left
		list()
	}
}

// Argument spells an argument the way that the reader would pass it.
func (t *Text) Argument(name string, value any) string {
	if t.style.Person {
		flag := FlagOf(name)
		if value == true {
			return flag
		}
		return fmt.Sprintf("%s %v", flag, value)
	}
	return fmt.Sprintf("%s=%v", name, value)
}

// Uncap lifts the cap, for a tool that has its own.
func (t *Text) Uncap() { t.capped = false }

// render gives a result's text. A person gets the notes apart from it, on standard error.
func render(result Result, style Style, wantsMore bool) string {
	var trailer Text
	if !style.Person {
		trailer.envelope(result.envelope())
	}
	t := Text{
		style: style, capped: !style.Person && !wantsMore,
		maxBytes: maxTextBytes - footerBytes - len(trailer.out), maxLines: maxTextLines - footerLines - trailer.lines,
	}
	result.Render(&t)
	if t.dropped > 0 {
		t.write("… %d more lines: narrow the question, or pass format=json", t.dropped)
	}
	return string(bytes.TrimSuffix(append(t.out, trailer.out...), []byte("\n")))
}

func (t *Text) envelope(e *Envelope) {
	if !e.Complete {
		t.write("complete: false")
	}
	for i, note := range e.Notes {
		if i == maxNotes {
			t.write("note: %d more notes: pass format=json", len(e.Notes)-i)
			break
		}
		t.write("note: %s", terms.Clip(note, maxNoteBytes))
	}
	if e.Project != "" {
		t.write("project: %s (%s)", e.Project, e.ProjectSource)
	}
}
