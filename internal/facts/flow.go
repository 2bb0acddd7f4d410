package facts

import "slices"

// Fork follows variables along the paths of a statement, such as the branches of
// an if, in languages where a variable's type is that of its latest value.
type Fork struct {
	first   int // the first binding of the path being read
	paths   int // how many have reached the end of the statement
	changed []forked
	places  map[Str]int // in changed
}

// forked is a variable that some path gives a value.
type forked struct {
	binding        // hidden is its meaning before the statement
	value   ExprID // what the paths that reach the end leave in it
	paths   int    // how many of those gave it a value
	seen    int    // where it was last bound, to count a path once
}

// Fork starts the first path of a statement.
func (b *Builder) Fork() Fork { return Fork{first: len(b.bindings)} }

// EndPath ends one path and starts the next, which sees the variables as they were before
// the statement. What a path that leaves the function gave them is of no further account.
func (b *Builder) EndPath(f *Fork, leaves bool) {
	made := b.bindings[f.first:]
	for _, m := range made {
		v := b.follow(f, m)
		if v.seen > f.first {
			continue
		}
		v.seen = f.first + 1
		if !leaves {
			v.value, v.paths = b.Either(v.value, b.Bound(m.name)), v.paths+1
		}
		if v.hidden == 0 { // the name stays a variable's, whichever path ran
			v.hidden = b.Bound(m.name)
		}
		b.meanings[m.name].bound = v.hidden
	}
	if f.first = len(b.bindings); !leaves {
		f.paths++
	}
}

func (b *Builder) follow(f *Fork, m binding) *forked {
	place, known := f.places[m.name]
	if !known {
		if f.places == nil {
			f.places = map[Str]int{}
		}
		if m.hidden < b.innermostDecl().firstExpr && !m.outlives {
			m.hidden = 0 // another function's variable
		}
		place, f.places[m.name] = len(f.changed), len(f.changed)
		f.changed = append(f.changed, forked{binding: m})
	}
	return &f.changed[place]
}

// Join ends a statement: each variable holds what any path left in it. If the
// paths are not exhaustive, the statement may also change nothing.
func (b *Builder) Join(f *Fork, exhaustive bool) {
	for _, v := range f.changed {
		if !exhaustive || v.paths < f.paths || v.value == 0 {
			v.value = b.Either(v.value, v.hidden)
		}
		if b.Exprs[v.value].Op == Either {
			v.value = b.Add(Expr{Op: Local, Name: v.name, Y: v.value})
		}
		b.meanings[v.name].bound = v.value
	}
}

// Assign gives a variable a value that holds beyond the innermost block: until
// the function ends, or the block that declared the variable.
func (b *Builder) Assign(name Str, typ, value ExprID) ExprID {
	id := b.Bind(Local, name, typ, value)
	if name != 0 {
		b.bindings[len(b.bindings)-1].outlives = true
	}
	return id
}

// closeBlock drops the bindings from first on, but for those that outlive their block.
func (b *Builder) closeBlock(first int) {
	made := b.bindings[first:]
	if !slices.ContainsFunc(made, func(m binding) bool { return m.outlives }) {
		b.unbind(first)
		return
	}
	kept, declared := first, map[Str]bool{}
	for _, m := range made {
		switch {
		case declared[m.name]:
		case m.outlives:
			b.bindings[kept] = m
			kept++
		default:
			declared[m.name], b.meanings[m.name].bound = true, m.hidden
		}
	}
	b.bindings = b.bindings[:kept]
}
