package section

import (
	"bytes"
	"encoding/csv"
	"slices"
	"unicode"
	"unicode/utf8"

	"goshawk/internal/facts"
)

// maxHeader bounds the line that names a table's columns.
const maxHeader = 8 << 10

// Columns makes a named section of each column in a table's header, and divides the rows.
// A first line with a cell that does not start with a letter is data.
func Columns(b *facts.Builder) {
	line, _, _ := bytes.Cut(b.Source, []byte("\n"))
	separator := bytes.IndexAny(line, ",;\t")
	if separator < 0 || len(line) > maxHeader {
		Divide(b, 0, len(b.Source))
		return
	}
	header := csv.NewReader(bytes.NewReader(line))
	header.Comma, header.TrimLeadingSpace = rune(line[separator]), line[separator] != '\t'
	names, err := header.Read()
	if err != nil || slices.ContainsFunc(names, isData) {
		Divide(b, 0, len(b.Source))
		return
	}
	end := 0
	for i, name := range names {
		_, column := header.FieldPos(i)
		start := column - 1
		if end = len(line); i+1 < len(names) {
			_, column = header.FieldPos(i + 1)
			end = column - 2
		}
		b.Open(facts.Decl{Kind: facts.Section, Name: b.Intern(name), Start: uint32(start)})
		b.Close(uint32(end))
	}
	Divide(b, min(end+1, len(b.Source)), len(b.Source))
}

func isData(cell string) bool {
	first, _ := utf8.DecodeRuneInString(cell)
	return len(cell) > maxTitle || first != '_' && !unicode.IsLetter(first)
}
