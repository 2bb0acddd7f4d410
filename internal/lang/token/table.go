package token

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// table returns what makes the rules for a language's ID, or nil.
func table(id string) func() rules {
	switch id {
	case "c":
		return cRules
	case "csharp":
		return csharpRules
	case "perl":
		return perlRules
	case "cpp":
		return cppRules
	case "java":
		return javaRules
	case "javascript", "typescript", "tsx":
		return scriptRules
	case "kotlin":
		return kotlinRules
	case "php":
		return phpRules
	case "python":
		return pythonRules
	case "ruby":
		return rubyRules
	case "rust":
		return rustRules
	}
	return nil
}

var (
	slashComment   = quote{open: "//", comment: true}
	hashComment    = quote{open: "#", comment: true}
	starComment    = quote{open: "/*", close: "*/", comment: true}
	nestingComment = quote{open: "/*", close: "*/", comment: true, nests: true}
	doubleQuotes   = quote{open: `"`, close: `"`, escapes: true}
	singleQuotes   = quote{open: "'", close: "'", escapes: true}
	characters     = quote{open: "'", close: "'", escapes: true, character: true}
)

// long is a string that may span lines, with an optional opening for code inside it.
func long(mark, hole string) quote {
	return quote{open: mark, close: mark, escapes: true, multiline: true, hole: hole}
}

func cRules() rules {
	return rules{
		shape: declarators, directives: true, letters: "$",
		quotes: []quote{starComment, slashComment, doubleQuotes, characters},
		operators: map[kind]string{
			'.': "->", assignOp: "+= -= *= /= %= &= |= ^= <<= >>=", logicalOp: "&& ||", compareOp: "== != <= >=",
			otherOp: "<< >>", stepOp: "++ --", ellipsis: "...", paste: "##",
		},
		keywords: map[kind]string{
			kwAttribute: "__attribute__ __attribute __declspec _Alignas alignas asm __asm __asm__ _Pragma",
			kwBranch:    "if while", kwLoop: "for", kwSwitch: "switch", kwCase: "case", kwGoto: "goto", kwReturn: "return",
			kwPlain:    "else do break continue default",
			kwBuiltin:  "void char short int long float double signed unsigned bool _Bool _Complex __signed__ __int128 __auto_type",
			kwModifier: "volatile __volatile__ register auto inline __inline __inline__ restrict __restrict __restrict__ _Atomic _Noreturn _Thread_local __thread __extension__",
			kwConst:    "const", kwStatic: "static", kwExtern: "extern", kwTypedef: "typedef", kwStruct: "struct union", kwEnum: "enum",
			kwNull: "NULL nullptr true false", kwSizeof: "sizeof _Alignof alignof __alignof__", kwTypeof: "typeof __typeof __typeof__",
			kwWeak: "__weak __weak__ __WEAK",
		},
	}
}

func csharpRules() rules {
	verbatim := quote{open: `@"`, close: `"`, multiline: true, doubling: true}
	interpolated := func(open string, q quote) quote {
		q.open, q.hole, q.formats = open, "{", true
		return q
	}
	return rules{
		shape: typedMembers, typeFirst: true, directives: true, letters: "@",
		quotes: []quote{starComment, slashComment, {open: `"""`, fence: quoteRun}, {open: "$", fence: quoteRun}, doubleQuotes, characters,
			verbatim, interpolated(`$"`, doubleQuotes), interpolated(`$@"`, verbatim), interpolated(`@$"`, verbatim)},
		operators: map[kind]string{
			'.': "?. :: ->", assignOp: "+= -= *= /= %= &= |= ^= <<= ??=", logicalOp: "&& ||", compareOp: "== != <= >=",
			otherOp: "<<", stepOp: "++ --", ellipsis: "..", fatArrow: "=>", coalesceOp: "??",
		},
		keywords: map[kind]string{
			kwBranch: "if while", kwLoop: "for foreach", kwSwitch: "switch", kwCase: "case", kwCatch: "catch", kwGoto: "goto",
			kwReturn: "return", kwThrow: "throw", kwHeader: "lock", kwPlain: "else do break continue try finally",
			kwBuiltin:  "void bool byte sbyte char short ushort int uint long ulong float double decimal string object",
			kwModifier: "private internal virtual sealed readonly volatile extern unsafe event implicit explicit params",
			kwPublic:   "public protected", kwStatic: "static", kwConst: "const", kwAbstract: "abstract", kwOverride: "override",
			kwModule: "namespace", kwImport: "using", kwClass: "class", kwStruct: "struct", kwInterface: "interface", kwEnum: "enum",
			kwDelegate: "delegate", kwOperator: "operator", kwNew: "new stackalloc", kwSelf: "this", kwSuper: "base", kwAwait: "await",
			kwIs: "is", kwAs: "as", kwPassing: "ref out in", kwNull: "null", kwBool: "true false", kwTypeof: "typeof sizeof default",
			kwSizeof: "checked unchecked",
		},
	}
}

