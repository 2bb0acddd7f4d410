package graph

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// Selection describes some nodes. Without labels, it takes only declarations.
type Selection struct {
	Labels              []string
	Name, QualifiedName *regexp.Regexp
	// Admit chooses paths.
	Admit func(path string) bool
	// Holding describes text that the name of any selected declaration holds, to spare looking in other files.
	Holding       index.Filter
	NoEntryPoints bool
	// Counted are the edges that make a node's degree, in and out together.
	Counted              TypeSet
	MinDegree, MaxDegree *int
}

// BoundsDegree reports whether the selection depends on edges.
func (s Selection) BoundsDegree() bool { return s.MinDegree != nil || s.MaxDegree != nil }

// CountedAt returns the edges that make a node's degree. By default, all those of a layer's node count.
func (s Selection) CountedAt(n Node) TypeSet {
	if n.InLayer() && s.Counted == Uses {
		return AllTypes
	}
	return s.Counted
}

// Selects reports whether a node is in a selection.
func (g *Graph) Selects(s Selection, n Node) bool {
	if len(s.Labels) == 0 && !n.IsDecl() || len(s.Labels) > 0 && !slices.Contains(s.Labels, g.Label(n)) || !s.Admit(g.FilePath(n)) {
		return false
	}
	_, selected := g.weigh(s, n)
	return selected
}

// weigh applies the tests that come after label and path. Heavier nodes are listed first:
// those of higher degree if there is a least, else those whose whole name matches.
func (g *Graph) weigh(s Selection, n Node) (weight int, selected bool) {
	if s.Name != nil {
		name := g.Name(n)
		if !s.Name.MatchString(name) {
			return 0, false
		}
		if s.Name.FindString(name) == name {
			weight = 1
		}
	}
	if s.QualifiedName != nil && !s.QualifiedName.MatchString(g.QualifiedName(n)) {
		return 0, false
	}
	if s.NoEntryPoints && n.InFile() {
		if _, flags := g.Traits(n.Symbol()); flags.Has(facts.EntryPoint) {
			return 0, false
		}
	}
	if !s.BoundsDegree() {
		return weight, true
	}
	degree := g.Degree(n, In, s.CountedAt(n)) + g.Degree(n, Out, s.CountedAt(n))
	if s.MinDegree != nil {
		weight = degree
	}
	return weight, (s.MinDegree == nil || degree >= *s.MinDegree) && (s.MaxDegree == nil || degree <= *s.MaxDegree)
}

// Select returns the first few nodes of a selection, and how many it has.
func (g *Graph) Select(ctx context.Context, s Selection, few int) (nodes []Node, total int, err error) {
	all := leaders{few: few}
	labels := s.Labels
	if len(labels) == 0 {
		labels = []string{""}
	}
	holders := sync.OnceValues(func() ([]index.FileID, error) { return g.mayDeclare(ctx, s) })
	for _, label := range labels {
		if _, isDecl := declKind(label); !isDecl && label != "" {
			g.selectPlaces(s, label, &all)
		} else if files, err := holders(); err != nil {
			return nil, 0, err
		} else if err := g.selectDecls(ctx, s, label, files, &all); err != nil {
			return nil, 0, err
		}
	}
	all.trim()
	for _, best := range all.best {
		nodes = append(nodes, best.node)
	}
	return nodes, all.total, nil
}

func (g *Graph) selectPlaces(s Selection, label string, all *leaders) {
	own := leaders{few: all.few}
	for n := range g.Nodes(label) {
		if weight, selected := g.weigh(s, n); selected && s.Admit(g.FilePath(n)) {
			own.add(weighed{n, weight})
		}
	}
	all.join(own)
}

// mayDeclare returns, in order, the files that may hold a declaration of a selection.
func (g *Graph) mayDeclare(ctx context.Context, s Selection) (files []index.FileID, err error) {
	names := wholeNames(s.Name)
	if names == nil {
		return g.NominateNames(ctx, s.Holding)
	}
	for _, name := range names {
		for _, symbol := range g.Declared(nil, name) {
			files = append(files, symbol.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func (g *Graph) selectDecls(ctx context.Context, s Selection, label string, files []index.FileID, all *leaders) error {
	const filesPerWorker = 64
	var mu sync.Mutex
	return index.Parallel(ctx, index.Workers(len(files), filesPerWorker), len(files), func(jobs func(func(int) bool)) error {
		own := leaders{few: all.few}
		for i := range jobs {
			if !s.Admit(g.Path(files[i])) {
				continue
			}
			for n := range g.NodesIn(files[i], label) {
				if weight, selected := g.weigh(s, n); selected && n.IsDecl() {
					own.add(weighed{n, weight})
				}
			}
		}
		mu.Lock()
		defer mu.Unlock()
		all.join(own)
		return nil
	})
}

type weighed struct {
	node   Node
	weight int
}

// leaders keeps the heaviest few of the nodes that it is given, in rising order of node.
type leaders struct {
	few, total int
	best       []weighed
	full       bool // best began with few nodes that are in order
}

func (l *leaders) add(w weighed) {
	if l.total++; l.full && w.weight <= l.best[l.few-1].weight {
		return
	}
	if l.best = append(l.best, w); len(l.best) >= 2*l.few {
		l.trim()
	}
}

func (l *leaders) join(other leaders) {
	l.best, l.total = append(l.best, other.best...), l.total+other.total
}

func (l *leaders) trim() {
	slices.SortFunc(l.best, func(a, b weighed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.node, b.node)) })
	l.best, l.full = l.best[:min(l.few, len(l.best))], len(l.best) >= l.few
}
