package lang

import (
	"bytes"
	"regexp"
	"sync"
)

var cppLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(namespace( [\w:]+)? ?(\{|$)|class( \w+)+ ?([{:;]|$)|template ?<|using (namespace |\w+ ?=|\w+::)` +
		`|(public|protected|private):$|virtual .*\(|enum class |constexpr |#include <[a-z_]+>|#include .*\.hpp)`)
})

// headerLanguage tells C++ and Objective-C headers from C's by a line that C cannot have.
func headerLanguage(text []byte) string {
	var body structBody
	for line := range bytes.Lines(head(text, 32<<10)) {
		at := 0
		for at < len(line) && line[at] <= ' ' {
			at++
		}
		if body.showsCpp(line[at:]) {
			return "cpp"
		}
		if len(line)-at < 7 {
			continue
		}
		switch line = line[at:]; string(line[:6]) {
		case "@inter", "@proto", "#impor":
			if at == 0 {
				return "objective-c"
			}
		case "#inclu":
			if bytes.Contains(line, []byte(".h>")) {
				continue
			}
			fallthrough
		case "namesp", "class ", "templa", "using ", "public", "protec", "privat", "virtua", "enum c", "conste":
			if cppLine().Match(bytes.TrimSpace(line)) {
				return "cpp"
			}
		}
	}
	return "c"
}

var (
	derivedStruct = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^struct \w+( final)? ?: ?(public )?[A-Za-z][\w:<>]* ?(\{|$)`)
	})
	// methodLine leaves out what may be a field with a macro, as in "int size aligned(8);" or "int NAMED(a);".
	methodLine = sync.OnceValue(func() *regexp.Regexp {
		const name, typed = `[A-Za-z]\w*[a-z]\w*|[a-z]`, `[\w:<> ]+[ *&]+[A-Za-z]\w*( ?=[^(),]+)?`
		return regexp.MustCompile(`^(\w[\w:<>]*[ *&]+)+(` + name + `)\((\) ?[;{]|` + typed + `(, ?` + typed + `)*\) ?[;{]|[^()]*\) (const|noexcept|override)\b)`)
	})
)

// structBody follows a header's lines in and out of its structs.
type structBody struct {
	depth             int
	headed, inComment bool
}

// showsCpp takes the next line, without its indentation, and reports whether it gives a struct a base or a method.
func (s *structBody) showsCpp(line []byte) bool {
	opens := s.headed && bytes.HasPrefix(line, []byte("{"))
	if s.headed = false; s.depth == 0 && !opens {
		if !bytes.HasPrefix(line, []byte("struct ")) {
			return false
		}
		code, _, _ := bytes.Cut(line, []byte("/"))
		heading, _, braced := bytes.Cut(code, []byte("{"))
		if bytes.ContainsAny(heading, "(=;*,") {
			return false
		}
		if bytes.IndexByte(heading, ':') >= 0 {
			return derivedStruct().Match(bytes.TrimSpace(heading))
		}
		if s.headed = !braced; s.headed {
			return false
		}
		s.depth, line = 1, bytes.TrimLeft(line[len(heading)+1:], " ")
	}
	line = s.code(line)
	s.depth = max(0, s.depth+bytes.Count(line, []byte("{"))-bytes.Count(line, []byte("}")))
	open := bytes.IndexByte(line, '(')
	return open > 0 && !bytes.HasPrefix(line[open:], []byte("(*")) && methodLine().Match(line)
}

// code returns what a line holds before any comment.
func (s *structBody) code(line []byte) []byte {
	if s.inComment {
		s.inComment = !bytes.Contains(line, []byte("*/"))
		return nil
	}
	code, comment, _ := bytes.Cut(line, []byte("/"))
	s.inComment = bytes.HasPrefix(comment, []byte("*")) && !bytes.Contains(comment, []byte("*/"))
	return code
}
