package rank

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

const (
	largeTree  = 40_000 // declarations
	maxCertain = 100
	// fileShare is how much a file's score adds to that of each declaration in it.
	fileShare = 0.6
	// saturation is BM25's k1.
	saturation = 1.0
)

// fieldWeights is what one use of a term counts for in each field.
var fieldWeights = [index.Fields]float32{index.Body: 1, index.Signature: 1.5, index.Name: 5,
	index.Comment: 1.5, index.Quoted: 1.2, index.Container: 1.5}

// frequencies holds the weighted frequency that each byte of index.Counts stands for.
type frequencies [2][256]float32

func (f *frequencies) of(c index.Counts) float32 { return f[0][c&0xff] + f[1][c>>8] }

var weighted = sync.OnceValue(func() *frequencies {
	var f frequencies
	for value := range index.Counts(256) {
		for field, weight := range fieldWeights {
			f[0][value] += weight * float32(value.In(index.Field(field)))
			f[1][value] += weight * float32((value << 8).In(index.Field(field)))
		}
	}
	return &f
})

func saturated(frequency float32) float32 { return frequency / (frequency + saturation) }

// fileScore is how well a file matches, taken as one document.
type fileScore struct{ words, title, cover, variants, identifiers float32 }

func (s *search) scoreFiles() {
	s.fileScores = slices.Grow(s.fileScores[:0], s.Len())[:s.Len()]
	clear(s.fileScores)
	weights := make([]fileScore, len(s.lists))
	for i := range s.lists {
		if l := &s.lists[i]; l.identifier > 0 {
			weights[i].identifiers = l.strength
		} else {
			weights[i].variants = l.strength
		}
	}
	for i := range s.question.words {
		if w := &s.question.words[i]; w.list >= 0 {
			weights[w.list] = fileScore{words: s.lists[w.list].strength, title: w.mass() * flag(w.inTitle), cover: w.mass()}
		}
	}
	for i, weight := range weights {
		s.addToFiles(&s.lists[i], weight)
	}
	s.boosts = s.boosts[:0]
	for file := range s.fileScores {
		f := &s.fileScores[file]
		s.boosts = append(s.boosts, fileShare*(f.words+f.variants+f.identifiers))
	}
	for file, named := range s.named {
		s.boosts[file] *= 1 + named.certainty/2
	}
}

// addToFiles adds a term to the scores of its files, and counts how the source uses it.
func (s *search) addToFiles(l *list, weight fileScore) {
	// A file's role takes time to tell, so a common term's usage is taken from a sample of files.
	const postingsPerSample = 2000
	table, postings := weighted(), s.postingsOf(l)
	stride := 1 << bits.Len(uint(len(postings)/postingsPerSample))
	var frequency float32
	var units, comments int
	for at, p := range postings {
		frequency, units, comments = frequency+table.of(p.Counts), units+1, comments+min(1, p.Counts.In(index.Comment))
		if at+1 < len(postings) && postings[at+1].File == p.File {
			continue
		}
		score, share := &s.fileScores[p.File], s.shareOfFile(frequency, p.File)
		score.words += weight.words * share
		score.title += weight.title * share
		score.variants += weight.variants * share
		score.cover += weight.cover
		score.identifiers += weight.identifiers * share
		if weight.cover+weight.identifiers > 0 && int(p.File)&(stride-1) == 0 && s.roleOf(p.File)&aside == 0 {
			u := &l.source
			*u = usage{u.files + stride, u.units + stride*units, u.comments + stride*comments, u.frequency + stride*int(frequency+0.5)}
		}
		frequency, units, comments = 0, 0, 0
	}
}

// shareOfFile saturates a term's frequency in a file, as BM25 does.
func (t *tree) shareOfFile(frequency float32, file index.FileID) float32 {
	return frequency / (frequency + 2.8*t.bulk[file])
}

// nominee is a declaration with its first, rough score.
type nominee struct {
	index.Symbol
	unit  index.UnitID
	score float32
}

func better(a, b nominee) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return index.CompareSymbols(a.Symbol, b.Symbol)
}

// pool keeps the best nominees, which arrive file by file.
type pool struct {
	// perFile keeps a few large files from filling it.
	size, perFile int
	kept          []nominee
	fileStart     int // where those of the latest file start
	// bar is a score that at least size nominees have reached.
	bar float32
}

func (p *pool) add(n nominee) {
	if len(p.kept) > p.fileStart && p.kept[p.fileStart].File != n.File {
		p.endFile(2 * p.size)
	}
	// Those of the latest file are kept in order, so that most of a large file's are refused at a glance.
	if len(p.kept)-p.fileStart == p.perFile {
		if n.score <= p.kept[len(p.kept)-1].score {
			return
		}
		p.kept = p.kept[:len(p.kept)-1]
	}
	ahead := sort.Search(len(p.kept)-p.fileStart, func(i int) bool { return p.kept[p.fileStart+i].score < n.score })
	p.kept = slices.Insert(p.kept, p.fileStart+ahead, n)
}

func (p *pool) endFile(room int) {
	if len(p.kept) > room {
		slices.SortFunc(p.kept, better)
		p.kept = p.kept[:p.size]
		p.bar = p.kept[p.size-1].score
	}
	p.fileStart = len(p.kept)
}

