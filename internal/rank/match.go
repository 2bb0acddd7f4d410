package rank

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

const (
	// fileShare is how much a file's score adds to that of each declaration in it.
	fileShare = 0.6
	// saturation is BM25's k1 for a declaration, and fileSaturation for a file.
	saturation, fileSaturation = 1.0, 2.8
)

func saturated(uses float32) float32 { return uses / (uses + saturation) }

// shareOfFile saturates a term's frequency in a file, as BM25 does.
func (t *tree) shareOfFile(f index.Frequency, file index.FileID) float32 {
	return f.Uses() / (f.Uses() + fileSaturation*t.bulk[file])
}

// matches is what the question's terms have in one shard of the index.
type matches struct {
	stored []index.ShardList // by list
	usage  []usage           // by list
	files  []matchedFile     // by row
	// runs starts with one that stands for none.
	runs []run
	// lastInBand holds, for each band of ceilings, the row of its last file plus one.
	lastInBand [bands]uint32
}

type matchedFile struct {
	lastRun, previousInBand uint32
	// boost is what it adds to the scores of its declarations, and ceiling a score that none of them can pass.
	boost, ceiling float32
}

// run is the postings of one list in one file.
type run struct {
	list, at uint32
	sum      index.Frequency
	most     float32 // that it gives one declaration
	previous uint32  // the file's run of a weaker list
}

const bands = 256

// bandOf sorts scores into sixteen bands for each doubling, by the first bits of their floats.
func bandOf(score float32) int {
	const shift, lowest = 19, (127 - 4) << 4
	return min(max(0, int(math.Float32bits(score)>>shift)-lowest), bands-1)
}

// hope is a file that has some of the question's terms.
type hope struct {
	file           index.FileID
	boost, ceiling float32
}

func (s *search) appendBand(dst []hope, band int) []hope {
	for shard := range s.matches {
		m, files := &s.matches[shard], s.ShardFiles(shard)
		for next := m.lastInBand[band]; next != 0; next = m.files[next-1].previousInBand {
			dst = append(dst, hope{files[next-1], m.files[next-1].boost, m.files[next-1].ceiling})
		}
	}
	return dst
}

// runsOf yields the runs of a file that was read, the strongest list's first, each with the stored list that it is in.
func (s *search) runsOf(file index.FileID) func(yield func(run, index.ShardList) bool) {
	return func(yield func(run, index.ShardList) bool) {
		shard, row := s.ShardOf(file)
		m := &s.matches[shard]
		for at := m.files[row].lastRun; at != 0 && yield(m.runs[at], m.stored[m.runs[at].list]); {
			at = m.runs[at].previous
		}
	}
}

// postingsOf returns a run's postings as far as a declaration. They are valid until the reader is asked for another's.
func (r *reader) postingsOf(found run, stored index.ShardList, until facts.DeclID) []index.Posting {
	r.postings = stored.Postings(r.postings[:0], found.at, until)
	return r.postings
}

// match scores each file as one document, from the summaries of its runs.
func (s *search) match(ctx context.Context) error {
	s.matches = resized(s.matches, s.Shards())
	var used []int
	for i := range s.lists {
		if s.lists[i].strength > 0 { // the others were only tried
			used = append(used, i)
		}
	}
	slices.SortStableFunc(used, func(a, b int) int { return cmp.Compare(s.lists[a].strength, s.lists[b].strength) })
	err := s.inParallel(ctx, s.postingCount/postingsPerWorker, s.Shards(), func(s *search, shard int) { s.matchShard(shard, used) })
	if err != nil {
		return err
	}
	for shard := range s.matches {
		for i, found := range s.matches[shard].usage {
			s.lists[i].source.add(found)
		}
	}
	return nil
}

func (s *search) matchShard(shard int, lists []int) {
	m, files := &s.matches[shard], s.ShardFiles(shard)
	*m = matches{stored: zeroed(m.stored, len(s.lists)), usage: zeroed(m.usage, len(s.lists)),
		files: zeroed(m.files, len(files)), runs: append(m.runs[:0], run{})}
	for _, i := range lists {
		l := &s.lists[i]
		m.stored[i], s.runs = l.stored.Runs(s.runs[:0], shard)
		s.addRuns(m, files, i, s.runs)
		if l.isWord || l.identifier > 0 {
			m.usage[i] = s.usageIn(l, m.stored[i], files, s.runs)
		}
	}
	for file, named := range s.named {
		if holder, row := s.ShardOf(file); holder == shard {
			m.files[row].boost *= 1 + named.certainty/2
		}
	}
	for row := range m.files {
		const rounding = 1.0001
		if f := &m.files[row]; f.lastRun != 0 {
			f.boost *= fileShare
			f.ceiling = (f.ceiling + f.boost) * rounding
			last := &m.lastInBand[bandOf(f.ceiling)]
			f.previousInBand, *last = *last, uint32(row+1)
		}
	}
}

func (s *search) addRuns(m *matches, files []index.FileID, list int, found []index.Run) {
	first, strength := len(m.runs), s.lists[list].strength
	m.runs = slices.Grow(m.runs, len(found))[:first+len(found)]
	for i, r := range found {
		f, most := &m.files[r.Row], strength*saturated(r.Peak.Uses())
		f.boost += strength * s.shareOfFile(r.Sum, files[r.Row])
		f.ceiling += most
		m.runs[first+i] = run{list: uint32(list), at: r.At, sum: r.Sum, most: most, previous: f.lastRun}
		f.lastRun = uint32(first + i)
	}
}

// usage is how much the working code uses a term: tests, docs, examples and settings aside.
type usage struct{ files, units, comments, frequency int }

func (u *usage) add(more usage) {
	*u = usage{u.files + more.files, u.units + more.units, u.comments + more.comments, u.frequency + more.frequency}
}

// usageIn counts a list's runs in one shard. Of a common term it takes a sample of files.
func (s *search) usageIn(l *list, stored index.ShardList, files []index.FileID, runs []index.Run) (u usage) {
	const postingsPerSample = 2000
	stride := 1 << bits.Len(uint(l.stored.Len()/postingsPerSample))
	for _, r := range runs {
		if file := files[r.Row]; int(file)&(stride-1) != 0 || s.roleByName(file)&aside != 0 {
			continue
		}
		postings, comments := s.postingsOf(run{at: r.At}, stored, index.AllDecls), 0
		for _, p := range postings {
			comments += min(1, p.Counts.In(index.Comment))
		}
		u.add(usage{stride, stride * len(postings), stride * comments, stride * int((r.Sum+index.OneUse/2)/index.OneUse)})
	}
	return u
}
