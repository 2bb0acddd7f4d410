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
	ofPolicy // for a policy's own questions
)

// question identifies what is asked about a subject, such as an expression, in a file.
func question(t topic, as role, file FileID, subject uint64) uint64 {
	return mix(uint64(t)<<40|uint64(as)<<32|uint64(file), subject)
}

// memo remembers answers. A question that depends on itself gets "none" from
// itself, and answers that were found under that assumption are not kept, so
// they do not depend on where the cycle was entered. Those that found nothing
// stay open until the assumption is settled, so that a search among modules that
// all import each other visits each once, and not once for every path to it.
type memo struct {
	index     hashIndex
	answers   []answer // the home file's expressions by ExprID, then the index's
	reserved  int
	depth     uint32
	asked     uint32 // the turn of the latest question, counted from one
	earliest  uint32 // the least turn of an open question that was met again, or tooDeep
	pending   []int  // the places of the questions that found nothing and stay open
	forgotten int
}

// tooDeep comes before every turn: what maxDepth cut short is never settled.
const tooDeep = 0

type answer struct {
	value
	state answerState
	as    role
}

type answerState uint8

const (
	unasked answerState = iota
	open                // value.id is the question's turn
	answered
)

func (m *memo) reset(exprs int) {
	m.index.reset()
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
	return r.memo.at(r.memo.place(question), compute)
}

// rememberList answers a question once, with the values that a function pushes.
func (r *resolver) rememberList(question uint64, push func(mark int)) []value {
	return r.items(r.remember(question, func() value {
		mark := len(r.stack)
		push(mark)
		return value{form: tuple, list: r.listOf(r.pop(mark)...)}
	}).list)
}

func (m *memo) at(place int, compute func() value) value {
	a := &m.answers[place]
	switch {
	case a.state == answered:
		return a.value
	case a.state == open:
		m.earliest = min(m.earliest, a.id)
		return none
	case m.depth == maxDepth:
		m.earliest = tooDeep
		return none
	}
	m.asked++
	turn, outer, mark := m.asked, m.earliest, len(m.pending)
	a.state, a.id = open, turn
	m.earliest = math.MaxUint32
	m.depth++
	v := compute()
	m.depth--
	a = &m.answers[place]
	switch {
	case m.earliest >= turn || m.forgotten >= maxForgotten:
		m.settle(mark, !v.found())
		a.state, a.value, m.earliest = answered, v, outer
		return v
	case !v.found() && m.earliest != tooDeep:
		m.pending = append(m.pending, place)
	default:
		m.settle(mark, false)
		m.forgotten++
		a.state = unasked
	}
	m.earliest = min(outer, m.earliest)
	return v
}

// settle closes the pending questions from a mark on: with "none" if what they assumed held, and else to be asked again.
func (m *memo) settle(mark int, held bool) {
	for _, place := range m.pending[mark:] {
		if held {
			m.answers[place].state, m.answers[place].value = answered, none
		} else {
			m.answers[place].state = unasked
			m.forgotten++
		}
	}
	m.pending = m.pending[:mark]
}
