package token

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// Row is a language described by plain text, a setting or a rule to a line.
// docs/language-rows.md gives the format.
type Row struct{ Name, Text string }

//go:embed rows/*.rows
var rowFiles embed.FS

// Rows returns the built-in rows. Those whose names start with "_" are only parts of others.
var Rows = sync.OnceValue(func() (rows []Row) {
	files, _ := fs.Glob(rowFiles, "rows/*")
	for _, file := range files {
		text, _ := rowFiles.ReadFile(file) // it is embedded
		for _, row := range strings.Split(terms.View(text), "\n[")[1:] {
			name, rest, _ := strings.Cut(row, "]")
			rows = append(rows, Row{name, rest})
		}
	}
	return rows
})

func findRow(name string) (Row, bool) {
	i := slices.IndexFunc(Rows(), func(r Row) bool { return r.Name == name })
	if i < 0 {
		return Row{}, false
	}
	return Rows()[i], true
}

// Setting returns the rest of the row's own first line that starts with a key.
func (r Row) Setting(key string) string {
	_, rest, _ := strings.Cut(r.Text, "\n"+key+" ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

// Profile is what a row says about its language, apart from how to read it.
type Profile struct {
	// Link holds the words of the "link" setting. A language with none is not linked.
	Link     []string
	Caseless bool
	// These say what the rules can find.
	Declarations, Sections, Imports, Calls bool
}

// Compiled is a row that is ready to read files.
type Compiled struct {
	Profile
	syntax  *syntax
	rules   []*rule
	indexes []*ruleIndex
	roles   [maxSymbols]roles // by symbol
	habits

	brackets, inner                string
	members, operators, keywords   []string
	starts, continues, joins       []string
	private, public, bases, selves []string
	calls, encloses                []string
	patterns, hoists, apart        bool

	// layout, if set, gives columns their meaning.
	layout func(cards)
	// ends are marks that stand for a semicolon.
	ends []string
	// In flowing text a line end ends no statement, and among sentences it starts none.
	flowing, sentences bool
	// numerals says that a name may start with a digit.
	numerals bool
}

// habits are the words of the "calls" and "link" settings that reading asks about.
type habits struct {
	callsBare, callsByParens, callsByBraces, callsByStrings bool
	juxtaposes, hasForms, hasOverloads, hasTables           bool
	passesRoutines                                          bool
}

func (c *Compiled) findHabits() habits {
	calls := func(way string) bool { return slices.Contains(c.calls, way) }
	return habits{
		callsBare: calls("bare"), callsByParens: calls("parens"), callsByBraces: calls("braces"), callsByStrings: calls("strings"),
		juxtaposes: calls("juxtaposed"), hasForms: calls("forms"),
		hasOverloads: slices.Contains(c.Link, "overloads"), hasTables: slices.Contains(c.Link, "tables"),
		passesRoutines: slices.Contains(c.Link, "values"),
	}
}

// Read adds the facts of the builder's text.
func (c *Compiled) Read(b *facts.Builder) {
	if c.layout != nil {
		c.readCards(b)
	} else {
		c.syntax.read(b)
	}
}

// Limits on a row, which a project that is not trusted may supply.
const (
	maxRowLines = 200
	maxRowWords = 200  // in a line, and keywords in all
	maxTerms    = 2000 // fewer than maxSymbols
	maxLikeness = 8    // rows that are like one another, in a chain
)

const (
	branchWords    = "if elif elsif elseif while for foreach unless until catch"
	plainWords     = "return else then do switch"
	usualOperators = "== != <= >= => -> <- :: := .. ... && || += -= *= /= |>"
)

// Compile checks a row and arranges it for speed.
func (r Row) Compile() (*Compiled, error) {
	c := &Compiled{brackets: "()[]{}"}
	var lexical rules
	if err := c.add(r.Text, &lexical, maxLikeness); err != nil {
		return nil, err
	}
	if len(c.keywords)+len(c.bases) > maxRowWords {
		return nil, fmt.Errorf("more than %d keywords", maxRowWords)
	}
	if c.members == nil {
		c.members = []string{"."}
	}
	if c.starts == nil {
		c.starts = []string{"{", "}", ";"}
	}
	c.Calls = c.Calls || len(c.calls) > 0
	c.habits = c.findHabits()
	c.arrangeLexer(lexical)
	if c.defineSymbols(); len(c.syntax.terms) > 1+maxTerms {
		return nil, fmt.Errorf("a row may have at most %d different words and marks", maxTerms)
	}
	for rules := range slices.Chunk(c.rules, rulesPerIndex) {
		c.indexes = append(c.indexes, newRuleIndex(rules, len(c.syntax.terms)))
	}
	return c, nil
}

func (c *Compiled) arrangeLexer(lexical rules) {
	operators := slices.DeleteFunc(slices.Concat(strings.Fields(usualOperators), c.operators, c.members), func(op string) bool {
		return len(op) < 2 || plainClass(op[0], lexical.letters) != mark
	})
	lexical.operators = map[kind]string{otherOp: strings.Join(operators, " ")}
	// Where statements do not start with them, the usual keywords are good names.
	plain := slices.Concat(c.keywords, c.bases)
	if !c.patterns && !c.juxtaposes {
		plain = append(plain, plainWords)
	}
	lexical.keywords = map[kind]string{kwBranch: branchWords, kwPlain: strings.Join(plain, " ")}
	lexical.caseless = c.Caseless
	lexical.shape = func(p *parser) { readRuled(p, c) }
	// A quote is tried before any whose opening is a part of its own.
	slices.SortStableFunc(lexical.quotes, func(a, b quote) int { return len(b.open) - len(a.open) })
	s := compile(lexical)
	for _, inner := range []byte(c.inner) {
		s.inWord[inner] = true
	}
	for _, bracket := range []byte("()[]{}") {
		if strings.IndexByte(c.brackets, bracket) < 0 {
			if s.plain[bracket] = mark; s.classes[bracket] != special {
				s.classes[bracket] = mark
			}
		}
	}
	c.syntax = s
}

// add takes in the lines of a row.
func (c *Compiled) add(text string, lexical *rules, depth int) error {
	if strings.Count(text, "\n") > maxRowLines || depth == 0 {
		return fmt.Errorf("a row may have at most %d lines", maxRowLines)
	}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		var err error
		switch {
		case len(words) == 0 || words[0][0] == '#':
		case len(words) > maxRowWords || len(c.rules)+len(lexical.quotes) > maxRowLines:
			err = errors.New("the row is too long")
		case words[0] == "like":
			err = c.addLike(words[1:], lexical, depth)
		default:
			err = c.addLine(words, lexical)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", strings.TrimSpace(line), err)
		}
	}
	return nil
}

func (c *Compiled) addLike(names []string, lexical *rules, depth int) error {
	for _, name := range names {
		other, found := findRow(name)
		if !found {
			return fmt.Errorf("no row is named %q", name)
		}
		if err := c.add(other.Text, lexical, depth-1); err != nil {
			return err
		}
	}
	return nil
}

func (c *Compiled) addLine(words []string, lexical *rules) error {
	key, values := words[0], words[1:]
	if list := c.list(key); list != nil {
		*list = append(*list, values...)
		return checkChoices(key, values)
	}
	switch joined := strings.Join(values, ""); key {
	case "files", "category", "claims": // the language table reads these
	case "letters":
		lexical.letters += joined
	case "inner":
		c.inner += joined
	case "brackets":
		c.brackets = joined
	case "heredoc":
		lexical.heredoc = joined
	case "caseless":
		c.Caseless = true
	case "loose":
		lexical.loose = true
	case "regexps":
		lexical.patterns = true
	case "patterns":
		c.patterns = true
	case "apart":
		c.apart = true
	case "columns":
		if c.layout = layoutNamed(joined); c.layout == nil {
			return errors.New("expected cobol, fortran, rpg or numbered")
		}
	case "flowing":
		c.flowing = true
	case "sentences":
		c.flowing, c.sentences = true, true
	case "numerals":
		c.numerals = true
	case "hoists":
		c.hoists = true
	case "comment", "string", "char":
		q, err := parseQuote(key, values)
		lexical.quotes = append(lexical.quotes, q)
		return err
	case "modifiers":
		return c.addRule([]string{"lead:", strings.Join(values, "|")})
	default:
		return c.addRule(words)
	}
	return nil
}

// list returns the setting that a key adds words to, if it is such a key.
func (c *Compiled) list(key string) *[]string {
	return map[string]*[]string{
		"members": &c.members, "operators": &c.operators, "keywords": &c.keywords, "starts": &c.starts,
		"continues": &c.continues, "joins": &c.joins, "private": &c.private, "public": &c.public, "bases": &c.bases,
		"ends": &c.ends, "self": &c.selves, "encloses": &c.encloses, "calls": &c.calls, "link": &c.Link,
	}[key]
}

func checkChoices(key string, values []string) error {
	choices := map[string]string{
		"calls": "bare mentions parens braces strings juxtaposed forms",
		"link":  "copies flat modules static global files stems this overloads tables open transitive values family",
	}[key]
	for _, value := range values {
		if name, _, _ := strings.Cut(value, "="); choices != "" && !slices.Contains(strings.Fields(choices), name) {
			return fmt.Errorf("%q is not one of: %s", value, choices)
		}
	}
	return nil
}

func (c *Compiled) addRule(words []string) error {
	r, err := parseRule(words)
	if err != nil {
		return err
	}
	c.rules = append(c.rules, r)
	c.Sections = c.Sections || r.action == declares && r.kind == facts.Section
	c.Declarations = c.Declarations || r.action == declares && r.kind != facts.Section
	c.Imports = c.Imports || r.action == imports
	c.Calls = c.Calls || r.action == refers && r.ref == facts.Calls
	return nil
}
