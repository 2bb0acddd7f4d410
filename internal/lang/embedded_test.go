package lang_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

func TestDamagedEmbeddedCode(t *testing.T) {
	random, samples := rand.New(rand.NewPCG(1, 2)), sources(t)
	var reader lang.Reader
	defer reader.Close()
	for _, id := range []string{"vue", "svelte", "astro", "html", "notebook"} {
		for range 200 {
			text := samples[lang.ByID(id)][0]
			at, from := random.IntN(len(text)-20), random.IntN(len(text)-20)
			text = slices.Concat(text[:at], text[from:from+random.IntN(20)], text[at+random.IntN(20):len(text)-random.IntN(2)])
			file := reader.Read(lang.ByID(id), text)
			if checkSound(t, file, text); file.Gap == facts.ParserDied {
				t.Fatalf("the reader died on\n%s", text)
			}
		}
	}
}

// TestRepeatedOpenings would run for minutes if each opening cost as much as the text after it.
func TestRepeatedOpenings(t *testing.T) {
	var reader lang.Reader
	defer reader.Close()
	for _, c := range []struct{ id, start, repeated string }{
		{"sql", "", "create type a\n"},
		{"cobol", "       a\n", "      -b\n"},
		{"cobol", "", "eject 5 a pic x "},
		{"fortran", "      real a\n", "     &,b\n"},
		{"vue", "<script>let a</script>\n", `<style {a :b="`},
		{"html", "", "<script '"},
		{"html", "", `{{ @if @let (a)=' `},
		{"html", "", "<style "},
	} {
		text := append([]byte(c.start), bytes.Repeat([]byte(c.repeated), 100_000)...)
		checkSound(t, reader.Read(lang.ByID(c.id), text), text)
	}
}
