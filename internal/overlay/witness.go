package overlay

import (
	"slices"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/link"
)

// check reports whether a snapshot answers a question as an earlier one did.
type check func(*index.Snapshot) bool

// Witness is a snapshot that notes what is read from it. It is for one goroutine.
type Witness struct {
	layout
	snapshot *index.Snapshot
	// checks are in the order of asking, so each is sure to make sense once those before it have passed.
	checks []check
	asked  map[any]bool
	read   []bool // by file
}

// layout is what follows from the list of files, which is checked as a whole.
type layout interface {
	Len() int
	Path(index.FileID) string
	Find(path string) (index.FileID, bool)
	Under(folder string) (first, end index.FileID)
	Language(index.FileID) *lang.Language
	Members() []index.Member
	MemberOf(index.FileID) int
}

// NewWitness starts to note what is read from a snapshot.
func NewWitness(s *index.Snapshot) *Witness {
	hash := hashLayout(s)
	sameLayout := func(s *index.Snapshot) bool { return hashLayout(s) == hash }
	return &Witness{layout: s, snapshot: s, checks: []check{sameLayout}, asked: map[any]bool{}, read: make([]bool, s.Len())}
}

type layoutKey struct{}

func hashLayout(s *index.Snapshot) xxh3.Uint128 {
	return index.Memo(s, layoutKey{}, func() xxh3.Uint128 {
		hash := xxh3.New()
		add := func(text string) {
			_, _ = hash.WriteString(text)
			_, _ = hash.WriteString("\x00")
		}
		for _, member := range s.Members() {
			add(member.Prefix)
		}
		for file := range index.FileID(s.Len()) {
			if add(s.Path(file)); s.Indexed(file) {
				add(s.Language(file).ID)
			}
		}
		return hash.Sum128()
	})
}

// ask returns the answer to a question, and notes it unless it was asked before.
func ask[Q, A comparable](w *Witness, question Q, answer func(*index.Snapshot) A) A {
	given := answer(w.snapshot)
	if !w.asked[question] {
		w.asked[question] = true
		w.checks = append(w.checks, func(s *index.Snapshot) bool { return answer(s) == given })
	}
	return given
}

// askList is ask for a list.
func askList[Q, A comparable](w *Witness, question Q, answer func(*index.Snapshot) []A) []A {
	given := answer(w.snapshot)
	if !w.asked[question] {
		w.asked[question] = true
		kept := slices.Clone(given)
		w.checks = append(w.checks, func(s *index.Snapshot) bool { return slices.Equal(answer(s), kept) })
	}
	return given
}

// reading notes that all of a file's text matters.
func (w *Witness) reading(file index.FileID) *index.Snapshot {
	if !w.read[file] && w.snapshot.Indexed(file) {
		w.read[file] = true
		hash := w.snapshot.Hash(file)
		w.checks = append(w.checks, func(s *index.Snapshot) bool { return s.Hash(file) == hash })
	}
	return w.snapshot
}

// Facts is the snapshot's.
func (w *Witness) Facts(file index.FileID, extent facts.Extent) *facts.File {
	return w.reading(file).Facts(file, extent)
}

// Outline is the snapshot's.
func (w *Witness) Outline(file index.FileID) *index.Outline { return w.reading(file).Outline(file) }

// Text is the snapshot's.
func (w *Witness) Text(file index.FileID) []byte { return w.reading(file).Text(file) }

// IsTooComplex reports whether a file's reader gave up on it.
func (w *Witness) IsTooComplex(file index.FileID) bool {
	return ask(w, file, func(s *index.Snapshot) bool { return s.File(file).Gap == facts.TooComplex })
}

// Traits is the snapshot's.
func (w *Witness) Traits(symbol index.Symbol) (facts.Kind, facts.Flags) {
	if w.read[symbol.File] {
		return w.snapshot.Traits(symbol)
	}
	type traits struct {
		kind  facts.Kind
		flags facts.Flags
	}
	found := ask(w, symbol, func(s *index.Snapshot) (t traits) {
		t.kind, t.flags = s.Traits(symbol)
		return t
	})
	return found.kind, found.flags
}

// Declared is the snapshot's.
func (w *Witness) Declared(dst []index.Symbol, name string) []index.Symbol {
	return append(dst, askList(w, name, func(s *index.Snapshot) []index.Symbol { return s.Declared(nil, name) })...)
}

// Sites is the snapshot's, but in order.
func (w *Witness) Sites(symbol index.Symbol, direction index.Direction, types index.TypeSet) []index.Site {
	type question struct {
		symbol    index.Symbol
		direction index.Direction
		types     index.TypeSet
	}
	return askList(w, question{symbol, direction, types}, func(s *index.Snapshot) []index.Site {
		sites := s.Sites(nil, symbol, direction, types)
		slices.SortFunc(sites, index.CompareSites)
		return sites
	})
}

// Nominate is the snapshot's MustNominate.
func (w *Witness) Nominate(filter index.Filter) []index.FileID {
	return askList(w, &filter, func(s *index.Snapshot) []index.FileID { return s.MustNominate(filter) })
}

// Linker returns a resolver that reads through the witness.
func (w *Witness) Linker() *link.Linker {
	var prefixes []string
	for _, member := range w.Members() {
		prefixes = append(prefixes, member.Prefix)
	}
	return link.NewAcross(w, prefixes, w.snapshot.Shortest)
}
