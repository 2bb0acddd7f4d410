package project_test

import (
	"os"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/settings"
)

// BenchmarkColdIndex indexes the folder named by CORPUS, for profiling.
func BenchmarkColdIndex(b *testing.B) {
	root := os.Getenv("CORPUS")
	if root == "" {
		b.Skip("set CORPUS to a folder")
	}
	for b.Loop() {
		p, err := project.Open(root, settings.Settings{CacheDir: b.TempDir()}, project.Options{})
		if err != nil {
			b.Fatal(err)
		}
		projecttest.View(b, p, func(s *index.Snapshot) {
			b.SetBytes(int64(s.Totals().Bytes))
			b.ReportMetric(float64(s.Totals().IndexBytes)/float64(s.Totals().Bytes), "index/source")
		})
		_ = p.Close()
	}
}
