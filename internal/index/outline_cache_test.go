package index

import (
	"testing"

	"goshawk/internal/facts"
)

func TestTheCacheOfOutlinesKeepsToItsBudget(t *testing.T) {
	large := &facts.File{Decls: make([]facts.Decl, 10_000)}
	perGeneration := uint32(outlineGenerationBytes/large.Size()) + 1
	table, decoded := newOutlineTable(5*perGeneration), uint32(0)
	decode := func() *Outline { decoded++; return newOutline(large) }
	for row := range 5 * perGeneration {
		table.get(row, decode)
		table.get(0, decode)
	}
	if decoded != 5*perGeneration {
		t.Errorf("%d outlines were decoded %d times; one that is in use was dropped", 5*perGeneration, decoded)
	}
	var held uint32
	for row := range table.byRow {
		if table.byRow[row].Load() != nil {
			held++
		}
	}
	if held < perGeneration || held > 2*perGeneration {
		t.Errorf("it holds %d outlines, and a generation has %d", held, perGeneration)
	}
}
