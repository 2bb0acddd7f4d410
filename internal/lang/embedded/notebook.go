package embedded

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Notebook finds the Python in a Jupyter notebook's code cells.
func Notebook(text []byte) Code {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source json.RawMessage
		}
		Metadata struct{ Kernelspec struct{ Language string } }
	}
	err := json.Unmarshal(text, &notebook)
	if kernel := strings.ToLower(notebook.Metadata.Kernelspec.Language); err != nil || kernel != "" && !strings.HasPrefix(kernel, "python") {
		return Code{}
	}
	code, at := Code{Language: "python"}, 0
	for _, cell := range notebook.Cells {
		n := bytes.Index(text[at:], cell.Source)
		if n < 0 {
			break
		}
		start := at + n
		at = start + len(cell.Source)
		if cell.Type == "code" && len(cell.Source) > 0 && !isOtherLanguage(cell.Source) {
			if code.Text == nil {
				code.Text = blank(len(text))
			}
			unquote(code.Text[start:at], cell.Source)
			code.Text[at-1] = '\n'
		}
	}
	return code
}

// isOtherLanguage reports whether a cell starts with a magic such as %%bash.
func isOtherLanguage(source []byte) bool {
	magic, found := bytes.CutPrefix(bytes.TrimLeft(source, "[ \t\n"), []byte(`"%%`))
	return found && !bytes.HasPrefix(magic, []byte("time")) && !bytes.HasPrefix(magic, []byte("capture"))
}

// unquote writes the strings of some valid JSON where they stand. A form feed
// goes before each line, as Python counts indentation from there.
func unquote(to, from []byte) {
	inString, startsLine := false, true
	for at := 0; at < len(from); at++ {
		switch c := from[at]; {
		case c == '"':
			if inString = !inString; inString && startsLine {
				to[at] = '\f'
			}
		case !inString:
		case c == '\\':
			end := escapesEnd(from, at)
			startsLine = unescape(to[at:end], from[at:end], startsLine)
			at = end - 1
		case startsLine && (c == '%' || c == '!'):
			to[at], startsLine = '#', false // a magic or a shell command
		default:
			to[at], startsLine = c, startsLine && c == ' '
		}
	}
}

func escapesEnd(text []byte, at int) int {
	for text[at] == '\\' {
		if at += len(`\n`); text[at-1] == 'u' {
			at += len("0000")
		}
	}
	return at
}

// unescape decodes a run of escapes as one, so that three quote marks stay
// together. It reports whether the line is still blank after them.
func unescape(to, escapes []byte, startsLine bool) bool {
	var decoded string
	_ = json.Unmarshal([]byte(`"`+string(escapes)+`"`), &decoded) // the whole text was valid
	lineStart := strings.LastIndexByte(decoded, '\n') + 1
	if lineStart == 0 {
		copy(to, decoded)
		return startsLine && strings.TrimSpace(decoded) == ""
	}
	last := decoded[lineStart:]
	copy(to, decoded[:lineStart])
	copy(to[len(to)-len(last)-1:], "\f"+last)
	return strings.TrimSpace(last) == ""
}