func perlRules() rules {
	pod := quote{open: "=", close: "\n=cut", comment: true, lineStart: true, fence: func(text []byte, _ *quote) int {
		return oneIf(len(text) > 1 && isLetter(text[1]) && !bytes.HasPrefix(text, []byte("=cut")))
	}}
	return rules{
		shape: packages, sigils: "$@%", joiner: "::", heredoc: "<<", patterns: true,
		quotes: []quote{hashComment, pod, long(`"`, "@{"), long("'", ""), long("`", "")},
		operators: map[kind]string{
			'.': "->", assignOp: "+= -= *= .= |= ||= &&= //=", logicalOp: "&&", coalesceOp: "|| //",
			otherOp: "== != <= >= <=> =~ !~ << >> .. **", stepOp: "++ --", fatArrow: "=>",
		},
		keywords: map[kind]string{
			kwModule: "package", kwFunction: "sub", kwImport: "use require", kwLocal: "my our state", kwReturn: "return",
			kwBranch: "if elsif unless while until and or", kwLoop: "for foreach",
			kwPlain: "else do eval local no not eq ne lt gt le ge cmp x xor split grep map join push unshift",
			kwBuiltin: "abs alarm binmode bless caller chdir chmod chomp chop chown chr close closedir defined delete die each eof exec " +
				"exists exit fcntl fileno flock fork glob gmtime goto hex index int keys kill last lc lcfirst length localtime log lstat " +
				"mkdir next oct open opendir ord pack pipe pop pos print printf quotemeta rand read readdir readline readlink redo ref " +
				"rename reverse rindex rmdir say scalar seek select shift sleep sort splice sprintf sqrt srand stat substr symlink " +
				"sysopen sysread sysseek system syswrite tell tie tied time uc ucfirst undef unlink unpack untie utime values vec " +
				"wait waitpid wantarray warn",
			kwQuote: "q qq qw qx qr m s tr y", kwStop: "__END__ __DATA__",
		},
	}
}

// outlined returns the rules common to the languages with C's comments and keyword-led declarations.
func outlined(keywords map[kind]string, quotes ...quote) rules {
	keywords[kwBranch] = "if while switch catch return"
	return rules{
		shape: keywordBraces, keywords: keywords, quotes: append(quotes, starComment, slashComment, doubleQuotes),
		operators: map[kind]string{'.': "::", fatArrow: "=>", otherOp: "-> == != <= >="},
	}
}

func rawString() quote {
	return quote{open: `R"`, multiline: true, fence: func(text []byte, q *quote) int {
		paren := bytes.IndexByte(text[:min(len(text), 20)], '(')
		q.close = ")" + string(text[2:max(paren, 2)]) + `"`
		return paren + 1
	}}
}

func cppRules() rules {
	r := outlined(map[kind]string{kwModule: "namespace", kwClass: "class", kwStruct: "struct union", kwEnum: "enum", kwNew: "new",
		kwLoop: "for"}, rawString(), characters)
	r.bareFunctions, r.directives = true, true
	return r
}

