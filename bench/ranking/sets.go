//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// span is a range of lines in a file; a Start of zero means the whole file.
type span struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

func (s span) overlaps(other span) bool {
	return s.Path == other.Path && (s.Start == 0 || s.Start <= other.End && other.Start <= s.End)
}

// question is a query and where its answer lies.
type question struct {
	ID, Set, Kind, Query string
	// Repository is what cross-validation keeps together.
	Repository string
	Targets    []span
}

// hasLines reports whether a citation can meet a target, as it cannot where only a changed file is known.
func (q question) hasLines() bool {
	return slices.ContainsFunc(q.Targets, func(target span) bool { return target.Start >= 0 })
}

// tree is a folder and the questions asked of it.
type tree struct {
	root string
	// commit, if set, is checked out in root first.
	commit    string
	questions []question
}

// folders says where the sets and the code that they ask about are.
type folders struct{ data, checkouts string }

var loaders = map[string]func(folders) ([]tree, error){
	"files":        loadFiles,
	"issues":       func(f folders) ([]tree, error) { return loadChanges(f, "issues", f.data) },
	"commits":      func(f folders) ([]tree, error) { return loadChanges(f, "commits", f.checkouts) },
	"declarations": loadDeclarations,
	"questions": func(f folders) ([]tree, error) {
		rows, err := decodeLines[declarationRow](bytes.NewReader(ownQuestions))
		if err != nil {
			return nil, err
		}
		return anchored(f, "questions", rows)
	},
	"snippets": loadSnippets,
}

func loadFiles(f folders) ([]tree, error) {
	repositories, err := readTable(filepath.Join(f.data, "files", "repos.tsv"))
	if err != nil {
		return nil, err
	}
	rows, err := readLines[struct {
		ID, Repo, Category, Query string
		Targets                   []span
	}](filepath.Join(f.data, "files", "queries.jsonl"))
	var trees []tree
	for _, repository := range repositories {
		name, root := repository[0], repository[4]
		t := tree{root: filepath.Join(f.checkouts, "files", name, root)}
		for _, row := range rows {
			if row.Repo == name {
				t.questions = append(t.questions, question{row.ID, "files", row.Category, row.Query, name, row.Targets})
			}
		}
		trees = append(trees, t)
	}
	return trees, err
}

// change is a description of a change and the lines that it touched.
type change struct {
	ID         string   `json:"id"`
	Repo       string   `json:"repo"`
	BaseCommit string   `json:"base_commit"`
	Query      string   `json:"query"`
	Files      []string `json:"files"`
	EditSpans  []span   `json:"edit_spans"`
}

// loadChanges orders each repository's commits by date, so that one index is updated in small steps.
func loadChanges(f folders, set, folder string) ([]tree, error) {
	rows, err := readLines[change](filepath.Join(folder, set+".jsonl"))
	if err != nil {
		return nil, err
	}
	var trees []tree
	dates := map[string]string{}
	for _, row := range rows {
		name := path.Base(row.Repo)
		root := filepath.Join(f.checkouts, set, name)
		if dates[row.BaseCommit] == "" {
			if dates[row.BaseCommit], err = git(root, "show", "-s", "--format=%ct", row.BaseCommit); err != nil {
				return nil, err
			}
			trees = append(trees, tree{root: root, commit: row.BaseCommit})
		}
		targets := row.EditSpans
		for _, file := range row.Files {
			if !slices.ContainsFunc(targets, func(s span) bool { return s.Path == file }) {
				targets = append(targets, span{file, -1, -1}) // a file to find, with no line to hit
			}
		}
		t := &trees[slices.IndexFunc(trees, func(t tree) bool { return t.commit == row.BaseCommit })]
		t.questions = append(t.questions, question{row.ID, set, "", row.Query, name, targets})
	}
	slices.SortStableFunc(trees, func(a, b tree) int {
		return strings.Compare(a.root+" "+dates[a.commit], b.root+" "+dates[b.commit])
	})
	return trees, nil
}

