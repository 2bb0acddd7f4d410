package facts

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"
)

// ParentClass returns the bare name of a declaration's enclosing or receiver type, if it has one.
func (f *File) ParentClass(id DeclID) string {
	d := &f.Decls[id]
	parent := &f.Decls[d.Parent]
	switch {
	case f.ownerInPath(id) != 0:
		return f.Text(d.OwnerName)
	case parent.Kind == Extension:
		return f.Text(parent.OwnerName)
	case parent.Kind.IsType(), parent.Kind == Module && d.Kind == Method:
		return f.Text(parent.Name)
	}
	return ""
}

// ownerInPath returns a declaration's OwnerName, except for an extension method that is known by the class that holds it.
func (f *File) ownerInPath(id DeclID) Str {
	d := &f.Decls[id]
	if d.Flags.Has(Extends) && f.Decls[d.Parent].Kind.IsType() {
		return 0
	}
	return d.OwnerName
}

// maxContainers bounds the names in a Path, so that deep nesting costs no more than its text.
const maxContainers = 16

// Path returns a declaration's name after those of its containers: "Outer.Inner.name".
func (f *File) Path(id DeclID) string {
	var path string
	for n := 0; id != 0 && n < maxContainers; id, n = f.Decls[id].Parent, n+1 {
		for _, name := range [...]Str{f.Decls[id].Name, f.ownerInPath(id)} {
			if name != 0 && path != "" {
				path = f.Text(name) + "." + path
			} else if name != 0 {
				path = f.Text(name)
			}
		}
	}
	return path
}

// QualifiedNames returns, for each declaration that is a node, a name that is
// unique in the file and free of line numbers: its Path, then parameter types
// among overloads, then "#n" among remaining twins.
func (f *File) QualifiedNames() []string {
	names := make([]string, len(f.Decls))
	overloaded := map[string]bool{}
	first := map[string]Str{}
	for id := range f.Decls {
		if d := &f.Decls[id]; d.IsNode() {
			names[id] = f.Path(DeclID(id))
			if other, seen := first[names[id]]; !seen {
				first[names[id]] = d.Overload
			} else if other != d.Overload {
				overloaded[names[id]] = true
			}
		}
	}
	uses := make(map[string]int, len(first))
	for id, name := range names {
		if name == "" {
			continue
		}
		if d := &f.Decls[id]; overloaded[name] && d.Kind.IsCallable() {
			name += "(" + f.Text(d.Overload) + ")"
		}
		for uses[name]++; uses[name] > 1; uses[name]++ {
			name += "#" + strconv.Itoa(uses[name])
		}
		names[id] = name
	}
	return names
}

// Keys appends a number for each declaration that is unique in the file and
// survives edits elsewhere in it. The file's own key is zero. Stored edges name
// their ends by it.
func (f *File) Keys(dst []uint32) []uint32 {
	type slot struct{ key, twins uint32 }
	slots := make([]slot, 2<<bits.Len(uint(len(f.Decls))))
	find := func(key uint32) *slot {
		i := int(key) & (len(slots) - 1)
		for slots[i].key != 0 && slots[i].key != key {
			i = (i + 1) & (len(slots) - 1)
		}
		return &slots[i]
	}
	base := len(dst)
	dst = append(slices.Grow(dst, len(f.Decls)), 0)
	for i := 1; i < len(f.Decls); i++ {
		d := &f.Decls[i]
		hash := xxh3.HashStringSeed(f.Text(d.Name), uint64(dst[base+int(d.Parent)])<<32|uint64(d.Flags&Prototype))
		if d.OwnerName|d.Overload != 0 {
			hash = xxh3.HashStringSeed(f.Text(d.Overload), xxh3.HashStringSeed(f.Text(d.OwnerName), hash))
		}
		key := max(uint32(hash), 1)
		s := find(key)
		for first := s; s.key != 0; s = find(key) {
			first.twins++
			key = max(uint32(hash)+first.twins*0x9e3779b1, 1)
		}
		s.key = key
		dst = append(dst, key)
	}
	return dst
}
