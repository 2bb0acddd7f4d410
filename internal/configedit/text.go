package configedit

import (
	"iter"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const spaces, whitespace = " \t", " \t\r\n"

// LikeLines gives new text the line ends of the text that it joins.
func LikeLines(text, addition string) string {
	if line, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(line, "\r") {
		return strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return addition
}

// AppendParagraph adds lines at the end of a text, after a blank one.
func AppendParagraph(text, lines string) string {
	if text != "" {
		lines = "\n" + lines
	}
	return insertLines(text, len(text), lines)
}

// CutParagraph drops the lines that hold a range, and a blank one before them if they end a paragraph.
func CutParagraph(text string, start, end int) string {
	start, end = lineStart(text, start), lineEnd(text, end-1)
	if above := lineStart(text, max(start-1, 0)); isBlank(text[above:start]) && isBlank(text[end:lineEnd(text, end)]) {
		start = above
	}
	return text[:start] + text[end:]
}

func splice(text string, start, end int, addition string) string {
	return text[:start] + LikeLines(text, addition) + text[end:]
}

// insertLines adds lines at the start of a line, or at the end of the text.
func insertLines(text string, at int, lines string) string {
	if at > 0 && text[at-1] != '\n' {
		lines = "\n" + lines
	}
	return splice(text, at, at, lines)
}

func isBlank(text string) bool { return strings.Trim(text, whitespace) == "" }

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns where the next line starts.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

// skip returns the first offset from at whose byte is not in the set.
func skip(text string, at int, set string) int {
	return len(text) - len(strings.TrimLeft(text[at:], set))
}

// back returns the offset after the last byte before at that is not in the set.
func back(text string, at int, set string) int { return len(strings.TrimRight(text[:at], set)) }

func indentAt(text string, at int) string {
	start := lineStart(text, at)
	return text[start:skip(text, start, spaces)]
}

func propose(texts ...string) iter.Seq[string] { return slices.Values(texts) }

// nest returns what the container at a depth of the place must become, if it held only the value.
func (p Place) nest(depth int, value string) string {
	if p.isItem() {
		value = "[" + value + "]"
	}
	for _, key := range slices.Backward(p.Keys[depth:]) {
		value = "{" + Quote(key) + ":" + value + "}"
	}
	return value
}

// ordered parses JSON that this program wrote, keeping the order of its keys.
func ordered(value string) hujson.ValueTrimmed {
	parsed, _ := hujson.Parse([]byte(value))
	return parsed.Value
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// inline writes a value on one line. pair joins a key to its value in the format.
func inline(value hujson.ValueTrimmed, pair func(key, value string) string) string {
	var parts []string
	switch value := value.(type) {
	case *hujson.Object:
		for _, member := range value.Members {
			parts = append(parts, pair(nameOf(member), inline(member.Value.Value, pair)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case *hujson.Array:
		for _, item := range value.Elements {
			parts = append(parts, inline(item.Value, pair))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case hujson.Literal:
		return string(value)
	}
	return ""
}

func inside(brackets string) string { return brackets[1 : len(brackets)-1] }

// addInline proposes to put an element first in the brackets that open at an offset.
func addInline(text string, bracket int, element string) iter.Seq[string] {
	return propose(splice(text, bracket+1, bracket+1, element), splice(text, bracket+1, bracket+1, element+", "))
}

// cutInline proposes each end for the element in brackets that starts at an offset. The parsers tell only its start.
func cutInline(text string, start int) iter.Seq[string] {
	const longestElement = 8 << 10
	return func(yield func(string) bool) {
		for end := start + 1; end < min(len(text), start+longestElement); end++ {
			if !strings.ContainsAny(text[end-1:end], `]}"'`) && !strings.ContainsAny(text[end:end+1], ",]}\r\n") {
				continue
			}
			shorter := text[:start] + text[end:]
			if comma := skip(text, end, spaces); strings.HasPrefix(text[comma:], ",") {
				shorter = text[:start] + strings.TrimPrefix(text[comma+1:], " ")
			} else if before := text[:back(text, start, spaces)]; strings.HasSuffix(before, ",") {
				shorter = before[:len(before)-1] + text[end:]
			}
			if !yield(shorter) {
				return
			}
		}
	}
}
