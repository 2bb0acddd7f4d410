package token

// candidate is a rule with what can turn it down at a glance: a bit for each
// second byte that its first token may have, and for each first byte of the next token.
type candidate struct {
	second, next uint32
	rule         *rule
}

const anyByte = 1<<32 - 1

// byteBit is the same for both cases of a letter.
func byteBit(c byte) uint32 { return 1 << (c % 32) }

// indexRules files the rules by a token's first byte, and by whether it starts a statement.
func (c *Compiled) indexRules() {
	for _, r := range c.rules {
		entry := r.asCandidate()
		for first := range c.rulesAt[0] {
			if !r.mayStartWith(byte(first), c.Caseless) {
				continue
			}
			if c.rulesAt[1][first] = append(c.rulesAt[1][first], entry); !r.anchored {
				c.rulesAt[0][first] = append(c.rulesAt[0][first], entry)
			}
		}
	}
	for _, start := range c.starts {
		c.startLengths[start[0]%32] |= 1 << (len(start) % 32)
	}
}

func (r *rule) asCandidate() candidate {
	entry := candidate{second: bytesAt(r.pattern, 1), next: anyByte, rule: r}
	for i, e := range r.pattern {
		op := e.atoms[0].op
		if e.ahead || len(e.atoms) == 1 && op <= atCut {
			continue
		}
		if len(e.atoms) == 1 && !e.optional && (op == aName || op == aWord || op == aPath || op == aNumber) {
			entry.next = bytesAt(r.pattern[i+1:], 0)
		}
		break
	}
	return entry
}

// bytesAt returns the bytes that may stand at an offset from the first token that a pattern matches.
func bytesAt(pattern []element, offset int) (bits uint32) {
	for _, e := range pattern {
		if e.negated {
			continue
		}
		goesOn := e.optional
		for _, a := range e.atoms {
			switch {
			case a.op <= atCut:
				goesOn = true
			case a.op == aLiteral && len(a.text) > offset, a.op == aGroup && offset == 0:
				bits |= byteBit(a.text[offset])
			default:
				return anyByte
			}
		}
		if !goesOn {
			return bits
		}
	}
	return anyByte
}

// ruleAt returns the first rule that matches at the cursor, or nil.
func (w *walker) ruleAt() *rule {
	src, t, after := w.b.Source, &w.t[w.i], &w.t[w.i+1]
	candidates := w.row.rulesAt[1][src[t.start]]
	if len(candidates) > 0 && !w.startsStatement(w.first()) {
		candidates = w.row.rulesAt[0][src[t.start]]
	}
	if len(candidates) == 0 {
		return nil
	}
	second, next := uint32(anyByte), uint32(anyByte)
	if int(after.start) < len(src) && int(t.start)+1 < len(src) {
		if second = byteBit(src[t.start+1]); after.kind != '.' { // a path may go on
			next = byteBit(src[after.start])
		}
	}
	for _, c := range candidates {
		if c.second&second != 0 && c.next&next != 0 && w.applies(c.rule) && w.matches(c.rule) {
			return c.rule
		}
	}
	return nil
}

func (w *walker) startsStatement(i int) bool {
	if w.t[i].breaks > 0 && !w.row.sentences || i == 1 {
		return true
	}
	before := &w.t[i-1]
	return before.end > before.start && (w.row.sentences && before.kind == ';' ||
		w.row.startLengths[w.b.Source[before.start]%32]&(1<<((before.end-before.start)%32)) != 0 && w.isOneOf(i-1, w.row.starts))
}
