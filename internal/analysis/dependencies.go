package analysis

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// Dependency says what a manifest requires from outside, or which other parts a part uses.
type Dependency struct {
	// Kind is "external" or "internal".
	Kind string   `json:"kind"`
	From string   `json:"from"`
	On   []string `json:"on"`
}

// Dependencies lists the manifests and the parts that depend on anything. Manifests near the top come first.
func (s *Survey) Dependencies() List[Dependency] {
	const leadingManifests = 5
	var external, internal []Dependency
	for file := s.begin; file < s.end; file++ {
		name := s.g.Path(file)
		if read := manifestFor(path.Base(name)); read != nil && s.roles[file] == 0 {
			names := read(s.g.Text(file))
			if slices.Sort(names); len(names) > 0 {
				external = append(external, Dependency{"external", name, slices.Compact(names)})
			}
		}
	}
	slices.SortStableFunc(external, func(a, b Dependency) int { return cmp.Compare(strings.Count(a.From, "/"), strings.Count(b.From, "/")) })
	all := s.parts()
	for _, p := range all.parts {
		if len(p.uses) > 0 {
			internal = append(internal, Dependency{"internal", p.name, all.names(p.uses)})
		}
	}
	leading := len(first(external, leadingManifests))
	return wholeList(slices.Concat(external[:leading], internal, external[leading:]))
}

// manifest finds the names of the direct dependencies in one kind of file.
type manifest struct {
	// names is a glob, or several with spaces between.
	names string
	read  func(text []byte) []string
}

var manifests = sync.OnceValue(func() []manifest {
	return []manifest{
		{"go.mod", matches(`(?m)^(?:require\s+|\s+)([^\s/]+\.\S+)\s+v\S+[ \t]*$`)},
		{"package.json", fields(json.Unmarshal, "dependencies", "peerDependencies")},
		{"composer.json", fields(json.Unmarshal, "require")},
		{"Cargo.toml", fields(toml.Unmarshal, "dependencies", "workspace.dependencies")},
		{"pyproject.toml", fields(toml.Unmarshal, "project.dependencies", "tool.poetry.dependencies")},
		{"requirements*.txt", matches(`(?m)^(\w[\w.-]*)[ \t]*(?:[\[<>=~!;@#]|$)`)},
		{"pom.xml", matches(`<dependency>\s*(?:<!--[^>]*>\s*)*<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<`)},
		{"build.gradle build.gradle.kts", matches(`(?m)^\s*(?:api|implementation|compile|compileOnly|runtimeOnly)[ (]+(?:["']([^:"']+:[^:"']+)|(libs\.[\w.]+))`)},
		{"*.csproj *.fsproj *.vbproj", matches(`<PackageReference\s+Include="([^"]+)"`)},
		{"Gemfile *.gemspec", matches(`(?m)(?:^gem|\.add_(?:runtime_)?dependency)[ (]+["']([^"']+)`)},
		{"cpanfile", matches(`(?m)^requires\s+["']([^"']+)`)},
		{"CMakeLists.txt", matches(`(?im)^\s*find_package\s*\(\s*(\w+)`)},
	}
})

func manifestFor(name string) func([]byte) []string {
	for _, m := range manifests() {
		for pattern := range strings.FieldsSeq(m.names) {
			if ok, _ := path.Match(pattern, name); ok {
				return m.read
			}
		}
	}
	return nil
}

// matches reads each match of an expression as one name, its groups joined by a colon.
func matches(expression string) func([]byte) []string {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(text []byte) (names []string) {
		for _, groups := range compiled().FindAllStringSubmatch(string(text), -1) {
			names = append(names, strings.Trim(strings.Join(groups[1:], ":"), ":"))
		}
		return names
	}
}

// fields reads the keys of the tables, or the requirements in the lists, at some dotted paths.
func fields(unmarshal func([]byte, any) error, paths ...string) func([]byte) []string {
	return func(text []byte) (names []string) {
		var document map[string]any
		if unmarshal(text, &document) != nil {
			return nil
		}
		for _, dotted := range paths {
			var value any = document
			for key := range strings.SplitSeq(dotted, ".") {
				table, _ := value.(map[string]any)
				value = table[key]
			}
			table, _ := value.(map[string]any)
			names = slices.AppendSeq(names, maps.Keys(table))
			list, _ := value.([]any)
			for _, item := range list {
				if requirement, ok := item.(string); ok {
					names = append(names, requirement[:strings.IndexAny(requirement+" ", " [<>=~!;@(")])
				}
			}
		}
		return names
	}
}
