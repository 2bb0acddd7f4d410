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
// they do not depend on where the cycle was entered.
type memo struct {
	index     hashIndex
	answers   []answer // the home file's expressions by ExprID, then the index's
	reserved  int
	depth     uint32
	shallow   uint32 // the least depth of an open question that was met again
	forgotten int
}

type answer struct {
	value
	state answerState
	as    role
}

type answerState uint8

const (
	unasked answerState = iota
	open                // value.id is the question's depth
	answered
)

func (m *memo) reset(exprs int) {
	m.index.reset()
	m.answers = append(m.answers[:0], make([]answer, exprs)...)
	m.reserved, m.depth, m.shallow, m.forgotten = exprs, 0, math.MaxUint32, 0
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
		m.shallow = min(m.shallow, a.id)
		return none
	case m.depth == maxDepth:
		m.shallow = 0
		return none
	}
	m.depth++
	a.state, a.id = open, m.depth
	outer := m.shallow
	m.shallow = math.MaxUint32
	v := compute()
	a = &m.answers[place]
	if m.shallow < m.depth && m.forgotten < maxForgotten {
		m.forgotten++
		a.state, m.shallow = unasked, min(outer, m.shallow)
	} else {
		a.state, a.value, m.shallow = answered, v, outer
	}
	m.depth--
	return v
}
