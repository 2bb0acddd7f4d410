package cypher

import (
	"errors"
	"strconv"
	"strings"
)

// atom reads an expression that has no operator at its top.
func (p *parser) atom() *expr {
	t := p.peek()
	literal := func(value Value) *expr { return p.node(t.pos, &expr{kind: exprLiteral, value: value}) }
	switch {
	case t.kind == tokenInteger:
		return literal(p.integer(""))
	case t.kind == tokenFloat:
		return literal(p.float())
	case t.kind == tokenString:
		p.next++
		return literal(t.text)
	case p.accept("NULL"):
		return literal(nil)
	case p.accept("TRUE"):
		return literal(true)
	case p.accept("FALSE"):
		return literal(false)
	case p.accept("$"):
		return p.node(t.pos, &expr{kind: exprParameter, name: p.parameterName()})
	case p.isPatternAt(p.next):
		first := p.next
		return p.subquery(first, exprPattern, "exists", queryOf(&matchClause{patterns: []*pattern{p.pattern()}}))
	case p.accept("("):
		e := p.expr()
		p.expect(")")
		return e
	case p.at("["):
		return p.bracketed()
	case p.at("{"):
		return p.mapLiteral()
	case p.accept("CASE"):
		return p.node(t.pos, p.caseBranches())
	case !p.isName(p.next) || p.atAny("MATCH", "RETURN", "WHERE", "WITH", "UNWIND", "AND", "OR", "AS", "WHEN", "THEN"):
		panic(p.expected("an expression"))
	}
	return p.named()
}

func (p *parser) integer(sign string) int64 {
	t := p.peek()
	p.next++
	base := 10
	if strings.HasPrefix(t.text, "0x") || strings.HasPrefix(t.text, "0o") {
		base = 0
	}
	n, err := strconv.ParseInt(sign+t.text, base, 64)
	checkNumber(t, err)
	return n
}

func (p *parser) float() float64 {
	t := p.peek()
	p.next++
	f, err := strconv.ParseFloat(t.text, 64)
	checkNumber(t, err)
	return f
}

func checkNumber(t *token, err error) {
	if errors.Is(err, strconv.ErrRange) {
		panic(errorAt(t.pos, "%s does not fit in 64 bits", excerpt(t.text)))
	}
	if err != nil {
		panic(errorAt(t.pos, "%s is not a number", excerpt(t.text)))
	}
}

func (p *parser) parameterName() string {
	if t := p.peek(); t.kind == tokenInteger {
		p.next++
		return t.text
	}
	return p.name("a parameter's name").name
}

// named reads what starts with a name: a subquery, a call or a variable.
func (p *parser) named() *expr {
	first, pos := p.next, p.peek().pos
	if p.atAny("EXISTS", "COUNT", "COLLECT") && p.isAt(first+1, "{") {
		return p.bracedSubquery()
	}
	name := p.name("a name").name
	if p.accept("(") {
		return p.node(pos, p.call(pos, strings.ToLower(name)))
	}
	variable := p.node(pos, &expr{kind: exprVariable, name: name})
	if p.accept("{") {
		return p.mapProjection(variable)
	}
	return variable
}

func (p *parser) call(pos int, name string) *expr {
	e := &expr{kind: exprCall, name: name}
	switch name {
	case "all", "any", "none", "single":
		e.kind = exprQuantifier
		p.iteration(e)
		p.expect("WHERE")
		e.args = append(e.args, p.expr())
	case "reduce":
		e.kind = exprReduce
		accumulator := p.name("a variable").name
		p.expect("=")
		initial := p.expr()
		p.expect(",")
		p.iteration(e)
		p.expect("|")
		e.names = append(e.names, accumulator)
		e.args = append(e.args, initial, p.expr())
	case "shortestpath", "allshortestpaths":
		panic(errorAt(pos, "a shortest path belongs in MATCH, as in MATCH p = shortestPath((a)-[*]->(b))"))
	default:
		if e.star = name == "count" && p.accept("*"); !e.star {
			e.distinct = p.accept("DISTINCT")
			p.enclosedList(")", func() { e.args = append(e.args, p.expr()) })
			return e
		}
	}
	p.expect(")")
	return e
}

// iteration reads "x IN list" into e.
func (p *parser) iteration(e *expr) {
	e.names = []string{p.name("a variable").name}
	p.expect("IN")
	e.args = []*expr{p.expr()}
}

