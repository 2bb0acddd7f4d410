package services

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// A Go test may hand its request to any handler, or start a server around one.
// The path then says nothing of a route unless the test has the router that serves it.

// staysInProcess reports whether a request goes to a handler that its own test supplies.
func (m matcher) staysInProcess(r asked, a address) bool {
	f := m.frameOf(r.site.In.File)
	if !r.by.traits[handed] || !f.isTest {
		return false
	}
	isRelative := a.host == "" && !a.openStart
	return isRelative || a.start == "URL" && f.hasImport("net/http/httptest") || f.recordsResponse(r.site.In.Decl)
}

// recordsResponse reports whether a function makes something to stand in for a connection.
func (u *unit) recordsResponse(function facts.DeclID) bool {
	if u.recorders == nil {
		u.recorders = map[facts.DeclID]bool{}
		for _, ref := range u.Refs {
			if ref.Kind == facts.Calls && u.nameOf(u.Exprs[ref.Expr].X) == "NewRecorder" {
				u.recorders[u.site(ref.In, ref.Line).In.Decl] = true
			}
		}
	}
	return u.recorders[function]
}

// hasRouter reports whether a test, or one that it makes a request for, leads to the code that declares a route.
func (m matcher) hasRouter(test index.Symbol, route *Route) bool {
	holders := m.holders[route.In]
	if holders == nil {
		holders = m.leadingTo(route.In)
		m.holders[route.In] = holders
	}
	return holders[test] || slices.ContainsFunc(m.Sites(test, index.In, 1<<link.Calls), func(caller index.Site) bool { return holders[caller.Other] })
}

// leadingTo returns the declarations that run a function or use what it has set up.
func (e *evaluator) leadingTo(function index.Symbol) map[index.Symbol]bool {
	found := map[index.Symbol]bool{function: true}
	for queue := []index.Symbol{function}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		for _, site := range slices.Concat(e.Sites(s, index.In, 1<<link.Calls|1<<link.Usage|1<<link.Reads), e.Sites(s, index.Out, 1<<link.Override), e.setUpBy(s)) {
			if !found[site.Other] {
				found[site.Other], queue = true, append(queue, site.Other)
			}
		}
	}
	return found
}

// setUpBy returns the variables in which a function may leave a router for tests that do not call it.
func (e *evaluator) setUpBy(function index.Symbol) []index.Site {
	outline := e.Outline(function.File)
	name := outline.Text(outline.Decls[function.Decl].Name)
	var uses index.TypeSet = 1 << link.Writes
	if name == "init" || name == "TestMain" {
		uses |= 1 << link.Reads
	} else if !isTest(e.Path(function.File)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Sites(function, index.Out, uses)), func(site index.Site) bool {
		kind, _ := e.Traits(site.Other)
		return kind != facts.Variable && (kind != facts.Field || !isTest(e.Path(site.Other.File)))
	})
}
