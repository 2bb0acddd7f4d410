package lang

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/section"
)

// sectioned returns the languages that are searched in sections, without declarations.
func sectioned() []*Language {
	return []*Language{
		row(Docs, "texinfo", ".texi .texinfo", nil),
		row(Docs, "text", ".txt .text", nil),
		row(Docs, "markdown", ".md .markdown .mdx", section.Markdown),
		row(Docs, "rst", ".rst .rest", section.Underlined),
		row(Docs, "asciidoc", ".adoc .asciidoc", section.Prefixed),

		row(Code, "lex", ".l", nil),
		row(Code, "razor", ".cshtml .razor", nil),
		{ID: "erb", Name: "template", Extensions: []string{".erb"}},
		{ID: "ejs", Name: "template", Extensions: []string{".ejs"}},
		{ID: "handlebars", Name: "template", Extensions: []string{".hbs"}},
		{ID: "jsp", Name: "template", Extensions: []string{".jsp"}},

		row(Data, "csv", ".csv .tsv", section.Columns),
		row(Data, "json-lines", ".jsonl .ndjson .map", nil),
		row(Data, "svg", ".svg", nil),
		row(Data, "lockfile", ".lock go.sum", nil),
	}
}

// row makes a Language from a list of .extensions, !interpreters and file names.
func row(category Category, name, marks string, read func(*facts.Builder)) *Language {
	l := &Language{ID: name, Name: name, Category: category, read: read}
	for mark := range strings.FieldsSeq(marks) {
		switch mark[0] {
		case '.':
			l.Extensions = append(l.Extensions, mark)
		case '!':
			l.Interpreters = append(l.Interpreters, mark[1:])
		default:
			l.Filenames = append(l.Filenames, mark)
		}
	}
	return l
}
