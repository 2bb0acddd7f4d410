package wire

import (
	"encoding/json"
	"errors"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// MaxDeltaBytes bounds the contents that one request's deltas start from, together.
const MaxDeltaBytes = 16 << 20

// Delta gives a content as hunks against one that the workspace has. A list of
// them is answered by a [Pushed] that names the contents which must be sent whole.
type Delta struct {
	Hash  string       `json:"hash"`
	Base  string       `json:"base"`
	Hunks []udiff.Edit `json:"hunks"`
}

// NewDelta returns a delta and its size as sent, or zero if the whole content would be about as small.
func NewDelta(base, content []byte) (_ Delta, size int) {
	const compression = 4 // of source in a pack
	if !utf8.Valid(content) {
		return Delta{}, 0
	}
	delta := Delta{Hash: Hash(content), Base: Hash(base), Hunks: udiff.Lines(string(base), string(content))}
	encoded, _ := json.Marshal(delta) // it holds only strings and numbers
	if len(encoded)*compression > len(content) {
		return Delta{}, 0
	}
	return delta, len(encoded)
}

// Apply returns the content, checked against its hash.
func (d Delta) Apply(base []byte) ([]byte, error) {
	text, err := udiff.Apply(string(base), d.Hunks)
	content := []byte(text)
	if err == nil && Hash(content) != d.Hash {
		err = errors.New("the hunks do not give a content with that hash")
	}
	return content, err
}
