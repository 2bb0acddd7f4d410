package rank

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"goshawk/internal/index"
)

const (
	// fileShare is how much a file's score adds to that of each declaration in it.
	fileShare = 0.6
	// saturation is BM25's k1.
	saturation = 1.0
)

// fieldWeights is what one use of a term counts for in each field, to a tenth.
var fieldWeights = [index.Fields]float32{index.Body: 1, index.Signature: 1.5, index.Name: 5,
	index.Comment: 1.5, index.Quoted: 1.2, index.Container: 1.5}

// frequency is a term's weighted uses in tenths, as whole numbers are quicker to add up.
type frequency uint32

const oneUse = 10

func (f frequency) uses() float32 { return float32(f) / oneUse }

func (f frequency) saturated() float32 { return float32(f) / (float32(f) + saturation*oneUse) }

func saturated(uses float32) float32 { return uses / (uses + saturation) }

// shareOfFile saturates a term's frequency in a file, as BM25 does.
func (t *tree) shareOfFile(f frequency, file index.FileID) float32 {
	const fileSaturation = 2.8
	return float32(f) / (float32(f) + fileSaturation*oneUse*t.bulk[file])
}

// frequencies holds the frequency that each byte of index.Counts stands for.
type frequencies [2][256]frequency

func (f *frequencies) of(c index.Counts) frequency { return f[0][c&0xff] + f[1][c>>8] }

var weighted = sync.OnceValue(func() *frequencies {
	var f frequencies
	for value := range index.Counts(256) {
		for field, weight := range fieldWeights {
			tenths := frequency(weight*oneUse + 0.5)
			f[0][value] += tenths * frequency(value.In(index.Field(field)))
			f[1][value] += tenths * frequency((value << 8).In(index.Field(field)))
		}
	}
	return &f
})

// matches is what the question's terms have in one shard of the index.
type matches struct {
	files []matchedFile
	// runs starts with one that stands for none.
	runs []run
	// highest is the highest ceiling of a file.
	highest float32
	usage   []usage // by list
}

// matchedFile is a file that has some of the question's terms.
type matchedFile struct {
	file    index.FileID
	lastRun uint32
	// boost is what it adds to the scores of its declarations, and ceiling a score that none of them can pass.
	boost, ceiling float32
}

// run is the postings of one list in one file.
type run struct {
	from, to uint32 // in the search's postings
	previous uint32 // the file's run of an earlier list
	strength float32
}

// runEnd is where a file's postings end in a list, with the sum of all frequencies up to there.
type runEnd struct {
	end uint32
	sum frequency
}

// match reads the postings, and scores each file as one document.
func (s *search) match(ctx context.Context) error {
	s.postingCount = 0
	for i := range s.lists {
		l := &s.lists[i]
		if l.strength == 0 && !l.isWord { // it was only tried
			l.stored = index.TermList{}
		}
		l.from = s.postingCount
		s.postingCount += l.stored.Len()
	}
	s.postings, s.matches = resized(s.postings, s.postingCount), resized(s.matches, s.Shards())
	err := s.inParallel(ctx, s.postingCount/postingsPerWorker, s.Shards(), (*search).matchShard)
	if err != nil {
		return err
	}
	for _, m := range s.matches {
		for i, found := range m.usage {
			s.lists[i].source.add(found)
		}
	}
	return nil
}

func (s *search) matchShard(shard int) {
	m := &s.matches[shard]
	*m = matches{files: m.files[:0], runs: append(m.runs[:0], run{}), usage: resized(m.usage, len(s.lists))}
	clear(m.usage)
	s.places = resized(s.places, s.Len())
	for i := range s.lists {
		if l := &s.lists[i]; l.stored.Len() > 0 {
			l.stored.Read(shard, s.postingsOf(l))
			from, to := l.stored.Bounds(shard)
			ends := s.runEnds(s.postingsOf(l)[from:to])
			s.addRuns(m, l.strength, uint32(l.from+from), ends)
			if l.isWord || l.identifier > 0 {
				m.usage[i] = s.usageIn(l, s.postingsOf(l)[from:to], ends)
			}
		}
	}
	for i := range m.files {
		f := &m.files[i]
		f.boost *= fileShare
		if len(s.named) > 0 && s.named[f.file] != nil {
			f.boost *= 1 + s.named[f.file].certainty/2
		}
		const rounding = 1.0001
		f.ceiling = (f.ceiling + f.boost) * rounding
		m.highest = max(m.highest, f.ceiling)
	}
}

// runEnds divides postings by file. Runs are short, so it does not branch on where they end.
func (r *reader) runEnds(postings []index.Posting) []runEnd {
	if len(postings) == 0 {
		return nil
	}
	r.ends = resized(r.ends, len(postings))
	table, ends, file, last := weighted(), r.ends, postings[0].File, 0
	var sum frequency
	for i, p := range postings {
		opens := 0
		if p.File != file {
			opens = 1
		}
		file, last, sum = p.File, last+opens, sum+table.of(p.Counts)
		ends[last] = runEnd{uint32(i + 1), sum}
	}
	return ends[:last+1]
}

// addRuns adds a list's runs, which start at some posting, to their files.
func (s *search) addRuns(m *matches, strength float32, start uint32, ends []runEnd) {
	first := len(m.runs)
	m.runs = slices.Grow(m.runs, len(ends))[:first+len(ends)]
	files, runs, places, postings := m.files, m.runs[first:], s.places, s.postings[start:]
	var before runEnd
	for i, e := range ends {
		file, inFile := postings[before.end].File, e.sum-before.sum
		place := places[file]
		if int(place) >= len(files) || files[place].file != file { // it is left from another shard or search
			place = uint32(len(files))
			files, places[file] = append(files, matchedFile{file: file}), place
		}
		f := &files[place]
		f.boost += strength * s.shareOfFile(inFile, file)
		f.ceiling += strength * inFile.saturated()
		runs[i] = run{from: start + before.end, to: start + e.end, previous: f.lastRun, strength: strength}
		f.lastRun, before = uint32(first+i), e
	}
	m.files = files
}

// usage is how much the working code uses a term: tests, docs, examples and settings aside.
type usage struct{ files, units, comments, frequency int }

func (u *usage) add(more usage) {
	*u = usage{u.files + more.files, u.units + more.units, u.comments + more.comments, u.frequency + more.frequency}
}

// usageIn counts some of a list's postings. A file's role takes time to tell, so of a common term it takes a sample of files.
func (s *search) usageIn(l *list, postings []index.Posting, ends []runEnd) (u usage) {
	const postingsPerSample = 2000
	stride := 1 << bits.Len(uint(l.stored.Len()/postingsPerSample))
	var before runEnd
	for _, e := range ends {
		if file := postings[before.end].File; int(file)&(stride-1) == 0 && s.roleOf(file)&aside == 0 {
			comments := 0
			for _, p := range postings[before.end:e.end] {
				comments += min(1, p.Counts.In(index.Comment))
			}
			u.add(usage{stride, stride * int(e.end-before.end), stride * comments, stride * int((e.sum-before.sum+oneUse/2)/oneUse)})
		}
		before = e
	}
	return u
}
