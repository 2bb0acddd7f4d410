// Command topology scores the service graph of a checkout against a published diagram.
//
//	go run ./topology -goshawk BINARY topology/NAME.tsv CHECKOUT
//
// A diagram is a line for each call, as caller and callee. Calls of services that it does not draw are counted apart.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"goshawk/internal/infra"
)

func main() {
	binary := flag.String("goshawk", "goshawk", "the binary to run")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: topology [-goshawk BINARY] DIAGRAM CHECKOUT")
	}
	if err := score(*binary, flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func score(binary, diagram, checkout string) error {
	text, err := os.ReadFile(diagram)
	if err != nil {
		return err
	}
	missed, drawn := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if ends := strings.Fields(line); len(ends) == 2 && line[0] != '#' {
			missed[ends[0]+" → "+ends[1]], drawn[ends[0]], drawn[ends[1]] = true, true, true
		}
	}
	out, err := exec.Command(binary, "arch", "services", "--json", "--limit", "1000", "--repo", checkout).Output()
	if err != nil {
		return err
	}
	var answer struct{ Services []infra.Service }
	if err := json.Unmarshal(out, &answer); err != nil {
		return err
	}
	var right, further, undrawn []string
	for _, service := range answer.Services {
		for _, call := range service.Calls {
			edge := service.Name + " → " + call.To
			e := call.Evidence[0]
			described := fmt.Sprintf("%s (%s %s, %s:%d)", edge, e.By, e.What, e.Path, e.Line)
			switch {
			case missed[edge]:
				delete(missed, edge)
				right = append(right, described)
			case drawn[service.Name] && drawn[call.To]:
				further = append(further, described)
			default:
				undrawn = append(undrawn, described)
			}
		}
	}
	report("right", right)
	report("missed", slices.Sorted(maps.Keys(missed)))
	report("not in the diagram", further)
	report("with a service that the diagram leaves out", undrawn)
	return nil
}

func report(heading string, edges []string) {
	fmt.Printf("%s: %d\n", heading, len(edges))
	for _, edge := range edges {
		fmt.Println("  " + edge)
	}
}
