package analysis

import (
	"context"
	"fmt"
	"go/token"
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/notes/observed"
	"goshawk/internal/source"
	"goshawk/internal/terms"
)

// calledUnseen marks what the language or a framework calls without naming it.
const calledUnseen = facts.EntryPoint | facts.Hook | facts.Overrides | facts.Abstract | facts.Constructor | facts.Test

// DeadCode lists the functions for which there is no sign of any use, the longest first:
// those that only the project could call or, if public is set, those that others could too.
func (s *Survey) DeadCode(ctx context.Context, seen *observed.Calls, public bool) (List[graph.Row], error) {
	var unused []index.Symbol
	var err error
	if find := func() ([]index.Symbol, error) { return s.unused(ctx, public) }; s.folder == "" {
		unused, err = index.Kept(s.g.Snapshot, fmt.Sprint("unused-public-", public), find)
	} else {
		unused, err = find()
	}
	unused = slices.DeleteFunc(slices.Clone(unused), func(symbol index.Symbol) bool { return seen.MayHaveRun(graph.NodeOf(symbol)) })
	return listOf(unused, func(symbol index.Symbol) graph.Row { return rowOf(s.g, symbol) }), err
}

func (s *Survey) unused(ctx context.Context, public bool) (symbols []index.Symbol, err error) {
	all, err := s.gather(ctx, "looking for dead code", func(file index.FileID) (found []ranked) {
		if s.g.Language(file).Name == "assembly" {
			return nil // a label is also reached from the line above it
		}
		if terms.HasAnySuffix(s.g.Path(file), ".d.ts", ".d.mts", ".d.cts", ".pyi") {
			return nil // it only describes code that is elsewhere
		}
		judge := fileJudge{g: s.g, file: file}
		for symbol, unit := range s.declarations(file) {
			switch {
			case !unit.Kind().IsCallable() || unit.Flags().Has(calledUnseen) || s.users[s.g.UnitOf(symbol)].Load() > 0:
			case judge.isPublic(symbol) != public || judge.isLinked(symbol):
			case !judge.mayBeUsed(symbol):
				start, end := s.g.Span(graph.NodeOf(symbol))
				found = append(found, ranked{symbol, end - start})
			}
		}
		return found
	})
	for _, r := range all {
		symbols = append(symbols, r.Symbol)
	}
	return symbols, err
}

// fileJudge weighs the functions of one file, loading its facts and text only if it must.
type fileJudge struct {
	g          *graph.Graph
	file       index.FileID
	facts      *facts.File
	text       string
	parts      nameParts
	handedOver map[facts.DeclID]bool
}

// isLinked reports whether the graph shows a use, proven or possible.
func (j *fileJudge) isLinked(symbol index.Symbol) bool {
	fromElsewhere := func(site index.Site) bool { return site.Other != symbol }
	return slices.ContainsFunc(j.g.Sites(nil, symbol, index.In, index.AllTypes&^(1<<link.DefinesMethod)), fromElsewhere) ||
		len(j.g.Sites(nil, symbol, index.Out, 1<<link.Override|1<<link.Decorates)) > 0 ||
		j.g.IsTest(graph.NodeOf(symbol)) ||
		slices.ContainsFunc(j.g.Unresolved(j.g.Name(graph.NodeOf(symbol))), fromElsewhere)
}

// isPublic reports whether code outside the project could call a function.
func (j *fileJudge) isPublic(symbol index.Symbol) bool {
	kind, flags := j.g.Traits(symbol)
	if language := j.g.Language(j.file); language.FolderIsPackage && kind == facts.Function {
		outline := j.g.Outline(j.file)
		if outline.Text(outline.Package) == language.ProgramPackage || strings.Contains("/"+j.g.Path(j.file), "/"+language.PrivateFolder+"/") {
			return false
		}
	}
	return flags.Has(facts.Exported) || kind == facts.Function && isHeader(j.g.Path(j.file))
}

func isHeader(file string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, strings.ToLower(path.Ext(file)))
}

