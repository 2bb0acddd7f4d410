package index

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"goshawk/internal/terms"
)

// Pieces that no text can hold mark files for searches that pieces cannot describe.
const (
	beyondASCII  = "\x80" // the file holds some character beyond ASCII
	foldsToASCII = "\x81" // it holds one that equals an ASCII letter when case is ignored
)

// inverter turns the words of a segment's files into its two dictionaries: term
// to units, for ranking, and piece to files, for exact search.
type inverter struct {
	terms      vocabulary
	termStates []termState
	runs       runWriter

	// pieces also numbers parts, which are mostly the same strings, to stem each only once.
	pieces      vocabulary
	pieceStates []pieceState
	filePieces  raggedWriter[uint32]

	unit, file uint32    // those being read, counted from one
	current    []posting // of the unit being read
	// skipWhole is a word that gets no whole term in this unit.
	skipWhole           string
	recent              []knownWord
	splitter            terms.Splitter
	scratch, partPieces []uint32
}

// posting is a term's counts in the unit being read.
type posting struct {
	term   uint32
	counts Counts
}

type termState struct {
	unit     uint32 // the last unit that had the term
	at       uint32 // its place in current
	run      uint32 // its place among the open runs, if the file has had it
	postings uint32 // in the whole segment
}

type pieceState struct {
	file uint32 // the last file that had the piece
	term uint32 // its stem's number plus one, once known
}

// knownWord caches how a word splits, in one line of the processor's cache.
type knownWord struct {
	hash uint64
	file uint32 // the last file that had the word
	// numbers holds its parts' terms, its whole term if it has one, then its pieces. These say where each kind ends.
	parts, terms, pieces uint8
	numbers              [12]uint32
}

// unnumberedWhole stands for a word's whole term until that is wanted.
const unnumberedWhole = ^uint32(0)

// The cache of words grows with the vocabulary, between these sizes.
const minRecentWords, maxRecentWords = 1 << 10, 1 << 15

func (v *inverter) reset() {
	v.terms.reset()
	v.pieces.reset()
	v.runs.reset()
	v.filePieces.reset()
	v.termStates, v.pieceStates = v.termStates[:0], v.pieceStates[:0]
	v.unit, v.file = 1, 1
	clear(v.recent)
	v.growCache()
}

func (v *inverter) growCache() {
	if want := min(max(2*int(v.terms.size), minRecentWords), maxRecentWords); want > len(v.recent) {
		v.recent = newTable[knownWord](min(max(4*len(v.recent), minRecentWords), maxRecentWords))
	}
}

// size estimates the memory in use.
func (v *inverter) size() int {
	return v.runs.size() + 4*len(v.filePieces.items) + 48*int(v.terms.size+v.pieces.size) + len(v.pieces.keys.items)
}

// unranked stands for a field when words are wanted only for exact search.
const unranked = Fields

// addText adds the words that start between two places of a text, and returns how many terms they hold.
func (v *inverter) addText(words *wordMap, from, to int, field Field) (length int) {
	if from > 0 && terms.InWord(words.text[from-1]) { // that word belongs to the text before
		from = words.wordEnd(from)
	}
	for start := words.nextWord(from, to); start < to; {
		end := words.wordEnd(start)
		if word := terms.View(words.text[start:end]); field == unranked {
			v.scratch, v.partPieces = v.scratch[:0], v.partPieces[:0]
			v.splitPieces(word)
			v.addPieces(v.scratch)
		} else {
			length += v.addWord(word, hashWord(words.text[start:], end-start), field)
		}
		start = words.nextWord(end, to)
	}
	return length
}

func (v *inverter) addWord(word string, hash uint64, field Field) (length int) {
	known := &v.recent[hash&uint64(len(v.recent)-1)]
	if known.hash != hash {
		parts, terms := v.split(word)
		if len(v.scratch) > len(known.numbers) {
			v.addTerms(v.wanted(word, v.scratch[:terms], parts), field)
			v.addPieces(v.scratch[terms:])
			return parts
		}
		*known = knownWord{hash: hash, parts: uint8(parts), terms: uint8(terms), pieces: uint8(len(v.scratch))}
		copy(known.numbers[:], v.scratch)
	}
	v.addTerms(v.wanted(word, known.numbers[:known.terms], int(known.parts)), field)
	if known.file != v.file {
		known.file = v.file
		v.addPieces(known.numbers[known.terms:known.pieces])
	}
	return int(known.parts)
}

// wanted returns those of a word's terms that count in this unit, numbering the whole one in place if it is among them.
func (v *inverter) wanted(word string, numbers []uint32, parts int) []uint32 {
	if word == v.skipWhole {
		return numbers[:parts]
	}
	if last := len(numbers) - 1; last >= 0 && numbers[last] == unnumberedWhole {
		var key [8]byte
		numbers[last] = v.term(terms.AppendWhole(key[:0], word))
	}
	return numbers
}

