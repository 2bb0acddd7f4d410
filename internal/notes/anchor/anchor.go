// Package anchor finds a symbol again after edits, moves and renames.
//
// An anchor is stored for good, so how its fields are computed must never change,
// and none depends on the format of an index. Where the evidence is weak or fits
// two symbols alike, the anchor is orphaned rather than guessed.
package anchor

import "strings"

// Anchor describes a file or declaration at one time.
type Anchor struct {
	// Symbol is its qualified name, Name its bare one and Label its label.
	Symbol string `json:"symbol"`
	Name   string `json:"name,omitempty"`
	Label  string `json:"label,omitempty"`
	// Digest is a hash of its tokens, and Tokens their number.
	Digest string `json:"digest,omitempty"`
	Tokens int    `json:"tokens,omitempty"`
	// Sketch holds the smallest hashes of its runs of three tokens, rising, in four big-endian bytes each.
	Sketch []byte `json:"sketch,omitempty"`
	// Words are its longest words, by which the file that it has moved to is found.
	Words []string `json:"words,omitempty"`
	// Rivals are the marks of the symbols that already looked like it, and so are not it.
	Rivals []uint32 `json:"rivals,omitempty"`
}

// Status says what has become of an anchor's symbol.
type Status string

// The statuses.
const (
	Attached Status = "attached" // its code is the same, though it may have another name or place
	Edited   Status = "edited"
	Orphaned Status = "orphaned"
)

// Path returns the file that the symbol was in.
func (a *Anchor) Path() string {
	path, _, _ := strings.Cut(a.Symbol, "::")
	return path
}

// AnswersTo reports whether a name is that of the symbol's file, or a tail of whole names of its qualified one.
func (a *Anchor) AnswersTo(name string) bool {
	head, isTail := strings.CutSuffix(a.unnumbered(), name)
	return name == a.Symbol || name == a.Path() || isTail && name != "" && (head == "" || strings.ContainsAny(head[len(head)-1:], "/:."))
}

// unnumbered returns the qualified name without the parameters or number that tell twins apart.
func (a *Anchor) unnumbered() string {
	if at := strings.LastIndex(a.Symbol, a.Name+"("); at >= 0 && strings.Contains(a.Symbol[:at], "::") {
		return a.Symbol[:at+len(a.Name)]
	}
	if head, numbered := strings.CutSuffix(strings.TrimRight(a.Symbol, "0123456789"), "#"); numbered {
		return head
	}
	return a.Symbol
}

// local returns the name within its file.
func (a *Anchor) local() string {
	if _, local, isDecl := strings.Cut(a.unnumbered(), "::"); isDecl {
		return local
	}
	return a.Name
}

// family is the same for the labels that an edit may turn into each other.
func family(label string) string {
	switch label {
	case "Method":
		return "Function"
	case "Class", "Struct", "Interface", "Enum":
		return "Type"
	}
	return label
}
