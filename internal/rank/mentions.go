package rank

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/terms"
)

const (
	maxNames = 48
	maxPaths = 200
	// A name with more declarations than this nominates none of them by itself.
	maxNamesakes = 24
)

// name is a word of the question that looks like an identifier.
type name struct {
	text string
	// qualifiers are the words that stand before it, as in a.b.name or a::name.
	qualifiers []string
	uses       int
	inTitle    bool
	compound   bool
	namesakes  int // set once it is looked up
}

func (n *name) weight() float32 { return 0.5 + 0.3*log1p(n.uses-1) + 0.5*flag(n.inTitle) }

// namesIn returns a text's identifiers, the weightiest first.
func namesIn(text string, titleEnd int, form shape) []name {
	var names []name
	var chain []string
	var splitter terms.Splitter
	places, previousEnd := map[string]int{}, 0
	for at, written := range terms.Words(text) {
		if !isMemberMark(text[previousEnd:at]) || len(chain) > 8 {
			chain = nil
		}
		previousEnd = at + len(written)
		_, compound := splitter.Parts(written)
		if form == oneName || compound || len(written) > 2 && (len(chain) > 0 || looksLikeCode(text, at, previousEnd)) {
			place, known := places[written]
			if !known {
				place, places[written] = len(names), len(names)
				names = append(names, name{text: written, inTitle: at < titleEnd, compound: compound})
			}
			if names[place].uses++; len(chain) > len(names[place].qualifiers) {
				names[place].qualifiers = chain
			}
		}
		chain = append(chain, written)
	}
	if form == oneName && len(names) == 0 && strings.Trim(text, "_-") != "" {
		names = append(names, name{text: text, uses: 1, inTitle: true}) // an operator
	}
	slices.SortStableFunc(names, func(a, b name) int { return cmp.Compare(b.weight(), a.weight()) })
	return names[:min(len(names), maxNames)]
}

func isMemberMark(between string) bool {
	switch between {
	case ".", "::", "->", "#", `\`, ").", "().":
		return true
	}
	return false
}

// looksLikeCode judges a plain word by its surroundings and its capital.
func looksLikeCode(text string, start, end int) bool {
	before, after := text[:start], text[end:]
	if strings.HasPrefix(after, "(") || strings.HasSuffix(before, "`") || text[start] == '_' ||
		len(after) > 1 && after[0] == '.' && terms.InWord(after[1]) || strings.HasPrefix(after, "::") {
		return true
	}
	opensSentence := strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ". ")
	return unicode.IsUpper(rune(text[start])) && !opensSentence && !isFiller(strings.ToLower(text[start:end]))
}

// pathMention is a file that the question names, as a stack frame does.
type pathMention struct {
	path string
	line int
	// context is the text in which a frame names its function.
	context string
}

