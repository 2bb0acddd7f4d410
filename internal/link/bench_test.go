package link_test

import (
	"flag"
	"go/build"
	"path/filepath"
	"testing"

	"goshawk/internal/link"
	"goshawk/internal/link/linktest"
)

var folder = flag.String("folder", filepath.Join(build.Default.GOROOT, "src", "net"), "the code that BenchmarkLink links")

func BenchmarkLink(b *testing.B) {
	tree, err := linktest.Load(*folder)
	if err != nil {
		b.Fatal(err)
	}
	var result link.Result
	var edges, clues int
	for b.Loop() {
		linker := link.New(tree)
		edges, clues = 0, 0
		for file := range link.FileID(tree.Len()) {
			linker.Link(file, &result)
			edges, clues = edges+len(result.Edges), clues+len(result.Consulted)
		}
	}
	b.ReportMetric(float64(edges), "edges")
	b.ReportMetric(float64(clues), "clues")
}
