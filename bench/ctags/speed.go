package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"goshawk/internal/lang"
	"goshawk/internal/lang/sitter"
	"goshawk/internal/source"
)

// speeds returns megabytes per CPU-second. The programs take turns, and each one's best turn counts.
// A turn reads the files often enough that starting up does not count.
func (p pairing) speeds(language *lang.Language, folder string, paths []string, size int) (ours, theirs float64, err error) {
	const turns, enough = 3, 20 << 20
	rounds := enough/size + 1
	paths = slices.Repeat(paths, rounds)
	ourBest, theirBest := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
	for range turns {
		ourTime, err := readAll(language, folder, paths)
		if err != nil {
			return 0, 0, err
		}
		_, theirTime, err := p.ctags(paths)
		if err != nil {
			return 0, 0, err
		}
		ourBest, theirBest = min(ourBest, ourTime), min(theirBest, theirTime)
	}
	megabytes := float64(rounds*size) / 1e6
	return megabytes / ourBest.Seconds(), megabytes / theirBest.Seconds(), nil
}

// readAll returns the CPU time of opening, decoding and reading files as the indexer does.
func readAll(language *lang.Language, folder string, paths []string) (time.Duration, error) {
	tree, err := source.OpenFolder(folder, source.Options{})
	if err != nil {
		return 0, err
	}
	defer tree.Close()
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i], err = filepath.Rel(folder, path); err != nil {
			return 0, err
		}
	}
	var reader lang.Reader
	buffer := make([]byte, 0, source.DefaultMaxFileSize)
	start := sitter.CPUTime()
	for _, name := range names {
		text, err := tree.Read(filepath.ToSlash(name), buffer)
		if err != nil {
			return 0, err
		}
		if text.Skip != source.NotSkipped {
			return 0, fmt.Errorf("%s is skipped, so the programs would not read the same files", name)
		}
		reader.Read(language, text.Bytes)
	}
	return sitter.CPUTime() - start, nil
}