func pathsIn(text string) []pathMention {
	var paths []pathMention
	previous := ""
	for line := range strings.Lines(text) {
		rest := line
		for field := range strings.FieldsFuncSeq(line, func(r rune) bool {
			return r < unicode.MaxASCII && !terms.InWord(byte(r)) && !strings.ContainsRune(`/\.-+`, r)
		}) {
			_, rest, _ = strings.Cut(rest, field)
			field = strings.TrimRight(strings.ReplaceAll(field, `\`, "/"), ".")
			if extension := path.Ext(field); len(extension) < 2 || len(extension) > 6 || extension[1] < 'a' {
				continue
			}
			mention := pathMention{path: field, line: lineNumber(rest), context: line}
			if mention.line > 0 && strings.HasPrefix(line, "\t/") {
				mention.context = previous // Go names the function on the line above
			}
			if mention.line > 0 || strings.Contains(field, "/") || isFileName(field) {
				paths = append(paths, mention)
			}
		}
		previous = line
	}
	if strings.Contains(text, "most recent call last") {
		slices.Reverse(paths) // the innermost frame comes first
	}
	return paths[:min(len(paths), maxPaths)]
}

// lineNumber reads the number that follows a file's name, or returns zero.
func lineNumber(after string) int {
	for _, lead := range [...]string{":", `", line `, " line ", ":line ", "#L", "("} {
		if digits, ok := strings.CutPrefix(after, lead); ok {
			digits = digits[:min(len(digits), 9)]
			if n, err := strconv.Atoi(digits[:len(digits)-len(strings.TrimLeft(digits, "0123456789"))]); err == nil {
				return n
			}
		}
	}
	return 0
}

// mentioned is what the question's names and paths stand for in the tree.
type mentioned struct {
	declared map[index.Symbol][]*name
	// declaring holds, for each file, the weight of the names that it declares.
	declaring map[index.FileID]float32
	named     map[index.FileID]*namedFile
	frames    map[index.Symbol]frame
	// saying holds, for a declaration that has a message of the question, that line's place in its profile.
	saying map[index.Symbol]int
	// certain are nominated whatever their terms.
	certain []index.Symbol
}

// namedFile is a file that the question names.
type namedFile struct {
	// certainty is shared among the files that a path may mean.
	certainty float32
	// depth counts the paths of the tree that come before it, from the innermost frame.
	depth int
}

// frame is a declaration that a stack frame points at.
type frame struct {
	byName, byLine bool
	depth          int
}

func (s *search) resolveMentions() {
	s.mentioned = mentioned{declared: map[index.Symbol][]*name{}, declaring: map[index.FileID]float32{},
		named: map[index.FileID]*namedFile{}, frames: map[index.Symbol]frame{}, saying: map[index.Symbol]int{}}
	s.resolveMessages()
	for i := range s.question.names {
		s.resolveName(&s.question.names[i])
	}
	depth := 0
	matches := s.filesNamed(s.question.paths)
	for i, mention := range s.question.paths {
		files := matches[i]
		if len(files) == 0 || len(files) > maxNamesakes {
			continue
		}
		for _, file := range files {
			if s.named[file] == nil {
				s.named[file] = &namedFile{depth: depth}
				s.certain = append(s.certain, index.Symbol{File: file})
			}
			s.named[file].certainty = max(s.named[file].certainty, 1/float32(len(files)))
			if len(files) <= 2 {
				s.resolveFrame(file, mention, depth)
			}
		}
		depth++
	}
}

func (s *search) resolveName(n *name) {
	symbols := s.Declared(nil, n.text)
	n.namesakes = len(symbols)
	previous := noFile
	for _, symbol := range symbols {
		s.declared[symbol] = append(s.declared[symbol], n)
		if symbol.File != previous && len(symbols) <= 8*maxNamesakes {
			s.declaring[symbol.File] += n.weight() * n.distinctness()
		}
		previous = symbol.File
		if len(symbols) <= 3 || len(symbols) <= maxNamesakes && n.inTitle ||
			s.question.shape == oneName && pathAgrees(s.Path(symbol.File), n.qualifiers) > 0 {
			s.certain = append(s.certain, symbol)
		}
	}
}

func (n *name) distinctness() float32 { return 1 / (1 + log1p(n.namesakes-1)) }

// pathAgrees counts the qualifiers that are a file's name or one of its folders.
func pathAgrees(file string, qualifiers []string) (count int) {
	file = strings.TrimSuffix(file, path.Ext(file))
	for _, qualifier := range qualifiers {
		for component := range strings.SplitSeq(file, "/") {
			if strings.EqualFold(component, qualifier) {
				count++
				break
			}
		}
	}
	return count
}

// filesNamed returns, for each mention, the files whose paths end most like it.
func (s *search) filesNamed(mentions []pathMention) [][]index.FileID {
	if len(mentions) == 0 {
		return nil
	}
	byBase := map[string][]int{}
	for i, mention := range mentions {
		byBase[path.Base(mention.path)] = append(byBase[path.Base(mention.path)], i)
	}
	files, longest := make([][]index.FileID, len(mentions)), make([]int, len(mentions))
	for file := range index.FileID(s.Len()) {
		own := s.Path(file)
		for _, i := range byBase[own[strings.LastIndexByte(own, '/')+1:]] {
			shared, all := sharedTail(own, mentions[i].path)
			if !s.Indexed(file) || shared < longest[i] || shared < 2 && !all {
				continue
			}
			if shared > longest[i] {
				files[i], longest[i] = nil, shared
			}
			files[i] = append(files[i], file)
		}
	}
	return files
}

// sharedTail counts the last components that two paths share, and says whether that is all of either.
func sharedTail(a, b string) (count int, all bool) {
	for a != "." && b != "." && b != "/" && path.Base(a) == path.Base(b) {
		a, b, count = path.Dir(a), path.Dir(b), count+1
	}
	return count, a == "." || b == "."
}

func (s *search) resolveFrame(file index.FileID, mention pathMention, depth int) {
	outline := s.Outline(file)
	mark := func(symbol index.Symbol, found frame) {
		if known, seen := s.frames[symbol]; seen {
			found = frame{known.byName || found.byName, known.byLine || found.byLine, known.depth}
		}
		s.frames[symbol] = found
		s.certain = append(s.certain, symbol)
	}
	if mention.line > 0 {
		mark(index.Symbol{File: file, Decl: outline.Enclosing(mention.line)}, frame{byLine: true, depth: depth})
	}
	const maxContext = 400
	written := map[string]bool{}
	for _, w := range terms.Words(strings.Replace(mention.context[:min(len(mention.context), maxContext)], mention.path, "", 1)) {
		written[w] = !isFiller(w)
	}
	for id := range outline.Decls {
		if d := &outline.Decls[id]; d.Kind.IsCallable() && written[outline.Text(d.Name)] {
			mark(index.Symbol{File: file, Decl: facts.DeclID(id)}, frame{byName: true, depth: depth})
		}
	}
}

// isFileName tells name.ext from object.member.
func isFileName(text string) bool { return lang.Detector{}.Detect(text, nil).ID != "text" }
