// Package anchor finds a symbol again after edits, moves and renames.
//
// An anchor is stored for good, so how its fields are computed must never change,
// and none depends on the format of an index. Where the evidence is weak or fits
// two symbols alike, the anchor is orphaned rather than guessed.
package anchor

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
	// Rivals are hashes of the qualified names of the symbols that already looked like it.
	Rivals []uint32 `json:"rivals,omitempty"`
}
