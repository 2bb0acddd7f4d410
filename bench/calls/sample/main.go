// Sample prints random CALLS edges and call sites of one language, to be judged
// by reading where there is no oracle.
//
//	go run ./calls/sample [-seed N] [-count N] LANGUAGE FOLDER
//
// Sites are drawn from the calls of a name that the project declares, as no other can be the project's.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/link"
	"goshawk/internal/link/linktest"
)

type site struct {
	file  link.FileID
	line  uint32
	name  string
	edges []link.Edge
}

func main() {
	seed, count := flag.Uint64("seed", 1, "the seed of the sample"), flag.Int("count", 50, "the size of each sample")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: sample [-seed N] [-count N] LANGUAGE FOLDER")
	}
	tree, err := linktest.Load(flag.Arg(1))
	if err != nil {
		log.Fatal(err)
	}
	var edges, sites []site
	for id, result := range tree.Link() {
		if file := link.FileID(id); tree.Language(file).Name == flag.Arg(0) {
			sites = append(sites, sitesIn(tree, file, result.Edges)...)
		}
	}
	for _, s := range sites {
		for _, e := range s.edges {
			if e.Type == link.Calls {
				edges = append(edges, site{s.file, s.line, s.name, []link.Edge{e}})
			}
		}
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	show(tree, random, "edges", edges, *count)
	show(tree, random, "sites", sites, *count)
}

func sitesIn(tree *linktest.Tree, file link.FileID, edges []link.Edge) (sites []site) {
	byCall := map[facts.ExprID][]link.Edge{}
	for _, e := range edges {
		if e.Type <= link.MayCall {
			byCall[e.Expr] = append(byCall[e.Expr], e)
		}
	}
	f := tree.Facts(file, facts.Linkable)
	for _, ref := range f.Refs {
		if ref.Kind != facts.Calls {
			continue
		}
		name := f.Text(f.BareName(f.Exprs[ref.Expr].X))
		declared := slices.ContainsFunc(tree.Declared(nil, name), func(s link.Symbol) bool {
			d := tree.Decl(s)
			return (d.Kind.IsCallable() || d.Kind.IsType()) && tree.Outline(s.File).Text(d.Name) == name &&
				link.CanCall(tree.Language(file), tree.Language(s.File))
		})
		if declared || len(byCall[ref.Expr]) > 0 {
			sites = append(sites, site{file, ref.Line, name, byCall[ref.Expr]})
		}
	}
	return sites
}

func show(tree *linktest.Tree, random *rand.Rand, title string, all []site, count int) {
	fmt.Printf("%s: %d in all\n", title, len(all))
	for i, n := range random.Perm(len(all))[:min(count, len(all))] {
		s := all[n]
		fmt.Printf("%d %s:%d %s | %.130s\n", i+1, tree.Path(s.file), s.line, s.name, lineOf(tree, s.file, s.line))
		for _, e := range s.edges {
			fmt.Printf("\t%s %s(%s)\n", e.Type, tree.Name(e.To), tree.Outline(e.To.File).Text(tree.Decl(e.To).Overload))
		}
	}
}

func lineOf(tree *linktest.Tree, file link.FileID, line uint32) string {
	return strings.TrimSpace(strings.Split(string(tree.Text(file)), "\n")[line-1])
}
