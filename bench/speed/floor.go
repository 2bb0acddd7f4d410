//go:build linux

package main

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"

	"goshawk/internal/lang"
	"goshawk/internal/lang/sitter"
)

// floor returns the CPU seconds of reading every file of a corpus and parsing its code, with nothing kept.
func floor(c *corpus) (float64, error) {
	var treeSitter sitter.Parser
	var tokens lang.Reader
	defer treeSitter.Close()
	defer tokens.Close()
	files, _, err := listFiles(c.dir)
	if err != nil {
		return 0, err
	}
	start := sitter.CPUTime()
	for _, f := range files {
		text, err := os.ReadFile(filepath.Join(c.dir, f.path))
		if err != nil {
			return 0, err
		}
		switch language := (lang.Detector{}).Detect(f.path, text); {
		case language.ID == "go":
			_, _ = parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
		case language.ID == "c" || language.ID == "csharp":
			tokens.Read(language, text) // it has no tree apart from its facts
		case language.Grammar() != nil && len(text) > 0:
			treeSitter.Parse(language.Grammar(), text)
		}
	}
	return (sitter.CPUTime() - start).Seconds(), nil
}

// limits compares a cold index with the floor, and with itself on one core. The three take turns, so that they share any load.
func (b *bench) limits(dir string) error {
	c, err := survey(dir)
	if err != nil {
		return err
	}
	confined := b.goshawk
	confined.launcher = []string{"taskset", "--cpu-list", "0"}
	var parsing []float64
	var all, one costs
	for range b.rounds {
		spent, err := floor(c)
		if err != nil {
			return err
		}
		parsing = append(parsing, spent)
		if err := all.add(b.indexOnce(b.goshawk, dir)); err != nil {
			return err
		}
		if err := one.add(b.indexOnce(confined, dir)); err != nil {
			return err
		}
	}
	c.print(row{"cold index, CPU above the floor", seconds, all.median().cpu, middle(parsing), "parsing alone", c.language.floorTarget})
	c.print(row{"cold index, wall on all cores", seconds, all.median().wall, one.median().wall, "one core", 0})
	return nil
}
