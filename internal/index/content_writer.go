package index

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/terms"
)

// contentWriter builds one content segment after another.
type contentWriter struct {
	languages  []*lang.Language
	files      []contentRow
	firstUnits []uint32
	units      []Unit
	facts      raggedWriter[byte]
	names      []nameRow
	inverter   inverter
	joints     jointWriter

	// translated is set while the text under each name only repeats it in another tongue.
	translated bool
	keys       []uint32
	stretches  stretches
	text, name wordMap
}

func (w *contentWriter) reset() {
	w.languages, w.files, w.units, w.names = w.languages[:0], w.files[:0], w.units[:0], w.names[:0]
	w.firstUnits = append(w.firstUnits[:0], 0)
	w.facts.reset()
	w.inverter.reset()
	w.joints.filters.reset()
}

// size estimates the memory in use.
func (w *contentWriter) size() int { return 32*len(w.units) + len(w.facts.items) + w.inverter.size() }

// add appends a file and returns its row.
func (w *contentWriter) add(key contentKey, text []byte, file *facts.File) uint32 {
	if len(w.firstUnits) == 0 {
		w.reset()
	}
	if !slices.Contains(w.languages, key.language) {
		w.languages = append(w.languages, key.language)
	}
	row := contentRow{hash: key.hash, language: uint32(slices.Index(w.languages, key.language)),
		size: uint32(len(text)), lines: file.Decls[0].EndLine, gap: file.Gap, gapLine: file.GapLine}
	w.keys, w.translated = file.Keys(w.keys[:0]), key.language.HoldsTranslations
	w.text.mark(text)
	w.stretches.divide(file, uint32(len(text)))
	w.units, w.names = roomFor(w.units, len(file.Decls)), roomFor(w.names, len(file.Decls))
	for id := range file.Decls {
		unit := w.addUnit(file, facts.DeclID(id))
		for field, length := range unit.Lengths() {
			row.lengths[field] += uint32(length)
		}
		if unit.IsNode() {
			row.nodes[unit.Kind()]++
		}
		w.units = append(w.units, unit)
	}
	w.inverter.endFile()
	w.joints.add(text)
	w.facts.items = file.Append(roomFor(w.facts.items, len(text)), facts.Linkable)
	w.facts.endRow()
	w.files, w.firstUnits = append(w.files, row), append(w.firstUnits, uint32(len(w.units)))
	return uint32(len(w.files) - 1)
}

// roomFor grows a slice by doubling, where append would copy a large one many more times.
func roomFor[T any](rows []T, more int) []T {
	if len(rows)+more <= cap(rows) {
		return rows
	}
	return slices.Grow(rows, max(more, len(rows)))
}

func (w *contentWriter) addUnit(file *facts.File, id facts.DeclID) Unit {
	d := &file.Decls[id]
	var lengths [Fields]int
	// Generated headers define millions of macros, and the table of names already finds each.
	if w.inverter.skipWhole = ""; d.Kind == facts.Macro {
		w.inverter.skipWhole = file.Text(d.Name)
	}
	addName := func(name facts.Str, field Field) {
		if words := file.Text(name); words != "" {
			w.name.mark(append(w.name.text[:0], words...))
			lengths[field] += w.inverter.addText(&w.name, 0, len(words), field)
		}
	}
	if name := d.FiledName(); name != 0 {
		w.names = append(w.names, nameRow{hash: terms.NameHash(file.Text(name)), unit: uint32(len(w.units))})
	}
	if d.Name != 0 {
		addName(d.Name, Name)
		addName(cmp.Or(d.OwnerName, file.Decls[d.Parent].OwnerName), Container)
		addName(file.Decls[d.Parent].Name, Container)
	}
	for from, to := range w.stretches.of(id) {
		w.addStretch(file.Spans, d, from, to, &lengths)
	}
	w.inverter.endUnit()

	small := func(f Field) uint8 { return uint8(min(lengths[f], math.MaxUint8)) }
	large := func(f Field) uint16 { return uint16(min(lengths[f], math.MaxUint16)) }
	unit := Unit{key: w.keys[id], traits: uint32(d.Kind)<<kindShift | uint32(d.Flags),
		body: large(Body), comment: large(Comment),
		name: small(Name), container: small(Container), signature: small(Signature), quoted: small(Quoted)}
	if d.IsNode() {
		unit.traits |= nodeBit
	}
	return unit
}

// addStretch adds some of the text, each word in the field that its place decides.
func (w *contentWriter) addStretch(spans []facts.Span, d *facts.Decl, from, to uint32, lengths *[Fields]int) {
	add := func(until uint32, field Field) {
		if until = min(until, to); from < until {
			if w.translated && d.Name != 0 {
				w.inverter.addText(&w.text, int(from), int(until), unranked)
			} else {
				lengths[field] += w.inverter.addText(&w.text, int(from), int(until), field)
			}
			from = until
		}
	}
	addCode := func(until uint32) {
		if from < d.SigEnd && d.Kind != facts.Section {
			add(min(until, d.SigStart), Body)
			add(min(until, d.SigEnd), Signature)
		}
		add(until, Body)
	}
	first, _ := slices.BinarySearchFunc(spans, from, func(s facts.Span, at uint32) int { return cmp.Compare(s.End, at+1) })
	for _, span := range spans[first:] {
		if span.Start >= to {
			break
		}
		addCode(span.Start)
		if span.Kind == facts.Comment || span.Start < d.DocEnd && span.End > d.DocStart {
			add(span.End, Comment)
		} else {
			add(span.End, Quoted)
		}
	}
	addCode(to)
}

// finish returns the segment. The writer must be reset once the draft is saved.
func (w *contentWriter) finish() *draft {
	var languages raggedWriter[byte]
	for _, language := range w.languages {
		languages.items = append(languages.items, language.ID...)
		languages.endRow()
	}
	return newDraft(slices.Concat(languages.sections(),
		[][]byte{bytesOf(w.files), bytesOf(w.firstUnits), bytesOf(w.units)},
		w.facts.sections(), w.nameSections(), w.inverter.sections(), w.joints.filters.sections())...)
}

func (w *contentWriter) nameSections() [][]byte {
	const namesPerBucket = 4
	buckets := uint32(1) << bits.Len(uint(len(w.names)/namesPerBucket))
	table := raggedWriter[nameRow]{starts: make([]uint32, buckets+1), items: make([]nameRow, len(w.names))}
	next := table.starts[1:] // filling a bucket moves its start to that of the next
	for _, name := range w.names {
		next[nameBucket(name.hash, buckets)]++
	}
	countsToStarts(next)
	for _, name := range w.names {
		at := &next[nameBucket(name.hash, buckets)]
		table.items[*at] = name
		*at++
	}
	return table.sections()
}