func javaRules() rules {
	r := outlined(map[kind]string{kwClass: "class record", kwInterface: "interface", kwEnum: "enum", kwNew: "new",
		kwLoop: "for", kwHeader: "synchronized try"}, long(`"""`, ""), characters)
	r.bareFunctions, r.letters = true, "$"
	return r
}

func scriptRules() rules {
	r := outlined(map[kind]string{kwModule: "namespace", kwClass: "class", kwInterface: "interface", kwEnum: "enum",
		kwFunction: "function", kwNew: "new", kwLoop: "for", kwModifier: "export const let var"}, long("`", "${"), singleQuotes)
	r.bareFunctions, r.patterns, r.letters = true, true, "$"
	return r
}

func kotlinRules() rules {
	return outlined(map[kind]string{kwClass: "class object", kwInterface: "interface", kwFunction: "fun", kwTypedef: "typealias",
		kwModifier: "val var public private internal protected override open abstract data sealed companion suspend inline init"},
		nestingComment, quote{open: `"""`, close: `"""`, multiline: true, hole: "${"},
		quote{open: `"`, close: `"`, escapes: true, hole: "${"}, characters)
}

func phpRules() rules {
	comment := hashComment
	comment.fence = func(text []byte, _ *quote) int { return oneIf(!bytes.HasPrefix(text, []byte("#["))) }
	markup := quote{open: "?>", close: "<?", comment: true}
	r := outlined(map[kind]string{kwClass: "class", kwInterface: "interface trait", kwEnum: "enum", kwFunction: "function"},
		comment, markup, long(`"`, ""), long("'", ""))
	r.caseless, r.sigils, r.heredoc, r.operators['.'], r.operators[otherOp] = true, "$", "<<<", ":: ->", ""
	return r
}

func rustRules() rules {
	raw := quote{open: "r", multiline: true, fence: func(text []byte, q *quote) int {
		size := 1 + runOf(text[1:], '#')
		if !hasAt(text, size, `"`) {
			return 0
		}
		q.close = `"` + string(text[1:size])
		return size + 1
	}}
	notLifetimes := characters
	notLifetimes.fence = func(text []byte, _ *quote) int {
		_, size := utf8.DecodeRune(text[1:])
		return oneIf(hasAt(text, 1, `\`) || hasAt(text, 1+size, "'"))
	}
	return outlined(map[kind]string{kwModule: "mod", kwStruct: "struct union", kwInterface: "trait", kwEnum: "enum", kwFunction: "fn",
		kwTypedef: "type", kwExtension: "impl", kwLoop: "for"}, nestingComment, raw, long(`"`, ""), notLifetimes)
}

func pythonRules() rules {
	return rules{
		shape:    indented,
		quotes:   []quote{hashComment, long(`"""`, ""), long("'''", ""), doubleQuotes, singleQuotes},
		keywords: map[kind]string{kwClass: "class", kwFunction: "def", kwModifier: "async"},
	}
}

func rubyRules() rules {
	return rules{
		shape: indented, heredoc: "<<", patterns: true, letters: "?!@$",
		quotes: []quote{hashComment, {open: "=begin", close: "\n=end", comment: true, lineStart: true},
			{open: `"`, close: `"`, escapes: true, hole: "#{"}, singleQuotes},
		operators: map[kind]string{'.': "::"},
		keywords: map[kind]string{kwModule: "module", kwClass: "class", kwFunction: "def", kwSelf: "self",
			kwModifier: "private protected public", kwStop: "__END__"},
	}
}

// quoteRun opens a string that ends with as many quotes as it starts with,
// three or more. Each "$" before them adds a brace to the opening of its holes.
func quoteRun(text []byte, q *quote) int {
	dollars := runOf(text, '$')
	quotes := runOf(text[dollars:], '"')
	if quotes < 3 {
		return 0
	}
	q.close, q.hole, q.multiline, q.formats = strings.Repeat(`"`, quotes), strings.Repeat("{", dollars), true, dollars > 0
	return dollars + quotes
}

// runOf counts the copies of a byte that a text starts with, up to more than any real fence has.
func runOf(text []byte, c byte) (n int) {
	for n < min(len(text), 64) && text[n] == c {
		n++
	}
	return n
}
