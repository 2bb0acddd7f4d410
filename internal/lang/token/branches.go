package token

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/condition"
	"goshawk/internal/terms"
)

// choice is an open #if.
type choice struct {
	depth int // of brackets, where it began
	// first and last are where its first and its latest test begin in the lexer's tests.
	first, last int
	// settled says that a branch left the brackets changed, so that no other can be read as well.
	settled bool
	// taken says that Linux takes an earlier branch, and foreign that it does not compile this one.
	taken, foreign bool
}

// stretch is text under one condition. It lasts until the next.
type stretch struct {
	start    uint32
	from, to uint32 // its condition, in the lexer's conditions
	foreign  bool
}

const (
	// maxCondition bounds a condition's length. Code under a longer one counts as unconditional.
	maxCondition = 400
	// guarding replaces the sign of "#ifndef X" once X is defined within it. The test then says nothing of the build.
	guarding = '='
)

// branch begins a branch of the innermost choice, whose test is at an offset.
func (l *lexer) branch(name string, at int) int {
	c := &l.choices[len(l.choices)-1]
	c.settled = c.settled || c.depth != len(l.stack)
	end := l.wordEnd(l.src, at)
	test := terms.View(l.src[at:end])
	dead := (test == "0" || test == "false") && !hasAt(l.src, l.skipBlanks(end), "|")
	if c.last < len(l.tests) { // the branch before was not taken
		l.tests[c.last] = "+-"[oneIf(l.tests[c.last] == '+')]
	}
	c.last = len(l.tests)
	count := len(l.macroTokens)
	if at = l.lexLine(at); name != "else" {
		l.addTest(name, l.macroTokens[count:len(l.macroTokens)-1])
	}
	l.macroTokens = l.macroTokens[:count]
	holds := condition.Holds(terms.View(l.tests[c.last:]), condition.OnLinux)
	c.foreign = c.taken || holds == condition.Never || len(l.choices) > 1 && l.choices[len(l.choices)-2].foreign
	c.taken = c.taken || holds == condition.Always
	if l.beginStretch(at); !c.settled && !dead {
		return at
	}
	count = len(l.tokens)
	at = l.nested(at, inSkipped)
	l.tokens, l.breaks = l.tokens[:count], 2
	return at
}

// addTest appends a directive's test as a line of a condition.
func (l *lexer) addTest(directive string, tokens []token) {
	text := func(i int) string { return terms.View(l.src[tokens[i].start:tokens[i].end]) }
	sign := len(l.tests)
	l.tests = append(l.tests, "+-"[oneIf(strings.HasSuffix(directive, "ndef"))])
	if strings.HasSuffix(directive, "def") {
		l.tests, tokens = append(l.tests, '@'), tokens[:min(len(tokens), 1)]
	} else if len(tokens) > 2 && text(0) == "!" && text(1) == "defined" && len(tokens) == 3+2*oneIf(tokens[2].kind == '(') {
		l.tests[sign], tokens = '-', tokens[1:]
	}
	for i := 0; i < len(tokens); i++ {
		switch {
		case text(i) != "defined":
			l.tests = append(l.tests, text(i)...)
		case i+3 < len(tokens) && tokens[i+1].kind == '(':
			l.tests = append(append(l.tests, '@'), text(i+2)...)
			i += 3
		default:
			l.tests = append(l.tests, '@')
		}
	}
	l.tests = append(l.tests, '\n')
}

func (l *lexer) endChoice(at int) {
	last := len(l.choices) - 1
	l.tests, l.choices = l.tests[:l.choices[last].first], l.choices[:last]
	l.beginStretch(at)
}

// noteGuard sees whether a macro, which ends at an offset, is the one whose absence the innermost branch tests.
func (l *lexer) noteGuard(macro string, end int) {
	if len(l.choices) == 0 {
		return
	}
	test := l.tests[l.choices[len(l.choices)-1].last:]
	if name, absent := strings.CutPrefix(terms.View(test), "-@"); absent && name[:len(name)-1] == macro {
		test[0] = guarding
		l.beginStretch(end)
	}
}

func (l *lexer) beginStretch(at int) {
	s := stretch{start: uint32(at), from: uint32(len(l.conditions)), foreign: len(l.choices) > 0 && l.choices[len(l.choices)-1].foreign}
	if len(l.tests) <= maxCondition {
		for line := range bytes.Lines(l.tests) {
			if line[0] != guarding {
				l.conditions = append(l.conditions, line...)
			}
		}
	}
	s.to = uint32(len(l.conditions))
	l.stretches = append(l.stretches, s)
}

// noteCondition gives a declaration the condition of the code at an offset.
func (p *parser) noteCondition(d *facts.Decl, offset uint32) {
	i, _ := slices.BinarySearchFunc(p.lexer.stretches, offset+1, func(s stretch, at uint32) int { return cmp.Compare(s.start, at) })
	if i == 0 {
		return
	}
	s := p.lexer.stretches[i-1]
	if d.Condition = p.b.Intern(terms.View(p.lexer.conditions[s.from:s.to])); s.foreign {
		d.Flags |= facts.OtherSystem
	}
}

// conditionalScope returns the scope for names in the open declaration, or zero if it
// is unconditional. Functions under one condition share a scope, and so their expressions.
func (p *parser) conditionalScope() facts.DeclID {
	in := p.b.Current()
	switch d, last := &p.b.Decls[in], &p.b.Decls[p.lastConditional]; {
	case d.Condition == 0 && !d.Flags.Has(facts.OtherSystem):
		return 0
	case d.Condition != 0 && d.Condition == last.Condition:
		return p.lastConditional
	case d.Kind == facts.Function:
		p.lastConditional = in
	}
	return in
}
