//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"path/filepath"

	"goshawk/internal/index"
	"goshawk/internal/rank"
)

// example is a question with all that the ranker could know about it.
type example struct {
	Question question
	Evidence *rank.Evidence
}

// dump saves a set's examples, so that a model can be fitted with no tree at hand.
func dump(o options, set string) (err error) {
	strays, err := straysFor(o, set)
	if err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(o.dumps, set+".gob"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	encoder := gob.NewEncoder(file)
	return walk(o, set, func(t tree) error {
		return view(t.root, func(snapshot *index.Snapshot) error {
			for _, q := range append(t.questions, strays(t)...) {
				evidence, err := rank.Examine(context.Background(), snapshot, rank.Query{Text: q.Query, Limit: limits[q.Set]})
				if err != nil {
					return err
				}
				if err := encoder.Encode(example{q, evidence}); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// straysFor returns a source of questions that were written about other code.
// They teach the confidence what a question with no answer looks like.
func straysFor(o options, set string) (func(tree) []question, error) {
	var pool []question
	if set == "files" || set == "declarations" {
		trees, err := loadDeclarations(o.folders)
		if err != nil {
			return nil, err
		}
		for _, t := range trees {
			pool = append(pool, t.questions...)
		}
	}
	next := 0
	return func(t tree) (strays []question) {
		for len(pool) > 0 && len(strays) < len(t.questions)/5 {
			const stride = 7 // walks through all corpora and kinds
			q := pool[next*stride%len(pool)]
			if next++; q.Repository != t.questions[0].Repository {
				strays = append(strays, question{ID: q.ID, Set: "strays", Query: q.Query, Repository: t.questions[0].Repository})
			}
		}
		return strays
	}, nil
}

func readDump(folder, set string) (examples []example, err error) {
	file, err := os.Open(filepath.Join(folder, set+".gob"))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	for decoder := gob.NewDecoder(bufio.NewReader(file)); ; {
		var e example
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			return examples, nil
		} else if err != nil {
			return nil, err
		}
		examples = append(examples, e)
	}
}
