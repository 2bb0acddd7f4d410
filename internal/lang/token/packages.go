package token

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// packages is the shape of Perl. A package is a Module, or a Class once it has
// a base or a method; a package's name in code is an Imported expression.
func packages(p *parser) {
	p.perlStatements()
	p.findInvocants()
	p.attachPod()
}

// perlStatements reads up to a closer and returns the value of the last statement.
func (p *parser) perlStatements() (last facts.ExprID) {
	inPackage := false
	for p.kind() != closer {
		first := p.i
		switch k := p.kind(); {
		case k == kwModule && p.peek(1) == word && p.peek(2) != fatArrow:
			if inPackage {
				p.b.Close(p.end())
			}
			inPackage = p.perlPackage()
		case k == kwFunction && p.peek(1).isWord():
			p.sub()
		case k == kwImport && p.peek(1) != fatArrow:
			p.use()
		case k == word && p.is(p.i, "has") && !p.b.InFunction() && p.peek(1) != fatArrow:
			p.accessorsOf()
		case k == word && (p.is(p.i, "extends") || p.is(p.i, "with")) && !p.b.InFunction() && p.peek(1) != fatArrow:
			p.inherit(p.words())
		case k == ';':
			p.i++
		default:
			startsStatement := p.peek(-1) == ';' || p.peek(-1).opens() || p.peek(-1) == closer
			if last = p.wholeValue(); !startsStatement {
				last = 0
			}
		}
		if p.i == first {
			p.skip()
		}
	}
	if inPackage {
		p.b.Close(p.end())
	}
	return last
}

// perlPackage opens a package, and reports whether it stays open for lack of a block.
func (p *parser) perlPackage() bool {
	id := p.b.Open(facts.Decl{Name: p.str(p.i + 1), Kind: facts.Module, Flags: facts.Exported, Start: p.t[p.i].start})
	p.b.Decls[id].Parent = 0 // packages do not nest
	if p.skipTo(';', '{'); p.kind() != '{' {
		return true
	}
	p.inside(func() { p.perlStatements() })
	p.b.Close(p.end())
	return false
}

// currentPackage returns the innermost package, or nil.
func (p *parser) currentPackage() *facts.Decl {
	for id := p.b.Current(); id != 0; id = p.b.Decls[id].Parent {
		if d := &p.b.Decls[id]; d.Kind == facts.Module || d.Kind == facts.Class {
			return d
		}
	}
	return nil
}

func (p *parser) packageNamed(name string) facts.ExprID {
	return p.shared(facts.Expr{Op: facts.Imported, Name: p.b.Intern(name)})
}

func (p *parser) sub() {
	b := p.b
	decl := facts.Decl{Kind: facts.Function, Start: p.t[p.i].start}
	name := p.text(p.i + 1)
	if i := strings.LastIndex(name, "::"); i > 0 {
		decl.Owner, name = p.packageNamed(name[:i]), name[i+2:]
	}
	decl.Name = b.Intern(name)
	switch name {
	case "":
	case "DESTROY", "AUTOLOAD", "BUILD", "BUILDARGS", "DEMOLISH", "CLONE", "import", "unimport":
		decl.Flags = facts.Hook
	default:
		decl.Flags = facts.Exported * facts.Flags(oneIf(name[0] != '_'))
	}
	p.i += 2
	id := b.Open(decl)
	if p.subHeading(); p.kind() == '{' {
		b.Decls[id].SigStart, b.Decls[id].SigEnd = decl.Start, p.end()
		p.subBody()
	} else {
		b.Decls[id].Flags |= facts.Prototype
	}
	b.Close(p.end())
}

// results are the values that a sub returns.
type results struct {
	value facts.ExprID
	// varied says that some are not known, as where one sub both gets a property and sets it.
	varied bool
	// stored says that they are slots.
	stored bool
}

