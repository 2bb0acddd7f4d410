package encoder

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

const published = "the weights as they were published"

// toy is a model whose conversion is to capitals.
func toy() Pinned {
	pin := func(name, text string) File {
		return File{name, int64(len(text)), fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
	}
	return Pinned{Repository: "maker/toy", Revision: "abc", Sources: []File{pin("weights", published)}, Weights: pin("toy.gguf", strings.ToUpper(published)),
		convert: func(w io.Writer, folder fs.FS) error {
			data, err := fs.ReadFile(folder, "weights")
			if err == nil {
				_, err = w.Write(bytes.ToUpper(data))
			}
			return err
		}}
}

// hub answers each request in turn, and records the ranges that were asked for.
func hub(t *testing.T, answers ...http.HandlerFunc) (Source, *[]string) {
	var ranges []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/maker/toy/resolve/abc/weights" || len(ranges) == len(answers) {
			http.NotFound(w, r)
			return
		}
		ranges = append(ranges, r.Header.Get("Range"))
		answers[len(ranges)-1](w, r)
	}))
	t.Cleanup(server.Close)
	return Source{Hub: server.URL + "/", Progress: func(File, int64) {}}, &ranges
}

func send(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func sendRange(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(published))
}

func TestADownloadGoesOnWhereItStopped(t *testing.T) {
	for name, rest := range map[string]http.HandlerFunc{"with ranges": sendRange, "without": send(published)} {
		dir := t.TempDir()
		source, ranges := hub(t, send(published[:10]), http.NotFound, rest)
		_, err := toy().Install(t.Context(), dir, source)
		if wantError(t, err, "404"); toy().IsInstalled(dir) {
			t.Fatal("half a model was installed")
		}
		for _, want := range []bool{false, true} {
			if already, err := toy().Install(t.Context(), dir, source); err != nil || already != want {
				t.Fatalf("%s: got %v, %v", name, already, err)
			}
		}
		if got, _ := os.ReadFile(toy().Path(dir)); string(got) != strings.ToUpper(published) || !slices.Equal(*ranges, []string{"", "bytes=10-", "bytes=10-"}) {
			t.Errorf("%s: got %q by the ranges %q", name, got, *ranges)
		}
		if info, err := os.Stat(toy().Path(dir)); err != nil || info.Mode() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s: the weights are not private: %v, %v", name, info, err)
		}
	}
}

func TestWrongBytesAreNeverInstalled(t *testing.T) {
	dir := t.TempDir()
	source, _ := hub(t, send(strings.Replace(published, "t", "T", 1)), sendRange)
	_, err := toy().Install(t.Context(), dir, source)
	wantError(t, err, "SHA-256")
	_, err = toy().Install(t.Context(), dir, source)
	check(t, err)
}

func TestAFolderServesInPlaceOfTheHub(t *testing.T) {
	for _, c := range []struct{ name, text, refusal string }{
		{"weights", published, ""},
		{"toy.gguf", strings.ToUpper(published), ""},
		{"toy.gguf", published, "SHA-256"},
		{"weights", "a pointer to a large file", "has 25 bytes"},
		{"other", "", "must hold toy.gguf, or the files of maker/toy"},
	} {
		dir, folder := t.TempDir(), t.TempDir()
		check(t, os.WriteFile(filepath.Join(folder, c.name), []byte(c.text), 0o600))
		_, err := toy().Install(t.Context(), dir, Source{Folder: folder})
		if c.refusal != "" {
			wantError(t, err, c.refusal)
		}
		if toy().IsInstalled(dir) != (c.refusal == "") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
