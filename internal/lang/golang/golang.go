// Package golang reads Go with the standard library's parser. A file with
// syntax errors gives the facts of all that the parser recovered.
package golang

import (
	"bytes"
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"

	"goshawk/internal/facts"
)

// maxDepth bounds the nesting of the statements and expressions that are read.
const maxDepth = 2000

type reader struct {
	*facts.Builder
	base     token.Pos
	depth    int
	packages []facts.Str    // the likely names of the imports
	stack    []facts.ExprID // lists being collected
}

// Read adds the facts of the builder's source.
func Read(b *facts.Builder) {
	r := reader{Builder: b}
	file := r.parse()
	r.base = file.FileStart
	r.Package = r.Intern(file.Name.Name)
	for _, group := range file.Comments {
		for _, c := range group.List {
			r.comment(c, c.Slash < file.Package)
		}
	}
	if ast.IsGenerated(file) {
		r.Decls[0].Flags |= facts.Generated
	}
	r.document(0, file.Doc)
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.function(decl)
		case *ast.GenDecl:
			r.group(decl)
		}
	}
}

func (r *reader) parse() *ast.File {
	const mode = parser.ParseComments | parser.SkipObjectResolution | parser.AllErrors
	file, err := parser.ParseFile(token.NewFileSet(), "", r.Source, mode)
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return file
	}
	r.Incomplete(facts.SyntaxErrors, uint32(min(list[0].Pos.Offset, len(r.Source))))
	r.salvage(file, mode)
	return file
}

const pieceHeader = "package p;"

// salvage parses a broken file again, one top-level declaration at a time, so
// that an unclosed brace does not swallow those that follow.
func (r *reader) salvage(file *ast.File, mode parser.Mode) {
	starts := declarationStarts(r.Source)
	if len(starts) == 0 {
		return
	}
	first := file.FileStart + token.Pos(starts[0])
	for len(file.Decls) > 0 && file.Decls[len(file.Decls)-1].Pos() >= first {
		file.Decls = file.Decls[:len(file.Decls)-1]
	}
	for i, start := range starts {
		end := len(r.Source)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		// The piece is placed so that its positions are those of the whole file.
		set := token.NewFileSet()
		if start > len(pieceHeader) {
			set.AddFile("", -1, start-len(pieceHeader)-1)
		}
		piece, _ := parser.ParseFile(set, "", append([]byte(pieceHeader), r.Source[start:end]...), mode)
		file.Decls = append(file.Decls, piece.Decls...)
	}
}

// declarationStarts returns the offsets of the keywords that begin both a line and a declaration.
func declarationStarts(source []byte) (starts []int) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, source, nil, 0)
	for {
		switch pos, tok, _ := s.Scan(); tok {
		case token.EOF:
			return starts
		case token.FUNC, token.TYPE, token.VAR, token.CONST:
			if at := file.Offset(pos); at >= len(pieceHeader) && source[at-1] == '\n' {
				starts = append(starts, at)
			}
		}
	}
}

func (r *reader) offset(pos token.Pos) uint32 {
	return uint32(min(max(int(pos-r.base), 0), len(r.Source)))
}

func (r *reader) comment(c *ast.Comment, inHeader bool) {
	r.Mark(facts.Comment, r.offset(c.Slash), r.offset(c.End()))
	if inHeader && r.Condition == 0 && constraint.IsGoBuild(c.Text) {
		r.Condition = r.Intern(c.Text)
	}
}

func (r *reader) document(id facts.DeclID, doc *ast.CommentGroup) {
	if doc != nil {
		r.Decls[id].DocStart, r.Decls[id].DocEnd = r.offset(doc.Pos()), r.offset(doc.End())
	}
}

// decl starts a declaration that spans a node.
func (r *reader) decl(kind facts.Kind, name *ast.Ident, node ast.Node) facts.Decl {
	d := facts.Decl{Kind: kind, Start: r.offset(node.Pos()), End: r.offset(node.End())}
	if name.Name != "_" {
		d.Name = r.Intern(name.Name)
	}
	if name.IsExported() && !r.InFunction() {
		d.Flags = facts.Exported
	}
	return d
}

