// Definitions compares the token reader's functions with those that tree-sitter finds.
//
//	python3 definitions/oracle.py FOLDER | go run ./definitions [-v] FOLDER
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// definition is a function that the oracle found. It is clean if it parsed without error.
type definition struct {
	line  uint32
	name  string
	clean bool
}

type tally struct{ all, found, clean, cleanFound, extra int }

var verbose = flag.Bool("v", false, "list the disagreements")

func main() {
	flag.Parse()
	byFile := map[string][]definition{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var d definition
		path, rest, _ := strings.Cut(lines.Text(), "\t")
		// A name that the grammar only supposed to be there is empty.
		if _, err := fmt.Sscan(rest, &d.line, &d.name, &d.clean); err == nil {
			byFile[path] = append(byFile[path], d)
		}
	}
	var reader lang.Reader
	var t tally
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		text, err := os.ReadFile(filepath.Join(flag.Arg(0), path))
		if err != nil {
			log.Fatal(err)
		}
		text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		language := lang.ByID("c")
		if strings.HasSuffix(path, ".cs") {
			language = lang.ByID("csharp")
		}
		t.compare(path, reader.Read(language, text), text, byFile[path])
	}
	fmt.Printf("found %d of %d (%.2f%%); of those parsed without error, %d of %d (%.2f%%); %d more than the oracle\n",
		t.found, t.all, 100*float64(t.found)/float64(t.all), t.cleanFound, t.clean, 100*float64(t.cleanFound)/float64(t.clean), t.extra)
}

// compare matches by name and line. Where a macro defines a function, the
// oracle knows it by the macro's name, and the reader by an argument.
func (t *tally) compare(path string, f *facts.File, text []byte, want []definition) {
	ours := slices.DeleteFunc(slices.Clone(f.Decls), func(d facts.Decl) bool {
		return !d.Kind.IsCallable() || d.Flags.Has(facts.Prototype) && !strings.HasSuffix(path, ".cs")
	})
	for _, w := range want {
		i := slices.IndexFunc(ours, func(d facts.Decl) bool {
			byMacro := d.Flags.Has(facts.Hook) && bytes.Contains(text[d.SigStart:d.SigEnd], []byte(w.name+"("))
			return d.StartLine <= w.line && w.line <= d.EndLine && (f.Text(d.Name) == w.name || byMacro)
		})
		if t.all++; w.clean {
			t.clean++
		}
		if i < 0 {
			report("missed", path, w.line, w.name)
			continue
		}
		ours = slices.Delete(ours, i, i+1)
		if t.found++; w.clean {
			t.cleanFound++
		}
	}
	for _, d := range ours {
		// The oracle leaves out operators, and fails on defining macros.
		if !d.Flags.Has(facts.Hook) {
			t.extra++
			report("extra", path, d.StartLine, f.Text(d.Name))
		}
	}
}

func report(what, path string, line uint32, name string) {
	if *verbose {
		fmt.Printf("%s %s:%d %s\n", what, path, line, name)
	}
}
