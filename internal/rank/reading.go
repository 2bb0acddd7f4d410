package rank

import (
	"context"
	"slices"

	"goshawk/internal/rank/vectors"
)

// readAll reads a shortlist, each file on one goroutine.
func (s *search) readAll(ctx context.Context, shortlist []Choice) error {
	files := slices.Collect(ByFile(shortlist))
	return s.inParallel(ctx, len(files)/filesPerWorker, len(files), func(s *search, file int) {
		for _, c := range files[file] {
			s.read(c.Candidate)
		}
	})
}

// read fills in what a candidate's text says, and the lines to cite.
func (s *search) read(c *Candidate) {
	if s.wording == nil {
		s.wording, s.along = newWording(s.question), zeroed(s.along, vectors.MaxTerms)
	}
	p, w, q, f := s.profileOf(c.of), s.wording, s.question, &c.Features
	f[gistMeaning], f[lineMeaning] = p.gistMeaning.Cosine(&q.titleMeaning), s.likestLine(p)
	f[headMeaning] = p.headMeaning.Cosine(&q.titleMeaning)
	f[textMeaning] = p.textMeaning.Cosine(&q.titleMeaning)
	topic := s.topicOf(c.of.File)
	f[topicMeaning], f[fileInDegree] = topic.meaning.Cosine(&q.meaning), log1p(topic.users)/4
	if q.shape == long {
		f[bodyMeaning] = p.textMeaning.Cosine(&q.meaning)
	}
	f[inDegree], f[callerFiles] = log1p(p.uses)/3, log1p(p.userFiles)/2
	whole := w.echo(p.tokens)
	f[pairCover], f[longestRun] = log1p(2*whole.pairs/w.pairMass), log1p(whole.run)/3
	s.supportByReading(c, p, whole.words)

	s.lineScores = s.lineScores[:0]
	var best float32
	for i := range p.lines {
		all, title := w.cover(p.tokensOf(i))
		f[lineCover] = max(f[lineCover], title/w.titleMass)
		if all > 0 && p.lines[i].quotes && whole.pairs > 0 {
			message := w.message(p.tokensOf(i))
			f[quotedMessage], all = max(f[quotedMessage], message), all*(1+message)
			if message > 0 && s.question.contradicts(p.lines[i].text) {
				all /= 2
			}
			if c.quotable > 0 && !p.lines[i].inDoc {
				c.verbatim = max(c.verbatim, s.verbatim(p.lines[i].text))
			}
		}
		if all > best || i == 0 {
			best, c.best = all, p.lines[i]
		}
		s.lineScores = append(s.lineScores, all)
	}
	if at, says := s.saying[c.of]; says {
		c.verbatim, c.best, s.lineScores[at] = exactQuotation, p.lines[at], 4*best
	}
	s.chooseLines(c, p)
	f[spanLines] = log1p(c.EndLine-c.StartLine) / 4
}

// likestLine returns the highest cosine of a line with the question's title.
func (s *search) likestLine(p *profile) (most float32) {
	for _, phrase := range p.phrases {
		var sum float32
		for _, t := range phrase.terms {
			if s.along[t] == 0 {
				s.along[t] = s.question.titleMeaning.Along(t)
			}
			sum += s.along[t]
		}
		most = max(most, sum/phrase.length)
	}
	return most
}
