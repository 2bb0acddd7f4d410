package lang

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Detector chooses the language of a file.
type Detector struct {
	// Extensions maps an extension, or another of the Marks, in lower case, to a language's ID, ahead of the table.
	Extensions map[string]string
	// Disabled languages, by Name, are read as plain text.
	Disabled map[string]bool
}

// Detect returns the language of a file from its path and text. It is never nil.
func (d Detector) Detect(file string, text []byte) *Language {
	name := strings.ToLower(path.Base(file))
	found := d.chosen(name, text)
	if found == nil {
		found = detect(spelt(path.Base(file)), text)
	}
	if found == nil || d.Disabled[found.Name] {
		return ByID("text")
	}
	return found
}

// chosen returns the language that the settings give a file, or nil.
func (d Detector) chosen(name string, text []byte) *Language {
	if len(d.Extensions) == 0 {
		return nil
	}
	return ByID(cmp.Or(d.Extensions[name], d.Extensions[path.Ext(name)], d.Extensions["!"+strings.ToLower(interpreter(text))]))
}

// spelt returns a file's name as the table has it: in lower case, unless it
// starts with a plain word that names a file only in capitals, as BUILD does.
func spelt(name string) string {
	if stem, _, _ := strings.Cut(name, "."); stem != "" && isCapitals(stem) && byFilename()[stem] != nil {
		return stem + strings.ToLower(name[len(stem):])
	}
	return strings.ToLower(name)
}

func isCapitals(name string) bool { return name == strings.ToUpper(name) }

func detect(name string, text []byte) *Language {
	extension := path.Ext(name)
	if extension == ".h" {
		return ByID(headerLanguage(text))
	}
	if found := claimant(extension, text); found != nil {
		return found
	}
	// A double extension, as in "page.blade.php", comes before the last one.
	for _, key := range [...]string{name, name[max(strings.LastIndexByte(name[:len(name)-len(extension)], '.'), 0):], extension} {
		if found := byFilename()[key]; found != nil {
			return found
		}
	}
	if program := interpreter(text); program != "" {
		for _, l := range All() {
			if slices.Contains(l.Interpreters, program) {
				return l
			}
		}
	}
	// Dockerfile.dev and Makefile.am are what their first part says.
	if l := byFilename()[strings.TrimSuffix(name, extension)]; l != nil && (l.Category == Build || l.ID == "dotenv") {
		return l
	}
	return nil
}

var byFilename = sync.OnceValue(func() map[string]*Language {
	index := map[string]*Language{}
	for _, l := range All() {
		for _, key := range slices.Concat(l.Extensions, l.Filenames) {
			if !isCapitals(key) {
				key = strings.ToLower(key)
			}
			index[key] = l
		}
	}
	return index
})

func head(text []byte, size int) []byte { return text[:min(len(text), size)] }

// interpreter returns the program that a "#!" line names, without its version.
func interpreter(text []byte) string {
	line, ok := bytes.CutPrefix(head(text, 256), []byte("#!"))
	if !ok {
		return ""
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		if program := path.Base(word); program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}

var cppLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(namespace( [\w:]+)? ?(\{|$)|class( \w+)+ ?([{:;]|$)|template ?<|using (namespace |\w+ ?=|\w+::)` +
		`|(public|protected|private):$|virtual .*\(|enum class |constexpr |#include <[a-z_]+>|#include .*\.hpp)`)
})

// headerLanguage tells C++ and Objective-C headers from C's by a line that C cannot have.
func headerLanguage(text []byte) string {
	for line := range bytes.Lines(head(text, 32<<10)) {
		at := 0
		for at < len(line) && line[at] <= ' ' {
			at++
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

var generatedNotice = sync.OnceValue(func() *regexp.Regexp {
	const generated = `(auto-?|automatically |machine[- ])?generated`
	return regexp.MustCompile(`(?i)^\s*(//|/?\*|#|--|;|%|<!--|\(\*|"""|\.\.)\W*(.*@generated|auto-generated>` +
		`|.*generated.*do not (edit|modify)|.*do not (edit|modify).*generated` +
		`|(.*\W)?this (\w+ )?(file|code) (is|was|has been) (an? )?` + generated +
		`|(code |file )?` + generated + ` (automatically|by|from|file|code)\b)`)
})

// saysGenerated reports whether a comment near the top says that a program wrote the file.
func saysGenerated(text []byte) bool {
	text = head(text, 2<<10)
	mentions := func(b []byte) bool {
		return bytes.Contains(b, []byte("nerated")) || bytes.Contains(b, []byte("NERATED"))
	}
	if !mentions(text) {
		return false
	}
	var above []byte
	for line := range bytes.Lines(text) {
		// A notice starts a sentence: "the keys are\n// generated by the server" is none.
		if mentions(line) && !continuesSentence(above, line) && generatedNotice().Match(line) {
			return true
		}
		above = line
	}
	return false
}

func continuesSentence(above, line []byte) bool {
	above, line = bytes.TrimSpace(above), bytes.TrimLeft(line, " \t/*#-;%")
	isLower := func(c byte) bool { return c >= 'a' && c <= 'z' }
	return len(above) > 0 && len(line) > 0 && isLower(line[0]) && (isLower(above[len(above)-1]) || above[len(above)-1] == ',')
}
