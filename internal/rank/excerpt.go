package rank

import "math"

const (
	// excerpt is how many lines are cited of a declaration that is too long to cite whole.
	excerpt       = 100
	reportExcerpt = 140
	// looseExcerpt is that of code outside any declaration, which is scattered.
	looseExcerpt = 40
)

// chooseLines cites a declaration whole if it fits, and otherwise the stretch that matches best.
func (s *search) chooseLines(c *Candidate, p *profile) {
	d := &p.decl
	first, last, length := int(d.StartLine), max(int(d.EndLine), int(d.StartLine)), excerpt
	c.Features[allLines] = log1p(last-first) / 4
	if c.StartLine, c.EndLine = first, last; c.of.Decl == 0 {
		length = looseExcerpt
	} else if last-first < MaxSpan {
		return
	}
	// A report is about what a function does, though it shares most words with its documentation.
	aboutCode := s.question.shape == long && d.Kind.IsCallable()
	if aboutCode {
		length = reportExcerpt
	}
	// Squares favour one telling line over many that each have a common word.
	worth := func(i int) float64 {
		if aboutCode && p.lines[i].inDoc {
			return 0
		}
		return math.Pow(float64(s.lineScores[i]), 2)
	}
	var sum, best float64
	from, start, end := 0, first, first
	for to := range p.lines {
		for sum += worth(to); int(p.lines[to].number-p.lines[from].number) >= length*3/4; from++ {
			sum -= worth(from)
		}
		score := sum
		if from == 0 && c.of.Decl != 0 && !aboutCode {
			score *= 1.5 + float64(c.Features[namePrecision]) // the opening says what the rest is
		}
		if score > best+1e-3 {
			best, end = score, int(p.lines[to].number)
			for opening := to; opening >= from; opening-- {
				if worth(opening) > 0 {
					start = int(p.lines[opening].number)
				}
			}
		}
	}
	c.StartLine = max(first, min((start+end-length)/2, last-length+1))
	c.EndLine = min(last, c.StartLine+length-1)
	if c.StartLine > first || int(c.best.number) > c.EndLine {
		c.best = bestWithin(p, s.lineScores, c.StartLine, c.EndLine)
	}
}

func bestWithin(p *profile, scores []float32, first, last int) (best line) {
	var highest float32 = -1
	for i, l := range p.lines {
		if int(l.number) >= first && int(l.number) <= last && scores[i] > highest {
			best, highest = l, scores[i]
		}
	}
	return best
}
