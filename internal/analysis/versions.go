package analysis

import (
	"bytes"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/lang"
)

// How a declaration differs from the base.
const (
	added     = "added"
	removed   = "removed"
	moved     = "moved"
	signature = "signature"
	modified  = "modified"
	comments  = "comments"
	// topLevel is a change to only the imports or comments of a file.
	topLevel = "imports or comments"
)

// version is a declaration, or a file's top level, as one text has it.
type version struct {
	graph.Row
	// Title is its name after those of its containers.
	Title        string
	decl, parent facts.DeclID
	key          uint32
	kind         facts.Kind
	flags        facts.Flags
	// The hashes of its head, of its own code, and of that with its comments. Declarations inside it count for none.
	head, code, whole uint64
}

// versionsOf reads a text into its top level and its nodes. Names are copied, as the reader reuses its memory.
func versionsOf(reader *lang.Reader, language *lang.Language, path string, text []byte) []version {
	if len(text) == 0 {
		return nil
	}
	file := reader.Read(language, text)
	names, keys := file.QualifiedNames(), file.Keys(nil)
	code, whole := hashOwnText(file, text)
	var versions []version
	for id := range file.Decls {
		d, decl := &file.Decls[id], facts.DeclID(id)
		if id != 0 && (!d.IsNode() || d.Kind == facts.Section) {
			continue
		}
		head := text[min(int(d.SigStart), len(text)):min(int(max(d.SigStart, d.SigEnd)), len(text))]
		if !d.Kind.IsCallable() && !d.Kind.IsType() {
			head = nil
		} else if d.Kind.IsCallable() && d.SigEnd >= d.End {
			head, _, _ = bytes.Cut(head, []byte("{")) // a body on the first line is no part of the head
		}
		versions = append(versions, version{
			Row: graph.Row{
				Name: strings.Clone(file.Text(d.Name)), QualifiedName: path + "::" + names[id], Label: d.Kind.Label(), FilePath: path,
				StartLine: int(d.StartLine), EndLine: int(d.EndLine), Language: language.Name, ParentClass: strings.Clone(file.ParentClass(decl)),
			},
			Title: strings.Clone(file.Path(decl)), decl: decl, parent: d.Parent, key: keys[id], kind: d.Kind, flags: d.Flags,
			head: xxh3.Hash(bytes.Join(bytes.Fields(head), nil)), code: code[id], whole: whole[id],
		})
	}
	return versions
}

// hashOwnText gives each byte to the innermost node that spans it, doc comment included, and hashes
// each node's share. Blank lines and bare separators do not count, nor do imports as code.
func hashOwnText(file *facts.File, text []byte) (code, whole []uint64) {
	owner := make([]facts.DeclID, len(text))
	for id := 1; id < len(file.Decls); id++ {
		if d := &file.Decls[id]; d.IsNode() && d.Kind != facts.Section {
			start := d.Start
			if d.DocEnd != 0 {
				start = min(start, d.DocStart)
			}
			for at := int(start); at < min(int(d.End), len(text)); at++ {
				owner[at] = facts.DeclID(id)
			}
		}
	}
	bare := bytes.Clone(text)
	for _, span := range file.Spans {
		for at := int(span.Start); span.Kind == facts.Comment && at < min(int(span.End), len(text)); at++ {
			bare[at] = ' '
		}
	}
	importLines := map[uint32]bool{}
	for _, imported := range file.Imports {
		importLines[imported.Line] = true
	}
	code, whole = make([]uint64, len(file.Decls)), make([]uint64, len(file.Decls))
	mix := func(hash *uint64, piece []byte) {
		if len(bytes.Trim(piece, " \t\n,;")) > 0 {
			*hash = xxh3.HashSeed(bytes.TrimRight(piece, " \t\n"), *hash)
		}
	}
	for start, end, line := 0, 0, uint32(1); start < len(text); start = end {
		for end++; end < len(text) && owner[end] == owner[start] && text[end-1] != '\n'; {
			end++
		}
		if mix(&whole[owner[start]], text[start:end]); owner[start] != 0 || !importLines[line] {
			mix(&code[owner[start]], bare[start:end])
		}
		if text[end-1] == '\n' {
			line++
		}
	}
	return code, whole
}
