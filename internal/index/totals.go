package index

import (
	"goshawk/internal/facts"
	"goshawk/internal/link"
)

// Totals are sums over a snapshot's live files.
type Totals struct {
	// Files, Lines and Bytes count what was read.
	Files, Lines, Bytes int
	// Units counts declarations of every kind, files included, and Lengths their terms.
	Units   int
	Lengths [Fields]int
	// Nodes counts, by kind, the declarations that are nodes; Symbols is their sum.
	Nodes   [facts.Extension]int
	Symbols int
	// Edges counts stored edges, once for each pair of ends.
	Edges      [link.EdgeTypes]int
	Unresolved int
	// Languages counts files by the name of their language.
	Languages map[string]int
	// IndexBytes is the size of the segments, dead rows included.
	IndexBytes int
}

type totalsKey struct{}

// Totals returns the snapshot's sums, which must not be changed.
func (s *Snapshot) Totals() *Totals {
	return Memo(s, totalsKey{}, func() *Totals {
		t := &Totals{Languages: map[string]int{}}
		for i := range s.content {
			t.addContent(&s.content[i])
		}
		for i := range s.links {
			t.addLinks(&s.links[i])
		}
		for _, count := range t.Nodes {
			t.Symbols += count
		}
		return t
	})
}

func (t *Totals) addContent(c *liveContent) {
	t.IndexBytes += len(c.data)
	rows, firsts, byLanguage := c.rows.all(), c.firstUnits.all(), make([]int, len(c.languages))
	for i := range rows {
		if c.files[i] == noFile {
			continue
		}
		row := &rows[i]
		t.Files, t.Lines, t.Bytes = t.Files+1, t.Lines+int(row.lines), t.Bytes+int(row.size)
		t.Units += int(firsts[i+1] - firsts[i])
		byLanguage[row.language]++
		addCounts(t.Lengths[:], row.lengths[:])
		addCounts(t.Nodes[:], row.nodes[:])
	}
	for i, count := range byLanguage {
		if count > 0 {
			t.Languages[c.languages[i].Name] += count
		}
	}
}

func (t *Totals) addLinks(l *liveLinks) {
	t.IndexBytes += len(l.data)
	for i, row := range l.owners.all() {
		if l.files[i] != noFile {
			addCounts(t.Edges[:], row.counts[:link.EdgeTypes])
			t.Unresolved += int(row.counts[unresolvedType])
		}
	}
}

func addCounts(sums []int, counts []uint32) {
	for i, count := range counts {
		sums[i] += int(count)
	}
}
