package link

import "math"

// Limits on the work of linking one file.
const (
	maxDepth = 250 // questions open at once
	// maxForgotten bounds the answers that are worked out again because a cycle cut them short.
	maxForgotten = 20_000
)

// topic is a kind of question whose answers are remembered.
type topic uint8

const (
	ofExpr topic = iota + 1
	ofTopLevelName
	ofCName // in the translation unit of the file being linked, whichever file spells it
	ofFileMember
	ofGuardedMember
	ofOwnMember
	ofImport
	ofModule
	ofStars
	ofVariable
	ofAlias
	ofResult
	ofTarget
	ofBases
	ofAncestors
	ofParts
	ofDefinition
	ofTwins
	ofSatisfaction
	ofGuess
	ofSwitch
	ofLendable
	ofSearchOrder
	ofMixins
	ofPolicy // for a policy's own questions
)

// question identifies what is asked about a subject, such as an expression, in a file.
func question(t topic, as role, file FileID, subject uint64) uint64 {
	return mix(uint64(t)<<40|uint64(as)<<32|uint64(file), subject)
}

// memo remembers answers. A question that depends on itself gets "none" from
// itself. Answers that were found under that assumption are tentative: they serve
// until it is settled, so that a search through a knot visits each question once and
// not once for every path to it, and they are forgotten if it proves false.
type memo struct {
	index     hashIndex
	answers   []answer // the home file's expressions by ExprID, then the index's
	reserved  int
	depth     uint32
	asked     uint32 // the turn of the latest question, counted from one
	earliest  uint32 // the least turn of an unsettled question that was met again, or tooDeep
	pending   []int  // the places of the tentative answers
	forgotten int
}

// tooDeep comes before every turn: what maxDepth cut short is never settled.
const tooDeep = 0

type answer struct {
	value
	turn  uint32
	state answerState
	as    role
}

type answerState uint8

const (
	unasked answerState = iota
	open
	assumed // open, and taken for "none" by a question that it led to
	tentative
	answered
)

func (m *memo) reset(exprs int) {
	m.index.reset(exprs)
	m.answers = append(m.answers[:0], make([]answer, exprs)...)
	m.reserved, m.depth, m.asked, m.earliest, m.pending, m.forgotten = exprs, 0, 0, math.MaxUint32, m.pending[:0], 0
}

func (m *memo) place(question uint64) int {
	i, isNew := m.index.add(question)
	if isNew {
		m.answers = append(m.answers, answer{})
	}
	return m.reserved + i
}

// remember answers a question once.
func (r *resolver) remember(question uint64, compute func() value) value {
	place := r.memo.place(question)
	if a := &r.memo.answers[place]; a.state == answered {
		return a.value
	}
	v, attempt, isNew := r.memo.begin(place)
	if isNew {
		v = compute()
		r.memo.finish(place, attempt, v)
	}
	return v
}

// rememberList answers a question once, with the values that a function pushes.
func (r *resolver) rememberList(question uint64, push func(mark int)) []value {
	return r.items(r.remember(question, func() value {
		mark := len(r.stack)
		push(mark)
		return r.popTuple(mark)
	}).list)
}

// attempt is the state of the memo when a question was opened.
type attempt struct {
	earliest uint32
	pending  int
}

// begin opens a question that is not answered, unless some value must serve for now.
func (m *memo) begin(place int) (forNow value, outer attempt, isNew bool) {
	switch a := &m.answers[place]; {
	case a.state == tentative:
		m.earliest = min(m.earliest, a.turn)
		return a.value, outer, false
	case a.state != unasked:
		a.state, m.earliest = assumed, min(m.earliest, a.turn)
	case m.depth == maxDepth:
		m.earliest = tooDeep
	default:
		m.asked++
		m.depth++
		outer, isNew = attempt{m.earliest, len(m.pending)}, true
		a.state, a.turn, m.earliest = open, m.asked, math.MaxUint32
	}
	return none, outer, isNew
}

func (m *memo) finish(place int, outer attempt, v value) {
	m.depth--
	a, mark := &m.answers[place], outer.pending
	if a.state == assumed && v.found() || m.earliest == tooDeep {
		m.forgotten += len(m.pending) - mark
		m.settle(mark, unasked)
	}
	switch a.value = v; {
	case m.earliest >= a.turn || m.forgotten >= maxForgotten:
		m.settle(mark, answered)
		a.state, m.earliest = answered, outer.earliest
	case m.earliest == tooDeep:
		a.state = unasked
		m.forgotten++
	default:
		a.state, m.pending, m.earliest = tentative, append(m.pending, place), min(outer.earliest, m.earliest)
	}
}

// settle gives a state to the tentative answers from a mark on.
func (m *memo) settle(mark int, state answerState) {
	for _, place := range m.pending[mark:] {
		m.answers[place].state = state
	}
	m.pending = m.pending[:mark]
}
