//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/terms"
)

// ranked returns the keys with the highest scores, in order.
func ranked(scores map[string]float64, n int) []string {
	return first(slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	}), n)
}

// plainBM25 scores a set whose trees are flat folders, with each file as one document of Goshawk's terms.
func plainBM25(o options, set string) error {
	const k1, b = 1.2, 0.75
	board := scoreboard{}
	defer board.print(os.Stdout)
	return walk(o, set, func(t tree) error {
		files, err := os.ReadDir(t.root)
		if err != nil {
			return err
		}
		counts, lengths := map[string]map[string]float64{}, map[string]float64{}
		var usual float64
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(t.root, file.Name()))
			if err != nil {
				return err
			}
			for _, term := range terms.Of(string(text)) {
				if counts[term] == nil {
					counts[term] = map[string]float64{}
				}
				counts[term][file.Name()]++
				lengths[file.Name()]++
			}
			usual += lengths[file.Name()] / float64(len(files))
		}
		for _, q := range t.questions {
			scores := map[string]float64{}
			for _, term := range terms.Of(q.Query) {
				holders := float64(len(counts[term]))
				rarity := math.Log(1 + (float64(len(files))-holders+0.5)/(holders+0.5))
				for file, n := range counts[term] {
					scores[file] += rarity * n / (n + k1*(1-b+b*lengths[file]/usual))
				}
			}
			var a answer
			for _, file := range ranked(scores, limits[set]) {
				a.citations = append(a.citations, span{Path: file})
			}
			board.add(q, a)
		}
		return nil
	})
}

const (
	bytesPerToken = 4
	// patience is how many files or citations an agent reads before it gives up.
	patience = 10
)

// tokens compares what an agent reads until it has a target before it. With
// Goshawk that is locate's answer, then the cited lines in turn. With ripgrep it
// is the list of files that hold the question's words, then those files whole,
// starting with the ones that hold the most, and the rarest.
func tokens(o options, set string) error {
	board := scoreboard{}
	defer board.print(os.Stdout)
	return walk(o, set, func(t tree) error {
		for _, q := range t.questions {
			a, err := askBinary(o.binary, t.root, q)
			if err != nil {
				return err
			}
			shown, err := exec.Command(o.binary, "locate", "--repo", t.root, "--limit", fmt.Sprint(patience), "--", q.Query).Output()
			if err != nil {
				return err
			}
			files, listed := ripgrep(t.root, q.Query)
			if err := board.noteReading("goshawk", t.root, q, a.citations, len(shown)); err != nil {
				return err
			}
			if err := board.noteReading("ripgrep", t.root, q, files, listed); err != nil {
				return err
			}
		}
		return nil
	})
}

// ripgrep returns whole files in the order of reading, and the bytes of their list.
func ripgrep(root, query string) (files []span, listed int) {
	command := exec.Command("rg", "--ignore-case", "--only-matching", "--fixed-strings", "--null")
	for _, word := range terms.Words(query) {
		if len(word) > 3 || word == query {
			command.Args = append(command.Args, "-e", word)
		}
	}
	command.Args, command.Dir = append(command.Args, "."), root
	out, _ := command.Output() // it fails when nothing matches
	holders := map[string]map[string]bool{}
	for line := range strings.Lines(string(out)) {
		file, word, _ := strings.Cut(line, "\x00")
		if word = strings.ToLower(word); holders[word] == nil {
			holders[word] = map[string]bool{}
		}
		holders[word][strings.TrimPrefix(file, "./")] = true
	}
	scores := map[string]float64{}
	for _, word := range slices.Sorted(maps.Keys(holders)) {
		for file := range holders[word] {
			scores[file] += 1 + 1/float64(len(holders[word]))
		}
	}
	for _, file := range ranked(scores, patience) {
		files, listed = append(files, span{file, 1, math.MaxInt}), listed+len(file)+1
	}
	return files, listed
}

func (s scoreboard) noteReading(tool, root string, q question, spans []span, read int) error {
	found := false
	for _, next := range first(spans, patience) {
		text, err := os.ReadFile(filepath.Join(root, next.Path))
		if err != nil {
			return err
		}
		for _, line := range first(bytes.SplitAfter(text, []byte("\n")), next.End)[next.Start-1:] {
			read += len(line)
		}
		if found = slices.ContainsFunc(q.Targets, func(target span) bool { return target.overlaps(next) }); found {
			break
		}
	}
	s.note(q.Set+" "+tool+": reached", "", share(found))
	s.note(q.Set+" "+tool+": tokens read", "", float64(read)/bytesPerToken)
	return nil
}
