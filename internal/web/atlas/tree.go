// Package atlas lays out a project's code for drawing: as nested cells for a
// map, and as nested discs of stars for a galaxy.
//
// Both show only as much as a screen can: folders are opened, the largest in
// view first, until a fixed budget is spent, so the size of an answer does not
// grow with the project. Functions that read a snapshot must run under index.Guard.
package atlas

import (
	"cmp"
	"container/heap"
	"path"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/lang"
)

const (
	// maxEntries is the most that one folder shows, as a folder is opened whole or not at all.
	maxEntries     = 5000
	filesPerWorker = 64
)

// entry is a folder with code somewhere below it, or a file of code.
type entry struct {
	name, path string
	// files are those at or below the entry.
	files []index.FileID
	lines int
	// children are nil for a file. The largest comes first.
	children []*entry
}

// tree is a snapshot's code. Its root holds what is in the first project, and each other member of a workspace.
type tree struct {
	*entry
	// projects are the first and then the others, less any without code.
	projects []*entry
}

type treeKey struct{}

func treeOf(s *index.Snapshot) tree {
	return index.Memo(s, treeKey{}, func() tree {
		code := make([][]index.FileID, max(len(s.Members()), 1))
		for file := range index.FileID(s.Len()) {
			if s.Indexed(file) && s.Language(file).Category == lang.Code {
				code[s.MemberOf(file)] = append(code[s.MemberOf(file)], file)
			}
		}
		home := folderEntry(s, path.Base(s.Root()), "", code[0])
		t := tree{entry: &entry{name: home.name, files: slices.Concat(code...), lines: home.lines, children: slices.Clone(home.children)}}
		if len(home.files) > 0 {
			t.projects = append(t.projects, home)
		}
		for i, files := range code {
			if i > 0 && len(files) > 0 {
				folder := strings.TrimSuffix(s.Members()[i].Prefix, "/")
				member := folderEntry(s, folder, folder, files)
				t.projects, t.children, t.lines = append(t.projects, member), append(t.children, member), t.lines+member.lines
			}
		}
		slices.SortStableFunc(t.children, byLines)
		return t
	})
}

func byLines(a, b *entry) int { return cmp.Compare(b.lines, a.lines) }

func folderEntry(s *index.Snapshot, name, folder string, files []index.FileID) *entry {
	e := &entry{name: name, path: folder, files: files, children: []*entry{}}
	prefix := strings.TrimPrefix(folder+"/", "/")
	for rest := files; len(rest) > 0; {
		inner, _, deeper := strings.Cut(s.Path(rest[0])[len(prefix):], "/")
		child := &entry{name: inner, path: prefix + inner, files: rest[:1]}
		if deeper {
			_, end := s.Under(child.path)
			count, _ := slices.BinarySearch(rest, end)
			child = folderEntry(s, inner, child.path, rest[:count])
		} else {
			child.lines = max(s.File(rest[0]).Lines, 1)
		}
		e.children, e.lines, rest = append(e.children, child), e.lines+child.lines, rest[len(child.files):]
	}
	slices.SortStableFunc(e.children, byLines)
	return e
}

// find returns the entry at a path below this one, or nil.
func (e *entry) find(wanted string) *entry {
	if wanted == e.path {
		return e
	}
	for _, child := range e.children {
		if !strings.HasPrefix(wanted+"/", child.path+"/") {
			continue
		}
		if found := child.find(wanted); found != nil {
			return found
		}
	}
	return nil
}

func (e *entry) isFile() bool { return e.children == nil }

// frontier holds what could be opened next, the most pressing first.
type frontier[T any] []pressing[T]

type pressing[T any] struct {
	item T
	need float64
}

func (f *frontier[T]) add(item T, need float64) { heap.Push(f, pressing[T]{item, need}) }
func (f *frontier[T]) take() T                  { return heap.Pop(f).(pressing[T]).item }

func (f *frontier[T]) Len() int           { return len(*f) }
func (f *frontier[T]) Less(i, j int) bool { return (*f)[i].need > (*f)[j].need }
func (f *frontier[T]) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *frontier[T]) Push(x any)         { *f = append(*f, x.(pressing[T])) }
func (f *frontier[T]) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
