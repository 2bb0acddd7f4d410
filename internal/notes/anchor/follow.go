package anchor

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

// The evidence that a symbol in another place, or of another name, is the same one.
const (
	movedSimilarity   = 0.3
	renamedSimilarity = 0.55
	// Shorter code is alike by chance.
	renamedTokens, renamedAndEditedTokens = 8, 20
	// The best candidate must lead by this much, unless it is unchanged or its name is closer.
	lead = 0.1
)

// How far a search looks. Pinning looks twice as far, so that it knows every rival that following will meet.
const searchedFiles, searchedNamesakes = 6, 50

// Follower pins and follows anchors in one graph. It is for one goroutine, under index.Guard.
type Follower struct {
	g      *graph.Graph
	prints map[graph.Node]*Anchor
	// names holds the nodes of each path that was looked in, by bare name. All of them are under "".
	names map[string]map[string][]graph.Node
	// text is that of the file that was read last.
	text []byte
	file index.FileID
}

// NewFollower returns a follower that has read nothing yet.
func NewFollower(g *graph.Graph) *Follower {
	return &Follower{g: g, prints: map[graph.Node]*Anchor{}, names: map[string]map[string][]graph.Node{}}
}

func (f *Follower) textOf(n graph.Node) string {
	symbol := n.Symbol()
	if f.text == nil || f.file != symbol.File {
		f.text, f.file = f.g.Text(symbol.File), symbol.File
	}
	if !n.IsDecl() {
		return terms.View(f.text)
	}
	d, size := &f.g.Outline(symbol.File).Decls[symbol.Decl], uint32(len(f.text))
	return terms.View(f.text[min(d.Start, d.End, size):min(d.End, size)])
}

// describe returns a node's anchor without its words and rivals. It is shared.
func (f *Follower) describe(n graph.Node) *Anchor {
	a := f.prints[n]
	if a == nil {
		// Copied, as an anchor outlives the snapshot's memory.
		a = &Anchor{Symbol: strings.ToValidUTF8(strings.Clone(f.g.QualifiedName(n)), "\uFFFD"), Name: strings.Clone(f.g.Name(n)), Label: f.g.Label(n)}
		a.fingerprint(f.textOf(n), slices.Contains([]string{"python", "yaml"}, f.g.Language(n.Symbol().File).ID))
		f.prints[n] = a
	}
	return a
}

// Pin returns the anchor of a file or declaration.
func (f *Follower) Pin(ctx context.Context, n graph.Node) (*Anchor, error) {
	a := *f.describe(n)
	a.Words = longestWords(f.textOf(n), a.Name)
	candidates, err := f.candidates(ctx, &a, 2)
	for _, candidate := range candidates {
		other := f.describe(candidate)
		twin := other.unnumbered() == a.unnumbered()
		if candidate == n || !twin && resemblance(&a, other) == 0 {
			continue
		}
		switch differs := other.Digest != a.Digest; {
		case differs && twin:
			a.Rivals = append(a.Rivals, other.twinMark())
		case differs:
			a.Rivals = append(a.Rivals, other.placeMark(), other.codeMark())
		case !twin:
			a.Rivals = append(a.Rivals, other.placeMark())
		}
	}
	slices.Sort(a.Rivals)
	a.Rivals = slices.Compact(a.Rivals)
	return &a, err
}

// A rival is known by its place, by its code wherever it goes, or, as twins swap names, by both.
func (a *Anchor) placeMark() uint32 { return uint32(xxh3.HashString(a.Symbol)) }
func (a *Anchor) codeMark() uint32  { return uint32(xxh3.HashString(a.local() + " " + a.Digest)) }
func (a *Anchor) twinMark() uint32  { return uint32(xxh3.HashString(a.unnumbered() + " " + a.Digest)) }

// Sighting is where an anchor has led.
type Sighting struct {
	Status Status
	// Node is set unless the anchor is orphaned.
	Node graph.Node
}

// Follow finds an anchor's symbol. lastSeen, which may be nil, is a later anchor of the same one.
func (f *Follower) Follow(ctx context.Context, pinned, lastSeen *Anchor) (Sighting, error) {
	known := []*Anchor{pinned}
	if lastSeen != nil {
		known = append(known, lastSeen)
	}
	found := func(n graph.Node) Sighting {
		if pinned.Digest != "" && f.describe(n).Digest != pinned.Digest {
			return Sighting{Edited, n}
		}
		return Sighting{Attached, n}
	}
	// The first name comes first, as another branch may still have it, unless other code has taken it since.
	for _, a := range known {
		if n, ok := f.inPlace(a); ok && f.describe(n).Digest == a.Digest {
			return found(n), nil
		}
	}
	slices.Reverse(known)
	for _, a := range known {
		if n, ok := f.inPlace(a); ok {
			return found(n), nil
		}
	}
	for i := 0; i < len(known) && f.g.Complete(); i++ {
		if n, ok, err := f.search(ctx, known[i]); err != nil {
			return Sighting{Status: Orphaned}, err
		} else if ok {
			return found(n), nil
		}
	}
	return Sighting{Status: Orphaned}, nil
}