// ownQuestions are like the declarations set, and about its code or that of files. A
// language model wrote them for functions drawn at random.
//
//go:embed questions.jsonl
var ownQuestions []byte

type declarationRow struct {
	ID, Corpus, Kind, Query string
	Targets                 []struct{ Path, Anchor string }
}

func loadDeclarations(f folders) ([]tree, error) {
	rows, err := readLines[declarationRow](filepath.Join(f.data, "declarations.jsonl"))
	if err != nil {
		return nil, err
	}
	return anchored(f, "declarations", rows)
}

// anchored turns each target's anchor into the first line that holds it.
func anchored(f folders, set string, rows []declarationRow) ([]tree, error) {
	libraries, err := loadFiles(f)
	if err != nil {
		return nil, err
	}
	var trees []tree
	for _, row := range rows {
		root := filepath.Join(f.checkouts, "declarations", row.Corpus)
		if at := slices.IndexFunc(libraries, func(t tree) bool { return t.questions[0].Repository == row.Corpus }); at >= 0 {
			root = libraries[at].root
		}
		q := question{row.ID, set, row.Kind, row.Query, row.Corpus, nil}
		for _, target := range row.Targets {
			text, err := os.ReadFile(filepath.Join(root, target.Path))
			if err != nil {
				return nil, err
			}
			before, _, found := bytes.Cut(text, []byte(target.Anchor))
			if !found {
				return nil, fmt.Errorf("%s: %s has no %q", row.ID, target.Path, target.Anchor)
			}
			line := 1 + bytes.Count(before, []byte("\n"))
			q.Targets = append(q.Targets, span{target.Path, line, line})
		}
		at := slices.IndexFunc(trees, func(t tree) bool { return t.root == root })
		if at < 0 {
			at, trees = len(trees), append(trees, tree{root: root})
		}
		trees[at].questions = append(trees[at].questions, q)
	}
	return trees, nil
}

// loadSnippets writes each snippet to a file that is named by its number, which tells the ranker nothing.
func loadSnippets(f folders) ([]tree, error) {
	var trees []tree
	for _, set := range [][2]string{{"cosqa", ".py"}, {"clarc1", ".cpp"}, {"clarc2", ".cpp"}} {
		name, t := set[0], tree{root: filepath.Join(f.checkouts, "snippets", set[0])}
		snippets, err := readLines[struct{ ID, Text string }](filepath.Join(f.data, "snippets", name+"-corpus.jsonl.gz"))
		if err != nil {
			return nil, err
		}
		if err := os.MkdirAll(t.root, 0o750); err != nil {
			return nil, err
		}
		files := map[string]string{}
		for i, snippet := range snippets {
			files[snippet.ID] = strconv.Itoa(100000+i) + set[1]
			if err := os.WriteFile(filepath.Join(t.root, files[snippet.ID]), []byte(snippet.Text), 0o600); err != nil {
				return nil, err
			}
		}
		rows, err := readLines[struct {
			ID, Query string
			Relevant  []string
		}](filepath.Join(f.data, "snippets", name+"-queries.jsonl.gz"))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			q := question{row.ID, "snippets", name, row.Query, name, nil}
			for _, id := range row.Relevant {
				q.Targets = append(q.Targets, span{Path: files[id]})
			}
			t.questions = append(t.questions, q)
		}
		trees = append(trees, t)
	}
	return trees, nil
}

// readLines reads a file of JSON values, which may be gzipped.
func readLines[Row any](name string) ([]Row, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var text io.Reader = bytes.NewReader(data)
	if strings.HasSuffix(name, ".gz") {
		if text, err = gzip.NewReader(text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	rows, err := decodeLines[Row](text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return rows, nil
}

func decodeLines[Row any](text io.Reader) (rows []Row, err error) {
	for decoder := json.NewDecoder(text); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// readTable returns the rows of a tab-separated file, less its heading.
func readTable(name string) ([][]string, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	return rows[min(1, len(rows)):], err
}
