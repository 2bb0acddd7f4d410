package golang

import (
	"go/ast"
	"go/token"

	"goshawk/internal/facts"
)

func (r *reader) statements(list []ast.Stmt) {
	for _, s := range list {
		r.statement(s)
	}
}

func (r *reader) values(list []ast.Expr) {
	for _, x := range list {
		r.value(x)
	}
}

func (r *reader) statement(s ast.Stmt) {
	if s == nil || !r.enter(s) {
		return
	}
	switch s := s.(type) {
	case *ast.ExprStmt:
		r.value(s.X)
	case *ast.AssignStmt:
		r.assign(s)
	case *ast.ReturnStmt:
		if len(s.Results) > 0 {
			if first := r.value(s.Results[0]); !r.InLambda() {
				r.Yield(r.Current(), first)
			}
			r.values(s.Results[1:])
		}
	case *ast.DeclStmt:
		if group, ok := s.Decl.(*ast.GenDecl); ok {
			r.group(group)
		}
	case *ast.IncDecStmt:
		r.write(s.X)
	case *ast.SendStmt:
		r.value(s.Chan)
		r.value(s.Value)
	case *ast.GoStmt:
		r.value(s.Call)
	case *ast.DeferStmt:
		r.value(s.Call)
	case *ast.LabeledStmt:
		r.statement(s.Stmt)
	default:
		r.OpenBlock()
		r.compound(s)
		r.Close(0)
	}
	r.depth--
}

// compound reads a statement that has a scope of its own.
func (r *reader) compound(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		r.statements(s.List)
	case *ast.IfStmt:
		r.Branch()
		r.statement(s.Init)
		r.value(s.Cond)
		r.statement(s.Body)
		r.statement(s.Else)
	case *ast.ForStmt:
		r.Branch()
		r.statement(s.Init)
		r.value(s.Cond)
		r.statement(s.Post)
		r.statement(s.Body)
	case *ast.RangeStmt:
		r.Branch()
		r.rangeOver(s)
	case *ast.SwitchStmt:
		r.statement(s.Init)
		r.value(s.Tag)
		r.statements(s.Body.List)
	case *ast.TypeSwitchStmt:
		r.typeSwitch(s)
	case *ast.SelectStmt:
		r.statements(s.Body.List)
	case *ast.CaseClause:
		if s.List != nil {
			r.Branch()
		}
		r.values(s.List)
		r.statements(s.Body)
	case *ast.CommClause:
		if s.Comm != nil {
			r.Branch()
		}
		r.statement(s.Comm)
		r.statements(s.Body)
	}
}

func (r *reader) assign(s *ast.AssignStmt) {
	if s.Tok != token.DEFINE {
		first := r.write(s.Lhs[0])
		for _, target := range s.Lhs[1:] {
			r.write(target)
		}
		switch value := r.value(s.Rhs[0]); s.Tok {
		case token.ASSIGN:
			r.Store(facts.Assigned, first, value)
		case token.ADD_ASSIGN:
			r.Store(facts.Appended, first, value)
		}
		r.values(s.Rhs[1:])
		return
	}
	names := make([]*ast.Ident, 0, 4)
	for _, target := range s.Lhs {
		if name, ok := target.(*ast.Ident); ok {
			names = append(names, name)
		}
	}
	r.define(names, 0, s.Rhs)
}

// define binds local variables, which their own initialisers cannot see.
func (r *reader) define(names []*ast.Ident, typ facts.ExprID, values []ast.Expr) {
	mark := len(r.stack)
	for _, x := range values {
		r.push(r.value(x))
	}
	lowered := r.pop(mark)
	for i, ident := range names {
		name := r.Intern(ident.Name)
		switch {
		case ident.Name == "_":
		case len(names) > 1 && r.BoundHere(name): // := only assigns to a variable of the same block
		case len(lowered) == 1 && len(names) > 1:
			r.Bind(facts.Local, name, typ, r.part(values[0], lowered[0], i))
		case i < len(lowered):
			r.Bind(facts.Local, name, typ, lowered[i])
		default:
			r.Bind(facts.Local, name, typ, 0)
		}
	}
}

// write returns the variable or field that is written, unless only an element of it is.
func (r *reader) write(target ast.Expr) (written facts.ExprID) {
	for whole := true; ; whole = false {
		switch x := ast.Unparen(target).(type) {
		case *ast.Ident:
			if x.Name != "_" {
				written = r.refer(facts.Writes, r.Name(r.Intern(x.Name)), x)
			}
		case *ast.SelectorExpr:
			written = r.refer(facts.Writes, r.selector(x), x.Sel)
		case *ast.IndexExpr:
			r.value(x.Index)
			target = x.X
			continue
		default:
			r.value(x)
		}
		if !whole {
			return 0
		}
		return written
	}
}

func (r *reader) rangeOver(s *ast.RangeStmt) {
	over := r.value(s.X)
	for i, target := range [...]ast.Expr{s.Key, s.Value} {
		if name, ok := target.(*ast.Ident); ok && s.Tok == token.DEFINE && name.Name != "_" {
			r.Bind(facts.Local, r.Intern(name.Name), 0, r.Wrap([...]facts.Op{facts.Key, facts.Element}[i], over))
		} else {
			r.write(target)
		}
	}
	r.statement(s.Body)
}

func (r *reader) typeSwitch(s *ast.TypeSwitchStmt) {
	r.statement(s.Init)
	var name facts.Str
	var subject facts.ExprID
	if define, ok := s.Assign.(*ast.AssignStmt); ok && len(define.Lhs) == 1 && len(define.Rhs) == 1 {
		subject = r.value(define.Rhs[0])
		if ident, ok := define.Lhs[0].(*ast.Ident); ok {
			name = r.Intern(ident.Name)
		}
	} else {
		r.statement(s.Assign)
	}
	for _, stmt := range s.Body.List {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok {
			continue
		}
		var narrowed facts.ExprID
		for _, x := range clause.List {
			if ident, ok := x.(*ast.Ident); !ok || ident.Name != "nil" {
				narrowed = r.typ(x)
			}
		}
		if len(clause.List) > 0 {
			r.Branch()
		}
		if len(clause.List) != 1 {
			narrowed = 0
		}
		r.OpenBlock()
		r.Bind(facts.Local, name, narrowed, subject)
		r.statements(clause.Body)
		r.Close(0)
	}
}
