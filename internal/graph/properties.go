package graph

import (
	"bytes"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

// Property is something that nodes may have.
type Property struct {
	Name string
	// Get returns a string, an int or a bool; nil where the property does not apply.
	Get func(*Reader, Node) any
}

// Properties lists what nodes may have.
var Properties = append([]Property{
	{"name", func(r *Reader, n Node) any { return r.Name(n) }},
	{"qualified_name", func(r *Reader, n Node) any { return r.QualifiedName(n) }},
	{"file_path", func(r *Reader, n Node) any { return unlessEmpty(r.FilePath(n)) }},
	{"project", func(r *Reader, n Node) any { return unlessEmpty(r.ProjectOf(r.FilePath(n))) }},
	{"start_line", where(Node.hasSpan, func(r *Reader, n Node) any { start, _ := r.Span(n); return start })},
	{"end_line", where(Node.hasSpan, func(r *Reader, n Node) any { _, end := r.Span(n); return end })},
	{"lines", where(Node.hasSpan, func(r *Reader, n Node) any { start, end := r.Span(n); return end - start + 1 })},
	{"language", inFile(func(r *Reader, n Node) any { return r.Language(n.Symbol().File).Name })},
	{"parent_class", ofDecl(func(r *Reader, n Node) any { return unlessEmpty(r.ParentClass(n)) })},
	{"signature", ofDecl(func(r *Reader, n Node) any { return unlessEmpty(r.Signature(n)) })},
	{"docstring", ofDecl(func(r *Reader, n Node) any { return unlessEmpty(r.Doc(n)) })},
	{"is_exported", flag(facts.Exported)},
	{"is_entry_point", flag(facts.EntryPoint)},
	{"is_test", func(r *Reader, n Node) any { return r.IsTest(n) }},
	{"complexity", ofDecl(func(r *Reader, n Node) any {
		if _, d := r.decl(n); d.Kind.IsCallable() {
			return int(d.Branches) + 1
		}
		return nil
	})},
}, layerProperties()...)

func unlessEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func inFile(get func(*Reader, Node) any) func(*Reader, Node) any { return where(Node.InFile, get) }

func ofDecl(get func(*Reader, Node) any) func(*Reader, Node) any { return where(Node.IsDecl, get) }

func where(applies func(Node) bool, get func(*Reader, Node) any) func(*Reader, Node) any {
	return func(r *Reader, n Node) any {
		if applies(n) {
			return get(r, n)
		}
		return nil
	}
}

func flag(wanted facts.Flags) func(*Reader, Node) any {
	return inFile(func(r *Reader, n Node) any {
		_, flags := r.Traits(n.Symbol())
		return flags.Has(wanted)
	})
}

func (n Node) hasSpan() bool { return n.InFile() || n.InLayer() }

// Span returns the first and last line of any node but a folder.
func (g *Graph) Span(n Node) (start, end int) {
	if n.InLayer() {
		return g.LayerNode(n).StartLine, g.LayerNode(n).EndLine
	}
	if !n.IsDecl() {
		return 1, g.File(n.Symbol().File).Lines
	}
	_, d := g.decl(n)
	return int(d.StartLine), int(d.EndLine)
}

// ParentClass returns the bare name of a declaration's enclosing or receiver type, if it has one.
func (g *Graph) ParentClass(n Node) string {
	return g.Outline(n.Symbol().File).ParentClass(n.Symbol().Decl)
}

// Reader gets the properties that need source text, keeping the last file it
// read. It is for one goroutine.
type Reader struct {
	*Graph
	file index.FileID
	text []byte
}

// Reader returns a new Reader.
func (g *Graph) Reader() *Reader { return &Reader{Graph: g} }

func (r *Reader) textOf(n Node) []byte {
	if file, _ := r.FileOf(n); r.text == nil || r.file != file {
		r.file, r.text = file, r.Text(file)
	}
	return r.text
}

func (r *Reader) excerpt(n Node, start, end uint32) string {
	if start >= end {
		return ""
	}
	text := r.textOf(n)
	size := uint32(len(text))
	return string(text[min(start, size):min(end, size)])
}

// SourceLine returns the line of code that gives an edge.
func (r *Reader) SourceLine(e Edge) string {
	writtenIn := e.From
	if e.Type == Decorates || e.Type == DefinesMethod {
		writtenIn = e.To
	}
	number := uint32(0)
	for line := range bytes.Lines(r.textOf(writtenIn)) {
		if number++; number == e.Line {
			return shorten(string(bytes.TrimSpace(line)), maxSignatureBytes/2)
		}
	}
	return ""
}

const (
	maxSignatureBytes = 400
	maxDocBytes       = 4000
)

// Signature returns a declaration's head, on one line.
func (r *Reader) Signature(n Node) string {
	_, d := r.decl(n)
	head := strings.Join(strings.Fields(r.excerpt(n, d.SigStart, min(d.SigEnd, d.SigStart+4*maxSignatureBytes))), " ")
	return shorten(strings.TrimRight(head, " {\\"), maxSignatureBytes)
}

// Doc returns a declaration's doc comment without its comment marks.
func (r *Reader) Doc(n Node) string {
	_, d := r.decl(n)
	doc := r.excerpt(n, d.DocStart, min(d.DocEnd, d.DocStart+2*maxDocBytes))
	return shorten(plainDoc(offCards(doc, r.Language(n.Symbol().File).Name)), maxDocBytes)
}

// shorten also drops what is left of a character that an excerpt cut in two.
func shorten(text string, limit int) string { return strings.ToValidUTF8(terms.Clip(text, limit), "") }

// Summary returns the first sentence of a declaration's doc comment.
func (r *Reader) Summary(n Node) string {
	paragraph, _, _ := strings.Cut(r.Doc(n), "\n\n")
	sentence := strings.Join(strings.Fields(paragraph), " ")
	if first, _, more := strings.Cut(sentence, ". "); more {
		sentence = first + "."
	}
	return shorten(sentence, maxSignatureBytes/2)
}