// mayBeUsed looks for the signs of a use that leaves no edge.
func (j *fileJudge) mayBeUsed(symbol index.Symbol) bool {
	name := j.g.Name(graph.NodeOf(symbol))
	if len(terms.Of(name)) == 0 || strings.ContainsFunc(name, func(c rune) bool { return c < 0x80 && !terms.InWord(byte(c)) && c != '#' }) {
		return true // its mentions cannot be searched for
	}
	if kind, _ := j.g.Traits(symbol); kind == facts.Method && j.mayOverride(symbol) || j.hasLiveTwin(symbol, name) {
		return true
	}
	for other := range mentions(j.g, strings.TrimPrefix(name, "#"), j.visibleTo(symbol)) {
		if other != symbol {
			return true
		}
	}
	if j.facts == nil {
		j.facts, j.text = j.g.Facts(j.file, facts.Linkable), string(j.g.Text(j.file))
		j.parts, j.handedOver = namePartsOf(j.text), map[facts.DeclID]bool{}
	}
	d := &j.facts.Decls[symbol.Decl]
	doc := j.text[min(int(d.DocStart), len(j.text)):min(int(d.DocEnd), len(j.text))]
	return slices.ContainsFunc(j.facts.Refs, func(r facts.Ref) bool { return r.Kind == facts.Decorates && r.In == symbol.Decl }) ||
		j.facts.Decls[d.Parent].Kind.IsCallable() && j.g.Language(j.file).NestsMethods ||
		hasAny(doc, "//export ", "//go:") ||
		link.Family(j.g.Language(j.file)) == link.ScriptFamily && isExpression(j.text[:min(int(d.Start), len(j.text))]) ||
		j.parts.mayBuild(name) ||
		d.Kind == facts.Method && d.Flags.Has(facts.Exported) && !d.Flags.Has(facts.Static) && (j.isHandedOver(d.Parent) || j.isGivenToLibrary(symbol))
}

// isGivenToLibrary reports whether a library may call a method through an interface that its type does not name:
// some code that names the type passes a value of it to a function outside the project.
func (j *fileJudge) isGivenToLibrary(method index.Symbol) bool {
	owners := j.g.Sites(nil, method, index.In, 1<<link.DefinesMethod)
	if !j.g.Language(j.file).ImplicitInterfaces || len(owners) == 0 {
		return false
	}
	type key index.Symbol
	typ := owners[0].Other
	return index.Memo(j.g.Snapshot, key(typ), func() bool {
		inquiry, asked := j.g.Linker().Inquire(), map[index.FileID]bool{}
		return slices.ContainsFunc(j.g.Sites(nil, typ, index.In, dependsOn), func(site index.Site) bool {
			file := site.Other.File
			isNew := !asked[file] && !source.RoleOf(j.g.Path(file)).Has(source.Test)
			asked[file] = true
			return isNew && passesOutside(inquiry, file, typ)
		})
	})
}

func passesOutside(inquiry *link.Inquiry, file index.FileID, typ index.Symbol) bool {
	code := inquiry.Facts(file)
	isOfType := func(argument facts.ExprID) bool {
		return inquiry.TypeOf(file, argument) == link.Meaning{Sort: link.Instance, Symbol: typ}
	}
	return slices.ContainsFunc(code.Refs, func(ref facts.Ref) bool {
		call := code.Exprs[ref.Expr]
		// A bare name is a function of the project, or one such as append.
		return ref.Kind == facts.Calls && code.Exprs[call.X].Op == facts.Member &&
			slices.ContainsFunc(code.Items(call.List()), isOfType) && inquiry.Target(file, ref.Expr).Sort != link.Declaration
	})
}

// isHandedOver reports whether other code names a class, but is not seen to make one or to use any member.
// Then it is registered with something that does, as by Composer::class or typeof(Filter).
func (j *fileJudge) isHandedOver(class facts.DeclID) bool {
	if _, known := j.handedOver[class]; !known {
		j.handedOver[class] = j.isOnlyNamed(class)
	}
	return j.handedOver[class]
}

func (j *fileJudge) isOnlyNamed(class facts.DeclID) bool {
	typ, decls := index.Symbol{File: j.file, Decl: class}, j.facts.Decls
	if decls[class].Kind != facts.Class {
		return false
	}
	isOutside := func(site index.Site) bool {
		return site.Other.File != j.file || site.Other.Decl != class && decls[site.Other.Decl].Parent != class
	}
	for id := range decls {
		if member := (index.Symbol{File: j.file, Decl: facts.DeclID(id)}); (member == typ || decls[id].Parent == class) &&
			slices.ContainsFunc(j.g.Sites(nil, member, index.In, 1<<link.Calls|1<<link.Inherits), isOutside) {
			return false
		}
	}
	if slices.ContainsFunc(j.g.Sites(nil, typ, index.In, dependsOn), isOutside) {
		return true
	}
	for range mentions(j.g, j.g.Name(graph.NodeOf(typ)), func(file index.FileID) bool { return file != j.file }) {
		return true
	}
	return false
}

