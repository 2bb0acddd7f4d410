// Package ruby lowers Ruby's syntax trees to facts.
//
// Every message is a Call, with or without parentheses, and a Name that is not
// called is a constant. Instance variables are fields named with their "@".
// Among Bases, a module that is extended rather than included is a Pointer.
package ruby

import (
	"sync"

	binding "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Grammar returns the tables for Ruby.
var Grammar = sync.OnceValue(func() *sitter.Grammar {
	return &sitter.Grammar{
		Language:    binding.Language,
		State:       func(*facts.Builder) any { return &state{flags: facts.Exported} },
		Comments:    []string{"comment"},
		LineComment: "#",
		Salvage:     sitter.BlankHalfTyped,
		Rules:       rules(),
	}
})

func rules() sitter.Rules {
	branch, text := sitter.Branch(sitter.Sometimes(sitter.Children)), sitter.String("String", "interpolation")
	return sitter.Rules{
		"class":             module(facts.Class),
		"module":            module(facts.Module),
		"singleton_class":   singletonClass,
		"method":            method,
		"singleton_method":  method,
		"alias":             alias,
		"undef":             sitter.Skip,
		"method_parameters": parameters,
		"block_parameters":  parameters,
		"lambda_parameters": parameters,
		"block":             block,
		"do_block":          block,
		"lambda":            block,

		"body_statement":           sequence,
		"block_body":               sequence,
		"begin":                    sequence,
		"then":                     sequence,
		"else":                     sequence,
		"parenthesized_statements": sequence,
		"assignment":               assignment,
		"operator_assignment":      operatorAssignment,
		"return":                   returnValue,
		"if":                       conditional,
		"unless":                   conditional,
		"elsif":                    conditional,
		"conditional":              conditional,
		"if_modifier":              modifier,
		"unless_modifier":          modifier,
		"while_modifier":           modifier,
		"until_modifier":           modifier,
		"rescue_modifier":          branch,
		"while":                    branch,
		"until":                    branch,
		"when":                     branch,
		"in_clause":                sitter.Branch(patternClause),
		"for":                      sitter.Branch(loop),
		"rescue":                   sitter.Branch(sitter.Sometimes(rescue)),

		"identifier":        identifier,
		"constant":          constant,
		"scope_resolution":  scopeResolution,
		"instance_variable": instanceVariable,
		"class_variable":    instanceVariable,
		"self":              sitter.Self,
		"super":             bareSuper,
		"call":              call,
		"element_reference": index,
		"pair":              pair,
		"binary":            sitter.Binary("left", "operator", "right"),

		"string":           text,
		"subshell":         text,
		"heredoc_body":     text,
		"string_array":     words,
		"regex":            sitter.String("Regexp", "interpolation"),
		"delimited_symbol": sitter.String("Symbol", "interpolation"),
		"simple_symbol":    simpleSymbol,
		"symbol_array":     words,
		"integer":          sitter.Literal("Integer"),
		"float":            sitter.Literal("Float"),
		"hash":             sitter.Map("Hash"),
		"range":            sitter.Literal("Range"),
		"array":            sitter.Sequence,
	}
}
