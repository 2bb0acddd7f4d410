package ask

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/rank"
)

// maxPassageBytes is about a thousand tokens. A longer declaration has several passages.
const maxPassageBytes = 4000

// passage is what is encoded as one vector: a declaration with its doc comment, less those inside it that have their own.
type passage struct {
	// key is the hash of its text, and so names its vector.
	key                uint64
	decl               facts.DeclID
	startLine, endLine uint32
}

const passageSize = 20

func (p passage) appendTo(list []byte) []byte {
	list = binary.LittleEndian.AppendUint64(list, p.key)
	for _, n := range [...]uint32{uint32(p.decl), p.startLine, p.endLine} {
		list = binary.LittleEndian.AppendUint32(list, n)
	}
	return list
}

// listed yields the passages of a stored list.
func listed(list []byte) iter.Seq[passage] {
	order := binary.LittleEndian
	return func(yield func(passage) bool) {
		for b := list; len(b) >= passageSize; b = b[passageSize:] {
			if !yield(passage{order.Uint64(b), facts.DeclID(order.Uint32(b[8:])), order.Uint32(b[12:]), order.Uint32(b[16:])}) {
				return
			}
		}
	}
}

func hasPassage(d *facts.Decl) bool {
	return d.IsNode() && (d.Kind.IsCallable() || d.Kind.IsType() || d.Kind == facts.Table)
}

// passagesOf reads a file, and yields each passage with its text. A file with no declarations is taken whole.
func passagesOf(snapshot *index.Snapshot, file index.FileID) iter.Seq2[passage, string] {
	return func(yield func(passage, string) bool) {
		outline, text := snapshot.Outline(file), snapshot.Text(file)
		owned := stretchesByOwner(outline)
		if len(owned) > 1 {
			delete(owned, 0)
		}
		var lineEnds []uint32
		for at, b := range text {
			if b == '\n' {
				lineEnds = append(lineEnds, uint32(at))
			}
		}
		for _, decl := range slices.Sorted(maps.Keys(owned)) {
			for p, body := range cut(text, lineEnds, owned[decl]) {
				// A method's text alone does not say whose it is.
				body = strings.ToValidUTF8(strings.TrimSpace(outline.Path(decl)+"\n"+body), "")
				if p.key, p.decl = xxh3.HashString(body), decl; !yield(p, body) {
					return
				}
			}
		}
	}
}

type stretch struct{ from, to uint32 }

func stretchesByOwner(outline *index.Outline) map[facts.DeclID][]stretch {
	owned := map[facts.DeclID][]stretch{0: nil}
	for decl := range facts.DeclID(len(outline.Decls)) {
		owner := decl
		for owner != 0 && !hasPassage(&outline.Decls[owner]) {
			owner = outline.Decls[owner].Parent
		}
		for from, to := range outline.Own(decl) {
			owned[owner] = append(owned[owner], stretch{from, to})
		}
	}
	for _, stretches := range owned {
		slices.SortFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	}
	return owned
}

// cut gathers lines into passages that are short enough to encode and to cite.
// Indentation and line ends are left out, as they cost tokens and say little.
func cut(text []byte, lineEnds []uint32, stretches []stretch) iter.Seq2[passage, string] {
	return func(yield func(passage, string) bool) {
		var p passage
		var body []byte
		for _, s := range stretches {
			before, _ := slices.BinarySearch(lineEnds, s.from)
			number := uint32(before)
			for line := range bytes.Lines(text[s.from:s.to]) {
				number++
				if line = bytes.TrimSpace(line); len(line) == 0 {
					continue
				}
				line = line[:min(len(line), maxPassageBytes)]
				if len(body) > 0 && (len(body)+len(line) > maxPassageBytes || number-p.startLine >= rank.MaxSpan) {
					if !yield(p, string(body)) {
						return
					}
					body = body[:0]
				}
				if len(body) == 0 {
					p.startLine = number
				}
				body, p.endLine = append(append(body, line...), '\n'), number
			}
		}
		if len(body) > 0 {
			yield(p, string(body))
		}
	}
}
