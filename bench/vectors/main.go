// Command vectors gathers what train.py learns Goshawk's term vectors from.
//
//	go run ./vectors OUT WORDNET REPOSITORY...
//
// WORDNET is the folder of WordNet 3.0's data files. In OUT it writes words.tsv
// (each term worth a vector, with its usual spelling) and three files of pairs:
// comments.tsv, commits.tsv and senses.tsv. A pair is its source's number and the
// terms of two texts that mean the same. The shipped table comes from the repositories in sources.tsv.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/bits"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/lang"
	"goshawk/internal/source"
	"goshawk/internal/terms"
)

const (
	vocabularySize  = 26000
	pairsPerRepo    = 50000
	maxCommentTerms = 32
	maxCodeTerms    = 64
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: vectors OUT WORDNET REPOSITORY...")
	}
	c := corpus{stems: map[string]*spelling{}, said: map[string]bool{}}
	roots := os.Args[3:]
	for number, root := range roots {
		if err := errors.Join(c.addRepository(number, root), c.addCommits(number, root)); err != nil {
			log.Fatal(err)
		}
	}
	if err := c.addSenses(len(roots), os.Args[2]); err != nil {
		log.Fatal(err)
	}
	for name, data := range map[string][]byte{"words.tsv": c.vocabulary(),
		"comments.tsv": c.comments.Bytes(), "commits.tsv": c.commits.Bytes(), "senses.tsv": c.senses.Bytes()} {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), data, 0o600); err != nil {
			log.Fatal(err)
		}
	}
}

// spelling is one way of writing a term.
type spelling struct {
	text, term   string
	uses         int
	repositories uint64 // a bit for each
}

type corpus struct {
	stems    map[string]*spelling
	said     map[string]bool // copied comments count once
	splitter terms.Splitter

	comments, commits, senses bytes.Buffer
}

func (c *corpus) addRepository(number int, root string) (err error) {
	tree, err := source.OpenFolder(root, source.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tree.Close()) }()
	listing, err := tree.List(context.Background())
	if err != nil {
		return err
	}
	var lines []string
	for _, entry := range listing.Entries {
		role := source.RoleOf(entry.Path)
		category := lang.Detector{}.Detect(entry.Path, nil).Category
		if role.Has(source.Test|source.Vendored|source.Generated) || category != lang.Code && !role.Has(source.Docs) {
			continue
		}
		text, err := tree.Read(entry.Path, nil)
		if err != nil {
			return err
		}
		if role.Has(source.Docs) {
			c.termsOf(string(text.Bytes), number, 0) // prose adds to the vocabulary
			continue
		}
		name := strings.TrimSuffix(path.Base(entry.Path), path.Ext(entry.Path))
		for _, p := range pairsOf(string(text.Bytes)) {
			comment := c.termsOf(p.sentence, number, maxCommentTerms)
			code := c.termsOf(name+" "+p.described, number, maxCodeTerms)
			if said := strings.Join(comment, " "); len(comment) >= 4 && len(code) >= 5 && !c.said[said] {
				c.said[said] = true
				lines = append(lines, row(number, comment, code))
			}
		}
	}
	kept := min(len(lines), pairsPerRepo)
	for i := range kept {
		c.comments.WriteString(lines[i*len(lines)/kept])
	}
	log.Printf("%s: %d pairs", root, kept)
	return nil
}

// termsOf counts a text's spellings and returns its first distinct terms.
func (c *corpus) termsOf(text string, repository, limit int) []string {
	var found []string
	for _, word := range terms.Words(text) {
		parts, _ := c.splitter.Parts(word)
		for _, part := range parts {
			s := c.stems[string(part)]
			if s == nil {
				s = &spelling{text: string(part), term: terms.Stem(string(part))}
				c.stems[s.text] = s
			}
			s.uses++
			s.repositories |= 1 << repository
			if len(found) < limit && !slices.Contains(found, s.term) {
				found = append(found, s.term)
			}
		}
	}
	return found
}

// vocabulary lists, sorted, the terms of letters that the most repositories use.
func (c *corpus) vocabulary() []byte {
	byTerm := map[string]*spelling{}
	for _, s := range slices.SortedFunc(maps.Values(c.stems), moreUsed) {
		if usual := byTerm[s.term]; usual != nil {
			usual.uses, usual.repositories = usual.uses+s.uses, usual.repositories|s.repositories
		} else if strings.Trim(s.term, "abcdefghijklmnopqrstuvwxyz") == "" {
			byTerm[s.term] = s
		}
	}
	// Most rare terms of two or three letters are scraps of encoded data.
	maps.DeleteFunc(byTerm, func(_ string, s *spelling) bool { return len(s.text) <= 3 && s.uses < 100 })
	all := slices.SortedFunc(maps.Values(byTerm), func(a, b *spelling) int {
		return cmp.Or(cmp.Compare(b.spread(), a.spread()), moreUsed(a, b))
	})
	all = all[:min(len(all), vocabularySize)]
	slices.SortFunc(all, func(a, b *spelling) int { return cmp.Compare(a.term, b.term) })
	var out []byte
	for _, s := range all {
		out = fmt.Appendf(out, "%s\t%s\n", s.term, s.text)
	}
	return out
}

func (s *spelling) spread() int { return bits.OnesCount64(s.repositories) }

func moreUsed(a, b *spelling) int {
	return cmp.Or(cmp.Compare(b.uses, a.uses), cmp.Compare(a.text, b.text))
}
