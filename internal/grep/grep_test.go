package grep_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/grep"
	"goshawk/internal/index"
	"goshawk/internal/project/projecttest"
)

var atoms = []string{"read", "Read", "READ", "ask", "Kelvin", "\u212aelvin", "a\u017fk", "HTTP2", "x", "é", "É", "重试", "0x1F", "42",
	"_", "_", "ask_x", "_read", "É_ask", " ", " ", "(", ")", ".", "-", "//", "\"", "\t", "—", "func ", "{", "}"}

func randomText(rng *rand.Rand, atomCount int) string {
	var text strings.Builder
	for range atomCount {
		text.WriteString(atoms[rng.IntN(len(atoms))])
	}
	return text.String()
}

func randomLiteral(rng *rand.Rand) string {
	text := []rune(randomText(rng, 1+rng.IntN(3)))
	start := rng.IntN(min(3, len(text)))
	return string(text[start : len(text)-rng.IntN(min(3, len(text)-start))])
}

func randomRegexp(rng *rand.Rand, depth int) string {
	if depth == 0 {
		return regexp.QuoteMeta(randomLiteral(rng))
	}
	forms := []string{"%s%s", "%s|%s", "(%s)?%s", "(%s)+%s", "%s.*%s", `\b%s\s*%s`, "^%s|%s$", "(?i:%s)%s", "(%s){0,2}(%s){2}", "(%s|)[^a]%s", `%s\b%s\b`}
	return fmt.Sprintf(forms[rng.IntN(len(forms))], randomRegexp(rng, rng.IntN(depth)), randomRegexp(rng, rng.IntN(depth)))
}

func TestSearchEqualsAPlainScan(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var archive strings.Builder
	var places, lines []string
	for file := range 150 {
		path := fmt.Sprintf("f%03d%s", file, []string{".go", ".py", ".c", ".md", ".txt", ".sh", ".json"}[file%7])
		fmt.Fprintf(&archive, "-- %s --\n", path)
		for line := range 1 + rng.IntN(3) {
			places, lines = append(places, fmt.Sprint(path, ":", line+1)), append(lines, randomText(rng, rng.IntN(8)))
			archive.WriteString(lines[len(lines)-1] + "\n")
		}
	}
	snapshot, answered := projecttest.Snapshot(t, archive.String()), 0
	for range 2000 {
		query := grep.Query{Pattern: randomLiteral(rng), Regexp: rng.IntN(2) == 0, IgnoreCase: rng.IntN(2) == 0, Limit: 1000}
		expression := regexp.QuoteMeta(query.Pattern)
		if query.Regexp {
			query.Pattern = randomRegexp(rng, 2)
			expression = query.Pattern
		}
		if query.IgnoreCase {
			expression = "(?i)" + expression
		}
		var got, want []string
		plain := regexp.MustCompile(expression)
		for i, line := range lines {
			if plain.MatchString(line) {
				want = append(want, places[i]+":"+line)
			}
		}
		result, err := grep.Search(t.Context(), snapshot, query)
		for _, match := range result.Matches {
			got = append(got, fmt.Sprint(snapshot.Path(match.Symbol.File), ":", match.Line, ":", match.Text))
		}
		if err != nil || !slices.Equal(got, want) || result.Total != len(want) {
			t.Fatalf("%+v: %v\n got %q\nwant %q", query, err, got, want)
		}
		answered += min(1, len(want))
	}
	if answered < 500 {
		t.Errorf("only %d patterns matched anything", answered)
	}
}

func TestPagesContextAndSymbols(t *testing.T) {
	snapshot := projecttest.Snapshot(t, "-- a.txt --\nhit\nhit\n-- b.go --\npackage b\n\nfunc F() {\n\thit()\n}\n-- c.txt --\nhit\n")
	result, err := grep.Search(t.Context(), snapshot, grep.Query{Pattern: "hit", Offset: 2, Limit: 1, Context: 2})
	if err != nil || result.Total != 4 || len(result.Files) != 3 || len(result.Matches) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	want := grep.Match{Line: 4, Text: "\thit()", Before: []string{"", "func F() {"}, After: []string{"}"}}
	want.Symbol.File, want.Symbol.Decl = 1, 1
	if !reflect.DeepEqual(result.Matches[0], want) {
		t.Errorf("got %+v, want %+v", result.Matches[0], want)
	}
}

