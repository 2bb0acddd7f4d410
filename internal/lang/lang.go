// Package lang turns the text of one file into facts. Reading is a pure
// function of the text and the language, which is a row in the table.
package lang

import (
	"path"
	"strings"
	"sync"

	"goshawk/internal/facts"
)

// Language is a row of the language table.
type Language struct {
	// ID is unique. Dialects that need another reader (tsx) share a Name but not an ID.
	ID string
	// Name is what users see and filter by.
	Name       string
	Extensions []string // lower case, with the dot
	Filenames  []string

	// read adds a file's facts to the builder, in this process.
	read func(*facts.Builder)
}

// Detector chooses the language of a file.
type Detector struct {
	// Extensions maps an extension to a language's ID, ahead of the table.
	Extensions map[string]string
	// Disabled languages, by Name, are read as plain text.
	Disabled map[string]bool
}

// Detect returns the language of a file from its path and text. It is never nil.
func (d Detector) Detect(file string, _ []byte) *Language {
	name := strings.ToLower(path.Base(file))
	found := ByID(d.Extensions[path.Ext(name)])
	for _, key := range [...]string{name, path.Ext(name)} {
		if found == nil {
			found = byFilename()[key]
		}
	}
	if found == nil || d.Disabled[found.Name] {
		return ByID("text")
	}
	return found
}

// ByID returns a row of the table, or nil.
func ByID(id string) *Language { return byID()[id] }

var byID = sync.OnceValue(func() map[string]*Language {
	index := map[string]*Language{}
	for _, l := range All() {
		index[l.ID] = l
	}
	return index
})

var byFilename = sync.OnceValue(func() map[string]*Language {
	index := map[string]*Language{}
	for _, l := range All() {
		for _, keys := range [...][]string{l.Extensions, l.Filenames} {
			for _, key := range keys {
				index[strings.ToLower(key)] = l
			}
		}
	}
	return index
})
