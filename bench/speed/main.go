//go:build linux

// Speed measures Goshawk beside codegraph and ripgrep and prints a Markdown table of the ratios.
//
//	go run ./speed -goshawk ../goshawk -codegraph DIR/node_modules/.bin/codegraph [-huge TREE] CORPUS...
//	go run ./speed -goshawk ../goshawk -floor CORPUS...
//	go run ./speed -goshawk ../goshawk -every-tool CORPUS...
//	go run ./speed -goshawk ../goshawk -soak 10m CORPUS
//
// Every program gets a scratch home, an environment with nothing but PATH, and a
// copy of the corpus. Run it on an idle machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"
)

// bench is one run of the harness.
type bench struct {
	goshawk, codegraph, ripgrep program
	scratch                     string
	rounds                      int
	// cpuPerMB is Goshawk's cold cost on the last corpus, which the huge tree is held to.
	cpuPerMB float64
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var b bench
	flag.StringVar(&b.goshawk.path, "goshawk", "goshawk", "the built binary")
	flag.StringVar(&b.codegraph.path, "codegraph", "codegraph", "codegraph's launcher; node must be on PATH")
	flag.StringVar(&b.ripgrep.path, "rg", "rg", "ripgrep")
	flag.IntVar(&b.rounds, "rounds", 5, "repeats of each measure, of which the median is given")
	huge := flag.String("huge", "", "a tree too large for codegraph; its cost per MB is compared with the last corpus's")
	nearFloor := flag.Bool("floor", false, "instead, compare a cold index with parsing alone, and two cores with one")
	everyTool := flag.Bool("every-tool", false, "instead, time every tool through every interface")
	soak := flag.Duration("soak", 0, "instead, edit the corpus and kill its readers for this long, checking each answer")
	flag.Parse()
	if flag.NArg() == 0 || b.rounds < 1 {
		return errors.New("name at least one folder of source code, and one round or more")
	}
	// Processes that outlive their parent become ours, so their time is counted too.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "speed-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	programs := map[string]*program{"goshawk": &b.goshawk, "ripgrep": &b.ripgrep}
	if !*nearFloor && !*everyTool && *soak == 0 {
		programs["codegraph"] = &b.codegraph
	}
	if err := b.isolate(programs); err != nil {
		return err
	}
	if *soak > 0 {
		return b.soak(flag.Arg(0), *soak)
	}
	fmt.Printf("%d cores; figures are medians of %d rounds.\n\n", runtime.NumCPU(), b.rounds)
	measure := b.compare
	switch {
	case *everyTool:
		measure = b.sweep
	case *nearFloor:
		measure = b.limits
	}
	if !*everyTool {
		fmt.Println("| Corpus | Measure | Goshawk | Compared with | Ratio | Target |\n|---|---|---|---|---|---|")
	}
	for _, dir := range flag.Args() {
		if err := measure(dir); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	if *huge != "" {
		return b.scale(*huge)
	}
	return nil
}

func (b *bench) isolate(programs map[string]*program) error {
	for name, p := range programs {
		path, err := exec.LookPath(p.path)
		if err != nil {
			return err
		}
		if p.path, err = filepath.Abs(path); err != nil {
			return err
		}
		p.home = filepath.Join(b.scratch, "home-"+name)
		if err := os.Mkdir(p.home, 0o700); err != nil {
			return err
		}
	}
	b.codegraph.env = []string{"DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1",
		"CODEGRAPH_NO_DOWNLOAD=1", "CODEGRAPH_NO_DAEMON=1", "CODEGRAPH_MCP_TOOLS=explore,callers"}
	return nil
}
