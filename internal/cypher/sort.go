package cypher

import (
	"cmp"
	"math"
	"slices"
)

// sorter is ORDER BY. When only the first rows are wanted it holds few more
// than those, and computes other columns only for rows that may be among them.
type sorter struct {
	*compiler
	keys       []*operand
	descending []bool
	// early columns are needed for the keys; late ones are not.
	early, late []column
	carried     []*slot
	wanted      int
}

type sortedRow struct {
	values  []Value // the keys, then the carried slots
	arrival int
	bytes   int
}

func (c *compiler) sorter(keys []sortKey, visible *scope, pending []column) *sorter {
	s := &sorter{compiler: c}
	mark := len(c.reads)
	for _, key := range keys {
		if key.value.contains(isAggregate) {
			refuseCompoundKeys(key.value, visible)
		}
		s.keys = append(s.keys, c.expr(key.value, visible))
		s.descending = append(s.descending, key.descending)
	}
	for _, col := range pending {
		if slices.Contains(c.reads[mark:], col.output.slot) {
			s.early = append(s.early, col)
		} else {
			s.late = append(s.late, col)
		}
	}
	return s
}

// refuseCompoundKeys applies openCypher's rule that, beside an aggregate, a
// grouping key may be written out again only if it is a variable or a property.
func refuseCompoundKeys(e *expr, s *scope) {
	if e == nil || e.kind == exprProperty || isAggregate(e) {
		return
	}
	if s.findComputed(e) != nil {
		if e.contains(isAggregate) || !e.mentions(s.declares) {
			return
		}
		panic(errorAt(e.pos, "beside an aggregate, refer to this column by a name given with AS"))
	}
	for _, arg := range e.args {
		refuseCompoundKeys(arg, s)
	}
}

// carry names the slots that are read after the sort.
func (s *sorter) carry(columns []*variable, others []*slot) {
	for _, col := range columns {
		s.carried = append(s.carried, col.slot)
	}
	for _, other := range others {
		if !slices.Contains(s.carried, other) {
			s.carried = append(s.carried, other)
		}
	}
}

func (s *sorter) bound(skip, limit int, window *window) {
	if window != nil {
		limit = min(limit, window.end)
	}
	if s.wanted = saturatingSum(skip, limit); s.wanted == math.MaxInt {
		s.explain("Sort")
	} else {
		s.explain("Sort, keeping the first %d", s.wanted)
	}
}

func (s *sorter) compareKeys(a, b []Value) int {
	for i, descending := range s.descending {
		if sign := order(a[i], b[i]); sign != 0 && descending {
			return -sign
		} else if sign != 0 {
			return sign
		}
	}
	return 0
}

// settle sorts the rows, equal ones in order of arrival, and drops the unwanted.
func (s *sorter) settle(rows []sortedRow, memory *account) []sortedRow {
	slices.SortFunc(rows, func(a, b sortedRow) int {
		s.tick()
		return cmp.Or(s.compareKeys(a.values, b.values), a.arrival-b.arrival)
	})
	kept := min(len(rows), s.wanted)
	for _, row := range rows[kept:] {
		memory.add(-row.bytes)
	}
	return slices.Delete(rows, kept, len(rows))
}

// gather reads the input, and returns the wanted rows and the count of all.
func (s *sorter) gather(input stream, memory *account) (rows []sortedRow, count int) {
	var last []Value // the keys of the last wanted row, once some have been dropped
	keys := make([]Value, len(s.keys))
	input(func() bool {
		count++
		fill(s.early)
		for i, key := range s.keys {
			keys[i] = key.eval()
		}
		if last != nil && s.compareKeys(keys, last) >= 0 {
			return true
		}
		fill(s.late)
		values := append(make([]Value, 0, len(keys)+len(s.carried)), keys...)
		for _, carried := range s.carried {
			values = append(values, carried.get())
		}
		row := sortedRow{values, count, s.measure(values)}
		memory.add(row.bytes)
		if rows = append(rows, row); len(rows)/2 >= s.wanted {
			rows = s.settle(rows, memory)
			last = rows[len(rows)-1].values
		}
		return true
	})
	return s.settle(rows, memory), count
}

// stream yields the dropped rows too, without values, for the caller to count.
// It is never run with a limit of 0.
func (s *sorter) stream(input stream) stream {
	return func(yield func() bool) {
		memory := s.account()
		defer memory.release()
		rows, count := s.gather(input, memory)
		for i := range count {
			s.tick()
			if i < len(rows) {
				for j, carried := range s.carried {
					carried.set(rows[i].values[len(s.keys)+j])
				}
			}
			if !yield() {
				return
			}
		}
	}
}
