package index

import (
	"cmp"
	"slices"
)

// keyed is a number to sort by and what it stands for.
type keyed struct {
	key   uint64
	value uint32
}

// sortKeyed sorts stably by key. Writing a segment is mostly sorting, and this
// radix sort is several times faster than comparing.
func sortKeyed(rows []keyed) {
	if len(rows) < 512 {
		slices.SortStableFunc(rows, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
		return
	}
	const digitBits = 11
	var varying uint64
	for _, row := range rows {
		varying |= row.key ^ rows[0].key
	}
	from, to := rows, make([]keyed, len(rows))
	for shift := uint(0); varying>>shift != 0; shift += digitBits {
		for varying>>shift&1 == 0 {
			shift++
		}
		var starts [1 << digitBits]uint32
		for _, row := range from {
			starts[row.key>>shift%(1<<digitBits)]++
		}
		countsToStarts(starts[:])
		for _, row := range from {
			start := &starts[row.key>>shift%(1<<digitBits)]
			to[*start] = row
			*start++
		}
		from, to = to, from
	}
	copy(rows, from)
}

// countsToStarts replaces each count by the sum of those before it, and returns the total.
func countsToStarts(counts []uint32) (total uint32) {
	for i, count := range counts {
		counts[i], total = total, total+count
	}
	return total
}
