package section

import (
	"bytes"
	"strings"

	"goshawk/internal/facts"
)

// markup says how a format writes headings.
type markup struct {
	prefix     string // repeated before a title
	underlines string // any one of these, repeated under a title
	fences     []string
	overlines  bool // the same line may stand above the title too
}

// Markdown makes a named section of each heading.
func Markdown(b *facts.Builder) {
	markup{prefix: "#", underlines: "=-", fences: []string{"```", "~~~"}}.read(b)
}

// Underlined makes a named section of each reStructuredText heading.
func Underlined(b *facts.Builder) { markup{underlines: "=-~^\"'`#*+:._", overlines: true}.read(b) }

// Prefixed makes a named section of each AsciiDoc heading.
func Prefixed(b *facts.Builder) { markup{prefix: "=", fences: []string{"----", "...."}}.read(b) }

const maxTitle = 200

// heading is a title and the offset at which its markup starts.
type heading struct {
	start, titleStart int
	title             []byte
}

// read ends each section at the next heading of any level, which keeps citations short.
func (m markup) read(b *facts.Builder) {
	var open heading
	for _, next := range append(m.headings(b.Source), heading{start: len(b.Source)}) {
		if open.title == nil {
			Divide(b, 0, next.start)
			open = next
			continue
		}
		from, to := uint32(open.titleStart), uint32(open.titleStart+len(open.title))
		b.Open(facts.Decl{Kind: facts.Section, Name: b.Slice(from, to), Start: uint32(open.start), SigStart: from, SigEnd: to})
		DivideLong(b, open.start, next.start)
		b.Close(uint32(next.start))
		open = next
	}
}

func (m markup) headings(text []byte) (found []heading) {
	at := frontMatter(text)
	var fence, above, twoAbove []byte
	for line := range bytes.Lines(text[at:]) {
		trimmed := bytes.TrimSpace(line)
		kept := line
		add := func(start, lineStart int, line, title []byte) {
			if len(title) > 0 && len(title) <= maxTitle {
				found = append(found, heading{start, lineStart + bytes.Index(line, title), title})
				kept = nil
			}
		}
		switch title := bytes.TrimSpace(above); {
		case fence != nil:
			if kept = nil; bytes.HasPrefix(trimmed, fence) {
				fence = nil
			}
		case m.fence(trimmed) != nil:
			fence, kept = m.fence(trimmed), nil
		case m.prefixed(line) != nil:
			add(at, at, line, m.prefixed(line))
		case m.isRule(line) && !m.isRule(above) && (!m.overlines || len(trimmed) >= min(len(title), 4)):
			if start := at - len(above); m.overlines && m.isRule(twoAbove) {
				add(start-len(twoAbove), start, above, title)
			} else if len(bytes.TrimSpace(twoAbove)) == 0 && len(above) > 0 && above[0] > ' ' {
				add(start, start, above, title)
			}
		}
		if twoAbove, above = above, kept; kept == nil {
			twoAbove = nil
		}
		at += len(line)
	}
	return found
}

// frontMatter returns the length of a leading block of settings between "---" lines.
func frontMatter(text []byte) int {
	const mark = "\n---\n"
	if bytes.HasPrefix(text, []byte(mark[1:])) {
		if n := bytes.Index(text, []byte(mark)); n >= 0 {
			return n + len(mark)
		}
	}
	return 0
}

// fence returns the run of marks with which a line opens a block of code.
func (m markup) fence(line []byte) []byte {
	for _, fence := range m.fences {
		if bytes.HasPrefix(line, []byte(fence)) {
			if rest := bytes.TrimLeft(line, fence[:1]); !bytes.Contains(rest, []byte(fence)) {
				return line[:len(line)-len(rest)]
			}
		}
	}
	return nil
}

// prefixed returns the title in a line such as "## Title".
func (m markup) prefixed(line []byte) []byte {
	rest := bytes.TrimLeft(line, m.prefix)
	if len(rest) == len(line) || len(rest) == 0 || rest[0] != ' ' {
		return nil
	}
	rest = bytes.TrimSpace(rest)
	if closed := bytes.TrimRight(rest, m.prefix); bytes.HasSuffix(closed, []byte(" ")) {
		return bytes.TrimSpace(closed)
	}
	return rest
}

func (m markup) isRule(line []byte) bool {
	if len(line) < 3 || line[0] != line[1] || strings.IndexByte(m.underlines, line[0]) < 0 {
		return false
	}
	return len(bytes.TrimSpace(bytes.TrimLeft(line, string(line[:1])))) == 0
}