// Find is Follow for a caller that wants no status. It reads no file for a symbol that has stayed where it was.
func (f *Follower) Find(ctx context.Context, a *Anchor) (graph.Node, bool, error) {
	if namesakes := f.namesakesInPlace(a); len(namesakes) == 1 && f.holdsPlace(namesakes[0], a) {
		return namesakes[0], true, nil
	}
	seen, err := f.Follow(ctx, a, nil)
	return seen.Node, seen.Status != Orphaned, err
}

// namesakesInPlace returns the nodes of an anchor's bare name in its old file. They are shared.
func (f *Follower) namesakesInPlace(a *Anchor) []graph.Node {
	byName := f.names[a.Path()]
	if byName == nil {
		byName = map[string][]graph.Node{}
		if file, found := f.g.Find(a.Path()); found {
			for n := range f.g.NodesIn(file, "") {
				if name := f.g.Name(n); name != "" {
					byName[name] = append(byName[name], n)
				}
				byName[""] = append(byName[""], n)
			}
		}
		f.names[a.Path()] = byName
	}
	return byName[a.Name]
}

// Changed reports whether a node differs from all of some anchors, which may be nil.
func (f *Follower) Changed(n graph.Node, known ...*Anchor) bool {
	now := f.describe(n)
	return !slices.ContainsFunc(known, func(a *Anchor) bool { return a != nil && a.Symbol == now.Symbol && a.Digest == now.Digest })
}

// MayLeadTo returns a cheap test of whether following an anchor can end at one of some nodes. lastSeen may be nil.
func (f *Follower) MayLeadTo(nodes []graph.Node) func(pinned, lastSeen *Anchor) bool {
	wanted, paths, byFamily := map[graph.Node]bool{}, map[string]bool{}, map[string][]graph.Node{}
	for _, n := range nodes {
		kin := family(f.g.Label(n))
		wanted[n], paths[f.g.FilePath(n)], byFamily[kin] = true, true, append(byFamily[kin], n)
	}
	tests := map[string]func(*Anchor) bool{}
	resemblesOne := func(a *Anchor) bool {
		kin := family(a.Label)
		if tests[kin] == nil {
			tests[kin] = f.resembling(byFamily[kin])
		}
		return tests[kin](a)
	}
	namesOne := func(a *Anchor) bool {
		return paths[a.Path()] && slices.ContainsFunc(f.namesakesInPlace(a), func(n graph.Node) bool { return wanted[n] })
	}
	hasStayed := func(a *Anchor) bool {
		return slices.ContainsFunc(f.namesakesInPlace(a), func(n graph.Node) bool { return f.holdsPlace(n, a) })
	}
	return func(pinned, lastSeen *Anchor) bool {
		known := slices.Compact([]*Anchor{pinned, cmp.Or(lastSeen, pinned)})
		// In this order, an anchor's own file is read only if its code is like that of one of the nodes.
		return slices.ContainsFunc(known, namesOne) || slices.ContainsFunc(known, resemblesOne) && !slices.ContainsFunc(known, hasStayed)
	}
}

// holdsPlace reports whether a node has an anchor's name and is not a twin that has taken it.
func (f *Follower) holdsPlace(n graph.Node, a *Anchor) bool {
	return f.g.QualifiedName(n) == a.Symbol && (len(a.Rivals) == 0 || !slices.Contains(a.Rivals, f.describe(n).twinMark()))
}

// resembling returns a test of whether an anchor resembles any of some nodes.
func (f *Follower) resembling(nodes []graph.Node) func(*Anchor) bool {
	byHash, digests := map[uint32][]*Anchor{}, map[string]bool{}
	for _, n := range nodes {
		other := f.describe(n)
		digests[other.Digest] = true
		for hash := range slices.Chunk(other.Sketch, hashBytes) {
			byHash[binary.BigEndian.Uint32(hash)] = append(byHash[binary.BigEndian.Uint32(hash)], other)
		}
	}
	shared := map[*Anchor]int{}
	return func(a *Anchor) bool {
		// No fewer of its hashes than this are in the sketch of anything that it resembles.
		needed := max(1, int(movedSimilarity*float64(len(a.Sketch)/hashBytes)))
		clear(shared)
		for rest := a.Sketch; len(rest) >= hashBytes; rest = rest[hashBytes:] {
			for _, other := range byHash[binary.BigEndian.Uint32(rest)] {
				if shared[other]++; shared[other] == needed && resemblance(a, other) > 0 {
					return true
				}
			}
		}
		return digests[a.Digest]
	}
}

