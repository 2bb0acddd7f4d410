package ask

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"goshawk/internal/ask/vectorlog"
	"goshawk/internal/encoder"
	"goshawk/internal/index"
	"goshawk/internal/model"
	"goshawk/internal/rank"
)

const (
	// depth is how many candidates each of the two rankings gives, at the least.
	depth = 50
	// maxFollowedBytes bounds the code that one question encodes: some seconds of one core.
	maxFollowedBytes = 32 << 10
	// answerTime is kept back from a deadline, so that encoding edits cannot cost the answer.
	answerTime = 3 * time.Second
)

// Query is a question, and how to encode it.
type Query struct {
	Text     string
	Limit    int
	Language string
	// Encoder, if set, encodes the question in place of the space's own. Ask [Space.Admits] first.
	Encoder *encoder.Encoder
	// FollowEdits lets the space's encoder be sent code that has no vector yet.
	FollowEdits bool
}

// Result is the citations, best first.
type Result struct {
	Citations []rank.Citation
	// Passages counts those of the project. Tier 0 alone ranked the Unencoded among them.
	Passages, Unencoded int
	Notes               []string
}

// Ask answers a question from the vectors and Tier 0 together.
func (s *Space) Ask(ctx context.Context, snapshot *index.Snapshot, q Query) (r Result, err error) {
	if !s.Exists() {
		return r, ErrNotEmbedded
	}
	question, err := s.encodeQuestion(ctx, q)
	if err != nil {
		return r, err
	}
	query := rank.Query{Text: q.Text, Limit: max(q.Limit, depth), Language: q.Language}
	lexical, err := rank.Locate(ctx, snapshot, query)
	if err != nil {
		return r, err
	}
	listings, err := s.listings(ctx, snapshot)
	if err != nil {
		return r, err
	}
	listings = slices.DeleteFunc(listings, func(l listing) bool { return !query.KeepsFile(snapshot, l.file) })
	if q.FollowEdits {
		if err := s.followEdits(ctx, snapshot, listings, lexical.Citations); err != nil {
			r.Notes = append(r.Notes, "edited code was not encoded: "+err.Error())
		}
	}
	if s.unsaved != nil {
		r.Notes = append(r.Notes, "new vectors cannot be saved: "+s.unsaved.Error())
	}
	found := s.scan(question, listings, query.Limit)
	r.Passages, r.Unencoded = found.compared+found.unencoded, found.unencoded
	r.Citations = fuse(snapshot, s.weigh(question, listings, lexical.Citations), found, q.Limit)
	return r, nil
}

func (s *Space) encodeQuestion(ctx context.Context, q Query) (_ vectorlog.Question, err error) {
	text := strings.ToValidUTF8(q.Text[:min(len(q.Text), maxPassageBytes)], "")
	var vectors [][]float32
	if q.Encoder == nil {
		vectors, err = s.encode(ctx, s.encoder.QueryPrefix, []string{text})
	} else {
		vectors, err = q.Encoder.Encode(ctx, []string{q.Encoder.QueryPrefix + text})
	}
	if err != nil {
		return vectorlog.Question{}, err
	}
	question := vectorlog.NewQuestion(vectors[0])
	if _, sameWidth := question.Cosine(s.identity()); !sameWidth {
		return question, ErrOtherSpace
	}
	return question, nil
}

// cosine is not ok if there is no such vector.
func (s *Space) cosine(question vectorlog.Question, key uint64) (cosine float32, ok bool) {
	return question.Cosine(s.get(key))
}

// followEdits encodes some of what has no vector, starting with the files that Tier 0 cites.
func (s *Space) followEdits(ctx context.Context, snapshot *index.Snapshot, listings []listing, cited []rank.Citation) error {
	ctx, cancel := model.Sparing(ctx, answerTime)
	defer cancel()
	var first []listing
	for _, c := range cited {
		first = append(first, listingOf(listings, c.Of.File))
	}
	sent := 0
	for b := range s.missing(snapshot, append(first, listings...)) {
		if err := s.store(ctx, b); errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("there was no time left: %w", err)
		} else if err != nil {
			return err
		}
		if sent += b.bytes; sent >= maxFollowedBytes {
			break
		}
	}
	return nil
}

// listingOf returns one of no passages for a file that is not listed.
func listingOf(listings []listing, file index.FileID) listing {
	if at, found := slices.BinarySearchFunc(listings, file, func(l listing, file index.FileID) int { return int(l.file) - int(file) }); found {
		return listings[at]
	}
	return listing{}
}

// match is a passage, and how near it lies to the question.
type match struct {
	passage
	file   index.FileID
	cosine float32
}

// scanned is what comparing a question with every vector showed.
type scanned struct {
	// nearest starts with the best.
	nearest             []match
	compared, unencoded int
	// spread is the standard deviation of all the cosines.
	spread float64
}

func (s *Space) scan(question vectorlog.Question, listings []listing, wanted int) (found scanned) {
	var sum, squares float64
	for _, l := range listings {
		for p := range listed(l.list) {
			cosine, ok := s.cosine(question, p.key)
			if !ok {
				found.unencoded++
				continue
			}
			found.compared++
			sum, squares = sum+float64(cosine), squares+float64(cosine)*float64(cosine)
			at := len(found.nearest)
			for at > 0 && found.nearest[at-1].cosine < cosine {
				at--
			}
			if at < wanted {
				found.nearest = slices.Insert(found.nearest[:min(len(found.nearest), wanted-1)], at, match{p, l.file, cosine})
			}
		}
	}
	n := float64(max(1, found.compared))
	found.spread = math.Sqrt(max(0, squares/n-sum*sum/n/n))
	return found
}
