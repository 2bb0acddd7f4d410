package script

import (
	"bytes"
	"strings"
)

// mend respells two valid forms that the grammar lacks: "export type *", and a
// generic call signature after one that ends with no semicolon.
func mend(text []byte) {
	ended := false // whether the last line of code could be a whole signature
	for line := range bytes.Lines(text) {
		code := bytes.TrimSpace(line)
		if len(code) == 0 || code[0] == '/' || code[0] == '*' {
			continue
		}
		if bytes.HasPrefix(code, []byte("export type *")) {
			copy(code, "export      *")
		}
		if ended && code[0] == '<' && line[0] != '<' {
			line[0] = ';'
		}
		ended = strings.IndexByte("{([<,;:=|&?", code[len(code)-1]) < 0 && !bytes.HasSuffix(code, []byte("=>"))
	}
}
