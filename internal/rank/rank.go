// Package rank answers a question in words with the declarations that fit it best.
//
// A search narrows in three steps. The postings of the question's terms, and of
// terms like them, nominate a pool of declarations. A linear model scores the
// pool on what the index knows. The best are then read from source, and a
// second model scores them on their wording and meaning too. A third, which
// compares whole files, has an equal say in which file comes first.
//
// An answer depends on the files, and on their history as it was when a snapshot
// first needed it: never on how the index was built, or on timing.
package rank

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// MaxSpan is the most lines that a citation has.
const MaxSpan = 200

// Query is a question and the part of the tree that it is about.
type Query struct {
	// Text is anything from a name to a pasted issue. Its first 256 KB count.
	Text string
	// Limit is the most citations to give.
	Limit int
	// Language keeps the files of one language, by its name or ID in any letter case.
	Language string
	// FilePath keeps the files whose path holds it, in any letter case.
	FilePath string
	// Keep, if set, says which declarations may be cited. It is called from several goroutines, one at a time.
	Keep func(index.Symbol) bool
	// Nested lists a declaration even if a better citation holds its lines, as a list of symbols should.
	Nested bool
	// ByMeaning ranks by the term vectors, with tests, docs and settings set back.
	ByMeaning bool
}

// Result is the citations, best first.
type Result struct {
	Citations  []Citation
	Confidence Confidence
}

// Confidence says how likely the answer is to be among the first three citations.
type Confidence string

// The degrees of confidence.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// Citation is a range of lines that may answer a question.
type Citation struct {
	// Of is the declaration, or the file. The lines are all of it, or of a long one those that match best.
	Of                 index.Symbol
	Path               string
	StartLine, EndLine int
	// Symbol is the name after those of its containers, or empty.
	Symbol   string
	Kind     facts.Kind
	Language string
	// IsDefinition is false for a prototype, a section and a file's loose code.
	IsDefinition bool
	// Role is what the file is for: source, test, docs, example, vendored, generated or config.
	Role string
	// Rationale says which of the question's words matched where.
	Rationale string
	// Line is the line that matches best, which may be in the doc comment above StartLine.
	Line     int
	LineText string
	// Score is from 0 to 1, and never rises down the list.
	Score float64
}

// Locate answers a question. Call it under index.Guard, as project.View does.
// Each cited file is checked against the snapshot; if one differs, Locate or
// the guard returns an *index.ChangedError.
func Locate(ctx context.Context, snapshot *index.Snapshot, query Query) (Result, error) {
	s, err := begin(ctx, snapshot, query)
	defer s.release()
	if err != nil {
		return Result{}, err
	}
	model := Shipped()
	if query.ByMeaning {
		model = byMeaning(model)
	}
	shortlist := model.Shortlist(&s.evidence)
	if err := s.readAll(ctx, shortlist); err != nil {
		return Result{}, err
	}
	chosen, signs := model.Choose(&s.evidence, shortlist, query.Limit)
	result := Result{Confidence: s.checkConfidence(model.Confidence(&signs), chosen)}
	for _, c := range chosen {
		result.Citations = append(result.Citations, s.cite(c, chosen[0].Score))
	}
	if len(chosen) > 0 && len(chosen) < query.Limit && !query.ByMeaning {
		result.Citations, err = s.extend(ctx, result.Citations)
	}
	return result, err
}

// extend goes on past the shortlist, in the order of nomination. So a longer
// answer always starts with the shorter one, as paging needs.
func (s *search) extend(ctx context.Context, citations []Citation) ([]Citation, error) {
	last := citations[len(citations)-1].Score
	for size := 2 * min(s.query.Limit, s.units); ; size *= 4 {
		if err := s.describe(ctx, &pool{size: size, perFile: size}); err != nil {
			return nil, err
		}
		slices.SortStableFunc(s.candidates, func(a, b Candidate) int { return cmp.Compare(b.nominated, a.nominated) })
		for i := range s.candidates[:min(size, len(s.candidates))] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			c := &s.candidates[i]
			s.read(c)
			if slices.ContainsFunc(citations, func(cited Citation) bool {
				return cited.Of == c.of ||
					!s.query.Nested && cited.Of.File == c.of.File && cited.StartLine <= c.StartLine && c.EndLine <= cited.EndLine
			}) {
				continue
			}
			cited := s.cite(Choice{Candidate: c}, 0)
			cited.Score = last
			if citations = append(citations, cited); len(citations) == s.query.Limit {
				return citations, nil
			}
		}
		if len(s.candidates) < size {
			return citations, nil
		}
	}
}

// Examine returns all that a model could know about a question, for fitting one.
func Examine(ctx context.Context, snapshot *index.Snapshot, query Query) (*Evidence, error) {
	s, err := begin(ctx, snapshot, query)
	defer s.release()
	if err != nil {
		return nil, err
	}
	evidence := s.evidence
	evidence.Candidates = nil
	for i := range s.evidence.Candidates {
		c := s.evidence.Candidates[i]
		unread := [IndexFeatures]float32(c.Features[:])
		s.read(&c)
		evidence.Candidates, evidence.Unread = append(evidence.Candidates, c), append(evidence.Unread, unread)
	}
	return &evidence, nil
}

// search is the state of one question.
type search struct {
	*tree
	query    Query
	question *question
	lists    []list
	// postingCount is the summed length of the lists.
	postingCount int
	mentioned
	evidence Evidence
	like     *likeWords
	*scratch
	*reader
}

// begin gathers a question's candidates and all that is known of them without reading them.
func begin(ctx context.Context, snapshot *index.Snapshot, query Query) (*search, error) {
	query.FilePath = strings.ToLower(query.FilePath)
	s := &search{tree: treeOf(snapshot), query: query, scratch: newScratch()}
	s.reader = &s.readers[0]
	s.question = parse(query.Text, &s.lexicon)
	if err := s.lookUp(ctx); err != nil {
		return s, err
	}
	s.like = likeWordsOf(s.question)
	s.resolveMentions()
	if err := s.match(ctx); err != nil {
		return s, err
	}
	if err := s.describe(ctx, s.usualPool()); err != nil {
		return s, err
	}
	return s, s.describeHistory(ctx)
}
