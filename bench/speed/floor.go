//go:build linux

package main

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"

	"goshawk/internal/lang"
	"goshawk/internal/lang/java"
	"goshawk/internal/lang/php"
	"goshawk/internal/lang/python"
	"goshawk/internal/lang/rust"
	"goshawk/internal/lang/script"
	"goshawk/internal/lang/sitter"
)

// floor returns the CPU seconds of reading every file of a corpus and parsing its code, with nothing kept.
func floor(c *corpus) (float64, error) {
	grammars := map[string]*sitter.Grammar{".py": python.Grammar(), ".ts": script.TypeScript(), ".js": script.JavaScript(),
		".rs": rust.Grammar(), ".php": php.Grammar(), ".java": java.Grammar()}
	var treeSitter sitter.Parser
	var tokens lang.Reader
	defer treeSitter.Close()
	defer tokens.Close()
	start := sitter.CPUTime()
	files, _, err := listFiles(c.dir)
	for _, f := range files {
		text, err := os.ReadFile(filepath.Join(c.dir, f.path))
		if err != nil {
			return 0, err
		}
		switch extension := filepath.Ext(f.path); {
		case extension == ".go":
			_, _ = parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
		case extension == ".c" || extension == ".h":
			tokens.Read(lang.ByID("c"), text) // it has no tree apart from its facts
		case grammars[extension] != nil && len(text) > 0:
			treeSitter.Parse(grammars[extension], text)
		}
	}
	return (sitter.CPUTime() - start).Seconds(), err
}

// limits compares a cold index with the floor, and with itself on one core.
func (b *bench) limits(c *corpus, dir string, cold cost) error {
	parsing, err := floor(c)
	if err != nil {
		return err
	}
	cache, confined := filepath.Join(b.scratch, "one-core"), b.goshawk
	confined.launcher, confined.env = []string{"taskset", "--cpu-list", "0"}, []string{"GOSHAWK_CACHE_DIR=" + cache}
	alone, err := confined.measure(dir, "index", ".")
	if err != nil {
		return err
	}
	c.print(row{"cold index, CPU above the floor", seconds, cold.cpu, parsing, "parsing alone", c.language.floorTarget})
	c.print(row{"cold index, wall on all cores", seconds, cold.wall, alone.wall, "one core", 0})
	return os.RemoveAll(cache)
}
