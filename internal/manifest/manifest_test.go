package manifest

import (
	"strings"
	"testing"
)

var cases = []struct{ name, text, publishes, requires string }{
	{"go.mod", "module a.io/m\ngo 1.22\nrequire b.io/b v1.0.0\nrequire (\n\tc.io/c v1.0.0 // pinned\n\td.io/d v1.0.0 // indirect\n)\n" +
		"exclude (\n\te.io/e v1.0.0\n)\n", "a.io/m", "b.io/b c.io/c"},
	{"package.json", `{"name": "@a/m", "dependencies": {"b": "1"}, "devDependencies": {"c": "1"}}`, "@a/m", "b"},
	{"package.json", `{"name": `, "", ""},
	{"composer.json", `{"name": "a/m", "require": {"b/b": "1"}}`, "a/m", "b/b"},
	{"Cargo.toml", "[package]\nname = 'm'\n[dependencies]\nb = {path = '../b'}\n", "m", "b"},
	{"pyproject.toml", "[project]\nname = 'm'\ndependencies = ['b[x]>=1', 'c']\n", "m", "b c"},
	{"requirements-dev.txt", "-r base.txt\nb==1\n# c\ngit+https://user:key@host/d\n", "", "b"},
	{"pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?><project><parent><groupId>a</groupId></parent><artifactId>m</artifactId>` +
		"<dependencies><dependency><groupId>b</groupId><artifactId>c</artifactId></dependency></dependencies></project>", "a:m", "b:c"},
	{"build.gradle.kts", "implementation(\"b:c:1\")\ntestImplementation(\"d:e:1\")\n", "", "b:c"},
	{"M.csproj", `<PackageId>M</PackageId><PackageReference Include="B" Version="1"/>`, "M", "B"},
	{"m.gemspec", "s.name = 'm'\ns.add_dependency 'b'\n", "m", "b"},
	{"cpanfile", "requires 'B::C';\n", "", "B::C"},
	{"CMakeLists.txt", "find_package(ZLIB REQUIRED)\n", "", "ZLIB"},
}

func TestWhatManifestsPublishAndRequire(t *testing.T) {
	for _, c := range cases {
		format, text := For(c.name), []byte(c.text)
		if publishes, requires := format.Publishes(text), strings.Join(format.Requires(text), " "); publishes != c.publishes || requires != c.requires {
			t.Errorf("%s publishes %q and requires %q; want %q and %q", c.name, publishes, requires, c.publishes, c.requires)
		}
	}
}

func FuzzFormats(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(_ *testing.T, text []byte) {
		for _, format := range formats() {
			format.Publishes(text)
			format.Requires(text)
		}
	})
}
