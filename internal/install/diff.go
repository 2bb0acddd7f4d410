package install

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff is unified. Settings hold other servers' keys, so it has no lines of
// context, and hides the user's values on the lines that an entry shares with them.
func (c Change) Diff() string {
	label := func(state content) string {
		if state.exists {
			return c.Path
		}
		return "/dev/null"
	}
	diff, _ := udiff.ToUnified(label(c.before), label(c.after), c.before.text, udiff.Lines(c.before.text, c.after.text), 0)
	if c.entries == "" {
		return diff
	}
	// A word in quotes or bare, then the sign that makes it a key.
	words := regexp.MustCompile(`("(?:[^"\\]|\\.)*"|'[^']*'|[^\s,{}\[\]"':=-][^\s,{}\[\]"']*)( *[:=])?`)
	lines, inHunk := strings.SplitAfter(diff, "\n"), false
	for i, line := range lines {
		if inHunk && (strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-")) {
			lines[i] = line[:1] + words.ReplaceAllStringFunc(line[1:], c.hideValue)
		}
		inHunk = inHunk || strings.HasPrefix(line, "@@")
	}
	return strings.Join(lines, "")
}

func (c Change) hideValue(word string) string {
	// A bare word that ends in "=" may be Base64.
	isKey := strings.HasSuffix(word, ":") || strings.HasSuffix(word, " =")
	if bare := strings.Trim(word, `"'`); isKey || strings.Contains(c.entries, bare) {
		return word
	}
	return "…"
}

// entriesOf returns the keys and values of those parts that are entries.
func entriesOf(parts []part) (text string) {
	for _, p := range parts {
		if p.Format != "" {
			text += p.String() + "\n" + p.Text + "\n"
		}
	}
	return text
}