func (p *parser) addResult(value facts.ExprID) {
	r, stored := &p.results, p.isSlot(value)
	r.varied = r.varied || value == 0 || r.value != 0 && r.stored != stored
	r.value, r.stored = p.b.Either(r.value, value), stored
}

func (p *parser) subBody() {
	outer := p.results
	p.results = results{}
	p.inside(func() {
		if last := p.perlStatements(); last != 0 {
			p.addResult(last)
		}
		if !p.results.varied {
			p.b.Return(p.results.value)
		}
	})
	p.results = outer
}

// subHeading reads a sub's attributes and signature.
func (p *parser) subHeading() {
	for ; p.kind() == '(' || p.kind() == ':' || p.kind().isWord() && p.peek(-1) == ':'; p.skip() {
		if p.kind() == '(' && p.peek(-2) != ':' {
			p.bindVariables(p.i, facts.Param, 0, true)
		}
	}
}

// words returns the names and strings in the rest of a statement, and passes it.
func (p *parser) words() (words []string) {
	first := p.i + 1
	p.skipTo(';', ';')
	for i := first; i < p.i; i++ {
		if p.t[i].kind == '{' {
			i = int(p.t[i].mate)
		} else if p.t[i-1].kind != '-' {
			words = append(words, p.wordsOf(i)...)
		}
	}
	return words
}

func (p *parser) wordsOf(i int) []string {
	switch text := p.text(i); {
	case p.t[i].kind == wordList:
		if text = strings.TrimSpace(text[2:]); len(text) > 2 {
			return strings.Fields(text[1 : len(text)-1])
		}
	case p.t[i].kind == quoted && len(text) > 2 && (text[0] == '\'' || text[0] == '"'):
		return []string{text[1 : len(text)-1]}
	case p.t[i].kind == word:
		return []string{text}
	}
	return nil
}

// use reads "use" or "require".
func (p *parser) use() {
	b, start, isUse := p.b, p.t[p.i].start, p.is(p.i, "use")
	p.i++
	names := p.wordsOf(p.i)
	if len(names) != 1 {
		return
	}
	module := names[0]
	imp := facts.Import{Module: b.Intern(module)}
	switch {
	case !isUse:
		// A required script shares all its subs, as it has no package of its own.
		imp.Flags = facts.Star * facts.ImportFlags(oneIf(p.kind() == quoted))
		b.Import(imp, start)
		p.i++
	case module == "constant":
		p.constants(start)
	case module == "parent" || module == "base":
		p.inherit(p.words())
	case strings.HasSuffix(module, "::Base"):
		// Such a module makes its arguments the bases, or with -base itself.
		if b.Import(imp, start); p.peek(1) == '-' && p.is(p.i+2, "base") {
			p.inherit(names)
		}
		p.inherit(p.words())
	case module == strings.ToLower(module) && !strings.Contains(module, "::"):
		// A pragma, whose arguments may be code.
		p.i++
	default:
		nothing := p.peek(1) == '(' && p.peek(2) == closer
		names = p.words()
		for _, name := range names {
			if name = strings.TrimPrefix(name, "&"); strings.HasPrefix(name, ":") {
				imp.Flags = facts.Star
			} else if s := b.Intern(name); s != 0 {
				b.Import(facts.Import{Module: imp.Module, Name: s, As: s}, start)
			}
		}
		if len(names) == 0 && !nothing {
			imp.Flags = facts.Star
		}
		b.Import(imp, start)
	}
}

// maxBases bounds a package's bases, which are copied each time that one is added.
const maxBases = 64

func (p *parser) inherit(bases []string) {
	pkg := p.currentPackage()
	if pkg == nil {
		return
	}
	height := len(p.items)
	p.items = append(p.items, p.b.Items(pkg.Bases)...)
	for _, base := range bases {
		if base != "Exporter" && !strings.Contains(base, "$") && len(p.items) < height+maxBases {
			p.items = append(p.items, p.packageNamed(base))
			p.b.Import(facts.Import{Module: p.b.Intern(base)}, p.end())
		}
	}
	if pkg.Bases = p.b.List(p.popItems(height)...); pkg.Bases != 0 {
		pkg.Kind = facts.Class
	}
}

