package rank

import (
	"context"
	"sort"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// describe fills a pool and makes candidates of it, with the features that the index gives.
func (s *search) describe(ctx context.Context, p *pool) error {
	pool, err := s.nominate(ctx, p)
	if err != nil {
		return err
	}
	totals, lists, words := s.question.totals(), len(s.lists), len(s.question.supported())
	s.candidates = resized(s.candidates, len(pool))
	s.counts, s.supports = zeroed(s.counts, len(pool)*lists), resized(s.supports, len(pool)*words)
	for i, n := range pool {
		s.candidates[i] = Candidate{nominated: n.score, prior: s.priorOf(n.File), Path: s.Path(n.File), of: n.Symbol,
			counts: s.counts[i*lists:][:lists], supports: s.supports[i*words:][:words]}
	}
	err = s.eachFile(ctx, func(s *search, candidates []Candidate) {
		s.gatherCounts(candidates)
		for i := range candidates {
			c, unit := &candidates[i], s.Unit(candidates[i].of)
			s.describeWords(c, unit, totals)
			s.describeMentions(c)
			describeKind(c, unit)
		}
	})
	if err != nil {
		return err
	}
	s.evidence = Evidence{Candidates: s.candidates, Traits: s.traits(), Unknown: totals.unknown / totals.title, nested: s.query.Nested}

	s.shareOfBest(textScore, inBody, inSignature, inName, inComment, inQuoted, inContainer)
	s.shareOfBest(titleScore, variantScore)
	s.apportion()
	if err := s.describeFiles(ctx, totals); err != nil {
		return err
	}
	s.describeCalls()
	return nil
}

// gatherCounts finds each list's counts in the candidates of one file.
func (s *search) gatherCounts(candidates []Candidate) {
	for r, stored := range s.runsOf(candidates[0].of.File) {
		postings := s.postingsOf(r, stored, candidates[len(candidates)-1].of.Decl)
		for i := range candidates {
			candidates[i].counts[r.list] = countsIn(postings, candidates[i].of.Decl)
		}
	}
}

func countsIn(postings []index.Posting, decl facts.DeclID) index.Counts {
	if at := sort.Search(len(postings), func(i int) bool { return postings[i].Decl >= decl }); at < len(postings) && postings[at].Decl == decl {
		return postings[at].Counts
	}
	return 0
}

// totals is the mass of a question's words: of all, of the title's, and of those that the tree lacks.
type totals struct{ all, title, unknown float32 }

func (q *question) totals() totals {
	const tiny = 1e-6
	t := totals{all: tiny, title: tiny}
	for i := range q.words {
		w := &q.words[i]
		t.all += w.mass()
		t.title += w.mass() * flag(w.inTitle)
		t.unknown += w.mass() * flag(w.list < 0)
	}
	return t
}

func (c *Candidate) countsOf(list int) index.Counts {
	if list < 0 {
		return 0
	}
	return c.counts[list]
}

// usualLengths stand in for averages, which a tree full of one-line macros would spoil.
var usualLengths = [index.Fields]float32{index.Body: 70, index.Signature: 10, index.Name: 3,
	index.Comment: 40, index.Quoted: 20, index.Container: 3}

// fieldScales is what one use of a term counts for in each field of one declaration.
type fieldScales [index.Fields]float32

func scalesOf(unit *index.Unit) (scales fieldScales) {
	for field, length := range unit.Lengths() {
		scales[field] = 1 / (0.45 + 0.55*float32(length)/usualLengths[field])
	}
	return scales
}

func (scales *fieldScales) bm25(counts index.Counts) float32 {
	var frequency float32
	for field := range index.Fields {
		frequency += index.FieldWeights[field] * scales[field] * float32(counts.In(field))
	}
	return saturated(frequency)
}

func (s *search) describeWords(c *Candidate, unit *index.Unit, t totals) {
	f, scales := &c.Features, scalesOf(unit)
	var named, quoted float32
	for i := range s.question.words {
		w := &s.question.words[i]
		counts, mass := c.countsOf(w.list), w.mass()
		var score float32
		var found support
		if counts != 0 {
			score = scales.bm25(counts)
			f[textScore] += mass * score
			f[titleScore] += mass * score * flag(w.inTitle)
			for field := range index.Fields {
				if n := counts.In(field); n > 0 {
					share := saturated(2 * scales[field] * float32(n))
					f[inBody+Feature(field)] += mass * share
					found.own += byField[field] * share
					found.around += byContainer * share * flag(field == index.Container)
				}
			}
			quoted += flag(counts.In(index.Quoted) > 0)
			named += float32(counts.In(index.Name)) * min(w.weight, 1)
		}
		var likeness, likeScore, likeName float32
		for _, v := range w.variants {
			if like := c.counts[v.list]; like != 0 {
				worth := v.likeness * min(1, s.lists[v.list].rarity/w.rarity)
				likeness, likeScore = max(likeness, worth), max(likeScore, worth*scales.bm25(like))
				likeName = max(likeName, v.likeness*float32(like.In(index.Name)))
			}
		}
		f[variantCover] += mass * likeness * flag(counts == 0) / t.title
		f[variantScore] += mass * max(0, likeScore-score)
		if found.own += byText*score + byVariant*likeScore + byVariantName*likeName; i < len(c.supports) {
			c.supports[i] = found
		}
	}
	if share := quoted / float32(len(s.question.words)); quoted >= 3 && share >= minQuoted && s.question.shape == short {
		c.quotable = share
	}
	if length := float32(unit.Lengths()[index.Name]); length > 0 {
		f[namePrecision], f[nameWhole] = min(1, named/length), flag(named >= length)*log1p(length)
	}
	for i := range s.lists {
		if l, counts := &s.lists[i], c.counts[i]; counts != 0 && l.identifier > 0 {
			f[identifierUse] += l.identifier * l.rarity * scales.bm25(counts) / 8
		} else if counts != 0 && l.phrase != "" {
			f[phraseUse] += l.rarity * scales.bm25(counts) / 8
		}
	}
	f[identifierUse], f[phraseUse] = log1p(f[identifierUse]), log1p(f[phraseUse])
}

func (s *search) describeMentions(c *Candidate) {
	f := &c.Features
	for _, n := range s.declared[c.of] {
		outline := s.Outline(c.of.File)
		worth := n.distinctness()
		f[declaresName] = max(f[declaresName], worth*n.weight())
		f[declaresTitleName] = max(f[declaresTitleName], worth*flag(n.inTitle))
		f[declaresExactly] = max(f[declaresExactly], flag(outline.Text(outline.Decls[c.of.Decl].Name) == n.text)*n.weight())
		if last := len(n.qualifiers) - 1; last >= 0 {
			owned := strings.EqualFold(outline.ParentClass(c.of.Decl), n.qualifiers[last])
			f[declaresQualified] = max(f[declaresQualified], flag(owned)+0.7*log1p(pathAgrees(c.Path, n.qualifiers)))
		}
	}
	if _, says := s.saying[c.of]; says {
		c.quotable = 1
	}
	if found, ok := s.frames[c.of]; ok {
		f[frameByName], f[frameByLine] = flag(found.byName), flag(found.byLine)
		f[frameInnermost] = 1 / float32(1+found.depth)
	}
}

func describeKind(c *Candidate, unit *index.Unit) {
	f, kind, flags, lengths := &c.Features, unit.Kind(), unit.Flags(), unit.Lengths()
	f[isType] = flag(kind.IsType() || kind == facts.Table)
	f[isCallable] = flag(kind.IsCallable())
	f[isMember] = flag(kind == facts.Field || kind == facts.Variable)
	f[isMacro] = flag(kind == facts.Macro)
	f[isSection] = flag(kind == facts.Section)
	f[isLoose] = flag(kind == facts.TopLevel)
	f[isPrototype] = flag(flags.Has(facts.Prototype))
	f[isExported] = flag(flags.Has(facts.Exported))
	f[isTestDecl] = flag(flags.Has(facts.Test))
	f[isConstructor] = flag(flags.Has(facts.Constructor))
	f[hasComment] = log1p(int(lengths[index.Comment])) / 4
	f[size] = log1p(int(lengths[index.Body])+int(lengths[index.Quoted])) / 5
	f[sizeSquared] = f[size] * f[size]
}

// shareOfBest divides some features by the pool's highest value of the first.
// A test counts less toward that, as it often repeats a report's own code.
func (s *search) shareOfBest(features ...Feature) {
	var best float32
	for i := range s.candidates {
		best = max(best, s.candidates[i].Features[features[0]]*s.candidates[i].prior)
	}
	for i := 0; best > 0 && i < len(s.candidates); i++ {
		for _, feature := range features {
			s.candidates[i].Features[feature] /= best
		}
	}
}

func (s *search) candidateOf(symbol index.Symbol) *Candidate {
	at, found := sort.Find(len(s.candidates), func(i int) int { return index.CompareSymbols(symbol, s.candidates[i].of) })
	if !found {
		return nil
	}
	return &s.candidates[at]
}
