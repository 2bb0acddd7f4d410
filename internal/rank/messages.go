package rank

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/terms"
)

// A string that the question quotes is all but the answer. A long one may be quoted loosely, with
// values among its words. A short one could be met by chance, so it must be spelled as it is, and stand apart.

// minLooseTerms is the fewest terms of a string that may be quoted loosely.
const minLooseTerms = 4

// minQuoted is the least share of a question that is taken for a message, the rest being its values.
const minQuoted = 0.3

// exactQuotation is how many loose quotations an exact one is worth: enough to beat a function and a file named for its words.
const exactQuotation = 3

func isQuote(r rune) bool { return r == '"' || r == '\'' || r == '`' }

// literalsIn returns the stretches between a line's quotation marks. Some are the code between two strings.
func literalsIn(line string) []string {
	return strings.FieldsFunc(line[strings.IndexFunc(line, isQuote)+1:], isQuote)
}

// verbatim returns the share of the question that a string in a line says, if
// all of the string's terms stand in the question in their order.
func (s *search) verbatim(line string) (share float32) {
	asked := s.question.sequence
	for _, literal := range literalsIn(line) {
		tokens := s.lexicon.appendTokens(nil, literal)
		said := 0
		for _, t := range asked {
			if said < len(tokens) && tokens[said].hash == t.hash {
				said++
			}
		}
		if part := float32(said) / float32(len(asked)); said >= minLooseTerms && said == len(tokens) && part >= minQuoted {
			share = max(share, part)
		}
	}
	return share
}

// contradicts reports whether a line's string states a number, and the question
// has others instead. Digits give no terms, so "code 0" would pass for "code %d".
func (q *question) contradicts(line string) bool {
	return len(q.numbers) > 0 && slices.ContainsFunc(literalsIn(line), func(literal string) bool {
		return slices.ContainsFunc(numbersIn(literal), func(number string) bool { return !slices.Contains(q.numbers, number) })
	})
}

func numbersIn(text string) (numbers []string) {
	for field := range strings.FieldsSeq(text) {
		if field = strings.TrimRight(field, `.:"`); field != "" && strings.Trim(field, "0123456789") == "" {
			numbers = append(numbers, field)
		}
	}
	return numbers
}

// message is a part of a question that may be a whole string of the code.
type message struct {
	text     string // see plainly
	parts    []string
	inQuotes bool
}

// plainly returns a message in lower case, without the marks and the places for values that end it.
func plainly(text string) string {
	fields := strings.Fields(strings.ToLower(strings.TrimSuffix(text, `\n`)))
	for len(fields) > 0 && strings.ContainsAny(fields[len(fields)-1], "%{") {
		fields = fields[:len(fields)-1]
	}
	return strings.TrimRight(strings.Join(fields, " "), `.:!\`)
}

// messagesIn cuts a question of one line at its quotation marks, and those pieces at their colons, as errors are chained.
func messagesIn(text string, l *lexicon) (found []message) {
	const maxMessages = 8
	if strings.Contains(text, "\n") {
		return nil
	}
	for i, piece := range strings.Split(strings.ReplaceAll(text, "`", `"`), `"`) {
		for _, link := range slices.Compact(append([]string{piece}, strings.Split(piece, ": ")...)) {
			if len(found) == maxMessages {
				return found
			}
			m := message{plainly(link), l.spellingOf(link).parts, i%2 == 1}
			if len(m.parts) > 1 && strings.Contains(m.text, " ") && (link != text || len(m.parts) < minLooseTerms) {
				found = append(found, m)
			}
		}
	}
	return found
}

// resolveMessages finds the declarations that have one of the question's messages as a string.
func (s *search) resolveMessages() {
	for _, m := range messagesIn(s.question.text, &s.lexicon) {
		// Tests and documents have strings that name any topic.
		admits := func(file index.FileID) bool {
			return s.keepsFile(file) && (m.inQuotes || s.roleByName(file)&aside == 0)
		}
		for _, symbol := range s.quoting(m.parts, admits) {
			if at := lineSaying(m, s.profileOf(symbol)); at >= 0 {
				s.saying[symbol], s.certain = at, append(s.certain, symbol)
			}
		}
	}
}

// quoting returns declarations whose strings may have all of some words, unless those are too common.
func (s *search) quoting(spellings []string, admits func(index.FileID) bool) (holders []index.Symbol) {
	const maxPostings, few, many = 20_000, 2, 40
	var rare []string
	for _, spelling := range spellings {
		if term := terms.Stem(spelling); s.termList(term).Len() <= maxPostings {
			rare = append(rare, term)
		}
	}
	slices.SortStableFunc(rare, func(a, b string) int { return cmp.Compare(s.termList(a).Len(), s.termList(b).Len()) })
	for i, term := range rare {
		var left []index.Symbol
		for symbol, counts := range s.Postings(term) {
			if counts.In(index.Quoted) == 0 {
				continue
			}
			if _, held := slices.BinarySearchFunc(holders, symbol, index.CompareSymbols); held || i == 0 {
				left = append(left, symbol)
			}
		}
		slices.SortFunc(left, index.CompareSymbols)
		if holders = left; len(holders) <= few {
			break
		}
	}
	holders = slices.DeleteFunc(holders, func(symbol index.Symbol) bool { return !admits(symbol.File) })
	// One with many strings has the words by chance.
	slices.SortStableFunc(holders, func(a, b index.Symbol) int {
		return cmp.Compare(s.Unit(a).Lengths()[index.Quoted], s.Unit(b).Lengths()[index.Quoted])
	})
	return holders[:min(len(holders), many)]
}

// lineSaying returns the place among a profile's lines of the one with a message, or -1. Two
// or three bare words are more often a topic, so they count only where the code reports something.
func lineSaying(m message, p *profile) int {
	says := func(literal string) bool {
		return plainly(literal) == m.text
	}
	for i, l := range p.lines {
		if !l.quotes || l.inDoc || !slices.ContainsFunc(literalsIn(l.text), says) {
			continue
		}
		if m.inQuotes || len(m.parts) >= minLooseTerms || reports(l.text) || i > 0 && reports(p.lines[i-1].text) {
			return i
		}
	}
	return -1
}

// reports says whether a line looks as if it raised, logged or named a message.
func reports(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"err", "exception", "raise", "throw", "panic", "fatal", "fail", "abort", "bail", "die",
		"expect", "assert", "warn", "info", "debug", "dbg", "log", "print", "msg", "message"},
		func(sign string) bool { return strings.Contains(line, sign) })
}