func TestTranslationsAreSearchedThoughNotRanked(t *testing.T) {
	snapshot := projecttest.Snapshot(t, "-- de.po --\nmsgid \"Delete\"\nmsgstr \"Löschen bitte\"\n")
	result, err := grep.Search(t.Context(), snapshot, grep.Query{Pattern: "öschen bit", Limit: 1})
	if err != nil || result.Total != 1 || snapshot.TermList("delet").Len() != 1 || snapshot.TermList("bitt").Len() != 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestALongLineIsCutAroundItsMatch(t *testing.T) {
	filler := strings.Repeat("é", 50000)
	result, err := grep.Search(t.Context(), projecttest.Snapshot(t, "-- a.txt --\n"+filler+"needle"+filler+"\n"), grep.Query{Pattern: "needle", Limit: 1})
	if err != nil || !regexp.MustCompile("^…é{40,60}needleé{100,150}…$").MatchString(result.Matches[0].Text) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestBadPatternsAreNamed(t *testing.T) {
	snapshot := projecttest.Snapshot(t, "")
	for pattern, want := range map[string]string{"": "empty", "a(": "missing closing )", "(?=a)": "look-around", "a\nb": "line break", strings.Repeat("a", 1<<20): "longer"} {
		if _, err := grep.Search(t.Context(), snapshot, grep.Query{Pattern: pattern, Regexp: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.10q: got %v, want %q", pattern, err, want)
		}
	}
}

func TestAPatternThatNeedsALineBreakIsRefused(t *testing.T) {
	for pattern, refused := range map[string]bool{`try:\n\s+x`: true, `a\n|(b\r?\n)+`: true, `a\n?`: false, `a|b\n`: false, `[^\n]`: false, `\\n`: false} {
		if err := (grep.Query{Pattern: pattern, Regexp: true}).Check(); (err != nil) != refused {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}

// macros returns a header of the kind that is generated for hardware registers.
func macros(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "#define REGISTER_%d %d\n", i, i)
	}
	return text.String()
}

func TestEachMatchNamesItsOwnSymbol(t *testing.T) {
	snapshot := projecttest.Snapshot(t, "-- a.h --\n"+macros(3)+"-- b.h --\n"+macros(3))
	result, err := grep.Search(t.Context(), snapshot, grep.Query{Pattern: "REGISTER", Offset: 1, Limit: 4})
	var got []string
	for _, match := range result.Matches {
		got = append(got, snapshot.Path(match.Symbol.File)+" "+snapshot.Outline(match.Symbol.File).Path(match.Symbol.Decl))
	}
	if want := []string{"a.h REGISTER_1", "a.h REGISTER_2", "b.h REGISTER_0", "b.h REGISTER_1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func BenchmarkAMatchInEachOfManyDeclarations(b *testing.B) {
	const count = 50_000
	snapshot := projecttest.Snapshot(b, "-- a.h --\n"+macros(count))
	for b.Loop() {
		if result, err := grep.Search(b.Context(), snapshot, grep.Query{Pattern: "REGISTER", Limit: count}); len(result.Matches) != count {
			b.Fatal(len(result.Matches), err)
		}
	}
}

func TestPagesOfALongSearchReachEveryMatch(t *testing.T) {
	const files, perFile, limit = 9, 3, 4
	tree := projecttest.NewTree(t, "")
	text := strings.Repeat("hit\n", perFile) + strings.Repeat(" ", 15<<20)
	for file := range files {
		tree.Write(fmt.Sprint(file, ".txt"), text)
	}
	projecttest.View(t, tree.Open(t.TempDir(), false), func(s *index.Snapshot) {
		search := func(query grep.Query) grep.Result {
			query.Pattern = "hit"
			result, err := grep.Search(t.Context(), s, query)
			if err != nil {
				t.Fatal(err)
			}
			return result
		}
		var paged []grep.Match
		for more := true; more; {
			page := search(grep.Query{Offset: len(paged), Limit: limit, MayStop: true})
			read := min((len(paged)+limit)/perFile+1, files)
			if page.Total != read*perFile || page.Unread != files-read {
				t.Errorf("at %d: total %d with %d files unread, want %d files read", len(paged), page.Total, page.Unread, read)
			}
			paged = append(paged, page.Matches...)
			more = len(paged) < page.Total
		}
		if whole := search(grep.Query{Limit: files * perFile}); len(paged) != files*perFile || !reflect.DeepEqual(paged, whole.Matches) {
			t.Errorf("the pages hold %v, want %v", paged, whole.Matches)
		}
		short := search(grep.Query{Limit: 1, MayStop: true, Admit: func(path string) bool { return path < "3" }})
		if short.Total != 3*perFile || short.Unread != 0 {
			t.Errorf("a short search stopped early: %+v", short)
		}
	})
}

func TestANameOfCommonPiecesNominatesFewFiles(t *testing.T) {
	archive := "-- a.c --\nunlock_buffer(b);\n-- b.c --\nTRY_UNLOCK_BUFFERS\n-- c.c --\nunloc\u212a_buffer\n"
	for i := range 200 {
		archive += fmt.Sprintf("-- other%d.c --\nunlock_page%d(buffer_of_%[1]dth);\n", i, i)
	}
	snapshot := projecttest.Snapshot(t, archive)
	for pattern, holders := range map[string][]index.FileID{"unlock_buffer": {0}, "(?i)unlock_buffer": {0, 1, 2}, "ock_buf": {0}} {
		files := snapshot.MustNominate(grep.Filter(regexp.MustCompile(pattern)))
		if len(files) > 20 || len(files) < len(holders) || !slices.Equal(files[:len(holders)], holders) {
			t.Errorf("%s nominates %v, want %v and few more", pattern, files, holders)
		}
	}
}
