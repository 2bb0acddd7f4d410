package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"goshawk/internal/graph"
	"goshawk/internal/overlay"
	"goshawk/internal/similar"
)

// Clone is a group of functions that are near copies of one another.
type Clone struct {
	Size int `json:"size"`
	// RepeatedLines is what would go if only the first remained.
	RepeatedLines int `json:"repeated_lines"`
	// Similarity is the least that a member has with its nearest.
	Similarity float32 `json:"similarity"`
	// Members holds the first few.
	Members []graph.Row `json:"members"`
}

// Clones groups near copies, those that repeat the most lines first.
func (s *Survey) Clones(ctx context.Context) (List[Clone], error) {
	const namedMembers = 6
	defer overlay.Begin(s.g.Snapshot, "comparing functions", 0).End()
	pairs, err := similar.Clones(ctx, s.g)
	if err != nil {
		return List[Clone]{}, err
	}
	type group struct {
		Clone
		members []graph.Node
	}
	var groups []group
	grouped := map[graph.Node]bool{}
	joins := func(n graph.Node) bool {
		fits := !grouped[n] && s.isOwn[n.Symbol().File] && !s.g.IsTest(n)
		grouped[n] = true
		return fits
	}
	for _, seed := range slices.Sorted(maps.Keys(pairs)) {
		if !joins(seed) {
			continue
		}
		found := group{Clone{Similarity: 1}, []graph.Node{seed}}
		for i := 0; i < len(found.members); i++ {
			for _, partner := range pairs[found.members[i]] {
				if joins(partner.Node) {
					start, end := s.g.Span(partner.Node)
					found.members = append(found.members, partner.Node)
					found.RepeatedLines, found.Similarity = found.RepeatedLines+end-start+1, min(found.Similarity, partner.Score)
				}
			}
		}
		if found.Size = len(found.members); found.Size > 1 {
			groups = append(groups, found)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.RepeatedLines, a.RepeatedLines) })
	return listOf(groups, func(found group) Clone {
		slices.Sort(found.members)
		for _, n := range first(found.members, namedMembers) {
			found.Members = append(found.Members, s.g.Row(n))
		}
		return found.Clone
	}), nil
}
