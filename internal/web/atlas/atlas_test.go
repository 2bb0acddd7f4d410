package atlas

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/project/projecttest"
)

func TestMapAddsUp(t *testing.T) {
	s := projecttest.Snapshot(t, `
-- a/only/deep/x.c --
int x(int n) {
	if (n) return 1;
	if (n > 1) return 2;
}
-- a.c --
int a(void) { return x(1); }
-- a-b/y.c --
int y;
-- README.md --
Not code.
`)
	m, err := MapOf(t.Context(), s, "", "complexity")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, cell := range append(m.Root.Children, m.Root) {
		got = append(got, fmt.Sprintf("%s %d %d %v", cell.Name, cell.Files, cell.Lines, cell.Value))
	}
	if want := []string{"a/only/deep 1 4 3", "a-b 1 1 0", "a.c 1 1 1", "repo 3 6 2.1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSkyKeepsToItsBudgetAndOpensWhatIsNear(t *testing.T) {
	var archive strings.Builder
	for file := range 300 {
		fmt.Fprintf(&archive, "-- d%d/f%d.c --\n", file%10, file)
		for i := range 100 {
			fmt.Fprintf(&archive, "void f%d_%d(void) { f%d_0(); }\n", file, i, (file+1)%300)
		}
	}
	s := projecttest.Snapshot(t, archive.String())
	whole, err := SkyOf(t.Context(), s, Eye{Distance: 2})
	if err != nil {
		t.Fatal(err)
	}
	if len(whole.Names) > maxBodies+100 || len(whole.Edges) != 3*maxEdges {
		t.Fatalf("%d bodies and %d edges", len(whole.Names), len(whole.Edges)/3)
	}
	closed := -1
	for body, kind := range whole.Kinds {
		if kind == "File" && !slices.Contains(whole.Parents, body) {
			closed = body
			break
		}
	}
	at := whole.Places[4*closed:][:4]
	near, err := SkyOf(t.Context(), s, Eye{float64(at[0]), float64(at[1]), float64(at[2]), 3 * float64(at[3])})
	if err != nil {
		t.Fatal(err)
	}
	body := slices.Index(near.Names, whole.Names[closed])
	if !slices.Contains(near.Parents, body) || !slices.Equal(near.Places[4*body:][:4], at) {
		t.Errorf("%s was to open in its place, %v; it is at %v", whole.Names[closed], at, near.Places[4*body:][:4])
	}
}

func TestScatterKeepsCentresApart(t *testing.T) {
	sizes := append([]float64{1e6, 1e3}, slices.Repeat([]float64{1}, 500)...)
	balls := scatter(sizes)
	for i, a := range balls {
		for _, b := range balls[:i] {
			if distance := math.Hypot(a.x-b.x, a.z-b.z); !(distance > min(a.r, b.r)) {
				t.Fatalf("%v and %v", a, b)
			}
		}
	}
}

func TestAHugeFolderIsCut(t *testing.T) {
	var archive strings.Builder
	for file := range maxEntries + 7 {
		fmt.Fprintf(&archive, "-- f%d.c --\nint a;\n", file)
	}
	s := projecttest.Snapshot(t, archive.String())
	m, err := MapOf(t.Context(), s, "", "complexity")
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Root.Children) != maxEntries || !strings.Contains(strings.Join(m.Notes, ""), "the 7 smallest") {
		t.Errorf("%d cells, and the notes %q", len(m.Root.Children), m.Notes)
	}
	sky, err := SkyOf(t.Context(), s, Eye{Distance: 2})
	if err != nil {
		t.Fatal(err)
	}
	if files := slices.DeleteFunc(sky.Kinds, func(kind string) bool { return kind != "File" }); len(files) != maxEntries {
		t.Errorf("the galaxy has %d files", len(files))
	}
}
