// Package kotlin lowers Kotlin's syntax trees to facts.
//
// A class with a primary constructor stands for it: it has the flag
// Constructor, and its Params. A companion object is an Embedded class. The
// receiver of a function type follows its parameters, as a Named expression.
package kotlin

import (
	"sync"

	binding "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Grammar returns the tables for Kotlin.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language:    binding.Language,
		Prepare:     prepare,
		DollarNames: true,
		State:       func(*facts.Builder) any { return &state{} },
		Comments:    []string{"line_comment", "block_comment"},
		LineComment: "//",
		Modifiers: map[string]facts.Flags{"modifiers": 0, "visibility_modifier": 0, "member_modifier": 0,
			"inheritance_modifier": 0, "private": facts.FileLocal, "override": facts.Overrides,
			"property_modifier": facts.Const},
		Rules: rules(),
		Types: sitter.Rules{
			"user_type":          userType,
			"nullable_type":      sitter.InnerType("#-1"),
			"non_nullable_type":  sitter.InnerType("#0"),
			"parenthesized_type": sitter.InnerType("#0"),
			"type_projection":    sitter.InnerType("#-1"),
			"function_type":      functionType,
			"parameter":          sitter.InnerType("#-1"),
		},
	}
})

// state is the walker's.
type state struct {
	receivers   facts.ExprID  // of the open lambdas
	lambdaStart uint32        // of the innermost of those
	classBody   sitter.Node   // one that the grammar took for a lambda
	detached    []sitter.Node // annotations that wait for their declaration
	self        facts.ExprID  // the latest Self that a member was given
	generic     genericCall
}

func stateOf(w *sitter.Walker) *state { return w.State.(*state) }

func rules() sitter.Rules {
	return sitter.Rules{
		"source_file":    sourceFile,
		"package_header": packageName,
		"import":         importName,

		"class_declaration":         class,
		"object_declaration":        class,
		"companion_object":          class,
		"object_literal":            class,
		"enum_entry":                enumEntry,
		"type_alias":                typeAlias,
		"function_declaration":      function,
		"secondary_constructor":     function,
		"property_declaration":      property,
		"anonymous_initializer":     initializer,
		"type_parameters":           typeParameters,
		"function_value_parameters": parameters,
		"annotation":                annotation,
		"file_annotation":           sitter.Skip,
		"function_body":             sitter.Last,

		"block":              sitter.Block(sitter.Last),
		"assignment":         assignment,
		"for_statement":      sitter.Branch(sitter.Block(loop)),
		"while_statement":    sitter.Branch(sitter.Children),
		"do_while_statement": sitter.Branch(sitter.Children),
		"if_expression":      sitter.Branch(conditional),
		"when_expression":    sitter.Block(when),
		"try_expression":     sitter.Inner("#0"),
		"catch_block":        sitter.Branch(sitter.Block(catch)),
		"return_expression":  returnValue,
		"throw_expression":   sitter.Throw,

		"identifier":                  identifier,
		"this_expression":             this,
		"super_expression":            super,
		"navigation_expression":       navigation,
		"callable_reference":          reference,
		"call_expression":             call,
		"constructor_delegation_call": delegation,
		"infix_expression":            infix,
		"value_argument":              argument,
		"lambda_literal":              orGenericCall(lambda),
		"anonymous_function":          sitter.Lambda(":function_value_parameters", ":function_body"),
		"parenthesized_expression":    orGenericCall(sitter.Last),
		"annotated_expression":        sitter.Last,
		"labeled_expression":          sitter.Last,
		"spread_expression":           sitter.Wrap(facts.Element, "#0"),
		"unary_expression":            sitter.Last,
		"binary_expression":           binary,
		"in_expression":               sitter.Literal("Boolean"),
		"is_expression":               sitter.Literal("Boolean"),
		"as_expression":               sitter.Cast("right", "left"),
		"collection_literal":          sitter.Tuple,
		"index_expression":            index,

		"user_type":     sitter.AsType,
		"nullable_type": sitter.AsType,
		"function_type": sitter.AsType,

		"string_literal":           sitter.String("String", "interpolation"),
		"multiline_string_literal": sitter.String("String", "interpolation"),
		"character_literal":        sitter.String("Char"),
		"number_literal":           number,
		"float_literal":            number,
	}
}
