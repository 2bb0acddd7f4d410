// Ctags compares the functions and types that we find, and the time taken, with Universal Ctags.
//
//	go run ./ctags [-v] LANGUAGE=FOLDER...
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// pairing says what the two programs have in common for one language.
type pairing struct {
	parser string // of Ctags
	tags   string // the kinds of tag that are compared
	labels string // and the labels of our declarations
}

const routines, types = "Function Method ", "Class Struct Interface Enum Type "

var pairings = map[string]pairing{
	"ada":          {"Ada", "subprogram type subtype task protected entry package packspec", routines + types + "Module"},
	"assembly":     {"Asm", "label macro", routines + "Macro Variable"},
	"c":            {"C", "function", routines},
	"cobol":        {"Cobol", "program section paragraph", routines + "Module"},
	"fortran":      {"Fortran", "function subroutine program entry interface method type module", routines + types + "Module"},
	"pascal":       {"Pascal", "function procedure", routines},
	"sql":          {"SQL", "function procedure trigger package table view record subtype", routines + "Module Table Type"},
	"verilog":      {"SystemVerilog", "module package program interface class function task typedef enum struct", routines + types + "Module"},
	"vhdl":         {"VHDL", "function procedure process type subtype", routines + types},
	"visual-basic": {"Basic", "function type enum", routines + "Struct Enum"},
}

// unshared matches, by language, the lines on which the two programs differ for a known reason. docs/figures.md gives the reasons.
var unshared = map[string]string{
	"assembly":     `^\s*(\.|%i?(define|assign))|\b(equ|d[bwd])\s|^\w+($|\s+[^:\s])`,
	"cobol":        `^.{7}(    |\s*(AUTHOR|DATE-\w+|FILE-CONTROL|(CONFIGURATION|INPUT-OUTPUT|FILE|WORKING-STORAGE|LINKAGE) +SECTION)\b)`,
	"pascal":       `\b(procedure|function)\s*([(:;]|of\b|$)|^\s*begin|>\.\w|class operator`,
	"visual-basic": `\b(Property|Declare)\s|^\s*(Public|Private) (Type|Enum)\s`,
}

// tally counts the declarations that both programs found, and those that only one did.
type tally struct{ agreed, missed, extra int }

func (t tally) String() string {
	percent := func(others int) float64 { return 100 * float64(t.agreed) / float64(t.agreed+others) }
	return fmt.Sprintf("%.1f / %.1f", percent(t.extra), percent(t.missed))
}

// score is a tally of all lines, and one without the disagreements on unshared lines.
type score struct {
	all, shared tally
	unshared    *regexp.Regexp
	path        string
	lines       [][]byte
}

func (s *score) disagree(what string, t tag, count func(*tally)) {
	count(&s.all)
	if s.unshared != nil && int(t.line)-1 < len(s.lines) && t.line > 0 && s.unshared.Match(s.lines[t.line-1]) {
		return
	}
	count(&s.shared)
	report(what, s.path, t)
}

type tag struct {
	name string
	line uint32
}

var verbose = flag.Bool("v", false, "list the disagreements")

func main() {
	flag.Parse()
	fmt.Println("| Language | Project | Tags | Precision / recall | On shared lines | MB/s | Ctags MB/s |")
	for _, arg := range flag.Args() {
		id, folder, _ := strings.Cut(arg, "=")
		p, found := pairings[id]
		if !found {
			log.Fatalf("no comparison is known for %q", id)
		}
		if err := p.compare(lang.ByID(id), folder); err != nil {
			log.Fatal(err)
		}
	}
}

func (p pairing) compare(language *lang.Language, folder string) error {
	paths, size, err := filesOf(language, folder)
	if err != nil {
		return err
	}
	output, _, err := p.ctags(paths)
	if err != nil {
		return err
	}
	var reader lang.Reader
	tags, s := p.parse(output), &score{}
	if pattern, found := unshared[language.ID]; found {
		s.unshared = regexp.MustCompile("(?i)" + pattern)
	}
	for _, path := range paths {
		text := load(path)
		s.path, s.lines = path, bytes.Split(text, []byte("\n"))
		p.match(s, reader.Read(language, text), tags[path])
	}
	ours, theirs, err := p.speeds(language, folder, paths, size)
	fmt.Printf("| %s | %s | %d | %s | %s | %.0f | %.0f |\n",
		language.Name, filepath.Base(folder), s.all.agreed+s.all.missed, s.all, s.shared, ours, theirs)
	return err
}

func load(path string) []byte {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

func filesOf(language *lang.Language, folder string) (paths []string, size int, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if text := load(path); (lang.Detector{}).Detect(path, text) == language {
				paths, size = append(paths, path), size+len(text)
			}
		}
		return err
	})
	if err == nil && size == 0 {
		err = fmt.Errorf("%s holds no %s", folder, language.Name)
	}
	return paths, size, err
}

func (p pairing) ctags(paths []string) (string, time.Duration, error) {
	run := exec.Command("ctags", "--quiet", "--options=NONE", "--language-force="+p.parser, "--kinds-SQL=+r", "--sort=no",
		"-n", "--fields=K", "--extras=-{anonymous}", "-f", "-", "-L", "-")
	run.Env, run.Stdin = []string{}, strings.NewReader(strings.Join(paths, "\n"))
	output, err := run.Output()
	if err != nil {
		return "", 0, fmt.Errorf("ctags: %w", err)
	}
	return string(output), run.ProcessState.UserTime() + run.ProcessState.SystemTime(), nil
}

func (p pairing) parse(output string) map[string][]tag {
	byPath := map[string][]tag{}
	for line := range strings.Lines(output) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) >= 4 && slices.Contains(strings.Fields(p.tags), fields[3]) {
			number, _ := strconv.ParseUint(strings.TrimSuffix(fields[2], `;"`), 10, 32) // without one it matches nothing
			byPath[fields[1]] = append(byPath[fields[1]], tag{fields[0], uint32(number)})
		}
	}
	return byPath
}

// match pairs tags with declarations of their name that span their line. A prototype may have a tag, and needs none.
func (p pairing) match(s *score, f *facts.File, tags []tag) {
	ours := slices.DeleteFunc(slices.Clone(f.Decls), func(d facts.Decl) bool {
		return d.Name == 0 || !slices.Contains(strings.Fields(p.labels), d.Kind.Label())
	})
	for _, t := range tags {
		i := slices.IndexFunc(ours, func(d facts.Decl) bool {
			return d.StartLine <= t.line && t.line <= d.EndLine && strings.EqualFold(lastPart(f.Text(d.Name)), lastPart(t.name))
		})
		if i < 0 {
			s.disagree("missed", t, func(t *tally) { t.missed++ })
			continue
		}
		ours = slices.Delete(ours, i, i+1)
		s.all.agreed++
		s.shared.agreed++
	}
	for _, d := range ours {
		if !d.Flags.Has(facts.Prototype) {
			s.disagree("extra", tag{f.Text(d.Name), d.StartLine}, func(t *tally) { t.extra++ })
		}
	}
	if f.Gap != facts.Whole {
		report("gap", s.path, tag{f.Gap.String(), f.GapLine})
	}
}

func lastPart(name string) string {
	return strings.Trim(name[strings.LastIndexByte(name, '.')+1:], `"`)
}

func report(what, path string, t tag) {
	if *verbose {
		fmt.Printf("%s %s:%d %s\n", what, path, t.line, t.name)
	}
}
