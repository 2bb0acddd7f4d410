// Package cpp lowers C++'s syntax trees to facts. The token reader stands in
// for the preprocessor: it reads the directives, comments and strings, and
// hides from the grammar the macros that would mislead it.
//
// A pointer is a Sequence, and "*" and "->" are an Await, so that the members
// of a smart pointer are told from those of what it points to.
package cpp

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
	"goshawk/internal/lang/token"
)

// Grammar returns the tables for C++.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language: binding.Language,
		Prepare:  token.Preprocess,
		State:    newState,
		Wrappers: []string{"template_declaration"},
		Modifiers: map[string]facts.Flags{"storage_class_specifier": 0, "type_qualifier": 0, "virtual_specifier": 0,
			"static": facts.Static, "extern": facts.Prototype, "const": facts.Const, "constexpr": facts.Const, "override": facts.Overrides},
		Rules: rules(),
		Types: sitter.Rules{
			"identifier":                 typeName,
			"type_identifier":            typeName,
			"namespace_identifier":       typeName,
			"field_identifier":           typeName,
			"qualified_identifier":       qualified(false),
			"template_type":              templateType,
			"template_method":            templateType,
			"dependent_type":             sitter.InnerType("#0"),
			"type_descriptor":            typeDescriptor,
			"parameter_pack_expansion":   sitter.InnerType("pattern"),
			"primitive_type":             primitive,
			"sized_type_specifier":       primitive,
			"placeholder_type_specifier": sitter.Skip,
			"decltype":                   sitter.Last,
		},
	}
})

func rules() sitter.Rules {
	branch, block := sitter.Branch(sitter.Block(sitter.Children)), sitter.Block(sitter.Children)
	return sitter.Rules{
		"translation_unit":           file,
		"declaration_list":           members,
		"field_declaration_list":     members,
		"namespace_definition":       namespace,
		"namespace_alias_definition": namespaceAlias,
		"using_declaration":          using,
		"template_declaration":       sitter.Last,
		"template_parameter_list":    sitter.Skip,
		"template_instantiation":     sitter.Skip,
		"requires_clause":            sitter.Skip,
		"friend_declaration":         friend,
		"access_specifier":           access,
		"class_specifier":            typeSpecifier(facts.Class),
		"struct_specifier":           typeSpecifier(facts.Struct),
		"union_specifier":            typeSpecifier(facts.Struct),
		"enum_specifier":             typeSpecifier(facts.Enum),
		"enumerator":                 enumerator,
		"alias_declaration":          alias,
		"concept_definition":         alias,
		"type_definition":            typedef,
		"function_definition":        declaration,
		"declaration":                declaration,
		"field_declaration":          declaration,
		"field_initializer":          fieldInitializer,
		"parameter_list":             parameters,

		"compound_statement":         block,
		"if_statement":               branch,
		"while_statement":            branch,
		"do_statement":               branch,
		"for_statement":              branch,
		"switch_statement":           block,
		"case_statement":             sitter.Branch(sitter.Children),
		"for_range_loop":             sitter.Branch(sitter.Block(rangeLoop)),
		"catch_clause":               sitter.Branch(sitter.Block(catch)),
		"return_statement":           sitter.Return,
		"throw_statement":            sitter.Throw,
		"lambda_expression":          lambda,
		"initializer_pair":           sitter.Inner("value"),
		"lambda_capture_initializer": sitter.Bind(facts.Local, "left", "", "right"),

		"identifier":                  sitter.Name,
		"this":                        this,
		"qualified_identifier":        qualified(true),
		"template_function":           templateFunction,
		"field_expression":            field,
		"call_expression":             call,
		"new_expression":              newExpression,
		"compound_literal_expression": sitter.New("type", "value"),
		"cast_expression":             sitter.Cast("type", "value"),
		"pointer_expression":          pointerOperation,
		"subscript_expression":        sitter.Wrap(facts.Element, "argument"),
		"conditional_expression":      sitter.Branch(sitter.Either("consequence", "alternative")),
		"assignment_expression":       sitter.Assign("left", "right"),
		"update_expression":           update,
		"unary_expression":            unary,
		"binary_expression":           binary,
		"parenthesized_expression":    sitter.Last,
		"comma_expression":            sitter.Last,
		"sizeof_expression":           sitter.Literal("size_t"),
		"type_descriptor":             sitter.AsType,

		"string_literal":      text,
		"raw_string_literal":  text,
		"concatenated_string": text,
		"char_literal":        sitter.Literal("char"),
		"number_literal":      number,
		"true":                sitter.Literal("bool"),
		"false":               sitter.Literal("bool"),
	}
}

// state is what handlers share within one file.
type state struct {
	directives token.Directives
	// visibility is Exported, FileLocal or neither, for what is declared next.
	visibility facts.Flags
	// namespaces are the names that the file shows to be those of namespaces.
	namespaces map[string]bool
}

func newState(b *facts.Builder) any {
	return &state{directives: token.OpenDirectives(b), visibility: facts.Exported, namespaces: map[string]bool{"std": true}}
}

func stateOf(w *sitter.Walker) *state { return w.State.(*state) }

func file(w *sitter.Walker, n sitter.Node) facts.ExprID {
	members(w, n)
	stateOf(w).directives.Close()
	return 0
}

// members lowers a list of declarations, with the directives among them.
func members(w *sitter.Walker, n sitter.Node) facts.ExprID {
	s := stateOf(w)
	for c := range n.Children() {
		if !w.InFunction() {
			s.directives.Until(c.Start())
		}
		w.Eval(c)
	}
	return 0
}
