package source

import (
	"path"
	"strings"

	"goshawk/internal/terms"
)

// Role is what a file is for, as far as its path tells. It is a set: a vendored test has both bits.
type Role uint8

// The roles. A project's own working code has none.
const (
	Test Role = 1 << iota
	Vendored
	Generated
	Docs
	Example
	// Translation is never given by RoleOf: only the text can confirm it, as lang/go/ may hold a parser.
	Translation
)

// Has reports whether r includes any of the given roles.
func (r Role) Has(roles Role) bool { return r&roles != 0 }

// RoleOf classifies a path that is relative to the root.
func RoleOf(file string) Role {
	folders, name := path.Split(file)
	if strings.HasPrefix(folders, "../") { // another project of a workspace, whose own name says nothing
		_, folders, _ = strings.Cut(folders[strings.LastIndex(folders, "../")+len("../"):], "/")
	}
	role := roleOfName(name)
	inPackage, isServed := false, false
	for folder := range strings.SplitSeq(strings.ToLower(folders), "/") {
		found := roleOfFolder(folder)
		if isServed && (folder == "lib" || folder == "libs") {
			found = Vendored // the copies of libraries that a site serves
		}
		if isServed = folder == "public" || folder == "static" || folder == "wwwroot"; inPackage {
			found &= Generated // in com/example/docs the words are a namespace
		}
		role |= found
		inPackage = inPackage || folder == "java" && strings.Contains(folders, "src/") || folder == "com" || folder == "org"
	}
	return role
}

func roleOfFolder(name string) Role {
	switch name {
	case "test", "tests", "__tests__", "__mocks__", "__snapshots__", "__fixtures__", "testdata", "test-data", "spec", "specs",
		"e2e", "t", "unittest", "unittests", "selftests", "testsuite", "androidtest", "commontest", "jvmtest", "jstest",
		"nativetest", "integrationtest", "testfixtures", "cypress":
		return Test
	case "vendor", "vendors", "_vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules",
		"bower_components", "site-packages", "pods", "deps", ".yarn":
		return Vendored
	case "generated", "__generated__", "generated-sources", "autogen", "dist":
		return Generated
	case "doc", "docs", "documentation", "man":
		return Docs
	case "example", "examples", "_example", "_examples", "sample", "samples", "demo", "demos", "docs_src", "tutorial",
		"tutorials", "bench", "benches", "benchmark", "benchmarks":
		return Example
	}
	if terms.HasAnySuffix(name, ".tests", ".test", "-tests", "_tests", "-test", "_test", ".unittests", ".integrationtests", ".specs") {
		return Test
	}
	return 0
}

func roleOfName(name string) Role {
	var role Role
	lower := strings.ToLower(name)
	extension := path.Ext(lower)
	stem := strings.TrimSuffix(lower, extension)
	if isTestName(strings.TrimSuffix(name, path.Ext(name)), stem, extension) {
		role |= Test
	}
	if isGeneratedName(stem, extension) {
		role |= Generated
	}
	if (extension == ".js" || extension == ".css") && endsInVersion(stem) {
		role |= Vendored
	}
	switch extension {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc", ".pod", ".rdoc", ".texi":
		role |= Docs
	case "", ".txt":
		if terms.HasAnyPrefix(stem, "readme", "changelog", "changes", "license", "licence", "copying", "authors", "news", "notice") {
			role |= Docs
		}
	}
	if terms.HasAnySuffix(stem, ".stories", ".example") || extension == ".go" && strings.HasPrefix(stem, "example") && role.Has(Test) {
		role |= Example
	}
	return role
}

// endsInVersion reports whether a name is that of a library's release, such as kit-1.2.3 or kit-v1.2.3.
func endsInVersion(stem string) bool {
	name := strings.TrimRight(stem, "0123456789.")
	return strings.Count(stem[len(name):], ".") == 2 && terms.HasAnySuffix(name, "-", "-v")
}

func isTestName(cased, stem, extension string) bool {
	switch extension {
	case ".go":
		return strings.HasSuffix(stem, "_test")
	case ".java", ".kt", ".scala", ".groovy", ".cs", ".fs", ".vb", ".php", ".swift", ".m":
		return cased != "Test" && terms.HasAnySuffix(cased, "Test", "Tests")
	case ".rb", ".lua", ".cr":
		if strings.HasSuffix(stem, "_spec") {
			return true
		}
	case ".t", ".bats", ".feature", ".snap":
		return true
	}
	return stem == "tests" || stem == "conftest" || strings.HasPrefix(stem, "test_") ||
		terms.HasAnySuffix(stem, "_test", "_tests", "-test", "_unittest", ".test", ".spec", ".test-d", ".cy", ".e2e-spec")
}

func isGeneratedName(stem, extension string) bool {
	switch stem + extension {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum":
		return true
	}
	return extension == ".lock" || extension == ".map" && terms.HasAnySuffix(stem, ".js", ".css") ||
		strings.HasPrefix(stem, "zz_generated") ||
		terms.HasAnySuffix(stem, ".min", ".bundle", ".pb", ".pb.gw", "_pb", "_pb2", "_pb2_grpc", ".generated", "_generated",
			".gen", ".g", ".designer", ".freezed") ||
		extension == ".go" && strings.HasSuffix(stem, "_gen")
}
