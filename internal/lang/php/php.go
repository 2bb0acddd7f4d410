// Package php lowers PHP's syntax trees to facts.
//
// A file alone decides what its names mean, so each is lowered to a member of
// an Imported namespace, written in full with a leading backslash. A file's
// only namespace is its Package; several become Module declarations.
package php

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Grammar returns the tables for PHP.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language:        binding.LanguagePHP,
		State:           func(*facts.Builder) any { return &namespace{} },
		SeparateMethods: true,
		Comments:        []string{"comment"},
		LineComment:     "//",
		Modifiers:       map[string]facts.Flags{"static_modifier": facts.Static},
		Rules:           rules(),
		Types: sitter.Rules{
			"name":                         className,
			"qualified_name":               className,
			"relative_name":                className,
			"relative_scope":               className,
			"primitive_type":               className,
			"named_type":                   sitter.InnerType("#0"),
			"optional_type":                sitter.InnerType("#0"),
			"union_type":                   sitter.Union,
			"intersection_type":            sitter.Union,
			"disjunctive_normal_form_type": sitter.Union,
			"type_list":                    sitter.Union,
		},
	}
})

func rules() sitter.Rules {
	branch := sitter.Branch(sitter.Sometimes(sitter.Children))
	typ := func(kind facts.Kind) sitter.Handler {
		return sitter.Declare(sitter.Declaration{Kind: kind, Name: "name", Body: "body",
			Bases: []string{":base_clause", ":class_interface_clause"}, Before: describe, Inside: enterType})
	}
	interpolated := sitter.String("string", "variable_name", "dynamic_variable_name", "member_access_expression",
		"nullsafe_member_access_expression", "subscript_expression", "member_call_expression",
		"nullsafe_member_call_expression", "function_call_expression", "scoped_call_expression")
	return sitter.Rules{
		"program":                   program,
		"namespace_use_declaration": useNames,
		"declare_directive":         sitter.Skip,
		"named_label_statement":     sitter.Skip,
		"goto_statement":            sitter.Skip,
		"require_expression":        include,
		"require_once_expression":   include,
		"include_expression":        include,
		"include_once_expression":   include,

		"class_declaration":           typ(facts.Class),
		"anonymous_class":             typ(facts.Class),
		"interface_declaration":       typ(facts.Interface),
		"trait_declaration":           typ(facts.Interface),
		"enum_declaration":            typ(facts.Enum),
		"use_declaration":             useTraits,
		"function_definition":         function,
		"method_declaration":          function,
		"property_declaration":        properties,
		"const_declaration":           constants,
		"enum_case":                   enumCase,
		"attribute":                   attribute,
		"anonymous_function":          closure,
		"arrow_function":              closure,
		"static_variable_declaration": sitter.Bind(facts.Local, "name", "", "value"),

		"expression_statement":            statement,
		"assignment_expression":           assignment,
		"reference_assignment_expression": assignment,
		"augmented_assignment_expression": augmentedAssignment,
		"update_expression":               sitter.Assign("argument", ""),
		"foreach_statement":               sitter.Branch(foreach),
		"catch_clause":                    sitter.Branch(sitter.Sometimes(catch)),
		"if_statement":                    sitter.Branch(conditional),
		"else_if_clause":                  sitter.Branch(conditional),
		"conditional_expression":          sitter.Branch(conditional),
		"for_statement":                   branch,
		"while_statement":                 branch,
		"do_statement":                    branch,
		"switch_block":                    sitter.Cases,
		"case_statement":                  sitter.Branch(sitter.Children),
		"match_conditional_expression":    branch,
		"return_statement":                sitter.Return,
		"throw_expression":                sitter.Throw,

		"name":                              constantName,
		"qualified_name":                    constantName,
		"relative_name":                     constantName,
		"variable_name":                     variable,
		"member_access_expression":          property,
		"nullsafe_member_access_expression": property,
		"scoped_property_access_expression": scoped,
		"class_constant_access_expression":  scoped,
		"function_call_expression":          functionCall,
		"member_call_expression":            methodCall,
		"nullsafe_member_call_expression":   methodCall,
		"scoped_call_expression":            methodCall,
		"object_creation_expression":        creation,
		"argument":                          argument,
		"subscript_expression":              sitter.Wrap(facts.Element, "#0"),
		"parenthesized_expression":          sitter.Last,
		"clone_expression":                  sitter.Last,
		"error_suppression_expression":      sitter.Last,
		"binary_expression":                 binary,
		"array_creation_expression":         array,
		"array_element_initializer":         sitter.Pair,

		"string":                   sitter.String("string"),
		"nowdoc":                   sitter.String("string"),
		"encapsed_string":          interpolated,
		"heredoc_body":             interpolated,
		"shell_command_expression": interpolated,
	}
}
