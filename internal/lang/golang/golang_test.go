package golang_test

import (
	"strings"
	"testing"

	"goshawk/internal/facts"
	"goshawk/internal/lang/golang"
)

func read(text string) *facts.File {
	var b facts.Builder
	b.Reset([]byte(text))
	golang.Read(&b)
	return b.Finish()
}

func TestDeepNestingIsFlaggedAndTheRestIsRead(t *testing.T) {
	for _, depth := range []int{5_000, 200_000} {
		f := read("package p\nvar x = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + "\nfunc after() {}\n")
		if last := f.Decls[len(f.Decls)-1]; f.Gap == facts.Whole || f.Text(last.Name) != "after" {
			t.Errorf("depth %d: gap %q, last declaration %q", depth, f.Gap, f.Text(last.Name))
		}
	}
}

func TestALongSumIsReadWhole(t *testing.T) {
	f := read("package p\nvar x = a()" + strings.Repeat(" + a()", 9_999) + "\n")
	if f.Gap != facts.Whole || len(f.Refs) != 10_000 {
		t.Errorf("gap %q, %d references", f.Gap, len(f.Refs))
	}
}

func FuzzRead(f *testing.F) {
	f.Add("package p\nfunc (r *T[A]) m(x ...int) (y int) { for k, v := range x { switch z := v.(type) { case nil: } } }")
	f.Add("package p\ntype T struct{ *a.B `x`; c, d [3]map[K]chan<- func() }\nconst (\n a T = iota\n b\n)\nvar x, y = f()")
	f.Add("package p\nfunc f() {\nfunc g(\ntype I interface{ ~int | A; M() }\nvar s = `")
	f.Add("// no package\nfunc orphan() {}\n")
	f.Fuzz(func(t *testing.T, text string) {
		file := read(text)
		for _, d := range file.Decls {
			if d.Start > d.End || int(max(d.End, d.SigEnd, d.DocEnd)) > len(text) || d.SigStart > d.SigEnd {
				t.Fatalf("%+v lies outside the text", d)
			}
		}
		for i, span := range file.Spans {
			if int(span.End) > len(text) || i > 0 && span.Start < file.Spans[i-1].End {
				t.Fatalf("span %+v overlaps", span)
			}
		}
	})
}
