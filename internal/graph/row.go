package graph

import "strings"

// Row is a node as answers give it.
type Row struct {
	Name          string `json:"name"`
	QualifiedName string `json:"qualified_name"`
	Label         string `json:"label"`
	FilePath      string `json:"file_path"`
	StartLine     int    `json:"start_line,omitempty"`
	EndLine       int    `json:"end_line,omitempty"`
	Language      string `json:"language,omitempty"`
	ParentClass   string `json:"parent_class,omitempty"`
	IsTest        bool   `json:"is_test,omitempty"`
	// Project is set in a workspace.
	Project string `json:"project,omitempty"`
}

// Row describes a node.
func (g *Graph) Row(n Node) Row {
	row := Row{Name: g.Name(n), QualifiedName: g.QualifiedName(n), Label: g.Label(n), FilePath: g.FilePath(n), IsTest: g.IsTest(n)}
	if row.Project = g.ProjectOf(row.FilePath); n.hasSpan() {
		row.StartLine, row.EndLine = g.Span(n)
	}
	if n.InFile() {
		row.Language, row.ParentClass = g.Language(n.Symbol().File).Name, g.ParentClass(n)
	}
	return row
}

// LocalName is the qualified name without the path.
func (r Row) LocalName() string {
	if local, ok := strings.CutPrefix(r.QualifiedName, r.FilePath+nameSeparator); ok {
		return local
	}
	return r.Name
}
