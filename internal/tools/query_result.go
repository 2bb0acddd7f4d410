package tools

import (
	"encoding/csv"
	"fmt"
	"strings"
	"unicode/utf8"

	"goshawk/internal/cypher"
	"goshawk/internal/terms"
)

type queryResult struct {
	Columns []string         `json:"columns"`
	Rows    [][]cypher.Value `json:"rows"`
	Page
	Envelope
	csv bool
}

const (
	// maxCellBytes keeps one long list from crowding every row out of capped text.
	maxCellBytes = 2000
	// maxColumnWidth keeps one long cell from widening the whole table.
	maxColumnWidth = 80
)

func (r *queryResult) Render(t *Text) {
	if r.csv {
		r.renderCSV(t)
		return
	}
	if r.Total == 0 {
		t.Empty("no rows")
		return
	}
	lines := [][]string{tableCells(r.header(), t.capped)}
	for _, row := range r.Rows {
		lines = append(lines, tableCells(row, t.capped))
	}
	separator := "\t"
	if t.style.Person {
		separator = "  "
		align(lines)
	}
	t.Linef("%s", Name(strings.Join(lines[0], separator)))
	t.List(r.Page, len(r.Rows), func(i int) { t.Linef("%s", strings.Join(lines[i+1], separator)) })
}

func (r *queryResult) header() []cypher.Value {
	header := make([]cypher.Value, len(r.Columns))
	for i, name := range r.Columns {
		header[i] = name
	}
	return header
}

func cellText(v cypher.Value) string {
	if text, ok := v.(string); ok {
		return text
	}
	return cypher.Format(v)
}

// tableCells spells out what would break a row apart or change a cell's width.
func tableCells(row []cypher.Value, capped bool) []string {
	cells := make([]string, len(row))
	for i, v := range row {
		text := Visible(strings.ReplaceAll(strings.ReplaceAll(cellText(v), "\t", `\t`), "\n", `\n`))
		if capped && len(text) > maxCellBytes {
			text = fmt.Sprintf("%s (%d bytes in all: pass format=json)", terms.Clip(text, maxCellBytes), len(text))
		}
		cells[i] = text
	}
	return cells
}

// align pads every column but the last to one width.
func align(lines [][]string) {
	for column := range len(lines[0]) - 1 {
		width := 0
		for _, cells := range lines {
			width = max(width, min(utf8.RuneCountInString(cells[column]), maxColumnWidth))
		}
		for _, cells := range lines {
			cells[column] = fmt.Sprintf("%-*s", width, cells[column])
		}
	}
}

// renderCSV writes nothing but CSV where a file may be receiving it.
func (r *queryResult) renderCSV(t *Text) {
	var record strings.Builder
	writer := csv.NewWriter(&record)
	write := func(row []cypher.Value) {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = spreadsheetCell(v)
		}
		record.Reset()
		_ = writer.WriteAll([][]string{cells}) // writing to memory cannot fail
		if record.Len() == 1 {                 // readers pass over a blank line
			t.Linef(`""`)
			return
		}
		for line := range strings.Lines(record.String()) {
			t.Linef("%s", strings.TrimSuffix(line, "\n"))
		}
	}
	write(r.header())
	if !t.style.Person {
		t.List(r.Page, len(r.Rows), func(i int) { write(r.Rows[i]) })
		return
	}
	for _, row := range r.Rows {
		write(row)
	}
	if r.HasMore {
		t.Empty(fmt.Sprintf("%d of %d rows were written: pass %s", len(r.Rows), r.Total, t.Argument("max_rows", r.Total)))
	}
}

// spreadsheetCell puts an apostrophe before text that a spreadsheet would run as a formula.
func spreadsheetCell(v cypher.Value) string {
	text, isText := v.(string)
	switch {
	case v == nil:
		return ""
	case !isText:
		return cypher.Format(v)
	case strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 || strings.IndexAny(text, "\t\r") == 0:
		return "'" + text
	}
	return text
}
