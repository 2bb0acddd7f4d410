package token

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/facts"
)

// rule is a line of a row such as "function braces: func <name>": what to do where a pattern matches.
type rule struct {
	action action
	kind   facts.Kind
	ref    facts.RefKind
	flags  facts.Flags
	ending ending
	options
	// level makes a declaration end the open ones of the same or a higher level.
	level int
	// depth, if set, is the most declarations deep that this one may be.
	depth int
	// within, if set, holds a bit for each kind of declaration directly inside which the rule applies.
	within   uint32
	pattern  []element
	anchored bool
	// These hold a bit for each switch that must be on or off, and that the rule turns on or off.
	needs, shuns, sets, unsets uint32
}

type action uint8

const (
	declares action = iota
	binds
	opensBlock
	opensLambda
	closes
	imports
	exports
	namesPackage
	namesBase
	refers
	leads
	documents
	skips
)

// ending says where what a rule matched comes to an end.
type ending uint8

const (
	withPattern ending = iota
	withLine
	withIndent    // before the next line that is indented no further
	withBraces    // after a body in braces or a semicolon, or else as withIndent
	withSemicolon // after a semicolon, whatever the layout
	withBody      // after a body in braces or a semicolon, whatever the layout
	withItem      // before a comma
	withKeyword   // at a "close" rule
	withBlock     // with the first block that opens in it
	withNext      // before the next declaration of its level
)

type options uint16

const (
	hasClauses   options = 1 << iota // neighbours of one name are one declaration
	hasDocstring                     // a string near the start documents it
	isPrivate
	isStar     // an import of every name
	bindsLast  // an import binds the last part of its path
	isDotted   // the whole of a path is the name
	forEach    // the rule goes on to each item after a comma
	asType     // the name is that of a table, a program or a type, whatever else has it
	isCopy     // an import of a file's text
	isOutside  // the rule applies in no block or lambda
	isNumbered // the first token adds to the level
	isSelector // the name is in parts, each before a colon
	isSolo     // only the first in a file is public
	hasPairs   // the parameters are names with their values
	passesOn   // importers of the file see the import too
	isFree     // it belongs to the file, wherever it stands
)

// element is one step of a pattern: a choice of atoms.
type element struct {
	atoms                              []atom
	optional, repeated, ahead, negated bool
}

type atom struct {
	op atomOp
	// symbol is that of a literal which is always one token, and openings those that its first token may have.
	symbol   symbol
	column   uint32
	text     string
	openings []symbol
}

type atomOp uint8

const (
	// These match no token.
	atStart atomOp = iota
	atColumn
	atLineEnd
	atTouch
	atCut
	// These are a run of any length.
	aGap
	aRest
	aText
	aNames

	aLiteral
	aGroup
	anAngles
	aName
	aPath
	anAlias
	anOwner
	aParams
	anItems
	aType
	aWord
	anUpper
	aString
	aNumber
	aMeta
	anyToken
)

// lookUp finds a word's number in a list.
func lookUp(list, word string) (int, bool) {
	i := slices.Index(strings.Fields(list), word)
	return i, i >= 0
}

// These lists are in the order of the constants that they name.
const (
	kindWords   = "file module class struct interface enum type function method field variable macro section table extension"
	actionWords = "- local open lambda close import export package base - lead doc skip"
	refWords    = "call read write use"
	endingWords = "pattern line indent braces semicolon body item end block next"
	optionWords = "clauses docstring private star last dotted each astype copy outside numbered selector solo pairs passes free"
	atomWords   = "^ - $ ~ <ahead> ... <rest> <text> <names> - - <..> <name> <path> <alias> <owner> <params> <items> <type> " +
		"<word> <upper> <string> <number> <meta> <any>"
)

func parseRule(words []string) (*rule, error) {
	colon := slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, ":") })
	if colon < 0 || colon == len(words)-1 {
		return nil, errors.New(`expected a known setting, or a rule such as "function braces: func <name>"`)
	}
	words[colon] = strings.TrimSuffix(words[colon], ":")
	r := &rule{}
	if !r.setAction(words[0]) {
		return nil, fmt.Errorf("unknown action %q", words[0])
	}
	for _, word := range words[1 : colon+1] {
		if !r.setOption(word) {
			return nil, fmt.Errorf("unknown option %q", word)
		}
	}
	for _, word := range words[colon+1:] {
		e, err := parseElement(word)
		if err != nil {
			return nil, err
		}
		r.pattern = append(r.pattern, e)
	}
	first := r.pattern[0]
	r.anchored = len(first.atoms) == 1 && first.atoms[0].op <= atColumn && !first.optional && !first.negated
	return r, nil
}

