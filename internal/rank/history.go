package rank

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// history is the subjects of a tree's latest commits, by their terms.
type history struct {
	files   [][]index.FileID         // of each commit
	commits map[uint32][]int32       // by the hash of a term
	changes map[index.FileID][]int32 // the commits of each file
}

const (
	// Reports gain from a long history, as the code at fault is often old.
	historyLength = 10_000
	// A commit that touches more files than this says little about any of them.
	maxCommitFiles = 20
)

// readHistory returns an empty history if there is none to be had: it is only a hint.
func (s *search) readHistory(ctx context.Context) (*history, error) {
	if known := s.history.Load(); known != nil {
		return known, nil
	}
	log, failure := s.LogOf(ctx, historyLength)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	h := &history{commits: map[uint32][]int32{}, changes: map[index.FileID][]int32{}}
	var tokens []token
	for _, commit := range log {
		if len(commit.Files) > maxCommitFiles {
			continue
		}
		var files []index.FileID
		number := int32(len(h.files))
		for _, path := range commit.Files {
			if file, found := s.Find(path); found {
				files = append(files, file)
				h.changes[file] = append(h.changes[file], number)
			}
		}
		h.files = append(h.files, files)
		tokens = s.lexicon.appendTokens(tokens[:0], commit.Subject)
		for _, t := range tokens {
			if list := h.commits[t.hash]; len(list) == 0 || list[len(list)-1] != number {
				h.commits[t.hash] = append(list, number)
			}
		}
	}
	if failure == nil || errors.Is(failure, source.ErrNoHistory) { // git may work next time
		s.history.Store(h)
	}
	return h, nil
}

// focus is what a commit says of each of its files.
func (h *history) focus(commit int32) float32 {
	return 2 / (1 + float32(math.Sqrt(float64(len(h.files[commit])))))
}

// describeHistory favours the files that commits with a like subject changed.
// That helps with reports alone, so other questions never wait for git.
func (s *search) describeHistory(ctx context.Context) error {
	if s.question.shape != long || len(s.candidates) == 0 {
		return nil
	}
	h, err := s.readHistory(ctx)
	if err != nil || len(h.files) == 0 {
		return err
	}
	likeness, said := make([]float32, len(h.files)), make([]wordSet, len(h.files))
	for i := range s.question.words {
		w := &s.question.words[i]
		commits := h.commits[w.hash]
		worth := w.weight * rarity(len(commits), len(h.files)) * (0.5 + 0.5*w.telling)
		for _, commit := range commits {
			likeness[commit], said[commit] = likeness[commit]+worth, said[commit]|1<<i
		}
	}
	// A floor keeps the best of several poor matches from passing for a good one.
	scale := 1 / max(slices.Max(likeness), 12)
	withTests := h.changedWith(s.leaders(test))
	for file, candidates := range s.byFile {
		var sum, best, words float32
		var frequencies [maxWords]float32
		for _, commit := range h.changes[file] {
			if like := likeness[commit] * scale; like > 0.1 {
				sum, best = sum+like*like*like*2/float32(1+len(h.files[commit])), max(best, like)
			}
			for set := said[commit]; set != 0; set &= set - 1 {
				frequencies[bits.TrailingZeros64(uint64(set))] += h.focus(commit)
			}
		}
		changes := len(h.changes[file])
		for i := range s.question.supported() { // BM25, with a file's subjects as its text
			words += 2 * s.question.words[i].rareShare * frequencies[i] / (frequencies[i] + 0.7 + float32(changes)/40)
		}
		setAll(candidates, historyText, log1p(4*sum))
		setAll(candidates, historyBest, best)
		setAll(candidates, historyWords, words)
		setAll(candidates, historyTests, log1p(20*withTests[file])/2)
		setAll(candidates, historyChurn, log1p(changes)/3)
	}
	return nil
}

// changedWith returns how large a part each other file had in the changes of some leaders.
func (h *history) changedWith(leaders []leader) map[index.FileID]float32 {
	shares := map[index.FileID]float32{}
	for _, l := range leaders {
		for _, commit := range h.changes[l.file] {
			for _, file := range h.files[commit] {
				shares[file] += flag(file != l.file) * l.share * h.focus(commit) / float32(2+len(h.changes[l.file]))
			}
		}
	}
	return shares
}
