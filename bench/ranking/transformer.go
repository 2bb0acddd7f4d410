//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"goshawk/internal/ask"
	"goshawk/internal/encoder"
	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
)

// transformer scores ask beside Tier 0, with the fetched encoder. Vectors stay in the cache for the next run.
func transformer(o options, set string) error {
	config, err := settings.Load("")
	if err != nil {
		return err
	}
	var runner encoder.Runner
	defer runner.Close()
	pinned := encoder.Default()
	fetched := runner.Encoder(pinned, encoder.Launch{Program: config.Encoders.Program, Weights: pinned.Path(config.DataDir),
		Threads: config.Encoders.Threads, Timeout: time.Hour})
	return walk(o, set, func(t tree) error {
		// ask states no confidence, so questions with no answer show nothing.
		t.questions = slices.DeleteFunc(t.questions, func(q question) bool { return len(q.Targets) == 0 })
		if o.sample >= 0 {
			slices.SortStableFunc(t.questions, func(a, b question) int { return cmp.Compare(a.Targets[0].Path, b.Targets[0].Path) })
			t.questions = first(t.questions, o.first)
			if t, err = sampled(t, o.sample, filepath.Join(config.CacheDir, "samples")); err != nil {
				return err
			}
		}
		p, err := project.Open(t.root, config, project.Options{})
		if err != nil {
			return err
		}
		defer p.Close()
		return p.View(context.Background(), project.Need{}, func(snapshot *index.Snapshot) error {
			return compareLanes(snapshot, t, func() (*ask.Space, error) { return ask.Open(p.IndexDir(), fetched) })
		})
	})
}

func compareLanes(snapshot *index.Snapshot, t tree, open func() (*ask.Space, error)) error {
	ctx := context.Background()
	space, err := open()
	if err != nil {
		return err
	}
	embedded, err := space.Embed(ctx, snapshot, func(e ask.Embedded, stored int) { log.Printf("%d of %d passages", stored, e.Passages) })
	if err != nil {
		return err
	}
	if space, err = open(); err != nil {
		return err
	}
	defer space.Close()
	plain, fused := scoreboard{}, scoreboard{}
	for _, q := range t.questions {
		located, locateErr := rank.Locate(ctx, snapshot, rank.Query{Text: q.Query, Limit: limits[q.Set]})
		asked, askErr := space.Ask(ctx, snapshot, ask.Query{Text: q.Query, Limit: limits[q.Set]})
		if err := errors.Join(locateErr, askErr); err != nil {
			return err
		}
		for board, citations := range map[*scoreboard][]span{&plain: spans(located.Citations), &fused: spans(asked.Citations)} {
			board.add(q, answer{citations: citations})
			board.note(q.Set+" hit@1", "", share(hit(q, citations, 1)))
		}
	}
	fmt.Printf("%s: %d files, %d passages\n", t.questions[0].Repository, snapshot.Len(), embedded.Passages)
	for i, board := range []scoreboard{plain, fused} {
		fmt.Println([]string{"Tier 0", "ask"}[i])
		maps.DeleteFunc(board, func(measure string, _ map[string][]float64) bool { return strings.Contains(measure, "confidence") })
		board.print(os.Stdout)
	}
	return nil
}

func spans(citations []rank.Citation) (all []span) {
	for _, c := range citations {
		all = append(all, span{c.Path, c.StartLine, c.EndLine})
	}
	return all
}

// sampled copies the files that hold answers, and some others of their kinds, which the hashes of their paths choose.
func sampled(t tree, others int, into string) (tree, error) {
	answers, kinds := map[string]bool{}, map[string]bool{}
	for _, q := range t.questions {
		for _, target := range q.Targets {
			answers[target.Path], kinds[filepath.Ext(target.Path)] = true, true
		}
	}
	var kept, rest []string
	err := fs.WalkDir(os.DirFS(t.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if answers[path] {
			kept = append(kept, path)
		} else if err == nil && entry.Type().IsRegular() && kinds[filepath.Ext(path)] {
			rest = append(rest, path)
		}
		return err
	})
	if err != nil {
		return t, err
	}
	slices.SortFunc(rest, func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) })
	// One folder for all sizes, so that a larger sample keeps the vectors of a smaller.
	sample := tree{root: filepath.Join(into, filepath.Base(t.root)), questions: t.questions}
	if err := os.RemoveAll(sample.root); err != nil {
		return t, err
	}
	for _, path := range append(kept, first(rest, others)...) {
		text, err := os.ReadFile(filepath.Join(t.root, path))
		copied := filepath.Join(sample.root, path)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(copied), 0o750), os.WriteFile(copied, text, 0o600)); err != nil {
			return t, err
		}
	}
	return sample, nil
}
