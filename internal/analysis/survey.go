package analysis

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/overlay"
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

// eachFile visits the folder's files on all cores. Each core gets a visitor of its own.
func (s *Survey) eachFile(ctx context.Context, doing string, newVisitor func() func(index.FileID)) error {
	const filesPerWorker = 64
	n := int(s.end - s.begin)
	task := overlay.Begin(s.g.Snapshot, doing, n)
	defer task.End()
	return index.Parallel(ctx, index.Workers(n, filesPerWorker), n, func(jobs func(func(int) bool)) error {
		visit := newVisitor()
		for i := range jobs {
			visit(s.begin + index.FileID(i))
			task.Advance()
		}
		return nil
	})
}

// declarations yields a file's nodes, other than the file itself.
func (s *Survey) declarations(file index.FileID) iter.Seq2[index.Symbol, *index.Unit] {
	return func(yield func(index.Symbol, *index.Unit) bool) {
		units := s.g.Units(file)
		for id := range units {
			if units[id].IsNode() && !yield(index.Symbol{File: file, Decl: facts.DeclID(id)}, &units[id]) {
				return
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

// counted returns the declarations of some files that have a count and are of the wanted kinds.
func (s *Survey) counted(files []index.FileID, counts []atomic.Int32, wanted func(*index.Unit) bool) (all []ranked) {
	for _, file := range files {
		units, firstUnit := s.g.Units(file), int(s.g.UnitOf(index.Symbol{File: file}))
		for id := range units {
			if count := counts[firstUnit+id].Load(); count > 0 && units[id].IsNode() && wanted(&units[id]) {
				all = append(all, ranked{index.Symbol{File: file, Decl: facts.DeclID(id)}, int(count)})
			}
		}
	}
	return all
}

// rank is counted, the highest count first.
func (s *Survey) rank(files []index.FileID, counts []atomic.Int32, wanted func(*index.Unit) bool) []ranked {
	all := s.counted(files, counts, wanted)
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