// constants reads "constant NAME => value" or "constant { NAME => value, ... }".
func (p *parser) constants(start uint32) {
	declare := func(start uint32) {
		if names := p.wordsOf(p.i); len(names) == 1 && p.peek(1) != closer {
			p.b.Open(facts.Decl{Name: p.b.Intern(names[0]), Kind: facts.Variable, Flags: facts.Const, Start: start})
			p.i += 2
			p.perlArgument()
			p.b.Close(p.end())
		}
	}
	if p.i++; p.kind() != '{' {
		declare(start)
		return
	}
	p.inside(func() {
		for ; p.kind() != closer; p.skip() {
			declare(p.t[p.i].start)
		}
	})
}

// accessorsOf declares the methods that "has" makes in the object systems that have it.
func (p *parser) accessorsOf() {
	b, start := p.b, p.t[p.i].start
	p.i += 1 + oneIf(p.peek(1) == '(')
	opened := p.peek(-1) == '('
	var names []string
	for i := p.i; i < p.after(p.i); i++ {
		if names = append(names, p.wordsOf(i)...); p.t[i].kind > word {
			names = append(names, p.text(i))
		}
	}
	first, next := len(b.Decls), p.after(p.i-1)
	for _, name := range names {
		b.Declare(facts.Decl{Name: b.Intern(strings.TrimPrefix(name, "+")), Kind: facts.Method, Flags: facts.Exported, Start: start})
	}
	last := len(b.Decls)
	var typ, value facts.ExprID
	for p.skip(); p.take(fatArrow) || p.take(','); {
		if class := p.wordsOf(p.i); len(class) == 1 && p.is(p.i-2, "isa") {
			typ = p.packageNamed(class[0])
		}
		if e := b.Exprs[p.perlArgument()]; e.Op == facts.Lambda {
			value = e.X
		}
	}
	if opened {
		p.i = next
	}
	for i := first; i < last; i++ {
		b.Decls[i].End, b.Decls[i].Type, b.Decls[i].Value = p.end(), typ, value
	}
	if pkg := p.currentPackage(); pkg != nil && last > first {
		pkg.Kind = facts.Class
	}
}

// attachPod gives each sub the POD section that is headed by its name, wherever in the file that is.
func (p *parser) attachPod() {
	src, subs := terms.View(p.b.Source), map[string]*facts.Decl{}
	for i := range p.b.Decls {
		if d := &p.b.Decls[i]; d.Kind.IsCallable() {
			subs[p.b.Text(d.Name)] = d
		}
	}
	var open *facts.Decl
	at := 0
	for line := range strings.Lines(src) {
		if strings.HasPrefix(line, "=head") || strings.HasPrefix(line, "=cut") || strings.HasPrefix(line, "=item") && open == nil ||
			open != nil && strings.HasPrefix(src[open.DocStart:], "=item") && (strings.HasPrefix(line, "=item") || strings.HasPrefix(line, "=back")) {
			if open = subs[podTitle(line)]; open != nil && open.DocEnd != 0 {
				open = nil
			} else if open != nil {
				open.DocStart = uint32(at)
			}
		}
		if open != nil && len(line) > 1 {
			open.DocEnd = uint32(at + len(strings.TrimSuffix(line, "\n")))
		}
		at += len(line)
	}
}

// podTitle returns the name in a heading such as "=head2 C<$obj->name(...)>".
func podTitle(line string) string {
	_, title, _ := strings.Cut(line, " ")
	title, _, _ = strings.Cut(title, "(")
	title = strings.TrimRight(title, " >\n")
	return title[strings.LastIndexAny(title, "<>")+1:]
}
