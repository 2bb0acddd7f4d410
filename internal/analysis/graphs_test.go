package analysis

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCyclesAreTheMutuallyReachableGroups(t *testing.T) {
	const n = 12
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		g := digraph[int]{}
		var reaches [n][n]bool
		for range random.IntN(2 * n) {
			from, to := random.IntN(n), random.IntN(n)
			g[from], reaches[from][to] = append(g[from], to), true
		}
		for via := range n {
			for from := range n {
				for to := range n {
					reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
				}
			}
		}
		var groupOf [n]int
		for i, group := range g.components() {
			for _, v := range group {
				groupOf[v] = i + 1
			}
			loop := g.shortestLoop(group[0], cmp.Compare[int])
			for at := range loop[1:] {
				if !slices.Contains(g[loop[at]], loop[at+1]) || loop[0] != loop[len(loop)-1] {
					t.Fatalf("%v is no loop in %v", loop, g)
				}
			}
		}
		for a := range n {
			for b := range a {
				if together := groupOf[a] != 0 && groupOf[a] == groupOf[b]; together != (reaches[a][b] && reaches[b][a]) {
					t.Fatalf("%d and %d are wrongly grouped in %v", a, b, g)
				}
			}
		}
	}
}

func TestCommunitiesFindPlantedGroups(t *testing.T) {
	const groups, size = 5, 12
	random := rand.New(rand.NewPCG(5, 6))
	w := make(weighted, groups*size)
	for a := range w {
		for b := range a {
			if chance := random.Float64(); chance < 0.02 || a%groups == b%groups && chance < 0.7 {
				w.join(a, b, 1)
			}
		}
	}
	community := w.communities()
	for a := range w {
		for b := range a {
			if (community[a] == community[b]) != (a%groups == b%groups) {
				t.Fatalf("communities: %v", community)
			}
		}
	}
}
