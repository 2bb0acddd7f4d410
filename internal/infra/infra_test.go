package infra

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTheHostsOfAValue(t *testing.T) {
	for _, c := range []struct{ name, value, hosts string }{
		{"A", "cart:7070", "cart"},
		{"A", "http://Cart/v1?next=other", "cart"},
		{"A", "amqp://user:secret@rabbit:5672/", "rabbit"},
		{"A", "postgres://user:${PASSWORD}@${HOST}/db", ""},
		{"A", "user:secret@tcp(mysql:3306)/db", "mysql"},
		{"A", "Host=db;Username=cart;Password=x", "db"},
		{"A", "one:1,two:2,three:${PORT}", "one two three"},
		{"A", "http://${PREFIX}-cart:80", ""},
		{"A", "${OTHER:-http://fallback}", "fallback"},
		{"A", "redis", ""},
		{"A_HOST", "redis", "redis"},
		{"NO_PROXY_HOSTS", "redis", ""},
		{"KAFKA_ADVERTISED_LISTENERS", "PLAINTEXT://kafka:9092", ""},
	} {
		var r resource
		r.set(mention{c.name, 1}, c.value)
		if got := strings.Join(r.variables[0].hosts, " "); got != c.hosts {
			t.Errorf("%s=%s names %q, want %q", c.name, c.value, got, c.hosts)
		}
	}
}

func TestOnlyInstructionsNameImages(t *testing.T) {
	text := "FROM python\nRUN echo \"<<NOT\"\nRUN python <<'END' \\\n  && true\nfrom os import path\nENV A=b\nEND\nFROM alpine\n"
	r := readDockerfile([]byte(text)).resources[0]
	if want := []mention{{"python", 1}, {"alpine", 8}}; !slices.Equal(r.images, want) || r.variables != nil {
		t.Errorf("images %v and variables %v; want %v and none", r.images, r.variables, want)
	}
	if !startsAsDockerfile([]byte("# note\n"+text)) || startsAsDockerfile([]byte("from os import path\n")) {
		t.Error("a Dockerfile was not told from a module")
	}
}

func TestAliasesCannotMultiplyTheWork(t *testing.T) {
	text := "l0: &l0 {a: 1}\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("l%d: &l%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	if d := readCompose([]byte(text + "services: {web: *l29}\n")); d.brokenAt == 0 {
		t.Error("the file was not flagged")
	}
}

func TestOnlyNewlinesCountAsLines(t *testing.T) {
	found := readCompose([]byte("x-a: \"a\u2028b\u2029c\u0085d\"\r\n# e\rservices:\n  web:\n    image: a\n")).resources
	if len(found) != 1 || found[0].start != 3 || found[0].end != 4 {
		t.Errorf("want web at 3-4, got %+v", found)
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		"FROM --platform=x\nENV A=\"b c\" \\\n D=e\nARG",
		"\r---",
		"services:\n  a: &a\n    <<: *a\n    environment: [A=b:1]\n---\n",
		"apiVersion: v1\nkind: Pod\nmetadata: {name: {{ .Values.a | default \"b\" }}}\n{{ if .Values.a }}\n{{ else }}{{ end }}{{ end }}{{ else }}",
		"patches:\n- patch: |-\n    kind: A\nsecretGenerator: [{literals: [=]}]",
		"resource \"a\" \"b\" {\n env { name = \"A\" }\n variables = {{ \"a\" = 1 }\n}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		data := []byte(text)
		rendered := (&chart{values: map[string]string{".Values.a": "false"}}).render(data)
		if got, want := strings.Count(string(rendered), "\n"), strings.Count(text, "\n"); got != want {
			t.Errorf("rendering left %d of %d lines", got, want)
		}
		block := resource{start: 1}
		block.readBlock(strings.Split(text, "\n"))
		for _, r := range slices.Concat(readDockerfile(data).resources, readDotenv(data).resources, readCompose(data).resources,
			readKustomization(data).resources, readChart(data).resources, readObjects(rendered, helm).resources) {
			if r.start < 1 || r.end < r.start {
				t.Errorf("%s %s spans %d-%d", r.kind, r.name, r.start, r.end)
			}
		}
	})
}
