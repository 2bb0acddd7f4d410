// Package analysis answers questions about the shape of a whole snapshot: what
// its architecture is, and what a set of changes puts at risk.
//
// Every answer is a function of the snapshot (and of the changes) alone, in a
// fixed order, and rests on proven edges unless it says otherwise. Functions
// that read a snapshot must run under index.Guard.
package analysis

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/source"
)

func rowOf(g *graph.Graph, symbol index.Symbol) graph.Row { return g.Row(graph.NodeOf(symbol)) }

func titleOf(g *graph.Graph, symbol index.Symbol) string {
	return g.Outline(symbol.File).Path(symbol.Decl)
}

// roleOf adds to the role of a file's path what its text says.
func roleOf(g *graph.Graph, file index.FileID) source.Role {
	role := source.RoleOf(g.Path(file))
	const minifiedLine = 300 // bytes, on average
	info := g.File(file)
	if units := g.Units(file); len(units) > 0 && (units[0].Flags().Has(facts.Generated) || isCode(g, file) && info.Size > minifiedLine*int64(info.Lines+10)) {
		role |= source.Generated
	}
	if translationsFolder(info.Path) != "" && !declaresCode(g, file) {
		role |= source.Translation
	}
	return role
}

var localePath = regexp.MustCompile(`^((?:.*/)?(?:lang|langs|languages|locales?|i18n|l10n|translations)/)[a-z]{2}(?:[-_][A-Za-z]+)*[/.]`)

// translationsFolder returns the folder of locales that a file lies in, or "".
func translationsFolder(file string) string {
	if !hasAny(file, "lang", "locale", "18n/", "10n/", "translations/") {
		return ""
	}
	if match := localePath.FindStringSubmatch(file); match != nil {
		return match[1]
	}
	return ""
}

func declaresCode(g *graph.Graph, file index.FileID) bool {
	return slices.ContainsFunc(g.Units(file), func(u index.Unit) bool { return isTypeOrCallable(&u) })
}

func isCode(g *graph.Graph, file index.FileID) bool {
	return g.Indexed(file) && g.Language(file).Category == lang.Code
}

// largest returns the keys of a tally, the largest value first; ties go by the keys' order.
func largest[K comparable, V cmp.Ordered](tally map[K]V, order func(a, b K) int) []K {
	return slices.SortedFunc(maps.Keys(tally), func(a, b K) int {
		if byValue := cmp.Compare(tally[b], tally[a]); byValue != 0 {
			return byValue
		}
		return order(a, b)
	})
}

func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// List is a sorted list whose rows are made only when asked for, as a big tree has far more than anyone reads.
type List[T any] struct {
	Total int
	row   func(i int) T
}

func listOf[K, T any](keys []K, row func(K) T) List[T] {
	return List[T]{len(keys), func(i int) T { return row(keys[i]) }}
}

// WholeList is the List of rows that are already made.
func WholeList[T any](rows []T) List[T] { return listOf(rows, func(row T) T { return row }) }

// Page returns up to limit rows from an offset. It is never nil.
func (l List[T]) Page(offset, limit int) []T {
	rows := []T{}
	for i := offset; i < l.Total && len(rows) < limit; i++ {
		rows = append(rows, l.row(i))
	}
	return rows
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func hasAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}
