package lang

import (
	"sync"

	"goshawk/internal/lang/golang"
	"goshawk/internal/lang/python"
	"goshawk/internal/lang/script"
)

// All returns the language table.
var All = sync.OnceValue(func() []*Language {
	return append([]*Language{
		{ID: "go", Name: "go", Extensions: []string{".go"}, read: golang.Read},

		{ID: "python", Name: "python", Extensions: []string{".py", ".pyi", ".pyw"}, Interpreters: []string{"python", "pypy"}, grammar: python.Grammar},
		{ID: "javascript", Name: "javascript", Extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, Interpreters: []string{"node", "nodejs"}, grammar: script.TSX},
		{ID: "typescript", Name: "typescript", Extensions: []string{".ts", ".mts", ".cts"}, Interpreters: []string{"deno", "ts-node", "bun"}, grammar: script.TypeScript},
		{ID: "tsx", Name: "typescript", Extensions: []string{".tsx"}, grammar: script.TSX},

		{ID: "java", Name: "java", Extensions: []string{".java"}},
		{ID: "kotlin", Name: "kotlin", Extensions: []string{".kt", ".kts"}},
		{ID: "php", Name: "php", Extensions: []string{".php"}, Interpreters: []string{"php"}},
		{ID: "ruby", Name: "ruby", Extensions: []string{".rb"}, Interpreters: []string{"ruby"}},

		{ID: "rust", Name: "rust", Extensions: []string{".rs"}},
		{ID: "cpp", Name: "cpp", Extensions: []string{".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx"}},

		{ID: "c", Name: "c", Extensions: []string{".c", ".h"}},
		{ID: "csharp", Name: "csharp", Extensions: []string{".cs"}},
		{ID: "perl", Name: "perl", Extensions: []string{".pl", ".pm", ".t", ".psgi"}, Interpreters: []string{"perl"}},
	}, sectioned()...)
})
