//go:build linux

// Command ranking measures Goshawk's ranking and fits its model.
//
//	ranking score -data DIR -checkouts DIR [-binary goshawk] [-every N] SET...
//	ranking bm25  -data DIR -checkouts DIR snippets
//	ranking tokens -data DIR -checkouts DIR -binary goshawk files
//	ranking tiers -data DIR -checkouts DIR -binary goshawk -server URL -exchanges FILE -scout-model M -deep-model M SET...
//	ranking ask   -data DIR -checkouts DIR [-sample N [-first N]] declarations snippets
//	ranking dump  -data DIR -checkouts DIR -dumps DIR [-every N] SET...
//	ranking fit   -dumps DIR [-without SIGNAL,...] [-model FILE] SET...
//	ranking mine  REPOSITORY... > CHECKOUTS/commits.jsonl
//
// The sets are files, issues, commits, declarations, questions and snippets;
// docs/figures.md describes them. The code that they ask about is in
// CHECKOUTS/SET/NAME. Those of issues and commits must be clones of their own,
// as commits are checked out in them.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
)

type options struct {
	folders
	tiers                               tierOptions
	binary, dumps, without, model, only string
	every, sample, first                int
	verbose                             bool
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: ranking score|bm25|tokens|tiers|ask|dump|fit|mine [flags] SET...")
	}
	var o options
	flags := flag.NewFlagSet(os.Args[1], flag.ExitOnError)
	flags.StringVar(&o.data, "data", "", "the folder of questions")
	flags.StringVar(&o.checkouts, "checkouts", "", "the folder of code")
	flags.StringVar(&o.binary, "binary", "", "ask this built program, not the ranker in this process")
	flags.StringVar(&o.dumps, "dumps", "", "the folder of each set's features")
	flags.StringVar(&o.without, "without", "", "signals to leave out of the fit, such as vectors,variant")
	flags.StringVar(&o.model, "model", "", "fit on everything too, and write the model here")
	flags.StringVar(&o.only, "only", "", "take only the repositories that match this regular expression")
	flags.IntVar(&o.every, "every", 1, "take only every nth tree")
	flags.IntVar(&o.sample, "sample", -1, "for ask, keep of each tree the files with answers and at most this many others; -1 keeps all")
	flags.IntVar(&o.first, "first", math.MaxInt, "with -sample, keep this many questions of each tree, in the order of their answers' paths")
	flags.BoolVar(&o.verbose, "v", false, "show the questions that were not answered first")
	o.tiers.register(flags)
	_ = flags.Parse(os.Args[2:]) // it exits on an error
	if err := run(os.Args[1], o, flags.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(verb string, o options, arguments []string) error {
	var each func(string) error
	switch verb {
	case "fit":
		return crossValidate(o, arguments)
	case "score":
		each = func(set string) error { return score(o, set) }
	case "bm25":
		each = func(set string) error { return plainBM25(o, set) }
	case "tokens":
		each = func(set string) error { return tokens(o, set) }
	case "tiers":
		each = func(set string) error { return tiers(o, set) }
	case "ask":
		each = func(set string) error { return transformer(o, set) }
	case "dump":
		each = func(set string) error { return dump(o, set) }
	case "mine":
		each = func(repository string) error { return mine(repository, os.Stdout) }
	default:
		return fmt.Errorf("unknown verb %q", verb)
	}
	for _, argument := range arguments {
		if err := each(argument); err != nil {
			return err
		}
	}
	return nil
}
