package token

import (
	"strings"

	"goshawk/internal/facts"
)

// objects is what a Perl file shows of the classes of its values.
type objects struct {
	// slots are the keys of each package's own hash. Each is a variable that holds all that is stored there.
	slots map[slot]facts.ExprID
	// firstParameters may be invocants under another name than $self.
	firstParameters []firstParameter
}

type slot struct {
	pkg facts.DeclID
	key facts.Str
}

type firstParameter struct {
	sub      facts.DeclID
	variable facts.ExprID
}

// slotAt returns the slot of the open sub's package for the key at a token, or zero.
func (p *parser) slotAt(key int) facts.ExprID {
	b, words := p.b, p.wordsOf(key)
	pkg := b.Decls[b.Current()].Parent
	if len(words) != 1 || pkg == 0 || strings.Contains(words[0], "$") {
		return 0
	}
	s := slot{pkg, b.Intern(words[0])}
	if p.objects.slots == nil {
		p.objects.slots = map[slot]facts.ExprID{}
	}
	if p.objects.slots[s] == 0 {
		p.objects.slots[s] = b.Add(facts.Expr{Op: facts.Local})
	}
	return p.objects.slots[s]
}

// isSlot tells a slot from other variables, which have names.
func (p *parser) isSlot(x facts.ExprID) bool {
	return p.b.Exprs[x].Op == facts.Local && p.b.Exprs[x].Name == 0
}

func (p *parser) store(slot, value facts.ExprID) {
	if slot != 0 {
		held := p.b.Either(p.b.Exprs[slot].Y, value)
		p.b.Exprs[slot].Y = held
	}
}

// isInvocant reports whether an expression is $self, by any name that is known to mean it.
func (p *parser) isInvocant(x facts.ExprID) bool {
	e := p.b.Exprs[x]
	return e.Op == facts.Self || e.Op == facts.Local && p.b.Exprs[e.Y].Op == facts.Self
}

// element reads the subscripts after an arrow. Only a key of the invocant has a value.
func (p *parser) element(of facts.ExprID) facts.ExprID {
	key := p.i + 1
	isKey := p.kind() == '{' && p.peek(2) == closer && p.isInvocant(of)
	if p.subscripts(); !isKey || p.i != key+2 {
		return 0
	}
	slot := p.slotAt(key)
	if p.takeAssignment() {
		p.store(slot, p.wholeValue())
	}
	return slot
}

// takeAssignment passes an operator that gives a variable the value after it.
func (p *parser) takeAssignment() bool {
	operator := p.text(p.i)
	found := operator == "=" || operator == "||=" || operator == "//="
	p.i += oneIf(found)
	return found
}

// packageVariable returns the "$Package::name" just passed. The package's own top level declares it by giving it an object or a class.
func (p *parser) packageVariable(at int) facts.ExprID {
	b, text := p.b, p.text(at)
	cut := strings.LastIndex(text, "::")
	pkg, name := text[1:cut], "$"+text[cut+2:]
	if p.text(p.i) == "->" && p.peek(1).isWord() {
		return p.member(p.packageNamed(pkg), b.Intern(name))
	}
	if !b.InFunction() && b.Text(b.Decls[b.Current()].Name) == pkg && p.takeAssignment() {
		if value := p.wholeValue(); b.Exprs[value].Op == facts.Cast || b.Exprs[value].Op == facts.Imported {
			b.Declare(facts.Decl{Name: b.Intern(name), Kind: facts.Variable, Value: value, Start: p.t[at].start, End: p.end()})
		}
	}
	return 0
}

// blessedHash reads the braces that bless is given, whose values fill the package's slots.
func (p *parser) blessedHash() {
	p.inside(func() {
		for ; p.kind() != closer; p.skip() {
			if p.peek(1) == fatArrow {
				slot := p.slotAt(p.i)
				p.i += 2
				p.store(slot, p.perlArgument())
			} else {
				p.perlArgument()
			}
		}
	})
}

// findInvocants takes a sub's first parameter for its invocant if the package is a
// class, and the file neither exports the sub nor calls it as a function.
func (p *parser) findInvocants() {
	b := p.b
	isFunction := make([]bool, b.StringCount())
	for _, e := range b.Exprs {
		if e.Op == facts.Call && b.Exprs[e.X].Op == facts.Name {
			isFunction[b.Exprs[e.X].Name] = true
		}
	}
	for _, export := range b.Exports {
		isFunction[export.Name] = true
	}
	for _, first := range p.objects.firstParameters {
		if sub := &b.Decls[first.sub]; sub.Kind == facts.Function && b.Decls[sub.Parent].Kind == facts.Class && !isFunction[sub.Name] {
			self := b.Add(facts.Expr{Op: facts.Self, X: facts.ExprID(first.sub)})
			sub.Kind, b.Exprs[first.variable].Y = facts.Method, self
		}
	}
}

// isPackageName reports whether a string can only be meant as one.
func isPackageName(text string) bool {
	return strings.Contains(text, "::") && text[0]-'A' < 26 && !strings.HasSuffix(text, ":") && !strings.ContainsAny(text, " $@%.()/\\\n")
}