// isExpression reports, from the text before it, whether a named function is itself a value that is returned or passed.
func isExpression(before string) bool {
	before = strings.TrimSpace(before)
	return strings.HasSuffix(before, "return") || strings.ContainsAny(before[max(0, len(before)-1):], "(,=:?[|&!>")
}

// hasLiveTwin reports whether uses may have been bound to a namesake that stands for the function:
// its variant for another platform or build, an overload, or a method of an interface.
func (j *fileJudge) hasLiveTwin(symbol index.Symbol, name string) bool {
	kind, flags := j.g.Traits(symbol)
	own := j.g.Path(j.file)
	return slices.ContainsFunc(j.g.Declared(nil, name), func(other index.Symbol) bool {
		otherKind, otherFlags := j.g.Traits(other)
		if other == symbol || !link.CanCall(j.g.Language(other.File), j.g.Language(j.file)) {
			return false
		}
		if kind == facts.Method && otherKind == facts.Method && otherFlags.Has(facts.Abstract) {
			return j.g.Name(graph.NodeOf(other)) == name
		}
		variant := other.File == j.file ||
			!flags.Has(facts.FileLocal) && j.g.Language(j.file).FolderIsPackage && path.Dir(j.g.Path(other.File)) == path.Dir(own)
		return variant && titleOf(j.g, other) == titleOf(j.g, symbol) && j.isLinked(other)
	})
}

// visibleTo admits the files that could name a declaration.
func (j *fileJudge) visibleTo(symbol index.Symbol) func(index.FileID) bool {
	_, flags := j.g.Traits(symbol)
	folder := source.Parent(j.g.Path(j.file))
	switch included := len(j.g.Sites(nil, index.Symbol{File: j.file}, index.In, 1<<link.Imports)) > 0; {
	case flags.Has(facts.FileLocal) && !included && !isHeader(j.g.Path(j.file)):
		return func(file index.FileID) bool { return file == j.file }
	case j.g.Language(j.file).FolderIsPackage && !flags.Has(facts.Exported):
		return func(file index.FileID) bool { return source.Parent(j.g.Path(file)) == folder }
	}
	return func(index.FileID) bool { return true }
}

// mayOverride reports whether a library might call a method: it belongs to an object
// with no class, or to a type with a supertype that is not in the project.
func (j *fileJudge) mayOverride(method index.Symbol) bool {
	decls := j.g.Outline(j.file).Decls
	d := &decls[method.Decl]
	switch parent := &decls[d.Parent]; {
	case j.g.Language(j.file).ImplicitInterfaces && d.Flags.Has(facts.Exported):
		// What a private type exports is there for an interface, and so are the methods that encoders seek.
		owner, name := j.g.ParentClass(graph.NodeOf(method)), j.g.Name(graph.NodeOf(method))
		return !token.IsExported(owner) || strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal")
	case d.Flags.Has(facts.FileLocal) || d.OwnerName != 0:
		return false
	case parent.Kind == facts.Extension:
		return parent.Bases != 0
	case !parent.Kind.IsType() || parent.Name == 0:
		return parent.Kind != facts.Module
	}
	const maxAncestors = 32
	types := []index.Symbol{{File: j.file, Decl: d.Parent}}
	for i := 0; i < len(types) && i < maxAncestors; i++ {
		known := j.g.Sites(nil, types[i], index.Out, 1<<link.Inherits|1<<link.Implements)
		if len(known) < countBases(j.g, types[i]) {
			return true
		}
		for _, site := range known {
			types = append(types, site.Other)
		}
	}
	return false
}

type basesKey facts.DeclID

// countBases returns how many supertypes a type names.
func countBases(g *graph.Graph, typ index.Symbol) int {
	if g.Outline(typ.File).Decls[typ.Decl].Bases == 0 {
		return 0
	}
	return index.FileMemo(g.Snapshot, typ.File, basesKey(typ.Decl), func() int {
		all := g.Facts(typ.File, facts.Linkable)
		return len(all.Items(all.Decls[typ.Decl].Bases))
	})
}