// split leaves a word's numbers in scratch, as a knownWord holds them, and returns where its parts and terms end.
func (v *inverter) split(word string) (partsEnd, termsEnd int) {
	v.scratch, v.partPieces = v.scratch[:0], v.partPieces[:0]
	parts, compound := v.splitter.Parts(word)
	for _, part := range parts {
		if part[0] >= utf8.RuneSelf { // neither a piece nor anything to stem
			v.scratch = append(v.scratch, v.term(part))
			continue
		}
		piece := v.piece(part)
		state := &v.pieceStates[piece]
		if state.term == 0 {
			state.term = v.term([]byte(terms.Stem(terms.View(part)))) + 1
		}
		v.scratch, v.partPieces = append(v.scratch, state.term-1), append(v.partPieces, piece)
	}
	if compound {
		v.scratch = append(v.scratch, unnumberedWhole)
	}
	termsEnd = len(v.scratch)
	v.splitPieces(word)
	return len(parts), termsEnd
}

// splitPieces appends the numbers of a word's pieces to scratch.
func (v *inverter) splitPieces(word string) {
	for i, piece := range v.splitter.Pieces(word) {
		if i < len(v.partPieces) && bytes.Equal(v.pieces.keys.at(v.partPieces[i]), piece) {
			v.scratch = append(v.scratch, v.partPieces[i])
		} else {
			v.scratch = append(v.scratch, v.piece(piece))
		}
	}
	if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		v.scratch = append(v.scratch, v.piece([]byte(beyondASCII)))
		if strings.ContainsAny(word, "\u017f\u212a") {
			v.scratch = append(v.scratch, v.piece([]byte(foldsToASCII)))
		}
	}
}

func (v *inverter) term(key []byte) uint32 {
	n, added := v.terms.number(key)
	if added {
		v.termStates = append(v.termStates, termState{})
	}
	return n
}

func (v *inverter) piece(key []byte) uint32 {
	n, added := v.pieces.number(key)
	if added {
		v.pieceStates = append(v.pieceStates, pieceState{})
	}
	return n
}

// addTerms does not branch on whether the unit had a term before, which cannot be foreseen.
func (v *inverter) addTerms(numbers []uint32, field Field) {
	one, full := Counts(1)<<countShift[field], countLimit[field]<<countShift[field]
	used := uint32(len(v.current))
	v.current = slices.Grow(v.current, len(numbers))
	room := v.current[:cap(v.current)]
	for _, term := range numbers {
		state := &v.termStates[term]
		at, isNew := state.at, state.unit != v.unit
		at += (used - at) & -uint32(oneIf(isNew))
		room[used] = posting{term: term}
		used += uint32(oneIf(isNew))
		state.unit, state.at = v.unit, at
		if counts := &room[at].counts; *counts&full != full {
			*counts += one
		}
	}
	v.current = v.current[:used]
}

func (v *inverter) addPieces(numbers []uint32) {
	for _, piece := range numbers {
		if state := &v.pieceStates[piece]; state.file != v.file {
			state.file = v.file
			v.filePieces.items = append(v.filePieces.items, piece)
		}
	}
}

func (v *inverter) endUnit() {
	v.runs.addUnit(v.current, v.termStates)
	v.current = v.current[:0]
	v.unit++
}

func (v *inverter) endFile() {
	const usualPieces = 1 << 14
	v.runs.endFile()
	v.filePieces.items = roomFor(v.filePieces.items, usualPieces)
	v.filePieces.endRow()
	v.file++
	v.growCache()
}

// sections returns both dictionaries. The inverter must then be reset.
func (v *inverter) sections() [][]byte {
	return append(v.runs.sections(&v.terms, v.termStates), v.pieceSections()...)
}

func (v *inverter) pieceSections() [][]byte {
	var keys, lists raggedWriter[byte]
	states := make([]struct{ file, at uint32 }, v.pieces.size)
	for _, writing := range [...]bool{false, true} {
		for file := range v.file - 1 {
			for _, piece := range v.filePieces.at(file) {
				state := &states[piece]
				if writing {
					state.at += uint32(binary.PutUvarint(lists.items[state.at:], uint64(file-state.file)))
				} else {
					state.at += uvarintSize(file - state.file)
				}
				state.file = file
			}
		}
		if !writing {
			keys, lists = v.pieces.layOut(func(n uint32) *uint32 { states[n].file = 0; return &states[n].at })
		}
	}
	return dictionarySections(keys, lists)
}
