// Package linktest holds a link.Tree in memory, for tests and for the programs
// that compare the graph with a compiler's.
package linktest

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/link"
)

// Tree is an immutable link.Tree.
type Tree struct {
	paths    []string
	files    []*file
	declared map[string][]link.Symbol
}

type file struct {
	text     []byte
	language *lang.Language
	encoded  []byte
	outline  *facts.File
	keys     []uint32
}

// New reads texts by path.
func New(reader *lang.Reader, texts map[string][]byte) *Tree { return new(Tree).With(reader, texts) }

// Load reads every file below a folder, except in hidden folders and node_modules.
func Load(folder string) (*Tree, error) {
	root := os.DirFS(folder)
	texts := map[string][]byte{}
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		text, err := fs.ReadFile(root, path)
		if bytes.IndexByte(text, 0) < 0 {
			texts[path] = append([]byte{}, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))...)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var reader lang.Reader
	defer reader.Close()
	return New(&reader, texts), nil
}

// With returns the tree after some edits. A nil text removes its file.
func (t *Tree) With(reader *lang.Reader, edits map[string][]byte) *Tree {
	files := map[string]*file{}
	for i, path := range t.paths {
		files[path] = t.files[i]
	}
	for path, text := range edits {
		if delete(files, path); text == nil {
			continue
		}
		f := &file{text: text, language: lang.Detector{}.Detect(path, text)}
		f.encoded = reader.Read(f.language, text).Append(nil, facts.Linkable)
		f.outline = f.decode(facts.Outline)
		f.keys = f.outline.Keys(nil)
		files[path] = f
	}
	next := &Tree{paths: slices.Sorted(maps.Keys(files)), declared: map[string][]link.Symbol{}}
	for id, path := range next.paths {
		f := files[path]
		next.files = append(next.files, f)
		for i := range f.outline.Decls {
			if name := f.outline.Decls[i].FiledName(); name != 0 {
				key := blur(f.outline.Text(name))
				next.declared[key] = append(next.declared[key], link.Symbol{File: link.FileID(id), Decl: facts.DeclID(i)})
			}
		}
	}
	return next
}

func (f *file) decode(extent facts.Extent) *facts.File {
	decoded := new(facts.File)
	if err := decoded.Decode(f.encoded, extent); err != nil {
		panic(err)
	}
	return decoded
}

// blur makes names alike as the index does.
func blur(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Len implements link.Tree.
func (t *Tree) Len() int { return len(t.paths) }

// Path implements link.Tree.
func (t *Tree) Path(id link.FileID) string { return t.paths[id] }

// Find implements link.Tree.
func (t *Tree) Find(path string) (link.FileID, bool) {
	i, found := slices.BinarySearch(t.paths, path)
	return link.FileID(i), found
}

// Under implements link.Tree.
func (t *Tree) Under(folder string) (first, end link.FileID) {
	if folder == "" {
		return 0, link.FileID(len(t.paths))
	}
	first, _ = t.Find(folder + "/")
	end, _ = t.Find(folder + string('/'+1))
	return first, end
}

// Language implements link.Tree.
func (t *Tree) Language(id link.FileID) *lang.Language { return t.files[id].language }

// Facts implements link.Tree.
func (t *Tree) Facts(id link.FileID, extent facts.Extent) *facts.File {
	return t.files[id].decode(extent)
}

// Declared implements link.Tree.
func (t *Tree) Declared(dst []link.Symbol, name string) []link.Symbol {
	return append(dst, t.declared[blur(name)]...)
}

// Traits implements link.Tree.
func (t *Tree) Traits(s link.Symbol) (facts.Kind, facts.Flags) {
	d := t.Decl(s)
	return d.Kind, d.Flags
}

// Text implements link.Tree.
func (t *Tree) Text(id link.FileID) []byte { return t.files[id].text }

// Outline returns a file's strings and declarations.
func (t *Tree) Outline(id link.FileID) *facts.File { return t.files[id].outline }

// Decl returns a symbol's declaration.
func (t *Tree) Decl(s link.Symbol) *facts.Decl { return &t.Outline(s.File).Decls[s.Decl] }

// Name returns "path:Container.name", for messages.
func (t *Tree) Name(s link.Symbol) string {
	return strings.TrimSuffix(t.Path(s.File)+":"+t.Outline(s.File).Path(s.Decl), ":")
}

// Link links every file with one new Linker.
func (t *Tree) Link() []link.Result {
	linker := link.New(t)
	results := make([]link.Result, t.Len())
	for id := range results {
		linker.Link(link.FileID(id), &results[id])
	}
	return results
}
