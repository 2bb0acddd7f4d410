package lang

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/lang/token"
)

// described returns the languages that rows of plain text describe.
func described() (languages []*Language) {
	for _, r := range token.Rows() {
		if r.Name[0] != '_' {
			languages = append(languages, fromRow(r))
		}
	}
	return languages
}

// fromRow reads only what tells a language's files. The rules wait for the first such file.
func fromRow(r token.Row) *Language {
	category := map[string]Category{"docs": Docs, "data": Data, "translations": Data, "build": Build}[r.Setting("category")]
	l := row(category, r.Name, r.Setting("files"), nil)
	l.claims, l.HoldsTranslations = r.Setting("claims"), r.Setting("category") == "translations"
	l.compiled = sync.OnceValue(func() *token.Compiled {
		compiled, err := r.Compile()
		if err != nil {
			panic(fmt.Sprintf("the row of %s: %v", r.Name, err)) // a user's row was checked by Define
		}
		return compiled
	})
	l.read = func(b *facts.Builder) { l.compiled().Read(b) }
	return l
}

// Profile returns what a language's row says of it. It is not ok if the language has a reader of its own, or none.
func (l *Language) Profile() (profile token.Profile, ok bool) {
	if l.compiled == nil {
		return profile, false
	}
	return l.compiled().Profile, true
}

// Depth says what is found in the language's files, all of which are searchable.
func (l *Language) Depth() string {
	p, ok := l.Profile()
	isServed := served[l.ID] != nil
	if !ok && l.read != nil && !isServed {
		whole := l.Category == Code || l.embedded != nil
		p = token.Profile{Declarations: whole, Imports: whole, Calls: whole, Sections: !whole}
	}
	linked := !ok || len(p.Link) > 0
	var found []string
	for i, has := range [...]bool{p.Declarations, p.Sections && !p.Declarations, p.Imports && linked, p.Calls && linked || isServed} {
		if has {
			found = append(found, [...]string{"declarations", "sections", "imports", "calls"}[i])
		}
	}
	if found == nil {
		return SearchOnly
	}
	return strings.Join(found, ", ")
}

// SearchOnly is the Depth of a language in which nothing is found by name.
const SearchOnly = "search only"

// defined holds the languages of users' settings, by ID.
var defined sync.Map

// Define makes a language of a user's row. Its ID holds a hash of the row, so
// projects that give one name to different rows never share facts.
func Define(name, text string) (*Language, error) {
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return nil, errors.New(`a language's name holds only lower-case letters, digits and "-"`)
	}
	r := token.Row{Name: name}
	for line := range strings.Lines(text) {
		r.Text += "\n" + strings.Join(strings.Fields(line), " ")
	}
	if _, err := r.Compile(); err != nil {
		return nil, err
	}
	l := fromRow(r)
	if len(l.Marks()) == 0 {
		return nil, errors.New(`expected a line such as "files .ext"`)
	}
	l.ID = fmt.Sprintf("%s@%016x", name, xxh3.HashString(r.Text))
	kept, _ := defined.LoadOrStore(l.ID, l)
	return kept.(*Language), nil
}

// claim is a language's right to the files of some extension that have a telling line.
type claim struct {
	language *Language
	line     func() *regexp.Regexp
}

var claimsByExtension = sync.OnceValue(func() map[string][]claim {
	index := map[string][]claim{}
	for _, l := range All() {
		if extensions, pattern, ok := strings.Cut(l.claims, " "); ok {
			line := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) })
			for extension := range strings.SplitSeq(extensions, ",") {
				index[extension] = append(index[extension], claim{l, line})
			}
		}
	}
	return index
})

// claimant returns the language that the first telling line of a text belongs to, or nil.
func claimant(extension string, text []byte) *Language {
	claims := claimsByExtension()[extension]
	if claims == nil {
		return nil
	}
	for line := range bytes.Lines(head(text, 8<<10)) {
		for _, c := range claims {
			if c.line().Match(bytes.TrimSpace(line)) {
				return c.language
			}
		}
	}
	return nil
}
