package lang_test

import (
	"bytes"
	"testing"

	"goshawk/internal/lang"
)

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
		{"blade", "", `{{ f(' /* @if (`},
		{"blade", "", "@a \n"},
		{"razor", "", `@a.b(" `},
		{"jinja", "", "{{ a|b( "},
		{"html", "", `<a #e (b)="c?.d, let f">`},
	} {
		text := append([]byte(c.start), bytes.Repeat([]byte(c.repeated), 100_000)...)
		checkSound(t, reader.Read(lang.ByID(c.id), text), text)
	}
}
