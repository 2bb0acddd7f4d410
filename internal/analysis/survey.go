package analysis

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// Survey is one pass over the edges of a folder, on which every aspect of its architecture rests.
type Survey struct {
	g *graph.Graph
	// The files from begin to end are those under folder.
	folder     string
	begin, end index.FileID

	roles []source.Role // by file, less what the folder as a whole has
	// own are the files that the survey is about: code that is no test, example, dependency or generator's output.
	own   []index.FileID
	isOwn []bool
	// ties are, for each own file, the other files of code that it uses.
	ties [][]tie
	// By unit: how many declarations of own files use it; the same for other files only,
	// with more weight for other folders; and how many files of tests and examples use it.
	users, distantUsers, clients []atomic.Int32

	parts  func() *partition
	cycles atomic.Pointer[List[Cycle]]
}

// tie is one file's use of another.
type tie struct {
	to      index.FileID
	uses    int32
	imports bool
}

// dependsOn are the edges by which one declaration needs another. IMPLEMENTS is
// not among them, as in Go neither side need know of the other.
const dependsOn index.TypeSet = 1<<link.Calls | 1<<link.CallReference | 1<<link.Usage | 1<<link.Reads | 1<<link.Writes |
	1<<link.Throws | 1<<link.Inherits

type surveyKey struct{}

// surveyCache keeps the survey of the whole tree and of the folder last asked about.
type surveyCache struct {
	mu          sync.Mutex
	whole, last *Survey
}

// SurveyOf surveys a folder or one file; "" is the root.
func SurveyOf(ctx context.Context, snapshot *index.Snapshot, folder string) (*Survey, error) {
	cache := index.Memo(snapshot, surveyKey{}, func() *surveyCache { return new(surveyCache) })
	cache.mu.Lock()
	defer cache.mu.Unlock()
	slot := &cache.last
	if folder == "" {
		slot = &cache.whole
	}
	if *slot == nil || (*slot).folder != folder {
		s := newSurvey(graph.Of(snapshot), folder)
		if err := s.readEdges(ctx); err != nil {
			return nil, err
		}
		*slot = s
	}
	return *slot, nil
}

func newSurvey(g *graph.Graph, folder string) *Survey {
	s := &Survey{g: g, folder: folder, roles: make([]source.Role, g.Len()), isOwn: make([]bool, g.Len()), ties: make([][]tie, g.Len())}
	s.begin, s.end = g.Under(folder)
	if file, ok := g.Find(folder); ok {
		s.begin, s.end = file, file+1
	}
	// Whoever asks about a folder of tests or dependencies wants to hear of them.
	shared := ^source.Role(0)
	for file := s.begin; file < s.end; file++ {
		if s.roles[file] = roleOf(g, file); isCode(g, file) {
			shared &= s.roles[file]
		}
	}
	for file := s.begin; file < s.end; file++ {
		if isCode(g, file) {
			s.roles[file] &^= shared
			if s.isOwn[file] = s.roles[file] == 0; s.isOwn[file] {
				s.own = append(s.own, file)
			}
		}
	}
	s.parts = sync.OnceValue(s.partition)
	return s
}

func (s *Survey) readEdges(ctx context.Context) error {
	for _, counts := range []*[]atomic.Int32{&s.users, &s.distantUsers, &s.clients} {
		*counts = make([]atomic.Int32, s.g.UnitLimit())
	}
	return s.eachFile(ctx, func() func(index.FileID) {
		var r edgeReader
		return func(file index.FileID) {
			if s.isOwn[file] {
				s.ties[file] = r.readOwn(s, file)
			} else if s.roles[file].Has(source.Test|source.Example) && !s.roles[file].Has(source.Vendored) {
				r.readClient(s, file)
			}
		}
	})
}

// eachFile visits the folder's files on all cores. Each core gets a visitor of its own.
func (s *Survey) eachFile(ctx context.Context, newVisitor func() func(index.FileID)) error {
	const filesPerWorker = 64
	n := int(s.end - s.begin)
	return index.Parallel(ctx, index.Workers(n, filesPerWorker), n, func(jobs func(func(int) bool)) error {
		visit := newVisitor()
		for i := range jobs {
			visit(s.begin + index.FileID(i))
		}
		return nil
	})
}

// edgeReader reuses its memory from file to file.
type edgeReader struct {
	sites []index.Site
	used  []index.Symbol
	ties  []tie
}