func (r *reader) function(fn *ast.FuncDecl) {
	d := r.decl(facts.Function, fn.Name, fn)
	d.SigStart, d.SigEnd = d.Start, r.offset(fn.Type.End())
	if fn.Body != nil && !fn.Body.Rbrace.IsValid() {
		d.End = max(d.End, d.SigEnd)
	}
	switch name := fn.Name.Name; {
	case fn.Recv.NumFields() > 0:
		d.Kind = facts.Method
	case name == "init", name == "main" && r.Text(r.Package) == "main":
		d.Flags |= facts.EntryPoint
	case r.isTest(fn, d):
		d.Flags |= facts.Test
	}
	id := r.Open(d)
	r.document(id, fn.Doc)
	if d.Kind == facts.Method {
		owner := r.receiver(fn.Recv.List[0])
		r.Decls[id].Owner = owner
	}
	result := r.signature(fn.Type)
	r.Decls[id].Type = result
	if fn.Body != nil {
		r.statements(fn.Body.List)
	}
	r.Close(d.End)
}

func (r *reader) isTest(fn *ast.FuncDecl, d facts.Decl) bool {
	for _, prefix := range [...]string{"Test", "Benchmark", "Fuzz"} {
		if strings.HasPrefix(fn.Name.Name, prefix) {
			return bytes.Contains(r.Source[d.SigStart:max(d.SigStart, d.SigEnd)], []byte("*testing."))
		}
	}
	return false
}

// receiver binds a method's receiver and its type parameters, and returns its type.
func (r *reader) receiver(field *ast.Field) facts.ExprID {
	base := ast.Unparen(field.Type)
	if star, ok := base.(*ast.StarExpr); ok {
		base = ast.Unparen(star.X)
	}
	base, params := splitIndex(base)
	owner := r.quietType(base)
	mark := len(r.stack)
	for _, param := range params {
		if name, ok := param.(*ast.Ident); ok {
			r.push(r.Bind(facts.TypeParam, r.Intern(name.Name), 0, 0))
		}
	}
	if len(params) > 0 {
		owner = r.Apply(facts.Generic, owner, r.pop(mark)...)
	}
	for _, name := range field.Names {
		r.Bind(facts.Local, r.Intern(name.Name), owner, 0)
	}
	return owner
}

func splitIndex(x ast.Expr) (ast.Expr, []ast.Expr) {
	switch x := x.(type) {
	case *ast.IndexExpr:
		return x.X, []ast.Expr{x.Index}
	case *ast.IndexListExpr:
		return x.X, x.Indices
	}
	return x, nil
}

func (r *reader) push(id facts.ExprID) { r.stack = append(r.stack, id) }

// pop returns what was pushed since a mark. It is valid until the next push.
func (r *reader) pop(mark int) []facts.ExprID {
	items := r.stack[mark:]
	r.stack = r.stack[:mark]
	return items
}

// group reads an import, const, var or type declaration.
func (r *reader) group(group *ast.GenDecl) {
	var inherited ast.Expr // the type that a constant repeats
	for _, spec := range group.Specs {
		var whole ast.Node = spec
		if !group.Lparen.IsValid() {
			whole = group
		}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			r.importSpec(spec)
		case *ast.TypeSpec:
			r.typeSpec(spec, whole)
		case *ast.ValueSpec:
			if group.Tok != token.CONST || len(spec.Values) > 0 {
				inherited = spec.Type
			}
			if r.InFunction() {
				r.define(spec.Names, r.typ(inherited), spec.Values)
			} else {
				r.variables(spec, inherited, whole, group.Tok == token.CONST)
			}
		}
	}
}

