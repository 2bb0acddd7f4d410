package rank

import (
	"math"
	"slices"

	"goshawk/internal/terms"
)

// trusted is how many of the first citations a confidence speaks for.
const trusted = 3

// Signs are what a ranking shows of its own worth, in the order of signNames.
type Signs [len(signNames)]float32

var signNames = [...]string{"always", "symbol", "long", "brief", "detailed", "small", "large",
	"unknown", "first", "three", "three.odds", "file", "broad", "long.three", "long.file",
	"cover", "cover.file", "cover.line", "support", "support.own", "meaning", "meaning.line", "meaning.file",
	"declares", "name", "message", "pairs", "path", "role"}

// oddsOf returns the logarithm of the summed odds of some choices.
func oddsOf(choices []Choice) float32 {
	top := float32(math.Inf(-1))
	for _, c := range choices {
		top = max(top, c.Score)
	}
	var sum float64
	for _, c := range choices {
		sum += math.Exp(float64(c.Score - top))
	}
	return top + float32(math.Log(sum))
}

func signsOf(e *Evidence, chosen, scored []Choice) Signs {
	if len(chosen) == 0 {
		return Signs{}
	}
	chosen = chosen[:min(len(chosen), trusted)]
	// The chance that the answer is the first citation, is within the first three, and is in their files.
	var first, three, files float32
	odds := oddsOf(scored)
	for _, c := range scored {
		chance := float32(math.Exp(float64(c.Score - odds)))
		within, shares := false, false
		for _, cited := range chosen {
			within, shares = within || c.isWithin(cited), shares || c.Path == cited.Path
		}
		first += chance * flag(c.isWithin(chosen[0]))
		three += chance * flag(within)
		files += chance * flag(shares)
	}
	most := func(feature Feature) (value float32) {
		for _, c := range chosen {
			value = max(value, c.Features[feature])
		}
		return value
	}
	t, top := &e.Traits, &chosen[0].Features
	// A brief question about a small tree is answered by the right file.
	broad := files * t[briefTrait] * t[smallTrait]
	odds = (log1p(30*three) - log1p(30*max(0, 1-three))) / 3
	// Shares of a question say little of a long one.
	short := 1 - t[longTrait]
	return Signs{t[alwaysTrait], t[nameTrait], t[longTrait], t[briefTrait], t[detailedTrait], t[smallTrait], t[largeTrait],
		e.Unknown, first, three, odds, files, broad, three * t[longTrait], files * t[longTrait],
		short * most(coverInContext), short * most(fileCover), most(lineCover), short * most(supportRare), short * most(supportOwn),
		most(gistMeaning), most(lineMeaning), most(topicMeaning),
		most(declaresTitleName), top[nameSaid], min(most(quotedMessage), 2), min(most(pairCover), 1), most(stemPrecision),
		max(top[roleTest], top[roleDocs], top[roleExample], top[roleConfig])}
}

// Confidence judges a ranking by its signs. With no citation it is low.
func (m *Model) Confidence(signs *Signs) Confidence {
	switch odds := Dot(m.Trust[:], signs[:]); {
	case *signs == Signs{} || odds < m.LowBelow:
		return Low
	case odds > m.HighAbove:
		return High
	}
	return Medium
}

// checkConfidence overrules the model where the tree plainly has, or plainly lacks, what was asked for.
func (s *search) checkConfidence(judged Confidence, chosen []Choice) Confidence {
	q := s.question
	switch {
	case len(chosen) == 0 || q.shape == long:
		return judged
	case q.shape == oneName && len(s.named) == 1 && chosen[0].Features[frameByLine] > 0:
		return High
	case len(s.named) > 0:
		return judged
	case chosen[0].verbatim > 0 && judged == Low:
		return Medium
	case chosen[0].verbatim > 0:
		return judged
	}
	var missing float32
	for i := range q.words {
		w := &q.words[i]
		isClose := func(v variant) bool { return v.likeness >= 0.5 }
		if w.list < 0 && w.telling > 0.85 && !slices.ContainsFunc(w.variants, isClose) {
			missing += w.mass() / q.totals().title
		}
	}
	isUnknown := func(n name) bool { return n.compound && n.namesakes == 0 && !s.uses(n.text) }
	switch {
	case missing > 0.3:
		return Low
	case judged == High && q.shape == oneName && slices.ContainsFunc(q.names, isUnknown):
		return Medium
	}
	return judged
}

// uses reports whether the tree has one of the question's identifiers anywhere.
func (s *search) uses(identifier string) bool {
	return slices.ContainsFunc(s.lists, func(l list) bool { return l.term == terms.Whole(identifier) })
}
