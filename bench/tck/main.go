// Command tck runs the openCypher Technology Compatibility Kit against the
// Cypher engine and counts the scenarios that pass, are refused, or go wrong.
//
//	go run ./tck [-v] OPENCYPHER/tck
//
// Scenarios that write, call procedures or use temporal types are out of scope,
// but are run too: each must be refused. It exits with 1 if any answer is wrong
// or under 95% of the scenarios in scope pass.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

const targetShare = 0.95

func main() {
	verbose := flag.Bool("v", false, "list the refused scenarios that are in scope")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: tck [-v] OPENCYPHER/tck")
	}
	scenarios, err := readScenarios(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}

	counts, wrongs := map[string]*[outcomes]int{}, 0
	for _, s := range scenarios {
		result, detail := s.run()
		group := s.group()
		if counts[group] == nil {
			counts[group] = new([outcomes]int)
		}
		counts[group][result]++
		if result == wrong {
			wrongs++
		}
		if result == wrong || *verbose && result == refused && group == readOnly {
			fmt.Printf("%s %s\n%s\n%s\n\n", result, s.name, s.query, detail)
		}
	}
	fmt.Printf("%-12s %9s %7s %7s %7s\n", "", "scenarios", passed, refused, wrong)
	for _, group := range slices.Sorted(maps.Keys(counts)) {
		n := counts[group]
		fmt.Printf("%-12s %9d %7d %7d %7d\n", group, n[passed]+n[refused]+n[wrong], n[passed], n[refused], n[wrong])
	}
	if n := counts[readOnly]; wrongs > 0 || n == nil || float64(n[passed]) < targetShare*float64(n[passed]+n[refused]) {
		os.Exit(1)
	}
}

// readScenarios reads every scenario, with each row of an outline as one.
func readScenarios(root string) ([]*scenario, error) {
	files, err := filepath.Glob(filepath.Join(root, "features", "*", "*", "*.feature"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("%s holds no features/*/*/*.feature", root)
	}
	var scenarios []*scenario
	for _, file := range files {
		pickles, err := readFeature(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, pickle := range pickles {
			s, err := newScenario(root, pickle)
			if err != nil {
				return nil, fmt.Errorf("%s: %s: %w", file, pickle.Name, err)
			}
			scenarios = append(scenarios, s)
		}
	}
	return scenarios, nil
}

func readFeature(path string) ([]*messages.Pickle, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(file, newID)
	if err != nil {
		return nil, err
	}
	return gherkin.Pickles(*document, filepath.Base(path), newID), nil
}
