// Score compares the CALLS edges of a folder with an oracle's.
//
//	ORACLE FOLDER | go run ./calls/score [-show N] FOLDER
//
// An oracle prints one JSON object a line, with paths relative to the folder:
//
//	{"file":"a.go","line":7,"name":"Open","to_file":"b.go","to_line":30}   a call within the project
//	{"file":"a.go","line":8,"name":"Println"}                              a call that leaves it, or of a value
//	{"file":"a.go","line":9,"name":"run","unknown":true}                   the oracle cannot tell
//	{"file":"c.go"}                                                        a file with no calls
//
// Lines are those of the names. Only files that the oracle mentions are judged,
// and calls of one target on one line count once. An edge that matches no call
// is wrong, unless the oracle cannot tell a call of that name on its line.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/link"
	"goshawk/internal/link/linktest"
)

type site struct {
	File    string `json:"file"`
	Line    uint32 `json:"line"`
	Name    string `json:"name"`
	ToFile  string `json:"to_file"`
	ToLine  uint32 `json:"to_line"`
	Unknown bool   `json:"unknown"`
}

type score struct {
	tree             *linktest.Tree
	right, unjudged  int
	found, suspected int
	wrong, missed    []string
}

func main() {
	show := flag.Int("show", 15, "how many wrong and missed calls to print")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: ORACLE FOLDER | score [-show N] FOLDER")
	}
	sites, err := readSites(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	tree, err := linktest.Load(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	s := score{tree: tree}
	linker := link.New(tree)
	var result link.Result
	for _, path := range slices.Sorted(maps.Keys(sites)) {
		if file, exists := tree.Find(path); exists {
			linker.Link(file, &result)
			s.judge(file, sites[path], result.Edges)
		}
	}
	printSample("wrong", s.wrong, *show)
	printSample("missed", s.missed, *show)
	fmt.Printf("precision %.1f%% (%d of %d edges; %d more not judged)\n",
		percent(s.right, len(s.wrong)), s.right, s.right+len(s.wrong), s.unjudged)
	fmt.Printf("recall    %.1f%% (%d of %d calls; %d more are MAY_CALL)\n",
		percent(s.found, len(s.missed)), s.found, s.found+len(s.missed), s.suspected)
}

func readSites(in io.Reader) (map[string][]site, error) {
	sites, seen := map[string][]site{}, map[site]bool{}
	for decoder := json.NewDecoder(in); ; {
		var s site
		if err := decoder.Decode(&s); errors.Is(err, io.EOF) {
			return sites, nil
		} else if err != nil {
			return nil, err
		}
		if !seen[s] {
			seen[s], sites[s.File] = true, append(sites[s.File], s)
		}
	}
}

func (s *score) judge(file link.FileID, sites []site, edges []link.Edge) {
	sitesAt, edgesAt := map[uint32][]site{}, map[uint32][]link.Edge{}
	for _, call := range sites {
		sitesAt[call.Line] = append(sitesAt[call.Line], call)
	}
	for _, e := range edges {
		isRepeat := slices.ContainsFunc(edgesAt[e.Line], func(other link.Edge) bool { return other.To == e.To && other.Type == e.Type })
		if e.Type > link.MayCall || isRepeat {
			continue
		}
		edgesAt[e.Line] = append(edgesAt[e.Line], e)
		name := s.tree.Outline(e.To.File).Text(s.tree.Decl(e.To).Name)
		switch {
		case e.Type != link.Calls:
		case slices.ContainsFunc(sitesAt[e.Line], func(call site) bool { return s.reaches(e, call) }):
			s.right++
		case slices.ContainsFunc(sitesAt[e.Line], func(call site) bool {
			return call.Unknown && (call.Name == "" || call.Name == name || call.Name == s.tree.Outline(e.To.File).ParentClass(e.To.Decl))
		}):
			s.unjudged++
		default:
			s.wrong = append(s.wrong, s.describe(file, e.Line, fmt.Sprintf("%s:%d", s.tree.Name(e.To), s.tree.Decl(e.To).StartLine)))
		}
	}
	for _, call := range sites {
		if _, inProject := s.tree.Find(call.ToFile); !inProject || call.Unknown {
			continue
		}
		has := func(t link.EdgeType) bool {
			return slices.ContainsFunc(edgesAt[call.Line], func(e link.Edge) bool { return e.Type == t && s.reaches(e, call) })
		}
		if has(link.Calls) {
			s.found++
			continue
		}
		if has(link.MayCall) {
			s.suspected++
		}
		s.missed = append(s.missed, s.describe(file, call.Line, fmt.Sprintf("%s:%s:%d", call.ToFile, call.Name, call.ToLine)))
	}
}

// reaches reports whether an edge ends at the declaration that an oracle names by a line,
// and not at one around it.
func (s *score) reaches(e link.Edge, call site) bool {
	d := s.tree.Decl(e.To)
	if s.tree.Path(e.To.File) != call.ToFile || call.ToLine < d.StartLine || call.ToLine > d.EndLine {
		return false
	}
	outline := s.tree.Outline(e.To.File)
	return outline.Text(d.Name) == call.Name || !slices.ContainsFunc(outline.Decls[e.To.Decl+1:], func(inner facts.Decl) bool {
		return inner.Kind.IsCallable() && inner.IsNode() && d.StartLine < inner.StartLine && inner.StartLine <= call.ToLine && call.ToLine <= inner.EndLine
	})
}

func (s *score) describe(file link.FileID, line uint32, target string) string {
	var text string
	n := uint32(0)
	for text = range strings.Lines(string(s.tree.Text(file))) {
		if n++; n == line {
			break
		}
	}
	return fmt.Sprintf("%s:%d -> %s\n\t\t%.140s", s.tree.Path(file), line, target, strings.TrimSpace(text))
}

// printSample prints evenly spaced lines.
func printSample(title string, lines []string, count int) {
	count = min(count, len(lines))
	for i := range count {
		fmt.Printf("%s\t%s\n", title, lines[i*len(lines)/count])
	}
}

func percent(good, bad int) float64 { return 100 * float64(good) / float64(cmp.Or(good+bad, 1)) }
