// Package rust lowers Rust's syntax trees to facts.
//
// Macros have a namespace of their own: they are Unlisted, and a call names one
// with its "!". The fields of a tuple struct or variant are its Params, and a
// pattern reaches a variant's field as the member "Variant.field" of the enum.
// A Module whose body is in another file has an Imported as its Value, and one
// that lends its macros to its parent is Embedded.
package rust

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Grammar returns the tables for Rust.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language:    binding.Language,
		State:       func(*facts.Builder) any { return &state{} },
		Comments:    []string{"line_comment", "block_comment"},
		LineComment: "//",
		Rules:       rules(),
		Types: sitter.Rules{
			"identifier":                  typeName,
			"type_identifier":             typeName,
			"self":                        typeName,
			"scoped_identifier":           scopedType,
			"scoped_type_identifier":      scopedType,
			"generic_type":                genericType,
			"generic_type_with_turbofish": genericType,
			"primitive_type":              primitive,
			"array_type":                  sitter.WrapType(facts.Sequence, "element"),
			"tuple_type":                  sitter.TupleType,
			"function_type":               functionType,
			"reference_type":              sitter.InnerType("type"),
			"pointer_type":                sitter.InnerType("type"),
			"type_binding":                sitter.InnerType("type"),
			"higher_ranked_trait_bound":   sitter.InnerType("type"),
			"abstract_type":               sitter.InnerType("trait"),
			"dynamic_type":                sitter.InnerType("trait"),
			"bracketed_type":              sitter.InnerType("#0"),
			"qualified_type":              qualifiedType,
			"bounded_type":                boundedType,
			"unit_type":                   sitter.Literal("()"),
			"removed_trait_bound":         sitter.Skip,
		},
	}
})

func rules() sitter.Rules {
	item := func(kind facts.Kind, flags facts.Flags, inside func(*sitter.Walker, sitter.Node)) sitter.Handler {
		return declare(sitter.Declaration{Kind: kind, Flags: flags, Name: "name", Body: "body", Before: describe, Inside: inside})
	}
	function := declare(sitter.Declaration{Kind: facts.Function, Name: "name", Type: "return_type", Body: "body", Before: describeFunction, Inside: decorate})
	loop := sitter.Branch(sitter.Block(sitter.Children))
	return sitter.Rules{
		"attribute_item":           attribute,
		"inner_attribute_item":     markStrings,
		"visibility_modifier":      sitter.Skip,
		"use_declaration":          use,
		"extern_crate_declaration": externCrate,
		"mod_item":                 item(facts.Module, 0, moduleFile),
		"struct_item":              item(facts.Struct, 0, derive),
		"union_item":               item(facts.Struct, 0, derive),
		"enum_item":                item(facts.Enum, 0, derive),
		"enum_variant":             item(facts.Field, facts.Const|facts.Static, nil),
		"trait_item":               item(facts.Interface, 0, nil),
		"trait_bounds":             supertraits,
		"impl_item":                implementation,
		"type_item":                declare(sitter.Declaration{Kind: facts.Type, Flags: facts.Alias, Name: "name", Type: "type", Before: describe}),
		"associated_type":          associatedType,
		"function_item":            awaitable(function),
		"function_signature_item":  awaitable(function),
		"field_declaration":        variable(facts.Field, 0),
		"const_item":               variable(facts.Variable, facts.Const),
		"static_item":              variable(facts.Variable, 0),
		"macro_definition":         macroDefinition,
		"macro_invocation":         macroInvocation,

		"ordered_field_declaration_list": tupleFields,
		"type_parameters":                typeParameters,
		"where_predicate":                wherePredicate,
		"self_parameter":                 sitter.Skip,
		"parameter":                      parameter,
		"variadic_parameter":             sitter.Bind(facts.RestParam, "", "", ""),

		"block":              block,
		"unsafe_block":       sitter.Last,
		"const_block":        sitter.Last,
		"async_block":        asyncBlock,
		"else_clause":        sitter.Last,
		"let_declaration":    let,
		"let_condition":      let,
		"if_expression":      conditional,
		"match_expression":   match,
		"for_expression":     sitter.Branch(sitter.Block(forLoop)),
		"while_expression":   loop,
		"loop_expression":    loop,
		"return_expression":  sitter.Return,
		"closure_expression": closure,
		"label":              sitter.Skip,
		"lifetime":           sitter.Skip,

		"identifier":               name,
		"self":                     sitter.Self,
		"scoped_identifier":        scoped,
		"field_expression":         sitter.Member("value", "field"),
		"generic_function":         genericFunction,
		"call_expression":          call,
		"struct_expression":        structLiteral,
		"index_expression":         index,
		"try_expression":           sitter.Branch(sitter.Wrap(facts.Await, "#0")),
		"await_expression":         sitter.Wrap(facts.Await, "#0"),
		"type_cast_expression":     sitter.Cast("type", "value"),
		"reference_expression":     sitter.Last,
		"unary_expression":         sitter.Last,
		"parenthesized_expression": sitter.Last,
		"binary_expression":        sitter.Binary("left", "operator", "right"),
		"assignment_expression":    sitter.Assign("left", "right"),
		"compound_assignment_expr": sitter.Assign("left", "right"),
		"tuple_expression":         sitter.Tuple,
		"array_expression":         sitter.Sequence,
		"range_expression":         sitter.Literal("Range"),

		"string_literal":     sitter.String("str"),
		"raw_string_literal": sitter.String("str"),
		"char_literal":       sitter.String("char"),
		"boolean_literal":    sitter.Literal("bool"),
		"integer_literal":    sitter.Literal("{integer}"),
		"float_literal":      sitter.Literal("{float}"),
	}
}

// state is what handlers share within one file.
type state struct {
	// The latest run of attributes. They stand beside the item that they belong to.
	firstAttribute, lastAttribute sitter.Node
	// tests is the open module that only tests compile, if any.
	tests facts.DeclID
	// expansions counts the macros whose items are being read.
	expansions int
	branch     branch
}

func stateOf(w *sitter.Walker) *state { return w.State.(*state) }
