package listing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/web/listing"
)

func list(t *testing.T, s *index.Snapshot, path string, from, to int) *listing.Listing {
	t.Helper()
	var lister listing.Lister
	defer lister.Close()
	l, err := lister.List(s, path, from, to)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// marked writes each styled piece as «style:text» or «style:text>target».
func marked(l *listing.Listing) string {
	var out strings.Builder
	for _, line := range l.Lines {
		for _, piece := range line {
			switch {
			case piece.Target > 0:
				fmt.Fprintf(&out, "«%s:%s>%s»", piece.Style, piece.Text, l.Targets[piece.Target-1].QualifiedName)
			case piece.Style != listing.Plain:
				fmt.Fprintf(&out, "«%s:%s»", piece.Style, piece.Text)
			default:
				out.WriteString(piece.Text)
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestNamesLinkOnlyWhereTheGraphHasAnEdge(t *testing.T) {
	s := projecttest.Snapshot(t, `
-- shop.py --
class Cart:
    def __init__(self): pass
    def size(self): return 0
class Bag:
    def size(self): return 0
-- use.py --
from shop import Cart, Bag
def fill(thing):
    cart = Cart()  # Cart()
    size = cart.size() + len("size()") + 12
    return cart.size() + Bag().size()
`)
	want := `«keyword:def» «definition:fill>use.py::fill»(thing):
    cart = «reference:Cart>shop.py::Cart»()  «comment:# Cart()»
    size = cart.«reference:size>shop.py::Cart.size»() + len(«string:"size()"») + «number:12»
    «keyword:return» cart.size() + «reference:Bag>shop.py::Bag»().size()
`
	if got := marked(list(t, s, "use.py", 2, 99)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := fmt.Sprint(list(t, s, "shop.py", 1, 1).Outline[:2]); got != "[{Cart Class 0 1 3} {__init__ Method 1 2 2}]" {
		t.Errorf("outline: %s", got)
	}
}

func TestEveryUseLinksButNoLocalNamesake(t *testing.T) {
	s := projecttest.Snapshot(t, `
-- limits.py --
MOST = 3
-- cart.py --
from limits import MOST
class Cart:
    size: int
    def fill(self, size):
        self.size = size + MOST
        self.size = MOST
        return lambda MOST: MOST
`)
	got := marked(list(t, s, "cart.py", 1, 99))
	for _, want := range []string{
		"«keyword:import» «reference:MOST>limits.py::MOST»\n",
		".«reference:size>cart.py::Cart.size» = size + «reference:MOST>limits.py::MOST»\n",
		".«reference:size>cart.py::Cart.size» = «reference:MOST>limits.py::MOST»\n",
		"«keyword:lambda» MOST: MOST\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestPiecesMakeUpTheText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	bits := []string{"int ", "f", "(", ")", "{", "}", `"`, "/*", "*/", "//", "é", "\n", "\r\n", " ", "1", ";", "#", "func "}
	var archive strings.Builder
	texts := map[string]string{}
	for i := range 120 {
		var text strings.Builder
		for range 80 {
			text.WriteString(bits[random.IntN(len(bits))])
		}
		name := fmt.Sprint(i, []string{".c", ".go", ".md", ".lua"}[i%4])
		texts[name] = text.String() + "\n"
		fmt.Fprintf(&archive, "-- %s --\n%s", name, texts[name])
	}
	s := projecttest.Snapshot(t, archive.String())
	for name, text := range texts {
		var got strings.Builder
		for _, line := range list(t, s, name, math.MinInt, math.MaxInt).Lines {
			for _, piece := range line {
				got.WriteString(piece.Text)
			}
			got.WriteString("\n")
		}
		if want := strings.ReplaceAll(text, "\r\n", "\n"); got.String() != want {
			t.Fatalf("%s: got %q, want %q", name, got.String(), want)
		}
	}
}

func TestLongFilesAndLinesAreCutOpenly(t *testing.T) {
	s := projecttest.Snapshot(t, "-- long.txt --\n"+strings.Repeat("word ", 1000)+strings.Repeat("\nline", 4999))
	l := list(t, s, "long.txt", 1, 5000)
	if l.TotalLines != 5000 || len(l.Lines) != 2000 || len(l.Notes) != 1 {
		t.Errorf("%d of %d lines, notes %q", len(l.Lines), l.TotalLines, l.Notes)
	}
}
