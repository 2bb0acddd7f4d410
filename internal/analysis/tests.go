package analysis

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
)

// addImporters stands in where no test is seen to reach a seed: a test that imports its
// file may still run it, through a framework. It returns the files that have such tests.
func (w *walk) addImporters(seeds []*seed, tested map[index.Symbol]int) map[index.FileID]bool {
	imported := map[index.FileID]bool{}
	for _, s := range seeds {
		if _, asked := imported[s.symbol.File]; asked || !s.exists || s.IsTest || tested[s.symbol] > 0 || w.g.Language(s.symbol.File).ImportsPackages {
			continue
		}
		file := index.Symbol{File: s.symbol.File}
		imported[file.File] = false
		for _, importer := range w.dependents(file) {
			if w.isTest(importer.Other) {
				imported[file.File] = true
				w.add(step{Symbol: importer.Other, hop: 1, via: importer.via, through: file, guessed: true})
			}
		}
	}
	return imported
}

// tests returns the test code that was reached and can be run: test cases, files of anonymous
// tests, and from any other file what no test is seen to use, such as a fixture.
// Those past some hops, or only importing a changed file, or some way behind a guess, are merely possible.
func (w *walk) tests(hops int) (found, possible []step) {
	const nearGuess = 2
	var others []step
	used, covered := w.used(), map[index.FileID]bool{}
	for _, s := range w.steps {
		if !w.isTest(s.Symbol) {
			continue
		}
		kind, flags := w.g.Traits(s.Symbol)
		isCase := flags.Has(facts.Test) || kind.IsCallable() && strings.HasPrefix(strings.ToLower(w.g.Name(graph.NodeOf(s.Symbol))), "test")
		if isCase || s.Decl == 0 {
			found, covered[s.File] = append(found, s), true
		} else if !used[s.Symbol] && s.hop < testDepth {
			others = append(others, s)
		}
	}
	found = append(found, slices.DeleteFunc(others, func(s step) bool { return covered[s.File] })...)
	slices.SortStableFunc(found, nearestFirst)
	isDoubtful := func(s step) bool { return s.hop > hops || s.onlyImports() || s.guessed && s.hop > nearGuess }
	possible = slices.DeleteFunc(slices.Clone(found), func(s step) bool { return !isDoubtful(s) })
	return slices.DeleteFunc(found, isDoubtful), possible
}

// tested returns, for each declaration that some test reaches, with or without guesses, the number of hops.
func (w *walk) tested(guesses bool) map[index.Symbol]int {
	hops := map[index.Symbol]int{}
	var queue []index.Symbol
	for _, s := range w.steps {
		if w.isTest(s.Symbol) {
			hops[s.Symbol], queue = 0, append(queue, s.Symbol)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, used := range w.uses[queue[0]] {
			if _, seen := hops[used.Symbol]; !seen && (guesses || !used.guess) {
				hops[used.Symbol], queue = hops[queue[0]]+1, append(queue, used.Symbol)
			}
		}
	}
	return hops
}

// used returns the declarations that the walk went on from.
func (w *walk) used() map[index.Symbol]bool {
	used := map[index.Symbol]bool{}
	for _, earlier := range w.uses {
		for _, u := range earlier {
			used[u.Symbol] = true
		}
	}
	return used
}

// testFiles returns the files of each list of tests, in order. No file is given twice.
func (w *walk) testFiles(sure, possible []step) (sureFiles, possibleFiles []string) {
	listed := map[index.FileID]bool{}
	filesOf := func(tests []step) []string {
		paths := []string{}
		for _, test := range tests {
			if !listed[test.File] {
				listed[test.File], paths = true, append(paths, w.g.Path(test.File))
			}
		}
		return paths
	}
	return filesOf(sure), filesOf(possible)
}

// trailEnds names the first few declarations that an untested change leads to, and that nothing is seen to use.
func (w *walk) trailEnds(tested map[index.Symbol]int) (names []string) {
	const most = 3
	used, untested := w.used(), map[index.Symbol]bool{}
	for _, s := range w.steps {
		_, isTested := tested[s.Symbol]
		untested[s.Symbol] = !isTested && (s.hop == 0 || slices.ContainsFunc(w.uses[s.Symbol], func(from use) bool { return untested[from.Symbol] }))
		if untested[s.Symbol] && s.hop > 0 && s.hop < testDepth && !used[s.Symbol] && !s.onlyImports() && len(names) < most {
			names = append(names, w.g.QualifiedName(graph.NodeOf(s.Symbol)))
		}
	}
	return names
}
