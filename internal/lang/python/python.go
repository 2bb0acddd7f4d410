// Package python lowers Python's syntax trees to facts.
package python

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/python/syntax"
	"goshawk/internal/lang/sitter"
)

// Grammar returns the tables for Python.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language:  binding.Language,
		Direct:    syntax.Parse,
		State:     newState,
		Blanks:    []string{"line_continuation"},
		Comments:  []string{"comment"},
		Wrappers:  []string{"decorated_definition"},
		Modifiers: map[string]facts.Flags{"async": facts.Async},
		Salvage:   salvage,
		Rules:     rules(),
		Types: sitter.Rules{
			"type":            sitter.InnerType("#0"),
			"identifier":      typeName,
			"attribute":       sitter.TypeMember("object", "attribute"),
			"member_type":     sitter.TypeMember("#0", "#1"),
			"generic_type":    genericType,
			"subscript":       genericType,
			"union_type":      sitter.Union,
			"binary_operator": sitter.Union,
			"list":            sitter.TupleType,
			"string":          quotedType,
		},
	}
})

func rules() sitter.Rules {
	branch := sitter.Branch(sitter.Children)
	sometimes := sitter.Sometimes(branch)
	return sitter.Rules{
		"module": module,
		"class_definition": sitter.Declare(sitter.Declaration{Kind: facts.Class, Name: "name",
			Bases: []string{"superclasses"}, Body: "body", Before: describe, Inside: enter}),
		"function_definition": sitter.Declare(sitter.Declaration{Kind: facts.Function, Name: "name",
			Type: "return_type", Body: "body", Before: describe, Inside: enter}),
		"decorated_definition": func(w *sitter.Walker, n sitter.Node) facts.ExprID {
			w.Eval(n.Field("definition")) // which reads its own decorators
			return 0
		},
		"decorator":            sitter.Decorator("#0"),
		"type_alias_statement": typeAlias,
		"type_parameter":       typeParameters,
		"parameters":           parameters,
		"lambda_parameters":    parameters,
		"lambda":               sitter.Lambda("parameters", "body"),

		"import_statement":        importModules,
		"import_from_statement":   importNames,
		"future_import_statement": sitter.Skip,
		"global_statement":        global,
		"nonlocal_statement":      sitter.Skip,

		"assignment":           assignment,
		"augmented_assignment": augmentedAssignment,
		"named_expression":     walrus,
		"as_pattern":           asPattern,
		"for_statement":        sitter.Branch(sitter.Sometimes(loop)),
		"for_in_clause":        sitter.Branch(loop),
		"return_statement":     sitter.Return,
		"raise_statement":      sitter.Throw,
		"yield":                yield,
		"if_statement":         conditional,
		"assert_statement":     assertion,
		"match_statement":      match,
		"if_clause":            branch,
		"while_statement":      sometimes,
		"except_clause":        sometimes,
		"case_clause":          sitter.Branch(caseClause),
		"dotted_name":          patternName,
		"keyword_pattern":      sitter.Last,

		"identifier":               sitter.Name,
		"attribute":                sitter.Member("object", "attribute"),
		"call":                     call,
		"keyword_argument":         sitter.NamedArgument("name", "value"),
		"subscript":                subscript,
		"await":                    sitter.Wrap(facts.Await, "#0"),
		"parenthesized_expression": sitter.Last,
		"conditional_expression":   sitter.Branch(sitter.Either("#0", "#2")),
		"boolean_operator":         sitter.Binary("left", "operator", "right"),
		"type":                     sitter.AsType,

		"string":                   sitter.String("str", "interpolation"),
		"concatenated_string":      concatenation,
		"integer":                  sitter.Literal("int"),
		"float":                    sitter.Literal("float"),
		"true":                     sitter.Literal("bool"),
		"false":                    sitter.Literal("bool"),
		"none":                     sitter.Skip,
		"tuple":                    sitter.Tuple,
		"expression_list":          sitter.Tuple,
		"list":                     sitter.Sequence,
		"list_splat":               unpacked,
		"set":                      sitter.Sequence,
		"dictionary":               sitter.Map("dict"),
		"pair":                     sitter.Pair,
		"binary_operator":          operation,
		"list_comprehension":       sitter.Block(comprehension),
		"set_comprehension":        sitter.Block(comprehension),
		"generator_expression":     sitter.Block(comprehension),
		"dictionary_comprehension": sitter.Block(comprehension),
	}
}

// unpacked keeps the value of *items, which has no type of its own.
func unpacked(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Written(0, facts.Tuple, w.Each(n, (*sitter.Walker).Value)...)
}
