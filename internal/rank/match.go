package rank

import (
	"context"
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
	// highest is the highest ceiling of a file.
	highest float32
}

type matchedFile struct {
	lastRun uint32
	// boost is what it adds to the scores of its declarations, and ceiling a score that none of them can pass.
	boost, ceiling float32
}

// run is the postings of one list in one file.
type run struct {
	list, at uint32
	sum      index.Frequency
	previous uint32 // the file's run of an earlier list
}

// runsOf yields the runs of a file that was read, each with the stored list that it is in.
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
	if err := s.inParallel(ctx, s.postingCount/postingsPerWorker, s.Shards(), (*search).matchShard); err != nil {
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
	m, files := &s.matches[shard], s.ShardFiles(shard)
	*m = matches{stored: zeroed(m.stored, len(s.lists)), usage: zeroed(m.usage, len(s.lists)),
		files: zeroed(m.files, len(files)), runs: append(m.runs[:0], run{})}
	for i := range s.lists {
		l := &s.lists[i]
		if l.strength == 0 { // it was only tried
			continue
		}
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
	for i := range m.files {
		const rounding = 1.0001
		f := &m.files[i]
		f.boost *= fileShare
		if f.ceiling = (f.ceiling + f.boost) * rounding; f.ceiling > m.highest {
			m.highest = f.ceiling
		}
	}
}

func (s *search) addRuns(m *matches, files []index.FileID, list int, found []index.Run) {
	first, strength := len(m.runs), s.lists[list].strength
	m.runs = slices.Grow(m.runs, len(found))[:first+len(found)]
	for i, r := range found {
		f := &m.files[r.Row]
		f.boost += strength * s.shareOfFile(r.Sum, files[r.Row])
		f.ceiling += strength * saturated(r.Peak.Uses())
		m.runs[first+i] = run{list: uint32(list), at: r.At, sum: r.Sum, previous: f.lastRun}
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
		if file := files[r.Row]; int(file)&(stride-1) != 0 || s.roleOf(file)&aside != 0 {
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
