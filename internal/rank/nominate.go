package rank

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

const (
	largeTree  = 40_000 // declarations
	maxCertain = 100
	// batchFiles is about how many files are looked at in one go. The best citations seldom come from later ones.
	batchFiles = 1000
)

// nominee is a declaration with its first, rough score.
type nominee struct {
	index.Symbol
	score float32
}

func better(a, b nominee) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return index.CompareSymbols(a.Symbol, b.Symbol)
}

// pool keeps the best nominees, in whatever order their files come. It is safe for concurrent use.
type pool struct {
	// perFile keeps a few large files from filling it.
	size, perFile int
	// rough is content with the batches of files that fill it.
	rough   bool
	barBits atomic.Uint32

	mu   sync.Mutex
	kept []nominee
}

// bar returns a score that at least size nominees have reached.
func (p *pool) bar() float32 { return math.Float32frombits(p.barBits.Load()) }

// add takes the best that may be cited of one file's nominees. It calls keeps on one goroutine at a time.
func (p *pool) add(file []nominee, keeps func(index.Symbol) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	start := len(p.kept)
	for _, n := range file {
		// The file's are kept in order, so that most of a large file's are refused at a glance.
		full := len(p.kept)-start == p.perFile
		if full && better(n, p.kept[len(p.kept)-1]) > 0 || !keeps(n.Symbol) {
			continue
		}
		if full {
			p.kept = p.kept[:len(p.kept)-1]
		}
		ahead, _ := slices.BinarySearchFunc(p.kept[start:], n, better)
		p.kept = slices.Insert(p.kept, start+ahead, n)
	}
	if len(p.kept) > p.size+p.size/2 {
		p.trim()
	}
}

func (p *pool) trim() {
	if len(p.kept) > p.size {
		slices.SortFunc(p.kept, better)
		p.kept = p.kept[:p.size]
		p.barBits.Store(math.Float32bits(p.kept[p.size-1].score))
	}
}

// usualPool is larger where there is more to choose from, and more time to do it in.
func (s *search) usualPool() *pool {
	switch {
	case s.question.shape == long:
		return &pool{size: 400, perFile: 20}
	case s.units > largeTree:
		return &pool{size: 320, perFile: 14, rough: true}
	}
	return &pool{size: 100, perFile: 8}
}

// nominate fills a pool, and returns it in the order of symbols. Files with high
// ceilings go first, so that the bar soon spares the others from being looked at.
func (s *search) nominate(ctx context.Context, p *pool) ([]nominee, error) {
	for band := bands - 1; band >= bandOf(p.bar()); {
		for s.batch = s.batch[:0]; band >= 0 && len(s.batch) < batchFiles; band-- {
			s.batch = s.appendBand(s.batch, band)
		}
		err := s.inParallel(ctx, len(s.batch)/hopesPerWorker, len(s.batch), func(s *search, i int) { s.nominateIn(s.batch[i], p) })
		if err != nil {
			return nil, err
		}
		if p.trim(); p.rough && len(p.kept) == p.size {
			break
		}
	}

	nominees := p.kept
	for _, symbol := range s.certain {
		if len(nominees) < len(p.kept)+maxCertain && s.keepsFile(symbol.File) && s.keeps(symbol) {
			nominees = append(nominees, nominee{Symbol: symbol})
		}
	}
	slices.SortFunc(nominees, func(a, b nominee) int { return cmp.Or(index.CompareSymbols(a.Symbol, b.Symbol), better(a, b)) })
	return slices.CompactFunc(nominees, func(a, b nominee) bool { return a.Symbol == b.Symbol }), nil
}

// nominateIn scores a file's declarations, and offers the pool those that reach its bar.
// Length and role only lower a score, so they are looked up only for one that is high enough.
func (s *search) nominateIn(h hope, p *pool) {
	bar := p.bar()
	if h.ceiling < bar {
		return
	}
	prior := s.priorOf(h.file)
	if prior == 0 || !s.addUp(h.file, h.ceiling-bar/prior) {
		return
	}
	s.nominees = s.nominees[:0]
	units := s.Units(h.file)
	for decl, score := range s.unitScores {
		if (score+h.boost)*prior < bar || score == 0 {
			continue
		}
		if score = (score*brevity(&units[decl]) + h.boost) * prior; score >= bar {
			s.nominees = append(s.nominees, nominee{index.Symbol{File: h.file, Decl: facts.DeclID(decl)}, score})
		}
	}
	if len(s.nominees) > 0 {
		p.add(s.nominees, s.keeps)
	}
}

// addUp leaves in unitScores what the terms give each of a file's declarations. It gives up once
// all have fallen more than some slack below the ceiling. Strong terms are rare and come first,
// so as a rule that is before the long runs are read.
func (s *search) addUp(file index.FileID, slack float32) bool {
	if slack < 0 {
		return false
	}
	s.unitScores = zeroed(s.unitScores, s.DeclCount(file))
	var best, possible float32
	for r, stored := range s.runsOf(file) {
		strength, scores := s.lists[r.list].strength, s.unitScores
		for _, p := range s.postingsOf(r, stored, index.AllDecls) {
			if scores[p.Decl] += strength * saturated(p.Counts.Frequency().Uses()); scores[p.Decl] > best {
				best = scores[p.Decl]
			}
		}
		if possible += r.most; possible-best > slack {
			return false
		}
	}
	return true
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
