package lang_test

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

var update = flag.Bool("update", false, "rewrite the expectations of the samples that run")

// views render facts for comparison, by the suffix of the section that holds the expectation.
var views = map[string]func(*facts.File, []byte) string{".decls": showDecls, ".refs": showRefs}

// TestSamples reads each testdata/LANGUAGE/BEHAVIOUR.txtar: a sentence, then
// source files. A file NAME is followed by NAME.decls, its declarations, or by
// NAME.refs, its imports and references, or both. To fill in empty ones, run
//
//	go test ./internal/lang -run TestSamples/LANGUAGE -update
//
// and read what it wrote.
func TestSamples(t *testing.T) {
	samples, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(samples) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	var reader lang.Reader
	defer reader.Close()
	for _, sample := range samples {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(sample), "testdata/"), ".txtar")
		t.Run(name, func(t *testing.T) { checkSample(t, &reader, sample) })
	}
}

func checkSample(t *testing.T, reader *lang.Reader, sample string) {
	archive, err := txtar.ParseFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	var source txtar.File
	var read *facts.File
	compared := false
	for i, file := range archive.Files {
		view := views[path.Ext(file.Name)]
		if view == nil {
			source, read = file, reader.Read(lang.Detector{}.Detect(file.Name, file.Data), file.Data)
			checkSound(t, read, file.Data)
			continue
		}
		got := []byte(view(read, source.Data))
		if d := diff.Diff("want "+file.Name, file.Data, "got", got); d != nil && !*update {
			t.Errorf("%s", d)
		}
		archive.Files[i].Data, compared = got, true
	}
	if !compared {
		t.Error("the sample expects nothing")
	}
	if *update {
		if err := os.WriteFile(sample, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// checkSound checks what must hold of the facts of any text.
func checkSound(t *testing.T, f *facts.File, text []byte) {
	t.Helper()
	if f.Gap == facts.ParserDied {
		t.Fatalf("the reader died on %q", text)
	}
	size := uint32(len(text))
	for id, d := range f.Decls {
		if !slices.IsSorted([]uint32{d.Start, d.End, size}) || !slices.IsSorted([]uint32{d.SigStart, d.SigEnd, size}) ||
			!slices.IsSorted([]uint32{d.DocStart, d.DocEnd, size}) || id > 0 && int(d.Parent) >= id {
			t.Fatalf("declaration %q is out of order in %q: %+v", f.Text(d.Name), text, d)
		}
	}
	end := uint32(0)
	for _, span := range f.Spans {
		if !slices.IsSorted([]uint32{end, span.Start, span.End, size}) {
			t.Fatalf("span %+v overlaps another or leaves the text %q", span, text)
		}
		end = span.End
	}
}

func showDecls(f *facts.File, text []byte) string {
	var out strings.Builder
	if f.Gap != facts.Whole {
		fmt.Fprintf(&out, "gap at %d: %s\n", f.GapLine, f.Gap)
	}
	for id, d := range f.Decls {
		if id == 0 && d.Flags == 0 && d.DocEnd == 0 {
			continue
		}
		name := "-"
		if d.Name != 0 {
			name = f.Path(facts.DeclID(id))
		}
		fmt.Fprintf(&out, "%s %s %d-%d%s", d.Kind.Label(), name, d.StartLine, d.EndLine, showBits(uint32(d.Flags),
			"Exported FileLocal Prototype Abstract Static Const Constructor Property Async Embedded Alias Extends Overrides Test EntryPoint Hook Generated Unlisted Stub OtherSystem Final"))
		for _, part := range [...]struct {
			label string
			text  []byte
		}{{"sig", text[d.SigStart:d.SigEnd]}, {"doc", text[d.DocStart:d.DocEnd]}} {
			if len(part.text) > 0 {
				fmt.Fprintf(&out, " | %s: %s", part.label, strings.Join(strings.Fields(string(part.text)), " "))
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func showBits(bits uint32, names string) (shown string) {
	for i, name := range strings.Fields(names) {
		if bits&(1<<i) != 0 {
			shown += " " + name
		}
	}
	return shown
}

func showRefs(f *facts.File, _ []byte) string {
	var out strings.Builder
	for _, imp := range f.Imports {
		fmt.Fprintf(&out, "%d import %q %q as %q%s\n", imp.Line, f.Text(imp.Module), f.Text(imp.Name), f.Text(imp.As),
			showBits(uint32(imp.Flags), "Star Reexport System StaticOnly Global"))
	}
	for _, export := range f.Exports {
		fmt.Fprintf(&out, "export %q %s\n", f.Text(export.Name), showExpr(f, export.Value, 0))
	}
	for _, ref := range f.Refs {
		verb := [...]string{"calls", "reads", "writes", "uses", "throws", "is decorated by"}[ref.Kind]
		fmt.Fprintf(&out, "%d %s %s\n", ref.Line, strings.TrimSpace(f.Path(ref.In)+" "+verb), showExpr(f, ref.Expr, 0))
	}
	return out.String()
}

// showExpr writes a local variable as $name, with its type or initialiser in braces.
func showExpr(f *facts.File, id facts.ExprID, depth int) string {
	if depth > 6 {
		return "..."
	}
	e := f.Exprs[id]
	show := func(id facts.ExprID) string { return showExpr(f, id, depth+1) }
	list := func() string {
		var items []string
		for _, item := range f.Items(e.List()) {
			items = append(items, show(item))
		}
		return strings.Join(items, ", ")
	}
	name := f.Text(e.Name)
	switch e.Op {
	case facts.Unknown:
		return "?"
	case facts.Name, facts.Declared:
		return name
	case facts.Local, facts.Param, facts.OptionalParam, facts.RestParam, facts.TypeParam:
		if e.X != 0 {
			return "$" + name + "{" + show(e.X) + "}"
		} else if e.Y != 0 {
			return "$" + name + "{=" + show(e.Y) + "}"
		}
		return "$" + name
	case facts.Self:
		return "self"
	case facts.Super:
		return "super"
	case facts.Supplied:
		return "supplied"
	case facts.Literal, facts.Imported:
		return "<" + name + ">"
	case facts.Member:
		return show(e.X) + "." + name
	case facts.Named:
		return name + "=" + show(e.X)
	case facts.Call:
		return show(e.X) + "(" + list() + ")"
	case facts.New:
		return "new " + show(e.X) + "(" + list() + ")"
	case facts.Generic:
		return show(e.X) + "<" + list() + ">"
	case facts.Tuple, facts.Object:
		return "(" + list() + ")"
	case facts.Lambda:
		return "func(" + list() + ") " + show(e.X)
	case facts.Either, facts.Otherwise, facts.MapOf:
		return "(" + show(e.X) + " | " + show(e.Y) + ")"
	default:
		return map[facts.Op]string{facts.Cast: "cast ", facts.Await: "await ", facts.Element: "element ", facts.Key: "key ",
			facts.Nth: "nth ", facts.Pointer: "*", facts.Sequence: "[]"}[e.Op] + show(e.X)
	}
}
