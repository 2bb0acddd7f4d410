package notes

import (
	"context"
	"path"
	"slices"
	"strings"

	"goshawk/internal/source"
	"goshawk/internal/terms"
)

// Section is a heading of a Markdown document.
type Section struct {
	Title string `json:"title"`
	Level int    `json:"level"`
	Line  int    `json:"line"`
}

// Sections returns the "#" headings outside fenced code.
func Sections(document string) []Section {
	sections, number, fenced := []Section{}, 0, false
	for line := range strings.Lines(document) {
		number++
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if marks, title, _ := strings.Cut(line, " "); !fenced && marks != "" && strings.Trim(marks, "#") == "" {
			sections = append(sections, Section{strings.TrimSpace(title), len(marks), number})
		}
	}
	return sections
}

// TitleOf returns a document's first heading, or else its first line with a letter or digit.
func TitleOf(document string) string {
	title := "Decisions"
	for line := range strings.Lines(document) {
		if len(terms.Of(line)) > 0 {
			title = strings.TrimSpace(strings.TrimLeft(line, "=#"))
			break
		}
	}
	if sections := Sections(document); len(sections) > 0 && sections[0].Title != "" {
		title = sections[0].Title
	}
	return terms.Clip(title, maxName)
}

var documentExtensions = []string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt"}

// isDecisionFile tells the documents that projects keep their decisions in.
func isDecisionFile(file string) bool {
	extension := path.Ext(file)
	if !slices.Contains(documentExtensions, strings.ToLower(extension)) {
		return false
	}
	stem := strings.ToLower(strings.TrimSuffix(file, extension))
	if !strings.Contains(stem, "adr") && !strings.Contains(stem, "decision") || source.RoleOf(file).Has(source.Vendored) {
		return false
	}
	parts := strings.Split(strings.ReplaceAll(stem, "_", "-"), "/")
	name := parts[len(parts)-1]
	if slices.Contains([]string{"readme", "index", "cmakelists"}, name) || strings.HasSuffix(name, "template") {
		return false
	}
	return strings.HasPrefix(name, "adr-") || slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains([]string{"adr", "adrs", "decisions", "decision-records", "decision-log",
			"architecture-decisions", "architecture-decision-records"}, strings.TrimPrefix(part, "."))
	})
}

// DecisionFiles returns the decision records among a project's own files. Each one's ID is its path.
func DecisionFiles(ctx context.Context, tree source.Tree) ([]Record, error) {
	listing, err := tree.List(ctx)
	if err != nil {
		return nil, err
	}
	var records []Record
	for _, entry := range listing.Entries {
		if !isDecisionFile(entry.Path) {
			continue
		}
		// One that cannot be read is still named.
		text, _ := tree.Read(entry.Path, nil)
		records = append(records, Record{ID: entry.Path, Kind: ADR, Title: TitleOf(string(text.Bytes)), Body: string(text.Bytes)})
	}
	return records, nil
}
