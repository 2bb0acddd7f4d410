package rank

import (
	"context"
	"math"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/rank/vectors"
)

// wording finds a question's words, and its pairs of neighbouring terms, in a text.
type wording struct {
	// sieve has a bit for each term, to dismiss most others in one step.
	sieve [64]uint64
	// masses holds the rarity of each term; of a filler, a little.
	masses map[uint32]wordMass
	pairs  map[[2]uint32]int // a number for each
	// pairMass is that of the title's pairs.
	pairMass, titleMass float32
	// seen holds, for each pair and then each word, the mark of the text that last had it.
	seen []int32
	mark int32
}

type wordMass struct {
	rarity, mass float32
	place        int // in seen
	inTitle      bool
	word         wordSet
}

func newWording(q *question) *wording {
	const maxPairs, fillerRarity = 4000, 0.8
	w := &wording{masses: map[uint32]wordMass{}, pairs: map[[2]uint32]int{}, titleMass: q.totals().title, pairMass: 1}
	add := func(hash uint32, mass wordMass) {
		if _, known := w.masses[hash]; !known {
			mass.place = len(w.seen)
			w.masses[hash], w.seen = mass, append(w.seen, 0)
			w.sieve[hash>>6%64] |= 1 << (hash % 64)
		}
	}
	for i := range q.words {
		add(q.words[i].hash, wordMass{rarity: q.words[i].rarity, mass: q.words[i].mass(), inTitle: q.words[i].inTitle, word: 1 << i})
	}
	for i, t := range q.sequence[:min(len(q.sequence), maxPairs)] {
		if add(t.hash, wordMass{rarity: fillerRarity}); i == 0 {
			continue
		}
		pair := [2]uint32{q.sequence[i-1].hash, t.hash}
		if _, known := w.pairs[pair]; !known {
			w.pairs[pair], w.seen = len(w.seen), append(w.seen, 0)
			w.pairMass += flag(i < len(q.title)) * min(w.masses[pair[0]].rarity, w.masses[pair[1]].rarity)
		}
	}
	return w
}

func (w *wording) massOf(t token) (mass wordMass, found bool) {
	if w.sieve[t.hash>>6%64]>>(t.hash%64)&1 != 0 {
		mass, found = w.masses[t.hash]
	}
	return mass, found
}

// isNew reports whether the present text has not had a word or pair yet.
func (w *wording) isNew(place int) bool {
	fresh := w.seen[place] != w.mark
	w.seen[place] = w.mark
	return fresh
}

// cover returns the mass of the question's words in some tokens: of all, and of the title's.
func (w *wording) cover(tokens []token) (all, title float32) {
	w.mark++
	for _, t := range tokens {
		if mass, found := w.massOf(t); found && w.isNew(mass.place) {
			all, title = all+mass.mass, title+mass.mass*flag(mass.inTitle)
		}
	}
	return all, title
}

// echo is how much of a text follows the question word for word.
type echo struct {
	pairs float32 // the mass of the distinct pairs that they share
	run   float32 // that of the weightiest unbroken run
	terms int     // how many of the text's terms are in a shared pair
	words wordSet // the question's words that are
}

// wordSet has a bit for each of a question's words.
type wordSet uint64

func (w *wording) echo(tokens []token) (e echo) {
	w.mark++
	var run float32
	var previous wordMass
	var follows bool
	for i, t := range tokens {
		mass, found := w.massOf(t)
		place, paired := 0, false
		if found && follows {
			place, paired = w.pairs[[2]uint32{tokens[i-1].hash, t.hash}]
		}
		if paired {
			worth := min(previous.rarity, mass.rarity)
			e.terms += 1 + int(flag(run == 0))
			e.words |= previous.word | mass.word
			run += worth
			e.run = max(e.run, run)
			e.pairs += worth * flag(w.isNew(place))
		} else {
			run = 0
		}
		previous, follows = mass, found
	}
	return e
}

// message says how surely a line holds the format of a message that the question quotes. A
// format's verbs give no terms, so its words pair up with those of the message but for the values.
func (w *wording) message(tokens []token) float32 {
	const minTerms = 3
	if e := w.echo(tokens); e.terms >= minTerms {
		return log1p(e.pairs) * float32(e.terms) / float32(len(tokens)+1)
	}
	return 0
}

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

const (
	// excerpt is how many lines are cited of a declaration that is too long to cite whole.
	excerpt       = 100
	reportExcerpt = 140
	// looseExcerpt is that of code outside any declaration, which is scattered.
	looseExcerpt = 40
)

// chooseLines cites a declaration whole if it fits, and otherwise the stretch that matches best.
func (s *search) chooseLines(c *Candidate, p *profile) {
	d := &s.Outline(c.of.File).Decls[c.of.Decl]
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

// check makes sure that a file is still what the snapshot says.
func (s *search) check(file index.FileID) {
	for i := range s.readers {
		if slices.Contains(s.readers[i].checked, file) {
			return
		}
	}
	s.textOf(file)
}
