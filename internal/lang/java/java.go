// Package java lowers Java's syntax trees to facts.
//
// A record with its components stands for its canonical constructor unless
// that is written out: it has the flag Constructor, and their Params.
package java

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Grammar returns the tables for Java.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language:    binding.Language,
		Salvage:     sitter.BlankHalfTyped,
		Comments:    []string{"line_comment", "block_comment"},
		LineComment: "//",
		Modifiers: map[string]facts.Flags{"modifiers": 0, "public": facts.Exported, "protected": facts.Exported,
			"private": facts.FileLocal, "static": facts.Static, "abstract": facts.Abstract},
		Rules: rules(),
		Types: sitter.Rules{
			"type_identifier":        typeName,
			"scoped_type_identifier": sitter.TypeMember("#0", "#-1"),
			"generic_type":           sitter.Generic("#0", ":type_arguments"),
			"array_type":             arrayType,
			"annotated_type":         sitter.InnerType("#-1"),
			"wildcard":               wildcard,
			"catch_type":             sitter.Union,
			"type_bound":             bound,
		},
	}
})

func rules() sitter.Rules {
	branch, block := sitter.Branch(sitter.Children), sitter.Block(sitter.Children)
	typ := func(kind facts.Kind, flags facts.Flags) sitter.Handler {
		return sitter.Declare(sitter.Declaration{Kind: kind, Flags: flags, Name: "name", Body: "body", Before: describe})
	}
	method := func(flags facts.Flags) sitter.Handler {
		return sitter.Declare(sitter.Declaration{Kind: facts.Function, Flags: flags, Name: "name", Type: "type",
			Body: "body", Before: describeMethod})
	}
	return sitter.Rules{
		"package_declaration": packageName,
		"import_declaration":  importName,
		"module_declaration":  sitter.Skip,

		"class_declaration":                   typ(facts.Class, 0),
		"record_declaration":                  typ(facts.Class, facts.Constructor),
		"interface_declaration":               typ(facts.Interface, 0),
		"annotation_type_declaration":         typ(facts.Interface, 0),
		"enum_declaration":                    typ(facts.Enum, 0),
		"superclass":                          bases,
		"super_interfaces":                    bases,
		"extends_interfaces":                  bases,
		"type_list":                           sitter.Types,
		"method_declaration":                  method(0),
		"annotation_type_element_declaration": method(0),
		"constructor_declaration":             method(facts.Constructor),
		"compact_constructor_declaration": sitter.Declare(sitter.Declaration{Kind: facts.Function,
			Flags: facts.Constructor, Name: "name", Body: "body", Before: describeMethod, Inside: takeComponents}),
		"field_declaration":    fields,
		"constant_declaration": fields,
		"enum_constant":        enumConstant,
		"formal_parameters":    parameters,
		"inferred_parameters":  sitter.Parameters("identifier"),
		"type_parameters":      typeParameters,
		"throws":               throws,
		"annotation":           annotation,
		"marker_annotation":    annotation,
		"element_value_pair":   sitter.NamedArgument("key", "value"),

		"element_value_array_initializer": sitter.Tuple,

		"block":                        block,
		"constructor_body":             block,
		"switch_block":                 block,
		"try_with_resources_statement": block,
		"local_variable_declaration":   locals,
		"resource":                     resource,
		"catch_clause":                 sitter.Branch(block),
		"catch_formal_parameter":       sitter.Bind(facts.Local, "name", ":catch_type", ""),
		"type_pattern":                 sitter.Bind(facts.Local, "#1", "#0", ""),
		"record_pattern_component":     sitter.Bind(facts.Local, "#1", "#0", ""),
		"for_statement":                sitter.Branch(block),
		"enhanced_for_statement":       sitter.ForEach("name", "type", "value"),
		"if_statement":                 branch,
		"while_statement":              branch,
		"do_statement":                 branch,
		"switch_label":                 switchLabel,
		"labeled_statement":            labelled,
		"break_statement":              sitter.Skip,
		"continue_statement":           sitter.Skip,
		"return_statement":             returnValue,
		"throw_statement":              sitter.Throw,

		"identifier":                      sitter.Name,
		"scoped_identifier":               sitter.TypeMember("scope", "name"),
		"this":                            sitter.Self,
		"super":                           sitter.Super,
		"field_access":                    fieldAccess,
		"method_invocation":               call,
		"explicit_constructor_invocation": sitter.New("constructor", "arguments"),
		"object_creation_expression":      creation,
		"array_creation_expression":       arrayCreation,
		"method_reference":                methodReference,
		"lambda_expression":               sitter.Lambda("parameters", "body"),
		"class_literal":                   classLiteral,
		"cast_expression":                 sitter.Cast("type", "value"),
		"instanceof_expression":           instanceOf,
		"array_access":                    sitter.Wrap(facts.Element, "array"),
		"assignment_expression":           assignment,
		"update_expression":               update,
		"unary_expression":                sitter.Last,
		"parenthesized_expression":        sitter.Last,
		"binary_expression":               sitter.Operation("boolean"),
		"ternary_expression":              conditional,

		"type_identifier":        sitter.AsType,
		"scoped_type_identifier": sitter.AsType,
		"generic_type":           sitter.AsType,
		"array_type":             sitter.AsType,
		"integral_type":          primitive,
		"floating_point_type":    primitive,
		"boolean_type":           primitive,
		"void_type":              primitive,

		"string_literal":                 sitter.String("String"),
		"character_literal":              sitter.String("char"),
		"decimal_integer_literal":        integer,
		"hex_integer_literal":            integer,
		"octal_integer_literal":          integer,
		"binary_integer_literal":         integer,
		"decimal_floating_point_literal": fraction,
		"hex_floating_point_literal":     fraction,
		"true":                           sitter.Literal("boolean"),
		"false":                          sitter.Literal("boolean"),
		"null_literal":                   sitter.Literal("null"),
	}
}
