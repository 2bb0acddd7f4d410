//go:build linux

package main

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"
)

// answer is what the ranker said to a question.
type answer struct {
	citations  []span
	confidence string
	// first and again are how long it took, if it was timed.
	first, again time.Duration
}

// limits is how many citations each set's measures look at.
var limits = map[string]int{"files": 10, "issues": 30, "commits": 30, "declarations": 5, "questions": 5, "snippets": 100, "strays": 5}

func ndcg10(q question, citations []span) float64 {
	var gain, ideal float64
	counted := map[int]bool{}
	for i, target := range q.Targets {
		if at := slices.IndexFunc(first(citations, 10), target.overlaps); at >= 0 && !counted[at] {
			counted[at] = true
			gain += 1 / math.Log2(float64(at+2))
		}
		if i < 10 {
			ideal += 1 / math.Log2(float64(i+2))
		}
	}
	return gain / ideal
}

func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }

func distinctFiles(citations []span) []string {
	var files []string
	for _, c := range citations {
		if !slices.Contains(files, c.Path) {
			files = append(files, c.Path)
		}
	}
	return files
}

func allFilesWithin(q question, citations []span, k int) bool {
	files := first(distinctFiles(first(citations, 30)), k)
	return !slices.ContainsFunc(q.Targets, func(target span) bool { return !slices.Contains(files, target.Path) })
}

// firstHit returns the index of the first citation of at most 200 lines that meets a target, or -1.
func firstHit(q question, citations []span) int {
	return slices.IndexFunc(citations, func(c span) bool {
		return c.End-c.Start < 200 && slices.ContainsFunc(q.Targets, func(target span) bool { return target.overlaps(c) })
	})
}

func hit(q question, citations []span, k int) bool { return firstHit(q, first(citations, k)) >= 0 }

func reciprocalRank(q question, citations []span) float64 {
	for i, file := range distinctFiles(citations) {
		if slices.Contains(q.Targets, span{Path: file}) {
			return 1 / float64(i+1)
		}
	}
	return 0
}

func share(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// scoreboard collects values by measure, then by the group within which they are averaged first.
type scoreboard map[string]map[string][]float64

func (s scoreboard) note(measure, group string, value float64) {
	if s[measure] == nil {
		s[measure] = map[string][]float64{}
	}
	s[measure][group] = append(s[measure][group], value)
}

func (s scoreboard) add(q question, a answer) {
	note := func(measure string, value float64) { s.note(q.Set+" "+measure, "", value) }
	switch {
	case len(q.Targets) == 0:
		note("absent: high", share(a.confidence == "high"))
		note("absent: low", share(a.confidence == "low"))
		return
	case q.Set == "files":
		s.note("files NDCG@10", q.Repository, ndcg10(q, a.citations))
		note("NDCG@10, "+q.Kind, ndcg10(q, a.citations))
	case q.Set == "declarations" || q.Set == "questions":
		note("hit@5", share(hit(q, a.citations, 5)))
		note("hit@5, "+q.Kind, share(hit(q, a.citations, 5)))
	case q.Set == "snippets":
		note("MRR, "+q.Kind, reciprocalRank(q, a.citations))
		return
	default:
		note("file Acc@1", share(allFilesWithin(q, a.citations, 1)))
		note("file Acc@5", share(allFilesWithin(q, a.citations, 5)))
		if !q.hasLines() {
			return
		}
		note("span hit@5", share(hit(q, a.citations, 5)))
		lines := 0
		for _, c := range first(a.citations, 5) {
			lines += c.End - c.Start + 1
		}
		note("lines in five spans", float64(lines))
	}
	for _, set := range []string{q.Set, "all"} {
		s.note(set+" confidence: share high", "", share(a.confidence == "high"))
		if a.confidence == "high" {
			s.note(set+" confidence: high and in the top three", "", share(hit(q, a.citations, 3)))
		}
	}
}

func mean(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func (s scoreboard) print(out io.Writer) {
	for _, measure := range slices.Sorted(maps.Keys(s)) {
		var means []float64
		count := 0
		for _, values := range s[measure] {
			means, count = append(means, mean(values)), count+len(values)
		}
		fmt.Fprintf(out, "%-52s %9.3f  of %d\n", measure, mean(means), count)
	}
}
