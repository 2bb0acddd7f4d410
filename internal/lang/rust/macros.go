package rust

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func macroDefinition(w *sitter.Walker, n sitter.Node) facts.ExprID {
	d := w.Describe(facts.Macro, n, n.Field("name"), sitter.Node{})
	describe(w, n, &d)
	d.Flags |= facts.Unlisted
	d.SigStart, d.SigEnd = n.Start(), n.Field("name").End()
	if w.Current() != 0 && !w.Decls[w.Current()].Flags.Has(facts.Embedded) && !d.Flags.Has(facts.Exported) {
		d.Flags |= facts.FileLocal
	}
	isLocal, hidden := w.InFunction(), w.Bound(d.Name)
	id := w.Open(d)
	if !isLocal {
		w.Decls[id].Parent = 0 // a macro is known by its crate, whatever module holds it
	}
	for rule := range n.Children() {
		markStrings(w, rule.Field("left"))
		scan(w, rule.Field("right"))
	}
	w.Close(n.End())
	// Like a variable, it holds from here to the end of the block or module.
	w.Restore(d.Name, hidden)
	w.Restore(w.Intern(w.Text(d.Name)+"!"), w.Declared(id))
	return 0
}

func macroInvocation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	path, tree := n.Field("macro"), n.Child("token_tree")
	var callee facts.ExprID
	if path.Kind() == "scoped_identifier" {
		callee = w.Member(w.Wrap(facts.Qualifier, qualifier(w, path.Field("path"))), w.Intern(w.Content(path.Field("name"))+"!"))
	} else {
		callee = w.Name(w.Intern(w.Content(path) + "!"))
	}
	holder := n.Parent()
	if holder.Kind() == "expression_statement" {
		holder = holder.Parent()
	}
	if isItem := holder.Kind() == "source_file" || holder.Kind() == "declaration_list"; !isItem || !expandItems(w, tree) {
		return macroCall(w, callee, tree, sitter.LastByte(path))
	}
	return w.Invoke(facts.Call, callee, nil, sitter.LastByte(path))
}

// maxExpansions bounds the macros, one inside another, whose items are read: each parses its text again.
const maxExpansions = 8

// expandItems reads a macro's input as items, or the branches of an input like cfg_if's, if it is well formed as such.
func expandItems(w *sitter.Walker, tree sitter.Node) bool {
	s := stateOf(w)
	if s.expansions == maxExpansions || tree.End()-tree.Start() < 2 {
		return false
	}
	s.expansions++
	defer func() { s.expansions-- }()
	if keyword := tree.Child("if"); !keyword.Exists() || keyword.Start() > tree.First().Start() {
		return holdsItems(w, tree) && w.Reread(tree.Start()+1, tree.End()-1, ";")
	}
	outer := s.branch
	var passed, test string // the tests that must fail for a branch to be reached, and its own
	if outer.in == w.Current() {
		passed = outer.tests
	}
	for part := range tree.Children() {
		if w.Source[part.Start()] != '{' {
			markStrings(w, part)
			test = cfgTest(strings.Trim(w.Content(part), "[] "))
			continue
		}
		if s.branch = (branch{w.Current(), passed + test}); !expandItems(w, part) {
			scan(w, part)
		}
		if len(passed) <= maxCondition {
			passed += negate(test)
		}
		test = ""
	}
	s.branch = outer
	return true
}

func holdsItems(w *sitter.Walker, tree sitter.Node) bool {
	for t := range tree.Tokens() {
		switch w.Content(t) {
		case "fn", "struct", "enum", "trait", "impl", "mod", "use", "type", "const", "static", "extern", "!":
			return true
		}
	}
	return false
}

func macroCall(w *sitter.Walker, callee facts.ExprID, tree sitter.Node, offset uint32) facts.ExprID {
	var arguments []facts.ExprID
	name := w.Text(w.Exprs[callee].Name)
	switch name {
	case "quote!", "quote_spanned!", "parse_quote!", "stringify!", "cfg!": // their input is not run
		markStrings(w, tree)
	default:
		arguments = scan(w, tree)
	}
	result := w.Invoke(facts.Call, callee, arguments, offset)
	switch {
	case name == "format!":
		return w.Written(w.Literal("String"), facts.Formatted, arguments...)
	case name == "vec!":
		return w.Add(facts.Expr{Op: facts.Sequence, X: append(arguments, 0)[0]})
	case (name == "ready!" || name == "try!") && len(arguments) == 1:
		return w.Wrap(facts.Await, arguments[0])
	}
	return result
}

// markStrings marks the strings in what is not code.
func markStrings(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if strings.HasSuffix(n.Kind(), "string_literal") {
		return w.Eval(n)
	}
	for c := range n.Children() {
		markStrings(w, c)
	}
	return 0
}
