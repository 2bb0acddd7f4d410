package services

import (
	"os"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/overlay"
	"goshawk/internal/project/projecttest"
)

// BenchmarkSurvey times the first use of the tree that SERVICES_TREE names.
func BenchmarkSurvey(b *testing.B) {
	root := os.Getenv("SERVICES_TREE")
	if root == "" {
		b.Skip("set SERVICES_TREE to a folder")
	}
	tree := projecttest.NewTree(b, "")
	tree.Root = root
	projecttest.View(b, tree.Open(b.TempDir(), false), func(s *index.Snapshot) {
		for b.Loop() {
			survey(overlay.NewWitness(s))
		}
	})
}
