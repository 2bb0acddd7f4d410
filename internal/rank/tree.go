package rank

import (
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/source"
)

// tree is a snapshot with what searches have learned about it. Whatever costs
// more than a few steps for each file is filled in only for the files that come up.
type tree struct {
	*index.Snapshot
	units int
	// bulk is each file's size against the usual, as BM25 weighs it.
	bulk    []float32
	roles   []atomic.Uint32 // a role, with knownRole set
	names   []atomic.Pointer[fileName]
	history atomic.Pointer[history]

	mu        sync.Mutex
	profiles  map[index.Symbol]*profile
	topics    map[index.FileID]*topic
	termLists map[string]*index.TermList
	keptBytes int
}

type treeKey struct{}

func treeOf(snapshot *index.Snapshot) *tree {
	return index.Memo(snapshot, treeKey{}, func() *tree {
		files := snapshot.Len()
		t := &tree{Snapshot: snapshot, units: snapshot.LiveUnits(), bulk: make([]float32, files),
			roles: make([]atomic.Uint32, files), names: make([]atomic.Pointer[fileName], files)}
		t.forget()
		const usualSize = 12 << 10
		for file := range t.bulk {
			t.bulk[file] = 0.3 + 0.7*float32(snapshot.Size(index.FileID(file)))/usualSize
		}
		return t
	})
}

// role is source.Role with what a file's language and text add to it.
type role uint32

const (
	test      = role(source.Test)
	vendored  = role(source.Vendored)
	generated = role(source.Generated)
	docs      = role(source.Docs)
	example   = role(source.Example)
	config    = role(1 << 8)
	knownRole = role(1 << 9)
	// aside is the roles that are not the working code.
	aside = test | docs | example | config
)

func (t *tree) roleOf(file index.FileID) role {
	if _, flags := t.Traits(index.Symbol{File: file}); flags.Has(facts.Generated) {
		return t.roleByName(file) | generated
	}
	return t.roleByName(file)
}

// roleByName tells all that sets a file aside, and reads no segment's units.
func (t *tree) roleByName(file index.FileID) role {
	r := role(t.roles[file].Load())
	if r == 0 {
		r = role(source.RoleOf(t.Path(file))) | knownRole
		switch t.Language(file).Category {
		case lang.Docs:
			r |= docs
		case lang.Data, lang.Build:
			r |= config
		case lang.Code:
		}
		t.roles[file].Store(uint32(r))
	}
	return r &^ knownRole
}

func (r role) String() string {
	for _, row := range [...]struct {
		role
		name string
	}{{test, "test"}, {vendored, "vendored"}, {generated, "generated"}, {example, "example"}, {docs, "docs"}, {config, "config"}} {
		if r&row.role != 0 {
			return row.name
		}
	}
	return "source"
}

// fileName is the terms of a file's path.
type fileName struct {
	// stem is those of its name, or of its folder's if the name only says that it is the folder's main file.
	stem, folder, upper []token
	// written is the stem as it is; joined, in lower case with nothing between its words.
	written, joined  string
	isMain, isHeader bool
	telling          float32 // summed over the stem
	depth            int
	// tail is how its folder and stem are spelled.
	tail spelling
}

func (s *search) nameOf(file index.FileID) *fileName {
	if known := s.names[file].Load(); known != nil {
		return known
	}
	folders, base := path.Split(s.Path(file))
	extension := path.Ext(base)
	stem, folder := strings.TrimSuffix(base, extension), path.Base(folders)
	n := &fileName{depth: strings.Count(folders, "/"), isHeader: extension == ".h" || strings.HasSuffix(base, ".d.ts")}
	switch stem {
	case "__init__", "mod", "index", "init", "lib":
		if n.isMain = true; folders != "" {
			stem = folder
		}
	}
	n.written = stem
	n.stem = s.lexicon.appendTokens(nil, stem)
	n.folder = s.lexicon.appendTokens(nil, folder)
	n.upper = s.lexicon.appendTokens(nil, path.Dir(path.Clean(folders)))
	n.joined = strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(stem))
	n.tail = s.lexicon.spellingOf(folder + " " + stem)
	for _, t := range n.stem {
		n.telling += t.vector.Weight()
	}
	s.names[file].Store(n)
	return n
}
