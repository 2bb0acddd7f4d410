package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"goshawk/internal/lang"
	"goshawk/internal/source"
)

// makeup is what the names and sizes of a project's files say of it. Either field may be empty.
type makeup struct{ language, buildTool string }

// buildFiles show a build tool by being in the root. The first that is there decides.
var buildFiles = []struct{ file, tool string }{
	{"MODULE.bazel", "bazel"}, {"WORKSPACE", "bazel"}, {"pom.xml", "maven"}, {"build.gradle", "gradle"}, {"build.gradle.kts", "gradle"},
	{"build.sbt", "sbt"}, {"go.mod", "go"}, {"Cargo.toml", "cargo"}, {"uv.lock", "uv"}, {"poetry.lock", "poetry"}, {"pyproject.toml", "pip"},
	{"setup.py", "pip"}, {"composer.json", "composer"}, {"Gemfile", "bundler"}, {"mix.exs", "mix"}, {"pnpm-lock.yaml", "pnpm"},
	{"yarn.lock", "yarn"}, {"package.json", "npm"}, {"CMakeLists.txt", "cmake"}, {"meson.build", "meson"}, {"Makefile", "make"},
}

func makeupOf(detector lang.Detector, count int, file func(i int) (path string, size int64)) makeup {
	sizes, inRoot := map[string]int64{"": 0}, map[string]bool{}
	for i := range count {
		name, size := file(i)
		if language := detector.Detect(name, nil); language.Category == lang.Code && source.RoleOf(name) == 0 {
			sizes[language.Name] += size
		}
		if !strings.Contains(name, "/") {
			inRoot[name] = true
		}
	}
	found := makeup{language: slices.MaxFunc(slices.Sorted(maps.Keys(sizes)), func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })}
	for _, row := range buildFiles {
		if inRoot[row.file] {
			found.buildTool = row.tool
			break
		}
	}
	return found
}
