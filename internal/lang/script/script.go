// Package script lowers the syntax trees of JavaScript and TypeScript to facts.
// JavaScript is read by the TSX grammar, of which it is a subset.
package script

import (
	"sync"
	"unsafe"

	binding "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// TypeScript returns the tables for TypeScript, in which <T>x is a cast.
var TypeScript = sync.OnceValue(func() *sitter.Grammar {
	g := grammar(binding.LanguageTypescript)
	g.Rules["type_assertion"] = sitter.Cast("#0/#0", "#1")
	return g
})

// TSX returns the tables for TSX, in which <T> opens an element.
var TSX = sync.OnceValue(withElements)

// JavaScript returns the tables for JavaScript, with or without JSX.
var JavaScript = sync.OnceValue(func() *sitter.Grammar {
	g := withElements()
	g.State = func(*facts.Builder) any { return &state{plain: true} }
	return g
})

func withElements() *sitter.Grammar {
	g := grammar(binding.LanguageTSX)
	g.Rules["jsx_opening_element"] = element
	g.Rules["jsx_self_closing_element"] = element
	g.Rules["jsx_closing_element"] = sitter.Skip
	g.Rules["jsx_attribute"] = sitter.NamedArgument("#0", "#1")
	g.Rules["jsx_expression"] = sitter.Last
	g.Rules["jsx_text"] = sitter.String("string")
	return g
}

// state is what the handlers know of the place being read.
type state struct {
	// this is what the keyword means here.
	this facts.ExprID
	// result is the type that the innermost function is declared to return.
	result facts.ExprID
	// plain is set in JavaScript, where assigning to a field is enough to declare it.
	plain bool
	// settled holds the variables that TypeScript types by their initialisers, whatever they are given later.
	settled map[facts.ExprID]bool
	// listed holds the names that are exported apart from their declarations.
	listed []facts.Str
	// attached holds the functions that were assigned to properties of variables.
	attached []attachment
	// globals holds the "declare global" blocks.
	globals []sitter.Node
}

func stateOf(w *sitter.Walker) *state { return w.State.(*state) }

func grammar(language func() unsafe.Pointer) *sitter.Grammar {
	return &sitter.Grammar{
		Language:    language,
		State:       func(*facts.Builder) any { return &state{} },
		Comments:    []string{"comment", "html_comment"},
		LineComment: "//",
		Wrappers:    []string{"export_statement", "ambient_declaration"},
		Modifiers: map[string]facts.Flags{"async": facts.Async, "static": facts.Static, "abstract": facts.Abstract,
			"get": facts.Property, "set": facts.Property, "override_modifier": facts.Overrides},
		Mend:    mend,
		Salvage: sitter.BlankHalfTyped,
		Rules:   rules(),
		Types:   types(),
	}
}

func rules() sitter.Rules {
	branch := sitter.Branch(sitter.Children)
	sometimes := sitter.Sometimes(branch)
	class := sitter.Declare(sitter.Declaration{Kind: facts.Class, Name: "name", Body: "body", Before: nameByPlace, Inside: outerDecorators})
	namespace := sitter.Declare(sitter.Declaration{Kind: facts.Module, Name: "name", Body: "body", Before: describe})
	return sitter.Rules{
		"program":             program,
		"import_statement":    importStatement,
		"import_alias":        sitter.Variable(facts.Const, "#0", "", "#1"),
		"export_statement":    exportStatement,
		"ambient_declaration": ambient,

		"class":                          class,
		"class_declaration":              class,
		"abstract_class_declaration":     class,
		"class_body":                     members,
		"extends_clause":                 extends,
		"implements_clause":              implements,
		"interface_declaration":          sitter.Declare(sitter.Declaration{Kind: facts.Interface, Name: "name", Bases: []string{":extends_type_clause"}, Body: "body", Before: describe}),
		"interface_body":                 members,
		"enum_declaration":               sitter.Declare(sitter.Declaration{Kind: facts.Enum, Name: "name", Body: "body", Before: describe}),
		"enum_body":                      enumMembers,
		"type_alias_declaration":         typeAlias,
		"module":                         namespace,
		"internal_module":                namespace,
		"function_declaration":           functionDeclaration,
		"generator_function_declaration": functionDeclaration,
		"function_signature":             functionDeclaration,
		"function_expression":            functionValue,
		"generator_function":             functionValue,
		"arrow_function":                 functionValue,
		"decorator":                      withTemplate(sitter.Decorator("#0")),
		"type_parameter":                 sitter.Bind(facts.TypeParam, "name", "constraint/#0|value/#0", ""),
		"required_parameter":             parameter,
		"optional_parameter":             parameter,
		"variable_declarator":            declarator,

		"statement_block":  block,
		"if_statement":     conditional,
		"while_statement":  sometimes,
		"do_statement":     branch,
		"switch_body":      sitter.Block(sitter.Cases),
		"switch_case":      branch,
		"for_statement":    sitter.Sometimes(sitter.Block(branch)),
		"for_in_statement": sitter.Branch(sitter.Sometimes(sitter.Block(loop))),
		"catch_clause":     sitter.Branch(sitter.Sometimes(sitter.Block(catch))),
		"return_statement": returnStatement,
		"throw_statement":  sitter.Throw,

		"identifier":                      sitter.Name,
		"this":                            this,
		"super":                           sitter.Super,
		"member_expression":               orOwnExports(sitter.Member("object", "property")),
		"nested_identifier":               sitter.Member("object", "property"),
		"subscript_expression":            subscript,
		"call_expression":                 call,
		"new_expression":                  construct,
		"assignment_expression":           assignment,
		"augmented_assignment_expression": augmentedAssignment,
		"update_expression":               sitter.Assign("argument", ""),
		"await_expression":                sitter.Wrap(facts.Await, "#0"),
		"parenthesized_expression":        sitter.Inner("#0"),
		"non_null_expression":             sitter.Last,
		"sequence_expression":             sitter.Last,
		"instantiation_expression":        sitter.Inner("#0"),
		"as_expression":                   sitter.Cast("#1", "#0"),
		"satisfies_expression":            satisfies,
		"ternary_expression":              sitter.Branch(ternary),
		"binary_expression":               sitter.Sometimes(sitter.Binary("left", "operator", "right")),
		"type_annotation":                 sitter.AsType,
		"type_arguments":                  sitter.Types,

		"object":          object,
		"array":           sitter.Sequence,
		"string":          sitter.String("string"),
		"template_string": sitter.String("string", "template_substitution"),
		"regex":           sitter.String("RegExp"),
		"number":          sitter.Literal("number"),
		"true":            sitter.Literal("boolean"),
		"false":           sitter.Literal("boolean"),
	}
}

func types() sitter.Rules {
	inner := sitter.InnerType("#0")
	return sitter.Rules{
		"type_annotation":           inner,
		"parenthesized_type":        inner,
		"readonly_type":             inner,
		"optional_type":             inner,
		"flow_maybe_type":           inner,
		"required_parameter":        sitter.InnerType("type"),
		"optional_parameter":        sitter.InnerType("type"),
		"type_identifier":           sitter.Name,
		"nested_type_identifier":    sitter.TypeMember("module", "name"),
		"this_type":                 sitter.Self,
		"predefined_type":           predefinedType,
		"literal_type":              sitter.Last,
		"generic_type":              genericType,
		"array_type":                sitter.WrapType(facts.Sequence, "#0"),
		"tuple_type":                sitter.TupleType,
		"union_type":                sitter.Union,
		"intersection_type":         sitter.Union,
		"function_type":             signatureType,
		"constructor_type":          signatureType,
		"object_type":               objectType,
		"call_expression":           importedType,
		"lookup_type":               lookupType,
		"type_query":                typeQuery,
		"conditional_type":          sitter.Block(sitter.Types),
		"infer_type":                sitter.Bind(facts.Local, "#0", "#1", ""),
		"mapped_type_clause":        sitter.Bind(facts.Local, "name", "type", ""),
		"index_type_query":          sitter.Types,
		"rest_type":                 sitter.Types,
		"type_predicate_annotation": sitter.Types,
		"type_predicate":            sitter.Types,
		"template_literal_type":     sitter.String("string"),
	}
}
