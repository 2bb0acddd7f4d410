package rank

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/rank/vectors"
	"goshawk/internal/terms"
)

const (
	// maxProfileTerms bounds how much of one declaration is read.
	maxProfileTerms = 8000
	maxLineBytes    = 400
	// headTerms is about a doc comment's first sentence.
	headTerms = 16
	// maxKeptBytes bounds the profiles that a tree keeps.
	maxKeptBytes = 48 << 20
)

// profile is a declaration's own text, read once for all questions.
type profile struct {
	tokens []token
	lines  []line
	// head is its name, its container's and the opening of its doc comment.
	head []token
	// named is how many of the head's tokens are names.
	named int
	name  spelling

	headMeaning, textMeaning, gistMeaning vectors.Direction
	phrases                               []phrase

	decl            facts.Decl
	callers         []index.Symbol // in order
	uses, userFiles int
}

// phrase is the terms of a line with those of its file's name, each once.
type phrase struct {
	terms  []vectors.Term
	length float32 // of their sum
}

// line is a line that has terms.
type line struct {
	text   string
	number int32
	end    int32 // of its tokens
	quotes bool
	inDoc  bool
}

func (p *profile) tokensOf(i int) []token {
	if i == 0 {
		return p.tokens[:p.lines[0].end]
	}
	return p.tokens[p.lines[i-1].end:p.lines[i].end]
}

func (t *tree) forget() {
	t.profiles, t.topics, t.termLists = map[index.Symbol]*profile{}, map[index.FileID]*topic{}, map[string]*index.TermList{}
	t.keptBytes = 0
}

// kept returns a value from one of the tree's caches, making it if need be.
func kept[K comparable, V any](t *tree, cache *map[K]*V, key K, build func() (value *V, bytes int)) *V {
	t.mu.Lock()
	value := (*cache)[key]
	t.mu.Unlock()
	if value != nil {
		return value
	}
	value, bytes := build()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.keptBytes > maxKeptBytes {
		t.forget()
	}
	(*cache)[key] = value
	t.keptBytes += bytes
	return value
}

const directionBytes = 4 * len(vectors.Direction{})

func (s *search) profileOf(symbol index.Symbol) *profile {
	return kept(s.tree, &s.profiles, symbol, func() (*profile, int) {
		text, outline := terms.View(s.textOf(symbol.File)), s.Outline(symbol.File)
		d, p := &outline.Decls[symbol.Decl], new(profile)
		p.tokens, p.lines = s.tokens[:0], s.lines[:0]
		size := 3 * directionBytes
		at, number := d.Start, int32(d.StartLine)
		for from, to := range outline.Own(symbol.Decl) {
			if len(p.tokens) > maxProfileTerms {
				break
			}
			number += int32(strings.Count(text[min(at, from):from], "\n") - strings.Count(text[from:max(at, from)], "\n"))
			at = from
			size += 4 * p.add(text[from:to], number, &s.lexicon)
		}
		s.tokens, s.lines = p.tokens, p.lines
		p.tokens, p.lines = slices.Clone(p.tokens), slices.Clone(p.lines)
		p.markDoc(text, d)

		p.head = s.lexicon.appendTokens(nil, outline.Text(d.Name)+" "+outline.ParentClass(symbol.Decl))
		p.named, p.name = len(p.head), s.lexicon.spellingOf(outline.Text(d.Name))
		p.head = s.lexicon.appendTokens(p.head, text[d.DocStart:min(d.DocEnd, d.DocStart+maxLineBytes)])
		p.head = p.head[:min(len(p.head), p.named+headTerms)]
		p.findMeanings(s.nameOf(symbol.File))
		p.decl = *d
		s.noteCallers(p, symbol)
		return p, size
	})
}

func (p *profile) findMeanings(file *fileName) {
	p.headMeaning, p.textMeaning = meaningOf(p.head, file.stem), meaningOf(p.head, file.stem, p.tokens)
	var gist vectors.Sum
	for _, t := range slices.Concat(p.head[:p.named], p.head, file.stem, file.stem, file.folder) {
		gist.Add(t.vector)
	}
	addOnce(&gist, p.tokens)
	p.gistMeaning = gist.Direction()

	const maxLines, minTokens, maxTerms = 60, 4, 40
	for i := range p.lines[:min(len(p.lines), maxLines)] {
		if len(p.tokensOf(i)) < minTokens {
			continue
		}
		var sum vectors.Sum
		found := make([]vectors.Term, 0, min(len(file.stem)+len(p.tokensOf(i)), maxTerms))
		for _, tokens := range [...][]token{file.stem, p.tokensOf(i)} {
			for _, t := range tokens {
				if t.vector != 0 && len(found) < maxTerms && !slices.Contains(found, t.vector) {
					found = append(found, t.vector)
					sum.Add(t.vector)
				}
			}
		}
		p.phrases = append(p.phrases, phrase{found, 1 + sum.Length()})
	}
}

// markDoc marks the lines of a docstring, which unlike a doc comment lies inside its declaration.
func (p *profile) markDoc(text string, d *facts.Decl) {
	if d.DocStart <= d.Start {
		return
	}
	first := int32(d.StartLine) + int32(strings.Count(text[d.Start:d.DocStart], "\n"))
	last := first + int32(strings.Count(text[d.DocStart:d.DocEnd], "\n"))
	for i := range p.lines {
		p.lines[i].inDoc = p.lines[i].number >= first && p.lines[i].number <= last
	}
}

// add reads a stretch of text that starts in a numbered line, and returns the bytes that it keeps.
func (p *profile) add(text string, number int32, l *lexicon) (size int) {
	for row := range strings.Lines(text) {
		before := len(p.tokens)
		if before > maxProfileTerms {
			break
		}
		row = strings.TrimSpace(row)
		if p.tokens = l.appendTokens(p.tokens, row[:min(len(row), 16*maxLineBytes)]); len(p.tokens) > before {
			row = strings.Clone(row[:min(len(row), maxLineBytes)])
			p.lines = append(p.lines, line{row, number, int32(len(p.tokens)), strings.ContainsAny(row, "\"'`"), false})
			size += len(row)
		}
		number++
	}
	return size
}

// topic is what a file is about, and how much it is used.
type topic struct {
	// meaning is that of its name and of those of its declarations.
	meaning vectors.Direction
	users   int
}

func (s *search) topicOf(file index.FileID) *topic {
	return kept(s.tree, &s.topics, file, func() (*topic, int) {
		const maxTerms = 300
		outline := s.Outline(file)
		tokens := s.tokens[:0]
		for i := 1; i < len(outline.Decls) && len(tokens) < maxTerms; i++ {
			if d := &outline.Decls[i]; d.Kind != facts.Field {
				tokens = s.lexicon.appendTokens(tokens, outline.Text(d.Name))
			}
		}
		s.tokens = tokens
		return &topic{meaningOf(s.nameOf(file).stem, tokens), s.usersOf(file)}, directionBytes
	})
}

// textOf reads a file, which checks it against the snapshot. The text is valid until another is read.
func (s *search) textOf(file index.FileID) []byte {
	if s.sourceOf != file {
		s.sourceOf = noFile
		s.source = s.TextInto(file, s.source)
		s.sourceOf, s.checked = file, append(s.checked, file)
	}
	return s.source
}

// check makes sure that a file is still what the snapshot says.
func (s *search) check(file index.FileID) {
	for i := range s.readers {
		if slices.Contains(s.readers[i].checked, file) {
			return
		}
	}
	s.textOf(file)
}
