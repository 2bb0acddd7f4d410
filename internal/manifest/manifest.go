// Package manifest reads, from a package manager's file, the name that it
// publishes and the names of its direct dependencies. A broken file says nothing.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// Format is one kind of manifest.
type Format struct {
	// names are those of its files, in which one star may stand for any text.
	names []string
	// Ecosystem names the registry within which a package's name is unique.
	Ecosystem           string
	requires, publishes reader
}

type reader func(text []byte) []string

var formats = sync.OnceValue(func() []Format {
	return []Format{
		{[]string{"go.mod"}, "go", goRequirements, matches(`(?m)^module\s+"?([^\s"]+)`)},
		{[]string{"package.json"}, "npm", fields(json.Unmarshal, "dependencies", "peerDependencies"), fields(json.Unmarshal, "name")},
		{[]string{"composer.json"}, "composer", fields(json.Unmarshal, "require"), fields(json.Unmarshal, "name")},
		{[]string{"Cargo.toml"}, "cargo", fields(toml.Unmarshal, "dependencies", "workspace.dependencies"), fields(toml.Unmarshal, "package.name")},
		{[]string{"pyproject.toml"}, "pypi", fields(toml.Unmarshal, "project.dependencies", "tool.poetry.dependencies"),
			fields(toml.Unmarshal, "project.name", "tool.poetry.name")},
		{[]string{"requirements*.txt"}, "pypi", matches(`(?m)^(\w[\w.-]*)[ \t]*(?:[\[<>=~!;@#]|$)`), nil},
		{[]string{"pom.xml"}, "maven", matches(`<dependency>\s*(?:<!--[^>]*>\s*)*<groupId>([^<]+)</groupId>\s*<artifactId>([^<]+)<`), mavenArtifact},
		{[]string{"build.gradle", "build.gradle.kts"}, "maven",
			matches(`(?m)^\s*(?:api|implementation|compile|compileOnly|runtimeOnly)[ (]+(?:["']([^:"']+:[^:"']+)|(libs\.[\w.]+))`), nil},
		{[]string{"*.csproj", "*.fsproj", "*.vbproj"}, "nuget", matches(`<PackageReference\s+Include="([^"]+)"`), matches(`<PackageId>([^<$]+)<`)},
		{[]string{"Gemfile", "*.gemspec"}, "gem", matches(`(?m)(?:^gem|\.add_(?:runtime_)?dependency)[ (]+["']([^"']+)`), matches(`\.name\s*=\s*["']([^"']+)`)},
		{[]string{"cpanfile"}, "cpan", matches(`(?m)^requires\s+["']([^"']+)`), nil},
		{[]string{"CMakeLists.txt"}, "cmake", matches(`(?im)^\s*find_package\s*\(\s*(\w+)`), nil},
	}
})

// For returns the format of a file with some base name, or nil.
func For(name string) *Format {
	all := formats()
	for i := range all {
		for _, pattern := range all[i].names {
			head, tail, wild := strings.Cut(pattern, "*")
			if name == pattern || wild && strings.HasPrefix(name, head) && strings.HasSuffix(name[len(head):], tail) {
				return &all[i]
			}
		}
	}
	return nil
}

// Requires returns, sorted, the direct dependencies.
func (f *Format) Requires(text []byte) []string {
	return slices.Compact(slices.Sorted(slices.Values(f.requires(text))))
}

// Publishes returns the name by which others depend on the package, or "".
func (f *Format) Publishes(text []byte) string {
	if f.publishes != nil {
		if names := f.publishes(text); len(names) > 0 {
			return names[0]
		}
	}
	return ""
}

// Key returns what all the spellings of a package's name have in common.
func (f *Format) Key(name string) string {
	if f.Ecosystem == "pypi" {
		name = strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
	}
	return f.Ecosystem + ":" + name
}

// goRequirements leaves out those marked indirect, and the other directives' lists.
func goRequirements(text []byte) (names []string) {
	inBlock := false
	for line := range strings.Lines(string(text)) {
		line, comment, _ := strings.Cut(line, "//")
		rest, requires := strings.CutPrefix(strings.TrimSpace(line), "require")
		switch words := strings.Fields(rest); {
		case requires && slices.Equal(words, []string{"("}), slices.Equal(words, []string{")"}):
			inBlock = requires
		case requires != inBlock && len(words) == 2 && !strings.HasPrefix(strings.TrimSpace(comment), "indirect"):
			names = append(names, strings.Trim(words[0], `"`))
		}
	}
	return names
}

func mavenArtifact(text []byte) []string {
	var pom struct {
		Group       string `xml:"groupId"`
		ParentGroup string `xml:"parent>groupId"`
		Artifact    string `xml:"artifactId"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil } // whatever it declares
	if decoder.Decode(&pom) != nil {
		return nil
	}
	return []string{cmp.Or(pom.Group, pom.ParentGroup) + ":" + pom.Artifact}
}

// matches reads each match of an expression as one name, its groups joined by a colon.
func matches(expression string) reader {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(text []byte) (names []string) {
		for _, groups := range compiled().FindAllStringSubmatch(string(text), -1) {
			names = append(names, strings.Trim(strings.Join(groups[1:], ":"), ":"))
		}
		return names
	}
}

// fields reads the strings, the keys of the tables, or the requirements in the lists, at some dotted paths.
func fields(unmarshal func([]byte, any) error, paths ...string) reader {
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
			if name, ok := value.(string); ok {
				names = append(names, name)
			}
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
