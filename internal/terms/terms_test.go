package terms

import (
	"bytes"
	"slices"
	"testing"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

func TestParts(t *testing.T) {
	for word, want := range map[string]string{
		"parseHTTP2Frame": "parse http frame",
		"HTTPServer":      "http server",
		"userIDs":         "user ids",
		"URLsToFetch":     "urls to fetch",
		"__init__":        "init",
		"MAX_IDLE_CONNS":  "max idle conns",
		"sha256sum":       "sha 256 sum",
		"0xDEADBEEF":      "",
		"größeÄndern":     "größe ändern",
		"重试请求":            "重试 试请 请求",
		"“quoted”":        "quoted",
	} {
		parts, _ := new(Splitter).Parts(word)
		if got := string(bytes.Join(parts, []byte(" "))); got != want {
			t.Errorf("Parts(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestSpellingsOfOneNameAgree(t *testing.T) {
	want := []string{"retri", "request", Whole("retryingrequests")}
	for _, text := range []string{"retryingRequests", "RETRYING_REQUESTS", "(retrying_requests)"} {
		if got := Of(text); !slices.Equal(got, want) {
			t.Errorf("Of(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPieces(t *testing.T) {
	got := bytes.Join(new(Splitter).Pieces("_Café_readHTTP2"), []byte(" "))
	if string(got) != "caf readhttp2" {
		t.Errorf("Pieces = %q", got)
	}
}

func TestStemEqualsTheStemmer(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for _, start := range []string{"hopp", "generat", "relatio", "nationali", "control" + "l", "disagr", "hopef", "adjustme", "electr", "resist", "dy"} {
		for ending := range len(letters) * len(letters) {
			part := start + string([]byte{letters[ending/len(letters)], letters[ending%len(letters)]})
			env := snowballstem.NewEnv(part)
			if english.Stem(env); Stem(part) != env.Current() {
				t.Errorf("%s gives %s, want %s", part, Stem(part), env.Current())
			}
		}
	}
}
