// Rows compares the functions and types that a language's row finds with those that tree-sitter does.
//
//	python3 rows/oracle.py LANGUAGE FOLDER | go run ./rows [-v] LANGUAGE FOLDER
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// definition is what the oracle found. Its last line is zero if the grammar has no node for the whole.
type definition struct {
	line, last uint32
	name       string
}

type file struct {
	path        string
	definitions []definition
}

type tally struct{ theirs, found, ours, confirmed, ranged, sameEnd int }

var verbose = flag.Bool("v", false, "list the disagreements")

func main() {
	flag.Parse()
	language := lang.ByID(flag.Arg(0))
	if language == nil {
		log.Fatal("usage: rows [-v] LANGUAGE FOLDER")
	}
	files, unparsed := readOracle()
	var reader lang.Reader
	var t tally
	for _, f := range files {
		text, err := os.ReadFile(filepath.Join(flag.Arg(1), f.path))
		if err != nil {
			log.Fatal(err)
		}
		text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
		t.compare(f, reader.Read(language, text))
	}
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
	fmt.Printf("| %s | %s | %d of %d | %d | %.1f | %.1f | %.1f |\n", language.Name, filepath.Base(flag.Arg(1)), len(files), len(files)+unparsed,
		t.theirs, percent(t.confirmed, t.ours), percent(t.found, t.theirs), percent(t.sameEnd, t.ranged))
}

func readOracle() (files []file, unparsed int) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch fields := strings.Split(lines.Text(), "\t"); {
		case strings.HasPrefix(fields[0], "!"):
			unparsed++
		case len(fields) == 4:
			line, _ := strconv.ParseUint(fields[1], 10, 32)
			last, _ := strconv.ParseUint(fields[2], 10, 32)
			f := &files[len(files)-1]
			f.definitions = append(f.definitions, definition{uint32(line), uint32(last), fields[3]})
		default:
			files = append(files, file{path: fields[0]})
		}
	}
	return files, unparsed
}

// compare matches by name and line. Several of the oracle's definitions may be clauses of one of ours.
func (t *tally) compare(want file, f *facts.File) {
	if f.Gap != facts.Whole {
		report("gap", want.path, f.GapLine, "")
	}
	lastLines := map[int]uint32{}
	for _, w := range want.definitions {
		t.theirs++
		id := find(f, w)
		if id == 0 {
			report("missed", want.path, w.line, w.name)
			continue
		}
		t.found++
		lastLines[id] = max(lastLines[id], w.last)
	}
	for id, d := range f.Decls {
		last, confirmed := lastLines[id]
		// The oracles do not list tests that are named by a string.
		if !confirmed && (!isCompared(d) || d.Flags.Has(facts.Test)) {
			continue
		}
		if t.ours++; !confirmed {
			report("extra", want.path, d.StartLine, f.Text(d.Name))
			continue
		}
		if t.confirmed++; last == 0 {
			continue
		}
		if t.ranged++; last == d.EndLine {
			t.sameEnd++
		} else {
			report("range", want.path, d.StartLine, fmt.Sprintf("%s ends at %d, not %d", f.Text(d.Name), d.EndLine, last))
		}
	}
}

func isCompared(d facts.Decl) bool {
	return d.Kind.IsCallable() || d.Kind.IsType() || d.Kind == facts.Macro
}

// find returns the innermost of our declarations that has a definition's name and holds its line, or zero.
func find(f *facts.File, w definition) int {
	bare := func(name string) string { return strings.Trim(name, "()`'\" ") }
	for id := len(f.Decls) - 1; id > 0; id-- {
		d := f.Decls[id]
		if !isCompared(d) || w.line < d.StartLine || w.line > d.EndLine {
			continue
		}
		// The oracle knows a selector by its first part, and may keep a qualifier.
		ours, theirs := bare(f.Text(d.Name)), bare(w.name)
		if ours == theirs || strings.HasPrefix(ours, theirs+":") || strings.HasSuffix(theirs, ":"+ours) || strings.HasSuffix(theirs, "$"+ours) {
			return id
		}
	}
	return 0
}

func report(what, path string, line uint32, detail string) {
	if *verbose {
		fmt.Printf("%s %s:%d %s\n", what, path, line, detail)
	}
}
