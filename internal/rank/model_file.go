package rank

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed model.tsv
var shipped string

// Shipped returns the model that the program in bench/ranking fitted. It must not be changed.
var Shipped = sync.OnceValue(func() *Model {
	var m Model
	rows := m.rows()
	for text := range strings.Lines(shipped) {
		cells := strings.Fields(text)
		for i, cell := range rows[cells[0]] {
			value, _ := strconv.ParseFloat(cells[i+1], 32) // a test checks that the file reads back as itself
			*cell = float32(value)
		}
	}
	return &m
})

// rows names the model's numbers as its file does.
func (m *Model) rows() map[string][]*float32 {
	rows := map[string][]*float32{"confidence.high": {&m.HighAbove}, "confidence.low": {&m.LowBelow}}
	for trait := range Traits {
		rows["repeat"] = append(rows["repeat"], &m.Repeat[trait])
		for f := range Features {
			rows["fine."+f.String()] = append(rows["fine."+f.String()], &m.Fine[f][trait])
			rows["files."+f.String()] = append(rows["files."+f.String()], &m.Files[f][trait])
			if f < IndexFeatures {
				rows["rough."+f.String()] = append(rows["rough."+f.String()], &m.Rough[f][trait])
			}
		}
	}
	for sign, name := range signNames {
		rows["trust."+name] = []*float32{&m.Trust[sign]}
	}
	return rows
}

// String returns the model as the text of its file.
func (m *Model) String() string {
	text := []byte("#\t" + strings.Join(traitNames[:], "\t") + "\n")
	rows := m.rows()
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		text = append(text, name...)
		for _, cell := range rows[name] {
			text = fmt.Appendf(text, "\t%.2f", *cell)
		}
		text = append(text, '\n')
	}
	return string(text)
}
