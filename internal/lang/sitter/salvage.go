package sitter

import "bytes"

// BlankHalfTyped is a Salvage for languages whose blocks close with "}" or "end". It blanks a block's last
// line if that leaves a call open or ends in a dot, as the parser would take the next declaration for the rest of it.
func BlankHalfTyped(text []byte) {
	var last []byte
	lastIndent := 0
	for line := range bytes.Lines(text) {
		code := bytes.TrimSpace(line)
		if len(code) == 0 {
			continue
		}
		indent := len(line) - len(bytes.TrimLeft(line, " \t"))
		if indent < lastIndent && (code[0] == '}' || string(code) == "end") && isHalfTyped(last) {
			copy(last, bytes.Repeat([]byte{' '}, len(last)))
		}
		last, lastIndent = code, indent
	}
}

func isHalfTyped(code []byte) bool {
	end := code[len(code)-1:]
	if bytes.ContainsAny(end, ";\"'`") || bytes.ContainsAny(code, "/#") {
		return false // a whole statement, or perhaps a string or comment
	}
	return end[0] == '.' || bytes.Count(code, []byte{'('}) > bytes.Count(code, []byte{')'})
}
