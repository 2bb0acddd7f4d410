//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
)

// walk checks out each of a set's trees in turn.
func walk(o options, set string, visit func(tree) error) error {
	load := loaders[set]
	if load == nil {
		return fmt.Errorf("unknown set %q", set)
	}
	trees, err := load(o.folders)
	if err != nil {
		return err
	}
	only, err := regexp.Compile(o.only)
	if err != nil {
		return err
	}
	trees = slices.DeleteFunc(trees, func(t tree) bool { return !only.MatchString(t.questions[0].Repository) })
	for i := 0; i < len(trees); i += o.every {
		t := trees[i]
		if t.root, err = filepath.EvalSymlinks(t.root); err != nil {
			return err
		}
		if t.commit != "" {
			// Git fails over any large file that a clone lacks, having written all the others.
			_, _ = git(t.root, "read-tree", "--reset", "-u", t.commit)
			if _, err := git(t.root, "update-ref", "--no-deref", "HEAD", t.commit); err != nil {
				return err
			}
			if _, err := git(t.root, "read-tree", "--reset", t.commit); err != nil {
				return err
			}
		}
		if err := visit(t); err != nil {
			return fmt.Errorf("%s %s: %w", t.root, t.commit, err)
		}
	}
	return nil
}

// view calls read with a tree's snapshot, made with the default settings.
func view(root string, read func(*index.Snapshot) error) error {
	config, err := settings.Load(root)
	if err != nil {
		return err
	}
	p, err := project.Open(root, config, project.Options{})
	if err != nil {
		return err
	}
	return errors.Join(p.View(context.Background(), project.Need{}, read), p.Close())
}

func cpuTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // every Linux has this clock
	return time.Duration(now.Nano())
}

// askRanker takes the CPU time of a first asking, and the median of several more.
func askRanker(snapshot *index.Snapshot, q question) (a answer, err error) {
	var result rank.Result
	times := make([]time.Duration, 4)
	for i := range times {
		start := cpuTime()
		if result, err = rank.Locate(context.Background(), snapshot, rank.Query{Text: q.Query, Limit: limits[q.Set]}); err != nil {
			return a, err
		}
		times[i] = cpuTime() - start
	}
	slices.Sort(times[1:])
	return answer{citations: spans(result.Citations), confidence: string(result.Confidence), first: times[0], again: times[2]}, nil
}

func askBinary(binary, root string, q question) (a answer, err error) {
	command := exec.Command(binary, "call", "locate", "--repo", root, "-")
	query, _ := json.Marshal(q.Query)
	command.Stdin = strings.NewReader(`{"query":` + string(query) + `,"limit":` + strconv.Itoa(limits[q.Set]) + `}`)
	out, err := command.Output()
	if err != nil {
		return a, fmt.Errorf("%s: %w", q.ID, err)
	}
	var result struct {
		Confidence string
		Citations  []struct {
			Path  string
			Start int `json:"start_line"`
			End   int `json:"end_line"`
		}
	}
	err = json.Unmarshal(out, &result)
	a.confidence = result.Confidence
	for _, c := range result.Citations {
		a.citations = append(a.citations, span(c))
	}
	return a, err
}

func score(o options, set string) error {
	board := scoreboard{}
	askAll := func(t tree, ask func(question) (answer, error)) error {
		for _, q := range t.questions {
			a, err := ask(q)
			if err != nil {
				return err
			}
			board.add(q, a)
			if o.verbose {
				showMiss(q, a)
			}
			if a.again > 0 {
				timed := set + map[bool]string{true: " " + q.Repository}[set == "declarations"]
				board.note(timed+" ms, first asked", "", a.first.Seconds()*1000)
				board.note(timed+" ms, asked again", "", a.again.Seconds()*1000)
			}
		}
		return nil
	}
	err := walk(o, set, func(t tree) error {
		if o.binary != "" {
			return askAll(t, func(q question) (answer, error) { return askBinary(o.binary, t.root, q) })
		}
		return view(t.root, func(snapshot *index.Snapshot) error {
			return askAll(t, func(q question) (answer, error) { return askRanker(snapshot, q) })
		})
	})
	board.print(os.Stdout)
	return err
}

func showMiss(q question, a answer) {
	if at := firstHit(q, a.citations); at != 0 {
		title, _, _ := strings.Cut(q.Query, "\n")
		fmt.Printf("%s %s at %d (%s): %s\n\twant %v\n\tgot  %v\n", q.ID, q.Kind, at+1, a.confidence, title, first(q.Targets, 3), first(a.citations, 3))
	}
}
