package e2e

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// TestImportsRunOneWay holds the code to the table of packages in docs/architecture.md.
func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	order, imports := listedPackages(t), internalImports(t)
	for place, name := range order {
		if _, exists := imports[name]; !exists || slices.Index(order, name) != place {
			t.Errorf("docs/architecture.md lists %s twice, or it is no package", name)
		}
	}
	for name, imported := range imports {
		place := slices.Index(order, name)
		if place < 0 {
			t.Errorf("docs/architecture.md does not list %s", name)
			continue
		}
		for _, other := range imported {
			if slices.Index(order, other) > place {
				t.Errorf("%s imports %s, which docs/architecture.md lists after it", name, other)
			}
		}
	}
}

// listedPackages returns the names in the table's first column, in order.
func listedPackages(t *testing.T) []string {
	t.Helper()
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "\n| Package under `internal/` | Its one job |\n|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var names []string
	for row := range strings.Lines(table) {
		for _, name := range codeSpan.FindAllString(strings.Split(row, "|")[1], -1) {
			names = append(names, strings.Trim(name, "`"))
		}
	}
	return names
}

// internalImports returns the packages under internal, each with those of them that it imports on any platform, tests aside.
func internalImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := fs.WalkDir(os.DirFS("../internal"), ".", func(file string, _ fs.DirEntry, err error) error {
		if path.Base(file) == "testdata" {
			return fs.SkipDir
		}
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), path.Join("../internal", file), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imported := imports[path.Dir(file)]
		for _, spec := range parsed.Imports {
			if name, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "goshawk/internal/"); ours && !slices.Contains(imported, name) {
				imported = append(imported, name)
			}
		}
		imports[path.Dir(file)] = imported
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