// inPlace finds the symbol under its old name, in its old file. Of twins it takes the most similar.
func (f *Follower) inPlace(a *Anchor) (graph.Node, bool) {
	var best graph.Node
	bestScore := -1.0
	for _, n := range f.namesakesInPlace(a) {
		other := f.describe(n)
		if other.unnumbered() != a.unnumbered() || slices.Contains(a.Rivals, other.twinMark()) {
			continue
		}
		if score := similarity(a, other); score > bestScore || score == bestScore && other.Symbol == a.Symbol {
			best, bestScore = n, score
		}
	}
	return best, bestScore >= 0
}

// search looks for the one symbol elsewhere that an anchor's has become.
func (f *Follower) search(ctx context.Context, a *Anchor) (graph.Node, bool, error) {
	candidates, err := f.candidates(ctx, a, 1)
	type match struct {
		node       graph.Node
		score      float64
		sharedTail int
	}
	var matches []match
	for _, n := range candidates {
		other := f.describe(n)
		isRival := slices.ContainsFunc(a.Rivals, func(mark uint32) bool {
			return mark == other.placeMark() || mark == other.codeMark() || mark == other.twinMark()
		})
		if score := resemblance(a, other); score > 0 && !isRival {
			matches = append(matches, match{n, score, sharedTail(a.Symbol, other.Symbol)})
		}
	}
	if len(matches) == 0 {
		return 0, false, err
	}
	top := slices.MaxFunc(matches, func(a, b match) int { return cmp.Compare(a.score, b.score) }).score
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.score < top-lead || top == 1 && m.score < 1 })
	slices.SortFunc(matches, func(a, b match) int { return b.sharedTail - a.sharedTail })
	return matches[0].node, len(matches) == 1 || matches[0].sharedTail > matches[1].sharedTail, err
}

// sharedTail counts the whole names in which two qualified names end alike.
func sharedTail(a, b string) (count int) {
	isSeparator := func(r rune) bool { return strings.ContainsRune("/:.", r) }
	x, y := strings.FieldsFunc(a, isSeparator), strings.FieldsFunc(b, isSeparator)
	for count < min(len(x), len(y)) && x[len(x)-1-count] == y[len(y)-1-count] {
		count++
	}
	return count
}

// resemblance is the similarity of a candidate, or zero if that is too little to go by.
func resemblance(a, other *Anchor) float64 {
	score := similarity(a, other)
	switch {
	case a.local() == other.local() && score >= movedSimilarity:
	case score == 1 && (a.Tokens >= renamedTokens || a.Name == other.Name):
	case score >= renamedSimilarity && a.Tokens >= renamedAndEditedTokens:
	default:
		return 0
	}
	return score
}

// candidates returns, in order, the comparable nodes in the anchor's file and in those with its rarest words, and its namesakes.
func (f *Follower) candidates(ctx context.Context, a *Anchor, reach int) ([]graph.Node, error) {
	weights := map[index.FileID]float64{}
	for _, word := range a.Words[:min(len(a.Words), keptWords)] {
		files, err := f.g.Nominate(ctx, index.Filter{Literal: word, StartsWord: true, EndsWord: true})
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			weights[file] += 1 / float64(len(files))
		}
	}
	files := slices.SortedFunc(maps.Keys(weights), func(a, b index.FileID) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
	files = files[:min(len(files), reach*searchedFiles)]
	if own, ok := f.g.Find(a.Path()); ok {
		files = append(files, own)
	}
	nodes := f.g.Named(a.Name)
	if len(nodes) > reach*searchedNamesakes {
		nodes = slices.DeleteFunc(nodes, func(n graph.Node) bool { return path.Base(f.g.FilePath(n)) != path.Base(a.Path()) })
		nodes = nodes[:min(len(nodes), reach*searchedNamesakes)]
	}
	for _, file := range files {
		nodes = slices.AppendSeq(nodes, f.g.NodesIn(file, ""))
	}
	slices.Sort(nodes)
	return slices.DeleteFunc(slices.Compact(nodes), func(n graph.Node) bool { return family(f.g.Label(n)) != family(a.Label) }), nil
}