// window adds up scores for a run of units that fits in the processor's cache.
type window struct {
	scores    [windowSize]float32
	files     [windowSize]index.FileID
	promising [windowSize / 64]uint64
}

const windowSize = 1 << 13

// usualPool is larger where there is more to choose from, and more time to do it in.
func (s *search) usualPool() pool {
	switch {
	case s.question.shape == long:
		return pool{size: 400, perFile: 20}
	case s.units > largeTree:
		return pool{size: 320, perFile: 14}
	}
	return pool{size: 100, perFile: 8}
}

// nominate fills a pool, and returns it in the order of units.
func (s *search) nominate(p pool) []nominee {
	rest := make([][]index.Posting, len(s.lists))
	for i := range rest {
		if s.lists[i].strength > 0 { // the others were only tried
			rest[i] = s.postingsOf(&s.lists[i])
		}
	}
	for base := 0; base < s.UnitLimit(); base += windowSize {
		clear(s.window.scores[:min(windowSize, s.UnitLimit()-base)])
		clear(s.window.promising[:])
		for i := range rest {
			rest[i] = s.accumulate(rest[i], index.UnitID(base+windowSize), s.lists[i].strength, p.bar)
		}
		s.harvest(base, &p)
	}
	p.endFile(p.size)

	nominees := p.kept
	for _, symbol := range s.certain {
		if len(nominees) < len(p.kept)+maxCertain && s.keepsFile(symbol.File) && s.keeps(symbol) {
			nominees = append(nominees, nominee{Symbol: symbol, unit: s.UnitOf(symbol)})
		}
	}
	slices.SortFunc(nominees, func(a, b nominee) int { return cmp.Or(cmp.Compare(a.unit, b.unit), better(a, b)) })
	return slices.CompactFunc(nominees, func(a, b nominee) bool { return a.unit == b.unit })
}

// accumulate adds the postings before a unit to the window, and returns the rest.
func (s *search) accumulate(postings []index.Posting, end index.UnitID, strength, bar float32) []index.Posting {
	w, table, boosts := &s.window, weighted(), s.boosts
	for i, p := range postings {
		if p.Unit >= end {
			return postings[i:]
		}
		at := p.Unit % windowSize
		w.scores[at] += strength * saturated(table.of(p.Counts))
		if w.scores[at]+boosts[p.File] >= bar {
			w.promising[at/64] |= 1 << (at % 64)
			w.files[at] = p.File
		}
	}
	return nil
}

// harvest offers the window's promising units to the pool. Their length and
// role only lower their scores, so the others need never be looked at.
func (s *search) harvest(base int, p *pool) {
	w := &s.window
	file := noFile
	var boost, prior float32
	var first index.UnitID
	var units []index.Unit
	for cell, set := range w.promising {
		for ; set != 0; set &= set - 1 {
			at := 64*cell + bits.TrailingZeros64(set)
			if w.files[at] != file {
				file = w.files[at]
				boost, prior, units = s.boosts[file], s.priorOf(file), nil
			}
			if prior == 0 || (w.scores[at]+boost)*prior < p.bar {
				continue
			}
			if units == nil {
				first, units = s.UnitOf(index.Symbol{File: file}), s.Units(file)
			}
			n := nominee{unit: index.UnitID(base + at)}
			n.Symbol = index.Symbol{File: file, Decl: facts.DeclID(n.unit - first)}
			if n.score = (w.scores[at]*brevity(&units[n.Decl]) + boost) * prior; n.score >= p.bar && s.keeps(n.Symbol) {
				p.add(n)
			}
		}
	}
}

// brevity is at most one, and less for a declaration so long that it holds many terms by chance.
func brevity(unit *index.Unit) float32 {
	lengths := unit.Lengths()
	terms := float64(lengths[index.Body]) + float64(lengths[index.Comment]) + float64(lengths[index.Quoted])
	factor := float32(1 / math.Sqrt(1+terms/220))
	switch kind := unit.Kind(); {
	case kind == facts.TopLevel || unit.Flags().Has(facts.Test|facts.Prototype):
		return factor * 0.6
	case kind.IsCallable():
		return factor
	case kind.IsType() || kind == facts.Section:
		return factor * 0.85
	}
	return factor * 0.65
}

// priorOf is at most one, and zero for a file that the query leaves out.
func (s *search) priorOf(file index.FileID) float32 {
	switch r := s.roleOf(file) &^ s.question.asksFor; {
	case !s.keepsFile(file):
		return 0
	case r&aside != 0:
		return 0.5
	case r != 0:
		return 0.8
	}
	return 1
}

func (s *search) keepsFile(file index.FileID) bool { return s.query.KeepsFile(s.Snapshot, file) }

// KeepsFile reports whether a file is in the part of the tree that the query is about.
func (q *Query) KeepsFile(s *index.Snapshot, file index.FileID) bool {
	if want := q.Language; want != "" {
		if language := s.Language(file); !strings.EqualFold(want, language.Name) && !strings.EqualFold(want, language.ID) {
			return false
		}
	}
	return q.FilePath == "" || strings.Contains(strings.ToLower(s.Path(file)), strings.ToLower(q.FilePath))
}

func (s *search) keeps(symbol index.Symbol) bool { return s.query.Keep == nil || s.query.Keep(symbol) }
