// Package lang turns the text of one file into facts. Reading is a pure
// function of the text and the language, which is a row in the table.
package lang

import (
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Category is what the files of a language are for.
type Category uint8

// The categories.
const (
	Code  Category = iota
	Docs           // prose, and text of no known language
	Data           // data and settings
	Build          // recipes that build, package or deploy
)

// Language is a row of the language table.
type Language struct {
	// ID is unique. Dialects that need another reader (tsx) share a Name but not an ID.
	ID string
	// Name is what users see and filter by.
	Name       string
	Extensions []string // lower case, with the dot
	Filenames  []string
	// Interpreters are the programs, less any version, that a script's "#!" line may name.
	Interpreters []string
	Category     Category

	// read adds a file's facts to the builder, in this process.
	read func(*facts.Builder)
	// grammar, if there is one, reads the file instead; read takes the files that it gives up on.
	grammar func() *sitter.Grammar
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
