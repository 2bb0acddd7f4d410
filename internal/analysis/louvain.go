package analysis

import (
	"maps"
	"slices"
)

// weighted is an undirected graph: each edge stands under both its ends.
type weighted [][]arc

type arc struct {
	to     int
	weight float64
}

func (w weighted) join(a, b int, weight float64) {
	w[a], w[b] = append(w[a], arc{b, weight}), append(w[b], arc{a, weight})
}

// communities numbers each vertex's community by the Louvain method. Vertices are
// visited in order, not at random, so one graph always gives the same answer.
func (w weighted) communities() []int {
	result := make([]int, len(w))
	for v := range result {
		result[v] = v
	}
	for {
		community, count := w.moveVertices()
		if count == len(w) {
			return result
		}
		for v := range result {
			result[v] = community[result[v]]
		}
		w = w.merge(community, count)
	}
}

// moveVertices puts each vertex where it adds most modularity, and numbers the communities densely.
func (w weighted) moveVertices() (community []int, count int) {
	const maxPasses = 8
	community = make([]int, len(w))
	degree, total := make([]float64, len(w)), 0.0
	for v, arcs := range w {
		for _, a := range arcs {
			degree[v] += a.weight
		}
		community[v], total = v, total+degree[v]
	}
	mass, pull := slices.Clone(degree), make([]float64, len(w))
	for pass, moved := 0, total > 0; moved && pass < maxPasses; pass++ {
		moved = false
		for v, arcs := range w {
			for _, a := range arcs {
				if a.to != v {
					pull[community[a.to]] += a.weight
				}
			}
			best := community[v]
			mass[best] -= degree[v]
			gain := func(c int) float64 { return pull[c] - mass[c]*degree[v]/total }
			for _, a := range arcs {
				if c := community[a.to]; gain(c) > gain(best)+1e-9 {
					best, moved = c, true
				}
			}
			for _, a := range arcs {
				pull[community[a.to]] = 0
			}
			community[v] = best
			mass[best] += degree[v]
		}
	}
	numbers := map[int]int{}
	for v, c := range community {
		if _, seen := numbers[c]; !seen {
			numbers[c] = len(numbers)
		}
		community[v] = numbers[c]
	}
	return community, len(numbers)
}

// merge makes each community one vertex.
func (w weighted) merge(community []int, count int) weighted {
	sums := make([]map[int]float64, count)
	for v, arcs := range w {
		if sums[community[v]] == nil {
			sums[community[v]] = map[int]float64{}
		}
		for _, a := range arcs {
			sums[community[v]][community[a.to]] += a.weight
		}
	}
	merged := make(weighted, count)
	for c, sum := range sums {
		for _, to := range slices.Sorted(maps.Keys(sum)) {
			merged[c] = append(merged[c], arc{to, sum[to]})
		}
	}
	return merged
}
