package analysis

import (
	"cmp"
	"fmt"
	"slices"
)

// Layer is the parts that stand at one height.
type Layer struct {
	// Level 0 is the foundation. A part mainly uses those of lower levels.
	Level    int      `json:"level"`
	Packages []string `json:"packages"`
	// Upward names the heaviest uses that go against that order.
	Upward []string `json:"upward"`
}

// Layers stacks the parts that use or are used by others, the top first.
func (s *Survey) Layers() List[Layer] {
	all := s.parts()
	levels := all.levels()
	var layers []Layer
	for level := slices.Max(append(levels, -1)); level >= 0; level-- {
		layer := Layer{Level: level, Upward: []string{}}
		upward := map[string]int{}
		for i, p := range all.parts {
			if levels[i] != level {
				continue
			}
			layer.Packages = append(layer.Packages, p.name)
			for to, uses := range p.uses {
				if levels[to] > level {
					upward[fmt.Sprintf("%s → %s (%d)", p.name, all.parts[to].name, uses)] = uses
				}
			}
		}
		layer.Upward = append(layer.Upward, first(largest(upward, cmp.Compare[string]), 3)...)
		layers = append(layers, layer)
	}
	return WholeList(layers)
}

// levels places parts from the bottom up, each time taking the one that is most used
// and least a user among those left, so that the lighter side of a cycle points upward.
// A part with no ties has level -1.
func (p *partition) levels() []int {
	levels := slices.Repeat([]int{-1}, len(p.parts))
	out, in := make([]int, len(p.parts)), make([]int, len(p.parts))
	var left []int
	for i, part := range p.parts {
		for to, uses := range part.uses {
			out[i] += uses
			in[to] += uses
		}
		if len(part.uses)+len(part.usedBy) > 0 {
			left = append(left, i)
		}
	}
	userShare := func(i int) float64 { return float64(out[i]) / float64(out[i]+in[i]+1) }
	for len(left) > 0 {
		next := slices.MinFunc(left, func(a, b int) int { return cmp.Compare(userShare(a), userShare(b)) })
		left = slices.DeleteFunc(left, func(i int) bool { return i == next })
		level := 0
		for to, uses := range p.parts[next].uses {
			in[to] -= uses
			level = max(level, levels[to]+1)
		}
		for from, uses := range p.parts[next].usedBy {
			out[from] -= uses
		}
		levels[next] = level
	}
	return levels
}