func (r *edgeReader) readOwn(s *Survey, file index.FileID) []tie {
	r.ties = r.ties[:0]
	for from, sites := range s.g.SitesFrom(file, dependsOn|1<<link.Imports, &r.sites) {
		inTest := s.g.IsTest(graph.NodeOf(from)) && !source.RoleOf(s.g.Path(file)).Has(source.Test)
		r.used = r.used[:0]
		for _, site := range sites {
			if site.Type != link.Imports {
				r.used = append(r.used, site.Other)
			} else if site.Other.File != file && !inTest {
				r.ties = append(r.ties, tie{to: site.Other.File, imports: true})
			}
		}
		slices.SortFunc(r.used, index.CompareSymbols)
		for _, to := range slices.Compact(r.used) {
			// A module may be opened in many files, so naming it is no use of any one of them.
			if kind, _ := s.g.Traits(to); to == from || inTest || kind == facts.Module {
				continue
			}
			unit := s.g.UnitOf(to)
			if s.users[unit].Add(1); to.File != file {
				s.distantUsers[unit].Add(s.distance(file, to.File))
				r.ties = append(r.ties, tie{to: to.File, uses: 1})
			}
		}
	}
	slices.SortFunc(r.ties, func(a, b tie) int { return int(a.to) - int(b.to) })
	var merged []tie
	for _, t := range r.ties {
		if last := len(merged) - 1; last >= 0 && merged[last].to == t.to {
			merged[last].uses += t.uses
			merged[last].imports = merged[last].imports || t.imports
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

func (s *Survey) distance(from, to index.FileID) int32 {
	const otherFolder = 8
	if a, b := graph.Parent(s.g.Path(from))+"/", graph.Parent(s.g.Path(to))+"/"; a != b && !strings.HasPrefix(a, b) {
		return otherFolder
	}
	return 1
}

func (r *edgeReader) readClient(s *Survey, file index.FileID) {
	r.used = r.used[:0]
	for _, sites := range s.g.SitesFrom(file, 1<<link.Calls|1<<link.Inherits, &r.sites) {
		for _, site := range sites {
			if s.isOwn[site.Other.File] {
				r.used = append(r.used, site.Other)
			}
		}
	}
	slices.SortFunc(r.used, index.CompareSymbols)
	for _, to := range slices.Compact(r.used) {
		s.clients[s.g.UnitOf(to)].Add(1)
	}
}

// declarations yields the nodes of some files that are not the files themselves.
func (s *Survey) declarations(files []index.FileID) func(yield func(index.Symbol, *index.Unit) bool) {
	return func(yield func(index.Symbol, *index.Unit) bool) {
		for _, file := range files {
			units := s.g.Units(file)
			for id := range units {
				if units[id].IsNode() && !yield(index.Symbol{File: file, Decl: facts.DeclID(id)}, &units[id]) {
					return
				}
			}
		}
	}
}

// ranked is a symbol and the count that it is ranked by.
type ranked struct {
	index.Symbol
	count int
}

func byCount(a, b ranked) int {
	if a.count != b.count {
		return b.count - a.count
	}
	return index.CompareSymbols(a.Symbol, b.Symbol)
}

// rank sorts the declarations of some files that have a count and are of the wanted kinds.
func (s *Survey) rank(files []index.FileID, counts []atomic.Int32, wanted func(*index.Unit) bool) []ranked {
	var all []ranked
	for symbol, unit := range s.declarations(files) {
		if !wanted(unit) {
			continue
		}
		if count := counts[s.g.UnitOf(symbol)].Load(); count > 0 {
			all = append(all, ranked{symbol, int(count)})
		}
	}
	slices.SortFunc(all, byCount)
	return all
}

// keyNames returns the types and functions of some files that the rest of the code leans on most.
// A use of a member counts for its type.
func (s *Survey) keyNames(files []index.FileID, n int) []string {
	const considered = 200
	weights := map[string]int{}
	for _, r := range first(s.rank(files, s.distantUsers, isTypeOrCallable), considered) {
		if !s.isTelling(r.Symbol) {
			continue
		}
		outline := s.g.Outline(r.File)
		if owner := outline.ParentClass(r.Decl); owner != "" && owner != "Companion" {
			weights[owner] += r.count
		} else {
			weights[outline.Text(outline.Decls[r.Decl].Name)] += r.count
		}
	}
	return append([]string{}, first(largest(weights, strings.Compare), n)...)
}

// isTelling is false for macros, and for C's other names for numbers, which everything uses and which say nothing.
func (s *Survey) isTelling(symbol index.Symbol) bool {
	kind, _ := s.g.Traits(symbol)
	return kind != facts.Macro && (kind != facts.Type || link.Family(s.g.Language(symbol.File)) != link.CFamily)
}

func isTypeOrCallable(u *index.Unit) bool { return u.Kind().IsType() || u.Kind().IsCallable() }
