package lang_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/lang/token"
)

// sources returns the source files of all samples, by language.
func sources(t testing.TB) map[*lang.Language][][]byte {
	t.Helper()
	byLanguage := map[*lang.Language][][]byte{}
	samples, _ := filepath.Glob("testdata/*/*.txtar")
	for _, sample := range samples {
		archive, err := txtar.ParseFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if views[path.Ext(file.Name)] == nil {
				l := lang.Detector{}.Detect(file.Name, file.Data)
				byLanguage[l] = append(byLanguage[l], file.Data)
			}
		}
	}
	return byLanguage
}

func rowLanguages() (languages []*lang.Language) {
	for _, row := range token.Rows() {
		if l := lang.ByID(row.Name); l != nil {
			languages = append(languages, l)
		}
	}
	return languages
}

func TestRowsCompile(t *testing.T) {
	for _, row := range token.Rows() {
		if _, err := row.Compile(); err != nil {
			t.Errorf("%s: %v", row.Name, err)
		}
	}
}

// A language is counted only if its sample shows that something is found by name.
func TestEveryRowFindsSomething(t *testing.T) {
	var reader lang.Reader
	samples := sources(t)
	for _, l := range rowLanguages() {
		if !slices.ContainsFunc(samples[l], func(text []byte) bool {
			return slices.ContainsFunc(reader.Read(l, text).Decls, func(d facts.Decl) bool { return d.IsNode() })
		}) {
			t.Errorf("no sample of %s declares anything", l.ID)
		}
	}
}

func FuzzRows(f *testing.F) {
	languages, samples := rowLanguages(), sources(f)
	for i, l := range languages {
		for _, text := range samples[l] {
			f.Add(uint8(i), text)
		}
	}
	var reader lang.Reader
	f.Fuzz(func(t *testing.T, row uint8, text []byte) {
		checkSound(t, reader.Read(languages[int(row)%len(languages)], text), text)
	})
}

// A project that is not trusted may supply a row, so any row that compiles must read any text.
func FuzzRowText(f *testing.F) {
	samples := sources(f)
	for _, row := range token.Rows() {
		for _, text := range samples[lang.ByID(row.Name)] {
			f.Add(row.Text, text)
		}
	}
	var b facts.Builder
	f.Fuzz(func(t *testing.T, row string, text []byte) {
		if compiled, err := (token.Row{Text: row}).Compile(); err == nil {
			b.Reset(text)
			compiled.Read(&b)
			checkSound(t, b.Finish(), text)
		}
	})
}

// TestRowsOnScraps joins random scraps of each sample, which breaks every construct in every
// place. It also repeats some, which would run for hours if a construct cost more than its length.
func TestRowsOnScraps(t *testing.T) {
	random, samples, languages := rand.New(rand.NewPCG(1, 2)), sources(t), rowLanguages()
	var reader lang.Reader
	for _, l := range languages {
		for _, sample := range samples[l] {
			for round := range 200 {
				var text []byte
				for range 1 + random.IntN(8) {
					at := random.IntN(len(sample))
					text = append(text, sample[at:min(len(sample), at+random.IntN(1<<random.IntN(7)))]...)
				}
				if round%8 == 1 {
					sample = slices.Concat(sample, bytes.Join(samples[languages[random.IntN(len(languages))]], nil))
				}
				if round == 0 {
					text = []byte(strings.Repeat(string(text), 20_000/(len(text)+1)))
				}
				checkSound(t, reader.Read(l, text), text)
			}
		}
	}
}

// TestRowsAtTheStartOfAFile reads every text of a few tokens, where a look behind finds nothing.
func TestRowsAtTheStartOfAFile(t *testing.T) {
	texts, tokens := []string{""}, []string{"a ", "A", "(", ")", "[", "{", ".", ",", ":", "=", `"s"`, "\n"}
	for i := 0; len(texts) < 2000; i++ {
		for _, next := range tokens {
			texts = append(texts, texts[i]+next)
		}
	}
	var reader lang.Reader
	for _, l := range rowLanguages() {
		for _, text := range texts {
			checkSound(t, reader.Read(l, []byte(text)), []byte(text))
		}
	}
}

// TestDocsTable keeps the table that ends docs/languages.md true. Rewrite it with -update.
func TestDocsTable(t *testing.T) {
	const page, heading = "../../docs/languages.md", "\n## Every language\n\n"
	marks, depths := map[string][]string{}, map[string]string{}
	for _, l := range lang.All() {
		marks[l.Name], depths[l.Name] = append(marks[l.Name], l.Marks()...), l.Depth()
	}
	var rows strings.Builder
	counted := 0
	for _, name := range slices.Sorted(maps.Keys(depths)) {
		files := "by content"
		if len(marks[name]) > 0 {
			files = "`" + strings.Join(marks[name], " ") + "`"
		}
		fmt.Fprintf(&rows, "| %s | %s | %s |\n", name, depths[name], files)
		if depths[name] != lang.SearchOnly && depths[name] != "calls" {
			counted++
		}
	}
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), heading)
	want := fmt.Sprintf("%s%sGoshawk finds declarations or named sections in %d languages. The %d marked %q or \"calls\" are not in that count.\n"+
		"A name after `!` is a program in a `#!` line.\n\n| Language | Found | Files |\n|---|---|---|\n%s",
		prose, heading, counted, len(depths)-counted, lang.SearchOnly, &rows)
	if *update {
		err = os.WriteFile(page, []byte(want), 0o600)
	} else if want != string(text) {
		t.Error("docs/languages.md is out of date; run go test ./internal/lang -run TestDocsTable -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

// BenchmarkRows reads the files that rows describe under the folder in GOSHAWK_BENCH_ROWS, or else the samples.
func BenchmarkRows(b *testing.B) {
	texts := sources(b)
	if root := os.Getenv("GOSHAWK_BENCH_ROWS"); root != "" {
		clear(texts)
		err := filepath.WalkDir(root, func(file string, entry os.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			text, err := os.ReadFile(file)
			l := lang.Detector{}.Detect(file, text)
			texts[l] = append(texts[l], text)
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	var reader lang.Reader
	for b.Loop() {
		size := 0
		for _, l := range rowLanguages() {
			for _, text := range texts[l] {
				reader.Read(l, text)
				size += len(text)
			}
		}
		b.SetBytes(int64(size))
	}
}
