package lang

import (
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang/cpp"
	"goshawk/internal/lang/embedded"
	"goshawk/internal/lang/golang"
	"goshawk/internal/lang/java"
	"goshawk/internal/lang/kotlin"
	"goshawk/internal/lang/php"
	"goshawk/internal/lang/python"
	"goshawk/internal/lang/ruby"
	"goshawk/internal/lang/rust"
	"goshawk/internal/lang/script"
	"goshawk/internal/lang/token"
)

// All returns the language table.
var All = sync.OnceValue(func() []*Language {
	table := append([]*Language{
		{ID: "go", Name: "go", Extensions: []string{".go"}, read: golang.Read,
			Customs: Customs{ImportsPackages: true, FolderIsPackage: true, ImplicitInterfaces: true, ProgramPackage: "main", PrivateFolder: "internal"}},

		{ID: "python", Name: "python", Extensions: []string{".py", ".pyi", ".pyw"}, Interpreters: []string{"python", "pypy"}, grammar: python.Grammar,
			Customs: Customs{ScriptGuards: []string{`if __name__ == "__main__"`, "if __name__ == '__main__'"}}},
		{ID: "javascript", Name: "javascript", Extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, Interpreters: []string{"node", "nodejs"}, grammar: script.JavaScript},
		{ID: "typescript", Name: "typescript", Extensions: []string{".ts", ".mts", ".cts"}, Interpreters: []string{"deno", "ts-node", "bun"}, grammar: script.TypeScript},
		{ID: "tsx", Name: "typescript", Extensions: []string{".tsx"}, grammar: script.TSX},

		{ID: "vue", Name: "vue", Extensions: []string{".vue"}, embedded: embedded.Component},
		{ID: "svelte", Name: "svelte", Extensions: []string{".svelte"}, embedded: embedded.Component},
		{ID: "astro", Name: "astro", Extensions: []string{".astro"}, embedded: embedded.Astro},
		{ID: "html", Name: "html", Extensions: []string{".html", ".htm", ".xhtml"}, Category: Docs, ServedBy: embedded.Jinja.Host, embedded: embedded.Page},
		{ID: "notebook", Name: "notebook", Extensions: []string{".ipynb"}, embedded: embedded.Notebook},

		{ID: "java", Name: "java", Extensions: []string{".java"}, grammar: java.Grammar},
		{ID: "kotlin", Name: "kotlin", Extensions: []string{".kt", ".kts"}, grammar: kotlin.Grammar},
		{ID: "php", Name: "php", Extensions: []string{".php", ".phtml"}, Interpreters: []string{"php"}, grammar: php.Grammar,
			Customs: Customs{GlobalFunctions: true},
			claims:  `.inc,.module <\?(php|=|$)`},
		{ID: "ruby", Name: "ruby", Extensions: []string{".rb", ".rake", ".gemspec", ".ru"}, Filenames: []string{"Rakefile", "Gemfile"},
			Interpreters: []string{"ruby"}, grammar: ruby.Grammar, Customs: Customs{NestsMethods: true, GlobalFunctions: true}},

		{ID: "rust", Name: "rust", Extensions: []string{".rs"}, grammar: rust.Grammar},
		{ID: "cpp", Name: "cpp", Extensions: []string{".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx", ".c++", ".ipp", ".tpp", ".inl"}, grammar: cpp.Grammar},

		{ID: "c", Name: "c", Extensions: []string{".c", ".h"}, claims: `.inc #\s*(include|define|ifndef|ifdef|pragma)\b`},
		{ID: "csharp", Name: "csharp", Extensions: []string{".cs"}, Customs: Customs{ImportsPackages: true}},
		{ID: "perl", Name: "perl", Extensions: []string{".pl", ".pm", ".t", ".psgi"}, Interpreters: []string{"perl"},
			claims: `.pl #!.*perl|use \w|package \w|my [$@%(]|sub \w`},
	}, append(sectioned(), described()...)...)
	for _, l := range table {
		switch {
		case served[l.ID] != nil:
			l.readAsServed(served[l.ID])
		case l.embedded != nil:
			l.read = func(b *facts.Builder) { l.embedded(b.Source).ReadMarkup(b) }
		case l.read == nil: // the token reader serves each language that it has rules for, behind any grammar
			l.read = token.Reader(l.ID)
		}
	}
	return table
})

// served holds the templates that a server fills in, by ID.
var served = map[string]*embedded.Served{
	"blade": embedded.Blade, "twig": embedded.Twig, "jinja": embedded.Jinja, "razor": embedded.Razor,
	"erb": embedded.ERB, "ejs": embedded.EJS, "handlebars": embedded.Handlebars, "jsp": embedded.JSP,
}

// readAsServed adds the names in a template's code to what the language's row finds.
func (l *Language) readAsServed(kind *embedded.Served) {
	outline := l.read
	l.ServedBy, l.read = kind.Host, func(b *facts.Builder) {
		kind.Read(b)
		if outline != nil {
			outline(b)
		}
	}
}