func (r *reader) importSpec(spec *ast.ImportSpec) {
	r.literal(spec.Path)
	module, err := strconv.Unquote(spec.Path.Value)
	if err != nil {
		return
	}
	imp := facts.Import{Module: r.Intern(module)}
	switch {
	case spec.Name == nil:
		r.packages = append(r.packages, r.Intern(path.Base(module)))
	case spec.Name.Name == ".":
		imp.Flags = facts.Star
	default:
		imp.As = r.Intern(spec.Name.Name)
		r.packages = append(r.packages, imp.As)
	}
	r.Import(imp, r.offset(spec.Pos()))
}

func (r *reader) variables(spec *ast.ValueSpec, typ ast.Expr, whole ast.Node, constant bool) {
	var first facts.Decl
	for i, name := range spec.Names {
		d := r.decl(facts.Variable, name, whole)
		if constant {
			d.Flags |= facts.Const
		}
		id := r.Open(d)
		if d.Type = first.Type; i == 0 && spec.Type != nil {
			d.Type = r.typ(typ)
		} else if i == 0 {
			d.Type = r.quietType(typ)
		}
		if i < len(spec.Values) {
			d.Value = r.value(spec.Values[i])
		}
		if constant && len(spec.Values) == 0 && id > 1 && r.Decls[id-1].Flags.Has(facts.Const) {
			d.Value = r.Decls[id-1].Value // it repeats the one before, as in Kind(iota)
		}
		if i == 0 {
			first = d
		}
		if len(spec.Values) == 1 && len(spec.Names) > 1 {
			d.Value = r.part(spec.Values[0], first.Value, i)
		}
		r.Decls[id].Type, r.Decls[id].Value = d.Type, d.Value
		r.Close(d.End)
	}
}

func (r *reader) typeSpec(spec *ast.TypeSpec, whole ast.Node) {
	d := r.decl(facts.Type, spec.Name, whole)
	var members *ast.FieldList
	switch typ := spec.Type.(type) {
	case *ast.StructType:
		d.Kind, members = facts.Struct, typ.Fields
	case *ast.InterfaceType:
		d.Kind, members = facts.Interface, typ.Methods
	default:
		if spec.Assign.IsValid() {
			d.Flags |= facts.Alias
		}
	}
	if members != nil && members.Opening.IsValid() {
		d.SigStart, d.SigEnd = d.Start, r.offset(members.Opening)
	}
	id := r.Open(d)
	r.typeParams(spec.TypeParams)
	if members != nil {
		bases := r.members(members, d.Kind == facts.Interface)
		r.Decls[id].Bases = bases
	} else {
		underlying := r.typ(spec.Type)
		r.Decls[id].Type = underlying
	}
	r.Close(d.End)
}

// members declares fields or interface methods, and returns the embedded types.
func (r *reader) members(list *ast.FieldList, inInterface bool) facts.List {
	mark := len(r.stack)
	for _, field := range list.List {
		fn, isFunc := field.Type.(*ast.FuncType)
		switch {
		case len(field.Names) == 0:
			typ := r.typ(field.Type)
			r.push(typ)
			if name := r.BareName(typ); name != 0 && !inInterface {
				r.field(ast.NewIdent(r.Text(name)), field, typ)
			}
		case inInterface && isFunc:
			d := r.decl(facts.Method, field.Names[0], field)
			d.Flags |= facts.Abstract
			id := r.Open(d)
			result := r.signature(fn)
			r.Decls[id].Type = result
			r.Close(d.End)
		default:
			typ := r.typ(field.Type)
			for _, name := range field.Names {
				r.field(name, field, typ)
			}
		}
		if field.Tag != nil {
			r.literal(field.Tag)
		}
	}
	return r.List(r.pop(mark)...)
}

func (r *reader) field(name *ast.Ident, field *ast.Field, typ facts.ExprID) {
	d := r.decl(facts.Field, name, field)
	d.Type = typ
	if id := r.Declare(d); field.Doc == nil {
		r.document(id, field.Comment)
	}
}