func (p *parser) caseBranches() *expr {
	e := &expr{kind: exprCase, args: make([]*expr, 2)}
	if !p.at("WHEN") {
		e.args[0] = p.expr()
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		when := p.expr()
		p.expect("THEN")
		e.args = append(e.args, when, p.expr())
	}
	e.args[1] = p.exprAfter("ELSE")
	p.expect("END")
	return e
}

func (p *parser) mapLiteral() *expr {
	pos, e := p.peek().pos, &expr{kind: exprMap}
	p.expect("{")
	p.enclosedList("}", func() {
		e.names = append(e.names, p.name("a key").name)
		p.expect(":")
		e.args = append(e.args, p.expr())
	})
	return p.node(pos, e)
}

// mapProjection reads the rest of n {.name, .*, key: value, variable}.
func (p *parser) mapProjection(subject *expr) *expr {
	e := &expr{kind: exprMap}
	p.enclosedList("}", func() {
		if p.accept(".", "*") {
			e.star = true
			return
		}
		isProperty := p.accept(".")
		key := p.name("a key")
		value := &expr{kind: exprVariable, name: key.name}
		switch {
		case isProperty:
			value.kind, value.args = exprProperty, []*expr{subject}
		case p.accept(":"):
			value = p.expr()
		}
		e.names = append(e.names, key.name)
		e.args = append(e.args, p.node(key.pos, value))
	})
	e.args = append(e.args, subject)
	return p.node(subject.pos, e)
}

// bracketed reads a list, a list comprehension or a pattern comprehension.
func (p *parser) bracketed() *expr {
	first, pos := p.next, p.peek().pos
	bar, comma := p.separators(first)
	outerBar := p.bar
	p.bar = bar
	defer func() { p.bar = outerBar }()
	p.next++

	switch named := p.isName(p.next) && !p.atAny("NULL", "TRUE", "FALSE"); {
	case named && p.isAt(p.next+1, "IN") && !comma:
		e := &expr{kind: exprComprehension}
		p.iteration(e)
		e.args = append(e.args, p.exprAfter("WHERE"), p.exprAfter("|"))
		p.expect("]")
		return p.node(pos, e)
	case bar != 0 && (p.isPatternAt(p.next) || named && p.isAt(p.next+1, "=") && p.isPatternAt(p.next+2)):
		match := p.match(false)
		p.expect("|")
		value := p.expr()
		p.expect("]")
		if value.contains(isAggregate) {
			panic(misplacedAggregate(value))
		}
		result := &projection{returns: true, items: []item{{identifier{"value", value.pos}, value}}}
		return p.subquery(first, exprSubquery, "collect", queryOf(match, result))
	}
	e := &expr{kind: exprList}
	p.enclosedList("]", func() { e.args = append(e.args, p.expr()) })
	return p.node(pos, e)
}

// separators finds the last | directly inside a bracket, and whether a comma is there.
func (p *parser) separators(opener int) (bar int, comma bool) {
	for i := opener + 1; i < p.token(opener).closer; i = max(i, p.token(i).closer) + 1 {
		if p.isAt(i, "|") {
			bar = i
		}
		comma = comma || p.isAt(i, ",")
	}
	return bar, comma
}

func queryOf(clauses ...clause) *query { return &query{parts: [][]clause{clauses}} }

// bracedSubquery reads EXISTS, COUNT or COLLECT with a query or bare patterns.
func (p *parser) bracedSubquery() *expr {
	first, name := p.next, strings.ToLower(p.peek().text)
	p.next += 2
	var q *query
	if name != "collect" && (p.at("(") || p.isAt(p.next+1, "=")) {
		q = queryOf(p.match(false))
	} else {
		q = p.query(name == "collect")
	}
	p.expect("}")
	return p.subquery(first, exprSubquery, name, q)
}

// subquery wraps a query whose text began at token first.
func (p *parser) subquery(first int, kind exprKind, name string, q *query) *expr {
	e := p.node(p.token(first).pos, &expr{kind: kind, name: name, query: q})
	e.value = p.text[e.pos:e.end]
	for i := first; i < p.next; i++ {
		if p.isName(i) {
			e.names = append(e.names, p.token(i).text)
		}
	}
	return e
}
