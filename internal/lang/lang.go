// Package lang turns the text of one file into facts. Reading is a pure
// function of the text and the language, which is a row in the table.
package lang

import (
	"slices"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang/embedded"
	"goshawk/internal/lang/sitter"
	"goshawk/internal/lang/token"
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

// Customs are the ways of a language that bear on what its facts mean.
type Customs struct {
	// HoldsTranslations marks catalogues of messages. They are ranked by the
	// messages alone, as a project may hold each in a hundred tongues.
	HoldsTranslations bool
	// ImportsPackages is set if an import names many files, so that its edge may lead to any one of them.
	ImportsPackages bool
	// FolderIsPackage is set if a folder's files share their names, and only they see those that are not exported.
	FolderIsPackage bool
	// No other project can import the package named ProgramPackage, or one beneath a folder named PrivateFolder.
	ProgramPackage, PrivateFolder string
	// ImplicitInterfaces is set if a type satisfies an interface by having its methods, without naming it.
	ImplicitInterfaces bool
	// GlobalFunctions is set if a function may be called from any file, with no import.
	GlobalFunctions bool
	// NestsMethods is set if a function that is declared in another becomes a method of some object.
	NestsMethods bool
	// ScriptGuards are the spellings of the test by which a file learns that it is being run.
	ScriptGuards []string
}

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
	Customs
	// ServedBy is the Name of the language whose declarations a template uses.
	ServedBy string

	// claims is a list of extensions and, after a space, a regular expression: a
	// file with such an extension and such a line is of this language.
	claims string
	// compiled is set if a row of plain text describes the language.
	compiled func() *token.Compiled

	// read adds a file's facts to the builder, in this process.
	read func(*facts.Builder)
	// grammar, if there is one, reads the file instead; read takes the files that it gives up on.
	grammar func() *sitter.Grammar
	// embedded, if set, finds the code of another language in the file, which that one's grammar reads.
	embedded func(text []byte) embedded.Code
}

// Marks lists what tells the language's files: extensions, names, and interpreters after "!".
func (l *Language) Marks() []string {
	marks := slices.Concat(l.Extensions, l.Filenames)
	for _, program := range l.Interpreters {
		marks = append(marks, "!"+program)
	}
	return marks
}

// Grammar returns the grammar that reads the language's files, or nil.
func (l *Language) Grammar() *sitter.Grammar {
	if l.grammar == nil {
		return nil
	}
	return l.grammar()
}

// ByID returns a row of the table or one that Define made, or nil.
func ByID(id string) *Language {
	if strings.Contains(id, "@") {
		l, _ := defined.Load(id)
		language, _ := l.(*Language)
		return language
	}
	return byID()[id]
}

var byID = sync.OnceValue(func() map[string]*Language {
	index := map[string]*Language{}
	for _, l := range All() {
		index[l.ID] = l
	}
	return index
})
