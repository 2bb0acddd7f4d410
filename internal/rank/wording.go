package rank

// wording finds a question's words, and its pairs of neighbouring terms, in a text.
type wording struct {
	// sieve has a bit for each term, to dismiss most others in one step.
	sieve [64]uint64
	// masses holds the rarity of each term; of a filler, a little.
	masses map[uint32]wordMass
	pairs  map[[2]uint32]int // a number for each
	// pairMass is that of the title's pairs.
	pairMass, titleMass float32
	// seen holds, for each pair and then each word, the mark of the text that last had it.
	seen []int32
	mark int32
}

type wordMass struct {
	rarity, mass float32
	place        int // in seen
	inTitle      bool
	word         wordSet
}

func newWording(q *question) *wording {
	const maxPairs, fillerRarity = 4000, 0.8
	w := &wording{masses: map[uint32]wordMass{}, pairs: map[[2]uint32]int{}, titleMass: q.totals().title, pairMass: 1}
	add := func(hash uint32, mass wordMass) {
		if _, known := w.masses[hash]; !known {
			mass.place = len(w.seen)
			w.masses[hash], w.seen = mass, append(w.seen, 0)
			w.sieve[hash>>6%64] |= 1 << (hash % 64)
		}
	}
	for i := range q.words {
		add(q.words[i].hash, wordMass{rarity: q.words[i].rarity, mass: q.words[i].mass(), inTitle: q.words[i].inTitle, word: 1 << i})
	}
	for i, t := range q.sequence[:min(len(q.sequence), maxPairs)] {
		if add(t.hash, wordMass{rarity: fillerRarity}); i == 0 {
			continue
		}
		pair := [2]uint32{q.sequence[i-1].hash, t.hash}
		if _, known := w.pairs[pair]; !known {
			w.pairs[pair], w.seen = len(w.seen), append(w.seen, 0)
			w.pairMass += flag(i < len(q.title)) * min(w.masses[pair[0]].rarity, w.masses[pair[1]].rarity)
		}
	}
	return w
}

func (w *wording) massOf(t token) (mass wordMass, found bool) {
	if w.sieve[t.hash>>6%64]>>(t.hash%64)&1 != 0 {
		mass, found = w.masses[t.hash]
	}
	return mass, found
}

// isNew reports whether the present text has not had a word or pair yet.
func (w *wording) isNew(place int) bool {
	fresh := w.seen[place] != w.mark
	w.seen[place] = w.mark
	return fresh
}

// cover returns the mass of the question's words in some tokens: of all, and of the title's.
func (w *wording) cover(tokens []token) (all, title float32) {
	w.mark++
	for _, t := range tokens {
		if mass, found := w.massOf(t); found && w.isNew(mass.place) {
			all, title = all+mass.mass, title+mass.mass*flag(mass.inTitle)
		}
	}
	return all, title
}

// echo is how much of a text follows the question word for word.
type echo struct {
	pairs float32 // the mass of the distinct pairs that they share
	run   float32 // that of the weightiest unbroken run
	terms int     // how many of the text's terms are in a shared pair
	words wordSet // the question's words that are
}

// wordSet has a bit for each of a question's words.
type wordSet uint64

func (w *wording) echo(tokens []token) (e echo) {
	w.mark++
	var run float32
	var previous wordMass
	var follows bool
	for i, t := range tokens {
		mass, found := w.massOf(t)
		place, paired := 0, false
		if found && follows {
			place, paired = w.pairs[[2]uint32{tokens[i-1].hash, t.hash}]
		}
		if paired {
			worth := min(previous.rarity, mass.rarity)
			e.terms += 1 + int(flag(run == 0))
			e.words |= previous.word | mass.word
			run += worth
			e.run = max(e.run, run)
			e.pairs += worth * flag(w.isNew(place))
		} else {
			run = 0
		}
		previous, follows = mass, found
	}
	return e
}

// message says how surely a line holds the format of a message that the question quotes. A
// format's verbs give no terms, so its words pair up with those of the message but for the values.
func (w *wording) message(tokens []token) float32 {
	const minTerms = 3
	if e := w.echo(tokens); e.terms >= minTerms {
		return log1p(e.pairs) * float32(e.terms) / float32(len(tokens)+1)
	}
	return 0
}
