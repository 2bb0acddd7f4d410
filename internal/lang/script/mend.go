package script

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// variance matches the modifiers of a type parameter, after any comments. No
// expression has "in" or "out" and then a name straight after "<" or ",".
var variance = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[<,](?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*(?:const\s+)?(in\s+out|in|out)\s+([\pL_$][\pL\d_$]*)`)
})

// likeOperator matches a name that the grammar takes for "in" or "instanceof", and so for more of the line above.
var likeOperator = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^in(?:stanceof)?(?:[\d_$(<[:^ascii:]]|\s*[:?=;,])`)
})

// mend respells valid forms that the grammar lacks: variance annotations, "export type *", and
// after a line that ends with no semicolon, a generic call signature or a name such as in_progress.
func mend(text []byte) {
	for _, at := range variance().FindAllSubmatchIndex(text, -1) {
		switch string(text[at[4]:at[5]]) {
		case "as", "extends", "in", "instanceof", "of", "satisfies": // "out" is itself the name
		default:
			copy(text[at[2]:], bytes.Repeat([]byte{' '}, at[3]-at[2]))
		}
	}
	ended := false // whether the last line of code could be a whole signature
	for line := range bytes.Lines(text) {
		code := bytes.TrimSpace(line)
		if len(code) == 0 || code[0] == '/' || code[0] == '*' {
			continue
		}
		if bytes.HasPrefix(code, []byte("export type *")) {
			copy(code, "export      *")
		}
		if code[0] == 'i' && likeOperator().Match(code) {
			code[0] = '_'
		}
		if ended && code[0] == '<' && line[0] != '<' {
			line[0] = ';'
		}
		ended = strings.IndexByte("{([<,;:=|&?", code[len(code)-1]) < 0 && !bytes.HasSuffix(code, []byte("=>"))
	}
}
