//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// language is what the harness must know of a corpus's main language.
type language struct {
	extension string
	// header starts a file, and function declares a new function of the given name.
	header, function string
	// cpuTarget is how many times less CPU than codegraph a cold index should take.
	cpuTarget float64
	// floorTarget is the least share of that CPU that parsing alone should be, if there is one.
	floorTarget float64
}

var languages = []language{
	{".go", "package probe\n", "\nfunc %s() {}\n", 15, 0},
	{".c", "", "\nint %s(void)\n{\n\treturn 0;\n}\n", 25, 0},
	{".py", "", "\n\ndef %s():\n    return 0\n", 5, 1 / 1.5},
	{".ts", "", "\nexport function %s() {}\n", 5, 1 / 1.5},
	{".rs", "", "\npub fn %s() {}\n", 5, 1 / 1.5},
	{".php", "<?php\n", "\nfunction %s() {}\n", 5, 1 / 1.5},
	{".java", "", "\nclass Probe { void %s() {} }\n", 5, 1 / 1.5},
	{".kt", "", "\nfun %s() {}\n", 5, 1 / 1.5},
	{".rb", "", "\ndef %s\nend\n", 5, 1 / 1.5},
	{".cc", "", "\nvoid %s() {}\n", 5, 1 / 1.5},
	{".cs", "", "\nclass Probe { void %s() {} }\n", 5, 0},
}

// corpus is a folder of source, and the questions to ask of it. They come from its text, not from any tool under test.
type corpus struct {
	name, dir string
	bytes     float64
	language  language
	// edited is the file, of median size, to which functions are added.
	edited string
	// names are long identifiers that are called a few times.
	names []string
}

type file struct {
	path string
	size int64
}

func listFiles(dir string) (files []file, bytes float64, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			files, bytes = append(files, file{path, info.Size()}), bytes+float64(info.Size())
		}
		return err
	})
	return files, bytes, err
}

func survey(dir string) (*corpus, error) {
	all, bytes, err := listFiles(dir)
	if err != nil {
		return nil, err
	}
	c := &corpus{name: fmt.Sprintf("%s (%s)", filepath.Base(dir), megabytes(bytes)), dir: dir, bytes: bytes}
	var sources []file
	for _, l := range languages {
		files := slices.DeleteFunc(slices.Clone(all), func(f file) bool { return filepath.Ext(f.path) != l.extension })
		if len(files) > len(sources) {
			sources, c.language = files, l
		}
	}
	if len(sources) == 0 {
		return nil, errors.New("it has no source in a language that the harness can edit")
	}
	slices.SortStableFunc(sources, func(a, b file) int { return cmp.Compare(a.size, b.size) })
	c.edited = sources[len(sources)/2].path
	return c, c.pickNames(sources)
}

func (c *corpus) pickNames(sources []file) error {
	const sampledFiles, wanted, fewest, most = 300, 30, 3, 20
	call := regexp.MustCompile(`\b([A-Za-z]\w{11,})\(`)
	counts := map[string]int{}
	for i := 0; i < len(sources); i += len(sources)/sampledFiles + 1 {
		text, err := os.ReadFile(filepath.Join(c.dir, sources[i].path))
		if err != nil {
			return err
		}
		for _, match := range call.FindAllSubmatch(text, -1) {
			counts[string(match[1])]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < fewest || n > most })
	names := slices.Sorted(maps.Keys(counts))
	for i := 0; i < len(names); i += len(names)/wanted + 1 {
		c.names = append(c.names, names[i])
	}
	if len(c.names) == 0 {
		return errors.New("it is too small to draw questions from")
	}
	return nil
}

var wordEdge = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// questions spells each name as plain words.
func (c *corpus) questions() []string {
	var questions []string
	for _, name := range c.names {
		questions = append(questions, strings.ToLower(strings.ReplaceAll(wordEdge.ReplaceAllString(name, "$1 $2"), "_", " ")))
	}
	return questions
}

// addFunction edits a copy of the corpus and returns the new function's name.
func (c *corpus) addFunction(copyDir string, serial int) (string, error) {
	name := fmt.Sprintf("freshlyAddedProbe%c%c", 'A'+serial/26, 'a'+serial%26)
	f, err := os.OpenFile(filepath.Join(copyDir, c.edited), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(f, c.language.function, name)
	return name, errors.Join(err, f.Close())
}
