package cypher

import "math"

// unbounded is the greatest length of a pattern such as [*].
const unbounded = math.MaxInt32

func (p *parser) pattern() *pattern {
	pt := &pattern{identifier: identifier{pos: p.peek().pos}}
	if p.isName(p.next) && p.isAt(p.next+1, "=") {
		pt.identifier = p.name("a variable")
		p.next++
	}
	switch {
	case p.accept("shortestPath", "("):
		pt.search = oneShortest
	case p.accept("allShortestPaths", "("):
		pt.search = allShortest
	}
	pt.nodes = append(pt.nodes, p.nodePattern())
	for p.atAny("-", "<") && p.isEdgeAt(p.next) {
		pt.edges = append(pt.edges, p.edgePattern())
		pt.nodes = append(pt.nodes, p.nodePattern())
	}
	if pt.search != everyPath {
		p.expect(")")
	}
	return pt
}

// isEdgeAt tells the start of a relationship from a minus or a less-than sign.
func (p *parser) isEdgeAt(i int) bool {
	if p.isAt(i, "<") {
		i++
	}
	return p.isAt(i, "-", "[") || p.isAt(i, "-", "-") || p.isAt(i, "-", ">")
}

// isPatternAt tells a pattern from an expression in parentheses.
func (p *parser) isPatternAt(i int) bool {
	if !p.isAt(i, "(") || p.token(i).closer == 0 {
		return false
	}
	inside := i + 1
	if p.isName(inside) {
		inside++
	}
	isNode := p.isAt(inside, ")") || p.isAt(inside, ":") || p.isAt(inside, "{")
	after := p.token(i).closer + 1
	return isNode && p.isEdgeAt(after) && !p.isNegationAt(after)
}

// isNegationAt recognises the arithmetic in (a)--1.
func (p *parser) isNegationAt(i int) bool {
	return p.isAt(i, "-", "-") && !p.isAt(i+2, "(") && !p.isAt(i+2, ">")
}

func (p *parser) optionalName() identifier {
	if p.isName(p.next) {
		return p.name("a variable")
	}
	return anonymousAt(p.peek().pos)
}

func (p *parser) nodePattern() *nodePattern {
	p.expect("(")
	n := &nodePattern{identifier: p.optionalName(), labels: p.labelTest(), properties: p.patternProperties()}
	p.expect(")")
	return n
}

func (p *parser) labelTest() labelTest {
	var test labelTest
	for p.accept(":") {
		test = append(test, p.alternatives("a label"))
	}
	return test
}

func (p *parser) alternatives(what string) []string {
	names := []string{p.name(what).name}
	for p.next != p.bar && p.accept("|") {
		p.accept(":")
		names = append(names, p.name(what).name)
	}
	return names
}

func (p *parser) patternProperties() *expr {
	if p.at("$") {
		panic(errorAt(p.peek().pos, "a parameter cannot stand for all the properties in a pattern: write {name: $name}"))
	}
	if !p.at("{") {
		return nil
	}
	return p.mapLiteral()
}

func (p *parser) edgePattern() *edgePattern {
	e := &edgePattern{identifier: anonymousAt(p.peek().pos), direction: either, min: 1, max: 1}
	left := p.accept("<")
	p.expect("-")
	if p.accept("[") {
		e.identifier = p.optionalName()
		if p.accept(":") {
			e.types = p.alternatives("a relationship type")
		}
		if e.repeated = p.accept("*"); e.repeated {
			e.min, e.max = p.lengthRange()
		}
		e.properties = p.patternProperties()
		p.expect("]")
	}
	p.expect("-")
	switch right := p.accept(">"); {
	case right && !left:
		e.direction = Outgoing
	case left && !right:
		e.direction = Incoming
	}
	return e
}

func (p *parser) lengthRange() (least, most int) {
	bound := func(otherwise int) int {
		if p.peek().kind != tokenInteger {
			return otherwise
		}
		return int(min(p.integer(""), unbounded))
	}
	exact := p.peek().kind == tokenInteger
	least = bound(1)
	switch {
	case p.accept(".."):
		return least, bound(unbounded)
	case exact:
		return least, least
	}
	return least, unbounded
}
