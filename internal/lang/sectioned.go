package lang

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/section"
)

// sectioned returns the languages that are searched in sections, without declarations.
func sectioned() []*Language {
	return []*Language{
		row(Docs, "text", ".txt .text", nil),
		row(Docs, "markdown", ".md .markdown .mdx", section.Markdown),
		row(Docs, "rst", ".rst .rest", section.Underlined),
		row(Docs, "asciidoc", ".adoc .asciidoc", section.Prefixed),
		row(Docs, "pod", ".pod", nil),
		row(Docs, "tex", ".tex .texi .texinfo", nil),
		row(Docs, "org", ".org", nil),
		row(Docs, "html", ".html .htm .xhtml", nil),

		row(Code, "abap", ".abap", nil),
		row(Code, "ada", ".adb .ads", nil),
		row(Code, "assembly", ".s .asm .nasm", nil),
		row(Code, "astro", ".astro", nil),
		row(Code, "awk", ".awk !awk !gawk", nil),
		row(Code, "batch", ".bat .cmd", nil),
		row(Code, "clojure", ".clj .cljs .cljc", nil),
		row(Code, "cobol", ".cob .cbl .cpy", nil),
		row(Code, "css", ".css .scss .sass .less", nil),
		row(Code, "cuda", ".cu .cuh", nil),
		row(Code, "dart", ".dart", nil),
		row(Code, "elm", ".elm", nil),
		row(Code, "erlang", ".erl .hrl !escript", nil),
		row(Code, "fish", ".fish !fish", nil),
		row(Code, "fortran", ".f .for .f77 .f90 .f95 .f03 .f08", nil),
		row(Code, "fsharp", ".fs .fsi .fsx", nil),
		row(Code, "glsl", ".glsl .vert .frag", nil),
		row(Code, "graphql", ".graphql .gql", nil),
		row(Code, "groovy", ".groovy !groovy", nil),
		row(Code, "jcl", ".jcl", nil),
		row(Code, "julia", ".jl !julia", nil),
		row(Code, "lex", ".l", nil),
		row(Code, "lisp", ".lisp .el .scm .rkt !sbcl !guile !racket", nil),
		row(Code, "nim", ".nim", nil),
		row(Code, "objective-c", ".m .mm", nil),
		row(Code, "ocaml", ".ml .mli", nil),
		row(Code, "pascal", ".pas .dpr", nil),
		row(Code, "powershell", ".ps1 .psm1 !pwsh", nil),
		row(Code, "protobuf", ".proto", nil),
		row(Code, "r", ".r !Rscript", nil),
		row(Code, "razor", ".cshtml .razor", nil),
		row(Code, "solidity", ".sol", nil),
		row(Code, "sql", ".sql .pks .pkb", nil),
		row(Code, "svelte", ".svelte", nil),
		row(Code, "tcl", ".tcl !tclsh !wish !expect", nil),
		row(Code, "template", ".tmpl .tpl .j2 .jinja .erb .ejs .hbs .twig .liquid .jsp", nil),
		row(Code, "thrift", ".thrift", nil),
		row(Code, "verilog", ".v .sv .svh", nil),
		row(Code, "vhdl", ".vhd .vhdl", nil),
		row(Code, "vim", ".vim", nil),
		row(Code, "visual-basic", ".vb .bas .vbs", nil),
		row(Code, "vue", ".vue", nil),
		row(Code, "yacc", ".y", nil),

		row(Data, "csv", ".csv .tsv", nil),
		row(Data, "devicetree", ".dts .dtsi .dtso", nil),
		row(Data, "diff", ".diff .patch", nil),
		row(Data, "dotenv", ".env", nil),
		row(Data, "ignore", ".gitignore .gitattributes .dockerignore .goshawkignore", nil),
		row(Data, "ini", ".ini .cfg .conf .properties .editorconfig", nil),
		row(Data, "json", ".json .jsonc .json5 .jsonl .ipynb .map", nil),
		row(Data, "lockfile", ".lock go.sum", nil),
		row(Data, "po", ".po .pot", nil),
		row(Data, "toml", ".toml", nil),
		row(Data, "xml", ".xml .xsd .xsl .xaml .svg .plist .resx .config", nil),
		row(Data, "yaml", ".yaml .yml", nil),

		row(Build, "autoconf", ".ac .m4", nil),
		row(Build, "cmake", ".cmake CMakeLists.txt", nil),
		row(Build, "dockerfile", ".dockerfile Dockerfile Containerfile", nil),
		row(Build, "gomod", "go.mod go.work", nil),
		row(Build, "gradle", ".gradle", nil),
		row(Build, "hcl", ".tf .tfvars .hcl", nil),
		row(Build, "kconfig", "Kconfig", nil),
		row(Build, "linkerscript", ".ld .lds", nil),
		row(Build, "make", ".mk .mak Makefile GNUmakefile Kbuild justfile !make", nil),
		row(Build, "meson", "meson.build", nil),
		row(Build, "msbuild", ".csproj .vbproj .fsproj .vcxproj .props .targets .sln", nil),
		row(Build, "nix", ".nix", nil),
		row(Build, "starlark", ".bzl .bazel .star", nil),
	}
}

// row makes a Language from a list of .extensions, !interpreters and file names.
func row(category Category, name, marks string, read func(*facts.Builder)) *Language {
	l := &Language{ID: name, Name: name, Category: category, read: read}
	for mark := range strings.FieldsSeq(marks) {
		switch mark[0] {
		case '.':
			l.Extensions = append(l.Extensions, mark)
		case '!':
			l.Interpreters = append(l.Interpreters, mark[1:])
		default:
			l.Filenames = append(l.Filenames, mark)
		}
	}
	return l
}
