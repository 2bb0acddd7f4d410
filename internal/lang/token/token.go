// Package token reads source text without a grammar. One lexer, driven by a
// language's row of rules, makes well-nested tokens; one of a few shapes then
// finds declarations and references among them. Any text at all is read in
// time linear in its length.
package token

import (
	"sync"

	"goshawk/internal/facts"
)

// Limits of work, far above real code. Past one, a file's Gap is TooComplex.
const (
	maxDepth  = 256 // of brackets, and of other constructs that nest
	maxTokens = 4 << 20
	// maxLookahead bounds, in tokens, each guess at what a construct is.
	maxLookahead = 200
)

// Reader returns the reader for a language's ID, or nil if it has no rules.
func Reader(id string) func(*facts.Builder) {
	row := table(id)
	if row == nil {
		return nil
	}
	compiled := sync.OnceValue(func() *syntax { return compile(row()) })
	return func(b *facts.Builder) { compiled().read(b) }
}

// read adds the facts of the builder's text.
func (s *syntax) read(b *facts.Builder) {
	p := parsers.Get().(*parser)
	p.begin(s, b)
	p.shape(p)
	p.release()
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// token is a word, literal or mark. Comments and white space make none.
type token struct {
	start, end uint32
	// mate is, for a bracket, the index of the other one.
	mate uint32
	kind kind
	// breaks counts the line ends since the previous token, up to two.
	breaks uint8
	// symbol is set for every word, and in a language that has a Row for every token.
	symbol symbol
}

// kind is the role of a token. A mark that has no other role is its own ASCII code.
type kind uint8

const (
	// closer is any closing bracket, and the end of the text.
	closer kind = iota + 128
	// hole opens the code in an interpolated string. Holes follow their string.
	hole
	number
	quoted
	character
	wordList // Perl's qw(...)
	variable // a name with its sigil

	fatArrow
	assignOp
	logicalOp
	compareOp
	coalesceOp
	otherOp
	stepOp
	ellipsis
	paste
	scopeOp

	// word is a name. The kinds after it are keywords.
	word
	kwAbstract
	kwAs
	kwAttribute // takes parentheses that hold no code
	kwAwait
	kwBool
	kwBranch // if, while
	kwBuiltin
	kwCase
	kwCatch
	kwClass
	kwConst
	kwDelegate
	kwEnum
	kwExtension
	kwExtern
	kwFunction
	kwGoto
	kwHeader // takes parentheses, but is no branch
	kwImport
	kwInterface
	kwIs
	kwLocal
	kwLoop
	kwModifier
	kwModule
	kwNew
	kwNull
	kwOperator
	kwOverride
	kwPassing // ref, out, in
	kwPlain   // begins a statement and changes nothing: else, do, break
	kwPublic
	kwQuote // Perl's q, m, s and their like
	kwReturn
	kwSelf
	kwSizeof
	kwStatic
	kwStop // the rest of the file is no code
	kwStruct
	kwSuper
	kwSwitch
	kwThrow
	kwTypedef
	kwTypeof
	kwWeak
)

func (k kind) opens() bool { return k == '(' || k == '[' || k == '{' || k == hole }

func (k kind) isLiteral() bool { return k >= number && k <= wordList }

// isWord reports whether the token is a name or a keyword.
func (k kind) isWord() bool { return k >= word }

// endsOperand reports whether an operator, rather than a value, would come next.
func (k kind) endsOperand() bool {
	return k >= closer && k <= variable && k != hole || k == word || k == kwSelf || k == stepOp
}
