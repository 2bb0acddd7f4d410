package cypher

import (
	"slices"
	"strings"
)

// parser is a recursive-descent parser that never backtracks.
type parser struct {
	text   string
	tokens []token
	next   int
	depth  int
	// bar is the index of the | that ends the WHERE of the comprehension being
	// read. Any other | after a label separates alternatives.
	bar int
}

// parse reads a whole statement. It panics with an *Error.
func parse(text string) (q *query, explain bool) {
	if len(text) > maxQueryBytes {
		panic(errorAt(nowhere, "the query is longer than %d KiB; pass long lists as parameters", maxQueryBytes>>10))
	}
	p := &parser{text: text, tokens: tokenize(text)}
	explain = p.accept("EXPLAIN")
	q = p.query(true)
	p.accept(";")
	if p.peek().kind != tokenEnd {
		p.refuseClause()
		panic(p.expected("the end of the query"))
	}
	return q, explain
}

func isWord(word string) func(string) bool {
	return func(text string) bool { return strings.EqualFold(text, word) }
}

func (p *parser) peek() *token { return p.token(p.next) }

func (p *parser) token(i int) *token { return &p.tokens[min(i, len(p.tokens)-1)] }

// isAt reports whether the given keywords and symbols start at token i.
func (p *parser) isAt(i int, texts ...string) bool {
	for n, text := range texts {
		t := p.token(i + n)
		if t.kind != tokenWord && t.kind != tokenSymbol || len(t.text) != len(text) || !strings.EqualFold(t.text, text) {
			return false
		}
	}
	return true
}

func (p *parser) at(texts ...string) bool { return p.isAt(p.next, texts...) }

func (p *parser) atAny(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return p.at(text) })
}

func (p *parser) accept(texts ...string) bool {
	found := p.at(texts...)
	if found {
		p.next += len(texts)
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		panic(p.expected(text))
	}
}

func (p *parser) expected(what string) *Error {
	t := p.peek()
	if t.kind == tokenEnd {
		return errorAt(t.pos, "expected %s, but the query ends", what)
	}
	return errorAt(t.pos, "expected %s, found %q", what, excerpt(p.text[t.pos:t.end]))
}

func (p *parser) isName(i int) bool {
	t := p.token(i)
	return t.kind == tokenWord || t.kind == tokenQuoted
}

func (p *parser) name(what string) identifier {
	if !p.isName(p.next) {
		panic(p.expected(what))
	}
	t := p.peek()
	p.next++
	return identifier{t.text, t.pos}
}

// commaList reads one or more elements.
func (p *parser) commaList(element func()) {
	for element(); p.accept(","); {
		element()
	}
}

// enclosedList reads any number of elements and the bracket that closes them.
func (p *parser) enclosedList(closer string, element func()) {
	if !p.at(closer) {
		p.commaList(element)
	}
	p.expect(closer)
}

func (p *parser) query(mustReturn bool) *query {
	q := &query{parts: [][]clause{p.clauses(mustReturn)}}
	for p.at("UNION") {
		pos := p.peek().pos
		p.next++
		distinct := !p.accept("ALL")
		if len(q.parts) > 1 && distinct != q.distinct {
			panic(errorAt(pos, "UNION and UNION ALL cannot be mixed"))
		}
		q.distinct = distinct
		q.parts = append(q.parts, p.clauses(mustReturn))
	}
	return q
}

func (p *parser) clauses(mustReturn bool) []clause {
	var clauses []clause
	for {
		switch {
		case p.accept("OPTIONAL"):
			p.expect("MATCH")
			clauses = append(clauses, p.match(true))
		case p.accept("MATCH"):
			clauses = append(clauses, p.match(false))
		case p.accept("UNWIND"):
			list := p.expr()
			p.expect("AS")
			clauses = append(clauses, &unwindClause{list, p.name("a variable")})
		case p.accept("WITH"):
			clauses = append(clauses, p.projection(false))
		case p.accept("RETURN"):
			return append(clauses, p.projection(true))
		default:
			p.refuseClause()
			if mustReturn || len(clauses) == 0 {
				panic(p.expected("MATCH, OPTIONAL MATCH, UNWIND, WITH or RETURN"))
			}
			return clauses
		}
	}
}

// refuseClause names the reason when what comes next is a clause that is not run here, or SQL.
func (p *parser) refuseClause() {
	t := p.peek()
	switch {
	case p.atAny("CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "FOREACH", "DROP", "INSERT"):
		panic(errorAt(t.pos, "%s is refused: queries are read-only", strings.ToUpper(t.text)))
	case p.atAny("CALL", "LOAD", "USE", "SHOW", "PROFILE"):
		panic(errorAt(t.pos, "%s is not supported", strings.ToUpper(t.text)))
	case p.atAny("GROUP", "HAVING"):
		panic(errorAt(t.pos, "Cypher groups by the columns that are no aggregates; filter the groups by WITH … WHERE"))
	case p.at("LIKE"):
		panic(errorAt(t.pos, "Cypher has no LIKE: use STARTS WITH, ENDS WITH, CONTAINS or =~"))
	case p.at("OFFSET"):
		panic(errorAt(t.pos, "write SKIP for OFFSET, before LIMIT"))
	}
}

func (p *parser) match(optional bool) *matchClause {
	m := &matchClause{optional: optional}
	p.commaList(func() { m.patterns = append(m.patterns, p.pattern()) })
	m.where = p.exprAfter("WHERE")
	return m
}

// exprAfter reads an optional part that starts with a keyword or symbol.
func (p *parser) exprAfter(opener string) *expr {
	if !p.accept(opener) {
		return nil
	}
	return p.expr()
}

func (p *parser) projection(returns bool) *projection {
	pr := &projection{pos: p.token(p.next - 1).pos, returns: returns}
	pr.distinct = p.accept("DISTINCT")
	pr.star = p.accept("*")
	if !pr.star || p.accept(",") {
		p.commaList(func() { pr.items = append(pr.items, p.item(returns)) })
	}
	if p.accept("ORDER") {
		p.expect("BY")
		p.commaList(func() {
			key := sortKey{value: p.expr(), descending: p.atAny("DESC", "DESCENDING")}
			if key.descending || p.atAny("ASC", "ASCENDING") {
				p.next++
			}
			pr.order = append(pr.order, key)
		})
	}
	pr.skip = p.exprAfter("SKIP")
	pr.limit = p.exprAfter("LIMIT")
	if !returns {
		pr.where = p.exprAfter("WHERE")
	}
	return pr
}

func (p *parser) item(returns bool) item {
	pos := p.peek().pos
	value := p.expr()
	switch {
	case p.accept("AS"):
		return item{p.name("a name"), value}
	case value.kind == exprVariable:
		return item{identifier{value.name, pos}, value}
	case !returns:
		panic(errorAt(pos, "an expression in WITH needs a name: add AS"))
	}
	return item{identifier{p.text[pos:p.token(p.next-1).end], pos}, value}
}
