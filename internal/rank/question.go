package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

const (
	maxQuestionBytes = 256 << 10
	// A question of more words than this is a report with a title, not a phrase.
	maxShortWords = 36
	maxTitleWords = 28
)

// shape is the form of a question, on which the worth of each signal depends.
type shape uint8

const (
	short   shape = iota
	oneName       // a name or a path
	long          // an issue, a stack trace or a log
)

// question is what the text of a query says, whatever the tree.
type question struct {
	text  string
	shape shape
	// words holds each term once, the weightiest first.
	words []word
	// title is the parts of the first line in order, or of all of a question that is not long.
	title []part
	// sequence is every term in order, fillers too.
	sequence []token
	names    []name
	paths    []pathMention
	// numbers are those that stand alone in the title.
	numbers []string
	// asksFor is the roles of file that the title asks for by name.
	asksFor role

	meaning, titleMeaning vectors.Direction
}

// word is a term of the question.
type word struct {
	part
	uses             int
	inTitle, inProse bool
	// lead is one for the first word, and falls from there.
	lead float32
	// weight is how much the question dwells on it; telling, how much such a word says in general.
	weight, telling float32

	// The rest is set once the word is looked up in a tree.
	list     int
	variants []variant
	// rarity is the term's inverse document frequency among declarations.
	rarity float32
	// rareShare and decisiveShare each sum to one over the words that gather support.
	rareShare, decisiveShare float32
}

func (w *word) mass() float32 { return w.weight * w.rarity }

func parse(text string, l *lexicon) *question {
	text = strings.TrimSpace(text[:min(len(text), maxQuestionBytes)])
	q := &question{text: text, shape: shapeOf(text)}
	titleEnd := len(text)
	if q.shape == long {
		q.text = withoutTemplate(text)
		titleEnd = endOfTitle(q.text)
	}
	places := map[uint32]int{}
	offset := 0
	for line := range strings.Lines(q.text) {
		prose := q.shape == long && isProse(line)
		for at, written := range terms.Words(line) {
			for _, p := range l.partsOf(written) {
				q.add(p, offset+at < titleEnd, prose, places)
			}
		}
		offset += len(line)
	}
	q.weigh()
	for _, p := range q.title {
		q.asksFor |= roleNamed(p.spelling)
	}
	q.numbers = numbersIn(q.text[:titleEnd])
	q.names, q.paths = namesIn(q.text, titleEnd, q.shape), pathsIn(q.text)
	return q
}

func (q *question) add(p part, inTitle, inProse bool, places map[uint32]int) {
	q.sequence = append(q.sequence, p.token)
	if inTitle {
		q.title = append(q.title, p)
	}
	place, known := places[p.hash]
	if !known {
		place, places[p.hash] = len(q.words), len(q.words)
		q.words = append(q.words, word{part: p, inTitle: inTitle})
	}
	w := &q.words[place]
	w.uses, w.inProse = w.uses+1, w.inProse || inProse || inTitle
}

// isProse tells a sentence from code and logs by its share of fillers.
func isProse(line string) bool {
	words, fillers := 0, 0
	for _, written := range terms.Words(line) {
		if words++; isFiller(written) {
			fillers++
		}
	}
	return fillers >= 2 && 6*fillers >= words
}

func shapeOf(text string) shape {
	words := 0
	for range terms.Words(text) {
		words++
	}
	switch {
	case words > maxShortWords || words > 8 && strings.Contains(text, "\n"):
		return long
	case !strings.ContainsAny(text, " \t\n"):
		return oneName
	}
	return short
}

// withoutTemplate drops the comments of an issue form, which the reporter did not write.
func withoutTemplate(text string) string {
	var kept strings.Builder
	for rest := text; ; {
		before, inside, _ := strings.Cut(rest, "<!--")
		_, after, closed := strings.Cut(inside, "-->")
		if !closed {
			kept.WriteString(rest)
			return cmp.Or(strings.TrimSpace(kept.String()), text)
		}
		kept.WriteString(before)
		rest = after
	}
}

func endOfTitle(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	words := 0
	for at := range terms.Words(line) {
		if words++; words > maxTitleWords {
			return at
		}
	}
	return len(line)
}

// weigh drops the fillers, unless they are all there is, and orders the other words.
func (q *question) weigh() {
	filler := func(w word) bool { return isFiller(w.spelling) }
	if q.shape != oneName && slices.ContainsFunc(q.words, func(w word) bool { return !filler(w) }) {
		q.words = slices.DeleteFunc(q.words, filler)
	}
	for i := range q.words {
		w := &q.words[i]
		w.weight, w.telling, w.lead = 1, w.vector.Weight(), 1/(1+float32(i)/1.5)
		if q.shape == long {
			w.weight = 0.25 + 0.35*float32(math.Log(float64(w.uses))) + flag(w.inTitle) + 0.25*flag(w.inProse)
			w.lead = 1 / (1 + float32(i)/15)
		}
		if w.term[0] <= '9' { // a number is more often a value in a message than a word of the code
			w.weight, w.telling = w.weight*0.6, 0.3
		}
	}
	slices.SortStableFunc(q.words, func(a, b word) int { return cmp.Compare(b.weight*b.telling, a.weight*a.telling) })

	var all, title vectors.Sum
	for i := range q.words[:min(len(q.words), maxWords)] {
		if all.Add(q.words[i].vector); q.words[i].inTitle {
			title.Add(q.words[i].vector)
		}
	}
	q.meaning, q.titleMeaning = all.Direction(), title.Direction()
}

func roleNamed(spelling string) role {
	switch spelling {
	case "test", "tests", "tested", "fixture", "fixtures", "unittest":
		return test
	case "docs", "documentation", "documented", "readme", "changelog", "guide":
		return docs
	case "example", "examples", "demo", "benchmark", "benchmarks":
		return example
	case "dockerfile", "makefile", "yaml", "toml", "workflow", "ci", "manifest", "dependencies":
		return config
	}
	return 0
}

func flag(yes bool) float32 {
	if yes {
		return 1
	}
	return 0
}

func log1p[N int | int64 | float32](n N) float32 { return float32(math.Log1p(float64(n))) }
