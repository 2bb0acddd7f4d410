package rank

import "math"

// trusted is how many of the first citations a confidence speaks for.
const trusted = 3

// Signs are what a ranking shows of its own worth, in the order of signNames.
type Signs [len(signNames)]float32

var signNames = [...]string{"always", "symbol", "long", "detail", "scale", "unknown", "first", "three", "file", "broad",
	"cover", "cover.file", "cover.line", "meaning", "meaning.file", "declares", "message", "pairs", "path", "role"}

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
	broad := files * (1 - t[2]) * (1 - t[4]) / 2
	return Signs{t[0], t[1], t[2], t[3], t[4], e.Unknown, first, three, files, broad,
		most(coverInContext), most(fileCover), most(lineCover), most(textMeaning), most(topicMeaning),
		most(declaresTitleName), min(most(quotedMessage), 2), min(most(pairCover), 1), most(stemPrecision),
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
