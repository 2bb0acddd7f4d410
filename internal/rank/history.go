package rank

import (
	"context"
	"errors"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// history is the subjects of a tree's latest commits, by their terms.
type history struct {
	files   [][]index.FileID   // of each commit
	commits map[uint32][]int32 // by the hash of a term
	changes map[index.FileID]float32
}

// A commit that touches more files than this says little about any of them.
const maxCommitFiles = 20

// readHistory returns an empty history if there is none to be had: it is only a hint.
func (s *search) readHistory(ctx context.Context) (*history, error) {
	if known := s.history.Load(); known != nil {
		return known, nil
	}
	log, failure := s.Log(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	h := &history{commits: map[uint32][]int32{}, changes: map[index.FileID]float32{}}
	var tokens []token
	for _, commit := range log {
		if len(commit.Files) > maxCommitFiles {
			continue
		}
		var files []index.FileID
		for _, path := range commit.Files {
			if file, found := s.Find(path); found {
				files = append(files, file)
				h.changes[file]++
			}
		}
		number := int32(len(h.files))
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
	likeness := make([]float32, len(h.files))
	for i := range s.question.words {
		w := &s.question.words[i]
		commits := h.commits[w.hash]
		worth := w.weight * rarity(len(commits), len(h.files)) * (0.5 + 0.5*w.telling)
		for _, commit := range commits {
			likeness[commit] += worth
		}
	}
	// A floor keeps the best of several poor matches from passing for a good one.
	scale := 1 / max(slices.Max(likeness), 12)
	sums, bests := map[index.FileID]float32{}, map[index.FileID]float32{}
	for commit, files := range h.files {
		if like := likeness[commit] * scale; like > 0.1 {
			for _, file := range files {
				sums[file] += like * like * like * 2 / float32(1+len(files))
				bests[file] = max(bests[file], like)
			}
		}
	}
	for i := range s.candidates {
		c := &s.candidates[i]
		c.Features[historyText], c.Features[historyBest] = log1p(4*sums[c.of.File]), bests[c.of.File]
		c.Features[historyChurn] = log1p(h.changes[c.of.File]) / 3
	}
	return nil
}
