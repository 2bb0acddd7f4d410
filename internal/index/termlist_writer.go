package index

import (
	"encoding/binary"
)

// runWriter makes the runs of a [ShardList]. It encodes each file's as soon as the file ends,
// and at last gathers those of each term.
type runWriter struct {
	// open and pending are of the file being read.
	open    []openRun
	pending []pendingPosting
	decl    uint32

	runs    raggedWriter[encodedRun] // by file
	encoded []byte
}

type openRun struct {
	term, postings, lastDecl uint32
	sum, peak                Frequency
	// at counts the bytes of the postings, and once the file has ended says where the next goes.
	at uint32
}

type pendingPosting struct {
	run, distance uint32
	counts        Counts
}

// encodedRun is a run but for its opening number.
type encodedRun struct {
	term uint32
	size uint32 // shifted left for the bit that says whether it has a summary
}

func (w *runWriter) reset() {
	w.runs.reset()
	w.encoded, w.open, w.pending, w.decl = w.encoded[:0], w.open[:0], w.pending[:0], 0
}

// size estimates the memory in use.
func (w *runWriter) size() int { return 12*len(w.runs.items) + 2*len(w.encoded) }

// addUnit takes the postings of the file's next declaration.
func (w *runWriter) addUnit(postings []posting, states []termState) {
	w.pending = roomFor(w.pending, len(postings))
	for _, p := range postings {
		state := &states[p.term]
		if int(state.run) >= len(w.open) || w.open[state.run].term != p.term { // it is left from an earlier file
			state.run, w.open = uint32(len(w.open)), append(w.open, openRun{term: p.term})
		}
		run, frequency := &w.open[state.run], p.counts.Frequency()
		distance := w.decl - run.lastDecl
		run.postings, run.lastDecl, run.at = run.postings+1, w.decl, run.at+postingSize(distance, p.counts)
		run.sum, run.peak = run.sum+frequency, max(run.peak, frequency)
		state.postings++
		w.pending = append(w.pending, pendingPosting{state.run, distance, p.counts})
	}
	w.decl++
}

func (w *runWriter) endFile() {
	w.runs.items = roomFor(w.runs.items, len(w.open))
	for i := range w.open {
		run, start := &w.open[i], len(w.encoded)
		size, summarised := int(run.at), run.postings > 1
		w.encoded = roomFor(w.encoded, 3*binary.MaxVarintLen32+size)
		if summarised {
			w.encoded = binary.AppendUvarint(w.encoded, uint64(run.sum))
			w.encoded = binary.AppendUvarint(w.encoded, uint64((run.peak+OneUse-1)/OneUse))
			w.encoded = binary.AppendUvarint(w.encoded, uint64(size))
		}
		run.at, w.encoded = uint32(len(w.encoded)), w.encoded[:len(w.encoded)+size]
		w.runs.items = append(w.runs.items, encodedRun{run.term, uint32(len(w.encoded)-start)<<1 | uint32(oneIf(summarised))})
	}
	w.runs.endRow()
	for _, p := range w.pending {
		at := &w.open[p.run].at
		*at += putPosting(w.encoded[*at:], p.distance, p.counts)
	}
	w.open, w.pending, w.decl = w.open[:0], w.pending[:0], 0
}

// sections goes over the runs twice: to measure each term's list, then to write it.
func (w *runWriter) sections(terms *vocabulary, states []termState) [][]byte {
	lists := make([]struct{ row, at uint32 }, len(states))
	for term, state := range states {
		if state.postings > 0 {
			lists[term].at = uvarintSize(state.postings)
		}
	}
	files := uint32(max(0, len(w.runs.starts)-1))
	for row := range files {
		for _, run := range w.runs.at(row) {
			list := &lists[run.term]
			list.row, list.at = row, list.at+uvarintSize((row-list.row)<<1)+run.size>>1
		}
	}

	keys, stored := terms.layOut(func(term uint32) *uint32 { return &lists[term].at })
	for term, state := range states {
		if list := &lists[term]; state.postings > 0 {
			list.row, list.at = 0, list.at+uint32(binary.PutUvarint(stored.items[list.at:], uint64(state.postings)))
		}
	}
	rest := w.encoded
	for row := range files {
		for _, run := range w.runs.at(row) {
			list := &lists[run.term]
			list.at += uint32(binary.PutUvarint(stored.items[list.at:], uint64((row-list.row)<<1|run.size&1)))
			size := copy(stored.items[list.at:], rest[:run.size>>1])
			list.row, list.at, rest = row, list.at+uint32(size), rest[size:]
		}
	}
	return dictionarySections(keys, stored)
}
