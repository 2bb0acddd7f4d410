package index

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/link"
	"goshawk/internal/varint"
)

// linksWriter builds one links segment after another.
type linksWriter struct {
	snapshot *Snapshot
	owners   []ownerRow
	clues    raggedWriter[link.Clue]
	edges    []pendingEdge
	ends     []pendingEnd
	numbers  map[Symbol]uint32 // of ends; a name is a symbol of noFile
	pairs    []uint64
}

type pendingEdge struct {
	ends        [2]uint32 // by direction: from, to
	line, owner uint32
	kind        uint8
}

type pendingEnd struct {
	symbol Symbol
	key    uint32
}

func (w *linksWriter) reset() {
	w.owners, w.edges, w.ends = w.owners[:0], w.edges[:0], w.ends[:0]
	w.clues.reset()
	clear(w.numbers)
}

// size estimates the memory in use, with what finishing will need.
func (w *linksWriter) size() int { return 40*len(w.edges) + 96*len(w.ends) + 4*len(w.clues.items) }

// add appends what linking a file gave.
func (w *linksWriter) add(file FileID, result *link.Result) {
	owner := uint32(len(w.owners))
	var row ownerRow
	w.edges, w.pairs = roomFor(w.edges, len(result.Edges)+len(result.Unresolved)), w.pairs[:0]
	for i := range result.Edges {
		e := &result.Edges[i]
		from, to := w.numberSource(e.From), w.number(e.To)
		w.edges = append(w.edges, pendingEdge{ends: [2]uint32{from, to}, line: e.Line, owner: owner,
			kind: uint8(e.Type) | uint8(e.Strategy)<<strategyShift})
		if e.Type == link.Calls || e.Type == link.MayCall { // these repeat for each line
			w.pairs = append(w.pairs, uint64(from)<<33|uint64(to)<<1|uint64(e.Type))
		} else {
			row.counts[e.Type]++
		}
	}
	slices.Sort(w.pairs)
	for _, pair := range slices.Compact(w.pairs) {
		row.counts[pair&1]++
	}
	for _, call := range result.Unresolved {
		from, to := w.numberSource(Symbol{File: file, Decl: call.In}), w.number(Symbol{File: noFile, Decl: facts.DeclID(nameKey(call.Name))})
		w.edges = append(w.edges, pendingEdge{ends: [2]uint32{from, to}, line: call.Line, owner: owner, kind: uint8(unresolvedType)})
		row.counts[unresolvedType]++
	}
	w.owners = append(w.owners, row)
	w.clues.items = append(roomFor(w.clues.items, len(result.Consulted)), result.Consulted...)
	w.clues.endRow()
}

// numberSource is number for the start of an edge, which is mostly that of the edge before.
func (w *linksWriter) numberSource(symbol Symbol) uint32 {
	if len(w.edges) > 0 {
		if last := w.edges[len(w.edges)-1].ends[Out]; w.ends[last].symbol == symbol {
			return last
		}
	}
	return w.number(symbol)
}

func (w *linksWriter) number(symbol Symbol) uint32 {
	n, known := w.numbers[symbol]
	if !known {
		end := pendingEnd{symbol: symbol, key: uint32(symbol.Decl)}
		if symbol.File != noFile {
			end.key = w.snapshot.Unit(symbol).key
		}
		n, w.ends = uint32(len(w.ends)), append(w.ends, end)
		w.numbers[symbol] = n
	}
	return n
}

// finish returns the segment. The writer must be reset once the draft is saved.
func (w *linksWriter) finish() *draft {
	order := make([]keyed, len(w.ends))
	for n, end := range w.ends {
		file := min(uint64(end.symbol.File), uint64(w.snapshot.Len()))
		order[n] = keyed{key: file<<32 | uint64(end.key), value: uint32(n)}
	}
	sortKeyed(order)

	var paths raggedWriter[byte]
	var firstEnds []uint32
	ends, places := make([]endRow, len(order)), make([]uint32, len(order))
	for place, entry := range order {
		end := w.ends[entry.value]
		if place == 0 || entry.key>>32 != order[place-1].key>>32 {
			path := unresolvedPath
			if end.symbol.File != noFile {
				path = w.snapshot.Path(end.symbol.File)
			}
			paths.items = append(paths.items, path...)
			paths.endRow()
			firstEnds = append(firstEnds, uint32(place))
		}
		ends[place] = endRow{path: uint32(len(firstEnds) - 1), key: end.key, hint: end.symbol.Decl}
		places[entry.value] = uint32(place)
	}
	for i := range w.edges {
		e := &w.edges[i]
		e.ends = [2]uint32{places[e.ends[0]], places[e.ends[1]]}
	}
	return newDraft(slices.Concat([][]byte{bytesOf(w.owners)}, w.clues.sections(), paths.sections(),
		[][]byte{bytesOf(append(firstEnds, uint32(len(ends)))), bytesOf(ends)},
		w.adjacency(Out), w.adjacency(In))...)
}

// adjacency lists the edges at each end, for one direction.
func (w *linksWriter) adjacency(direction Direction) [][]byte {
	next := make([]uint32, len(w.ends))
	for i := range w.edges {
		next[w.edges[i].ends[direction]]++
	}
	order := make([]uint32, countsToStarts(next))
	for i := range w.edges {
		at := &next[w.edges[i].ends[direction]]
		order[*at] = uint32(i)
		*at++
	}
	lists := raggedWriter[byte]{starts: make([]uint32, 1, len(next)+1), items: make([]byte, 0, 7*len(order))}
	var start uint32
	for _, end := range next {
		previous := &pendingEdge{}
		for _, i := range order[start:end] {
			lists.items = appendEdge(lists.items, &w.edges[i], previous, 1-direction)
			previous = &w.edges[i]
		}
		lists.endRow()
		start = end
	}
	return lists.sections()
}

// appendEdge writes a byte of type and strategy, then how the other end, the
// line and the owner differ from those of the edge before.
func appendEdge(dst []byte, e, previous *pendingEdge, other Direction) []byte {
	dst = varint.AppendDelta(append(dst, e.kind), e.ends[other]-previous.ends[other])
	return varint.AppendDelta(varint.AppendDelta(dst, e.line-previous.line), e.owner-previous.owner)
}
