package cypher

import (
	"math"
	"slices"
	"sync"
)

// tally is one aggregate's state for one group.
type tally struct {
	count int64 // of the values added, the current one included
	value Value
}

// aggregator is a row of the table of aggregates. Nulls never reach add.
type aggregator struct {
	params []typeSet
	result typeSet
	add    func(c *call, t *tally, memory *account)
	finish func(t *tally) Value
}

// sample is the state of an aggregate that needs all its numbers.
type sample struct {
	numbers    []Value
	percentile float64
}

// moments is the running mean and sum of squared deviations (Welford's method).
type moments struct{ mean, squares float64 }

var aggregators = sync.OnceValue(func() map[string]aggregator {
	anything, number := []typeSet{typeAny}, []typeSet{typeNumber}
	value := func(t *tally) Value { return t.value }
	return map[string]aggregator{
		"count":   {anything, typeInt, func(*call, *tally, *account) {}, func(t *tally) Value { return t.count }},
		"min":     {anything, typeAny, addExtreme(-1), value},
		"max":     {anything, typeAny, addExtreme(+1), value},
		"collect": {anything, typeList, addToList, finishList},
		"sum":     {number, typeNumber, addToSum, finishSum},
		"avg":     {number, typeFloat, addToFloatSum, finishMean},
		"stdev":   {number, typeFloat, addToMoments, finishDeviation(1)},
		"stdevp":  {number, typeFloat, addToMoments, finishDeviation(0)},

		"percentilecont": {[]typeSet{typeNumber, typeNumber}, typeFloat, addToSample, finishSample(interpolated)},
		"percentiledisc": {[]typeSet{typeNumber, typeNumber}, typeNumber, addToSample, finishSample(nearestRank)},
	}
})

func isAggregate(e *expr) bool {
	if e.kind != exprCall {
		return false
	}
	_, ok := aggregators()[e.name]
	return ok
}

func misplacedAggregate(e *expr) *Error {
	return errorAt(e.pos, "an aggregate belongs in a column of WITH or RETURN, outside other aggregates and loops; name it there to filter or sort by it")
}

// state returns the tally's value, which it makes on first use.
func state[T any](t *tally) *T {
	if t.value == nil {
		t.value = new(T)
	}
	return t.value.(*T)
}

func addExtreme(sign int) func(*call, *tally, *account) {
	return func(c *call, t *tally, memory *account) {
		if t.value == nil || order(c.args[0], t.value)*sign > 0 {
			memory.add(c.measure(c.args[0]) - c.measure(t.value))
			t.value = c.args[0]
		}
	}
}

func addToList(c *call, t *tally, memory *account) {
	list := state[[]Value](t)
	*list = append(*list, memory.keep(c.args[0]))
}

func finishList(t *tally) Value { return *state[[]Value](t) }

func addToSum(c *call, t *tally, _ *account) { t.value = c.arithmetic('+', finishSum(t), c.args[0]) }

func finishSum(t *tally) Value {
	if t.value == nil {
		return int64(0)
	}
	return t.value
}

func addToFloatSum(c *call, t *tally, _ *account) { *state[float64](t) += asFloat(c.args[0]) }

func finishMean(t *tally) Value {
	if t.count == 0 {
		return nil
	}
	return *state[float64](t) / float64(t.count)
}

func addToMoments(c *call, t *tally, _ *account) {
	m, x := state[moments](t), asFloat(c.args[0])
	deviation := x - m.mean
	m.mean += deviation / float64(t.count)
	m.squares += deviation * (x - m.mean)
}

func finishDeviation(correction int64) func(*tally) Value {
	return func(t *tally) Value {
		if t.count < 2 {
			return 0.0
		}
		return math.Sqrt(state[moments](t).squares / float64(t.count-correction))
	}
}

func addToSample(c *call, t *tally, memory *account) {
	s := state[sample](t)
	if c.args[1] != nil {
		s.percentile = asFloat(c.args[1])
	}
	if c.args[1] == nil || !(s.percentile >= 0 && s.percentile <= 1) {
		panic(c.errorf("a percentile lies between 0.0 and 1.0"))
	}
	s.numbers = append(s.numbers, memory.keep(c.args[0]))
}

func finishSample(pick func(*sample) Value) func(*tally) Value {
	return func(t *tally) Value {
		if t.count == 0 {
			return nil
		}
		s := state[sample](t)
		slices.SortFunc(s.numbers, compareNumbers)
		return pick(s)
	}
}

func nearestRank(s *sample) Value {
	return s.numbers[max(int(math.Ceil(s.percentile*float64(len(s.numbers))))-1, 0)]
}

func interpolated(s *sample) Value {
	rank := s.percentile * float64(len(s.numbers)-1)
	low, high := asFloat(s.numbers[int(rank)]), asFloat(s.numbers[int(math.Ceil(rank))])
	return low + (rank-math.Floor(rank))*(high-low)
}