func (r *rule) setAction(word string) bool {
	if word == "constant" {
		word, r.flags = "variable", facts.Const
	}
	if i, found := lookUp(kindWords, word); found && i > 0 {
		r.kind = facts.Kind(i)
	} else if i, found := lookUp(refWords, word); found {
		r.action, r.ref = refers, facts.RefKind(i)
	} else if i, found := lookUp(actionWords, word); found && word != "-" {
		r.action = action(i)
	} else {
		return false
	}
	if r.action == opensBlock || r.action == opensLambda {
		r.ending = withKeyword
	}
	return true
}

func (r *rule) setOption(word string) bool {
	if i, found := lookUp(endingWords, word); found {
		r.ending = ending(i)
		r.level = max(r.level, oneIf(r.ending == withNext))
		return true
	}
	if i, found := lookUp(optionWords, word); found {
		r.options |= 1 << i
		return true
	}
	var err error
	switch name, value, _ := strings.Cut(word, "="); name {
	case "level":
		r.level, err = strconv.Atoi(value)
	case "depth":
		r.depth, err = strconv.Atoi(value)
	case "if":
		r.needs = switches(value)
	case "unless":
		r.shuns = switches(value)
	case "set":
		r.sets = switches(value)
	case "unset":
		r.unsets = switches(value)
	case "top":
		return r.setOption("in=file,module,class,struct,interface,enum,type,extension")
	case "member":
		return r.setOption("in=class,struct,interface,enum,type,extension")
	case "in":
		for holder := range strings.SplitSeq(value, ",") {
			i, found := lookUp(kindWords, holder)
			if !found {
				return false
			}
			r.within |= 1 << i
		}
	default:
		flag := map[string]facts.Flags{"constructor": facts.Constructor, "prototype": facts.Prototype, "test": facts.Test | facts.Unlisted,
			"unlisted": facts.Unlisted, "entry": facts.EntryPoint, "hook": facts.Hook}[word]
		r.flags |= flag
		return flag != 0
	}
	return err == nil
}

// switches returns the bits of some switches, which their first letters tell apart.
func switches(names string) (bits uint32) {
	for name := range strings.FieldsFuncSeq(names, func(c rune) bool { return c == ',' }) {
		bits |= 1 << (name[0] % 32)
	}
	return bits
}

func parseElement(word string) (e element, err error) {
	if len(word) > 1 && (word[0] == '!' || word[0] == '&') {
		e.ahead, e.negated, word = true, word[0] == '!', word[1:]
	}
	if n := len(word) - 1; n > 0 && (word[n] == '?' || word[n] == '*') && word[n-1] != '\\' && word[n-1] != '|' {
		e.optional, e.repeated, word = true, word[n] == '*', word[:n]
	}
	var text []byte
	escaped := false
	for i := 0; i <= len(word); i++ {
		switch {
		case i == len(word) || word[i] == '|' && len(text) > 0:
			a, err := parseAtom(string(text), escaped)
			if err != nil {
				return e, err
			}
			e.atoms, text, escaped = append(e.atoms, a), nil, false
		case word[i] == '\\' && i+1 < len(word):
			i++
			text, escaped = append(text, word[i]), true
		default:
			text = append(text, word[i])
		}
	}
	if len(e.atoms) > 1 && slices.ContainsFunc(e.atoms, func(a atom) bool { return a.op.isRun() }) {
		return e, fmt.Errorf("%q: a run of tokens cannot be one of several choices", word)
	}
	return e, nil
}

func (op atomOp) isRun() bool { return op >= aGap && op <= aNames }

func parseAtom(text string, escaped bool) (atom, error) {
	i, known := lookUp(atomWords, text)
	switch {
	case text == "":
		return atom{}, errors.New(`a choice is empty; write \| for the mark itself`)
	case escaped || text == "-":
	case known:
		return atom{op: atomOp(i)}, nil
	case text == "(..)" || text == "[..]" || text == "{..}":
		return atom{op: aGroup, text: text}, nil
	case text[0] == '^':
		column, err := strconv.ParseUint(text[1:], 10, 16)
		return atom{op: atColumn, column: uint32(column)}, err
	case len(text) > 2 && text[0] == '<' && text[len(text)-1] == '>' && isLetter(text[1]):
		return atom{}, fmt.Errorf("unknown placeholder %s", text)
	}
	return atom{op: aLiteral, text: text}, nil
}
