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
	// bands is how many steps nomination takes from the highest ceiling down to none.
	bands = 16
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
	barBits       atomic.Uint32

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
		return &pool{size: 320, perFile: 14}
	}
	return &pool{size: 100, perFile: 8}
}

// nominate fills a pool, and returns it in the order of symbols. Files with high
// ceilings go first, so that the bar soon spares the others from being looked at.
func (s *search) nominate(ctx context.Context, p *pool) ([]nominee, error) {
	var highest float32
	for i := range s.matches {
		highest = max(highest, s.matches[i].highest)
	}
	shards := len(s.matches)
	err := s.inParallel(ctx, s.postingCount/postingsPerWorker, bands*shards, func(s *search, job int) {
		band, shard := bands-job/shards, job%shards
		m := &s.matches[shard]
		bottom, top := highest*(float32(band-1)/bands), highest*(float32(band)/bands)
		if top < p.bar() || m.highest <= bottom {
			return
		}
		for row, f := range m.files {
			if f.ceiling > bottom && f.ceiling <= top && f.ceiling >= p.bar() {
				s.nominateIn(s.ShardFiles(shard)[row], f, p)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	p.trim()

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
func (s *search) nominateIn(file index.FileID, matched matchedFile, p *pool) {
	prior, boost := s.priorOf(file), matched.boost
	if prior == 0 || matched.ceiling*prior < p.bar() {
		return
	}
	s.addUp(file)
	s.nominees = s.nominees[:0]
	bar := p.bar()
	for decl, score := range s.unitScores {
		if (score+boost)*prior < bar || score == 0 {
			continue
		}
		n := nominee{Symbol: index.Symbol{File: file, Decl: facts.DeclID(decl)}}
		if n.score = (score*brevity(s.Unit(n.Symbol)) + boost) * prior; n.score >= bar {
			s.nominees = append(s.nominees, n)
		}
	}
	if len(s.nominees) > 0 {
		p.add(s.nominees, s.keeps)
	}
}

// addUp leaves in unitScores what the terms give each of a file's declarations.
func (s *search) addUp(file index.FileID) {
	s.unitScores = zeroed(s.unitScores, s.DeclCount(file))
	for r, stored := range s.runsOf(file) {
		strength, scores := s.lists[r.list].strength, s.unitScores
		for _, p := range s.postingsOf(r, stored, index.AllDecls) {
			scores[p.Decl] += strength * saturated(p.Counts.Frequency().Uses())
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
