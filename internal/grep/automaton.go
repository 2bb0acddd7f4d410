package grep

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton says whether a line matches, at one look-up for each byte: package regexp has no
// deterministic engine, and takes many times as long. States are made when a line first needs them.
// A line beyond ASCII, or one that needs more states than there is room for, is left to the regexp.
type automaton struct {
	whole   *regexp.Regexp
	program *syntax.Prog
	// moves has a row for each state, and in it an entry for each byte. State 0 starts a line.
	moves   []move
	states  []state
	numbers map[state]move
	size    int // in bytes
}

// move is the offset of the next state's row, or ends the line's scan.
type move int32

const (
	unknown move = -1 - iota
	matched
	failed
	undecided
)

const (
	rowLength = 256
	// lineEnd follows each line, which cannot hold it.
	lineEnd           = '\n'
	maxAutomatonBytes = 2 << 20
)

// state is what matters of the bytes read so far.
type state struct {
	// threads holds the instructions that come next, each as a rune, in order.
	threads string
	// before stands for the last byte: a letter, a space, or -1 at the start.
	before rune
}

func newAutomaton(p *pattern) *automaton {
	a := &automaton{whole: p.whole, program: p.program, numbers: map[state]move{}}
	a.number(state{before: -1})
	return a
}

func (a *automaton) matches(line []byte) bool {
	var at move
	for i := 0; at >= 0; i++ {
		moves := a.moves
		for ; i < len(line) && moves[int(at)+int(line[i])] >= 0; i++ {
			at = moves[int(at)+int(line[i])]
		}
		c := byte(lineEnd)
		if i < len(line) {
			c = line[i]
		}
		entry := int(at) + int(c)
		if at = moves[entry]; at == unknown {
			at = a.step(a.states[entry/rowLength], c)
			a.moves[entry] = at
		}
	}
	return at == matched || at == undecided && a.whole.Match(line)
}

// step works out where a byte leads from a state.
func (a *automaton) step(from state, c byte) move {
	// An instruction's number must pass for a rune.
	const firstSurrogate = 0xd800
	if c >= utf8.RuneSelf || a.size > maxAutomatonBytes || len(a.program.Inst) > firstSurrogate {
		return undecided
	}
	next := rune(c)
	if c == lineEnd {
		next = -1
	}
	holding, seen := syntax.EmptyOpContext(from.before, next), make([]bool, len(a.program.Inst))
	var survivors []rune
	for pending := append([]rune(from.threads), rune(a.program.Start)); len(pending) > 0; {
		at := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[at] {
			continue
		}
		seen[at] = true
		switch instruction := &a.program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, rune(instruction.Out), rune(instruction.Arg))
		case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
			if instruction.Op != syntax.InstEmptyWidth || syntax.EmptyOp(instruction.Arg)&^holding == 0 {
				pending = append(pending, rune(instruction.Out))
			}
		default:
			if instruction.MatchRune(next) {
				survivors = append(survivors, rune(instruction.Out))
			}
		}
	}
	if c == lineEnd || len(survivors) == 0 && a.program.StartCond()&syntax.EmptyBeginText != 0 {
		return failed
	}
	slices.Sort(survivors)
	to := state{threads: string(slices.Compact(survivors)), before: ' '}
	if syntax.IsWordChar(next) {
		to.before = 'a'
	}
	return a.number(to)
}

func (a *automaton) number(s state) move {
	n, known := a.numbers[s]
	if !known {
		n = move(len(a.moves))
		a.numbers[s], a.states = n, append(a.states, s)
		a.moves = append(a.moves, slices.Repeat([]move{unknown}, rowLength)...)
		a.size += 4*rowLength + len(s.threads)
	}
	return n
}
