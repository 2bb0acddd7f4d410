package configedit

import (
	"strings"
	"testing"
)

const entry = `{"command":"/bin/g","args":["serve"]}`

func member(format Format) Place { return Place{Format: format, Keys: []string{"s", "g"}} }

func item(format Format) Place { return Place{Format: format, Keys: []string{"s"}, Mark: "/bin/"} }

var cases = []struct {
	name          string
	place         Place
	before, after string
	// removed is what removing the entry gives, if that is not before.
	removed string
}{
	{"comment after the last member", member(JSON), "{\n\t\"s\": {\n\t\t\"a\": 1 // one\n\t}\n}",
		"{\n\t\"s\": {\n\t\t\"a\": 1, // one\n\t\t\"g\": {\n\t\t\t\"command\": \"/bin/g\",\n\t\t\t\"args\": [\"serve\"]\n\t\t}\n\t}\n}", ""},
	{"trailing comma", member(JSON), "{\n \"a\": 1,\n}\n",
		"{\n \"a\": 1,\n \"s\": {\n  \"g\": {\n   \"command\": \"/bin/g\",\n   \"args\": [\"serve\"]\n  }\n },\n}\n", ""},
	{"one line", member(JSON), `{"s":{"a":1.50}}`, `{"s":{"a":1.50, "g": {"command": "/bin/g", "args": ["serve"]}}}`, ""},
	{"repeated key", item(JSON), `{"s":[1],"s":[2]}`, `{"s":[1],"s":[2, {"command": "/bin/g", "args": ["serve"]}]}`, ""},
	{"bare keys", member(JSON5), `{a: 'it\'s "x": y', s: {b: 1}}`, `{a: 'it\'s "x": y', s: {b: 1, "g": {"command": "/bin/g", "args": ["serve"]}}}`, ""},
	{"loose numbers", member(JSON5), `{a: [+1, .5, 0xFF, -Infinity], s: {b1: 5.}}`, `{a: [+1, .5, 0xFF, -Infinity], s: {b1: 5., "g": {"command": "/bin/g", "args": ["serve"]}}}`, ""},
	{"item below its dash", item(YAML), "s:\n  -\n    a: 1\n", "s:\n  - command: \"/bin/g\"\n    args: [\"serve\"]\n  -\n    a: 1\n", ""},
	{"table", member(TOML), "x = '''\n[s.g]\n'''\r\n[s.a] # a\n", "x = '''\n[s.g]\n'''\r\n[s.a] # a\n\n[s.g]\ncommand = \"/bin/g\"\nargs = [\"serve\"]\n", ""},
	{"inline table", member(TOML), "s = {a = {}}\n", "s = {g = {command = \"/bin/g\", args = [\"serve\"]}, a = {}}\n", ""},
	{"empty array", item(TOML), "s = [] # none\n", "s = [{command = \"/bin/g\", args = [\"serve\"]}] # none\n", ""},
	{"array of tables", item(TOML), "[[s]]\r\n[s.env]\r\n", "[[s]]\r\n[s.env]\r\n\r\n[[s]]\r\ncommand = \"/bin/g\"\r\nargs = [\"serve\"]\r\n", ""},
	{"block", member(YAML), "s: # mine\n    # a\n    a: |+\n\n", "s: # mine\n    g:\n      command: \"/bin/g\"\n      args: [\"serve\"]\n    # a\n    a: |+\n\n", ""},
	{"list without indent", item(YAML), "s:\n- a\n", "s:\n- command: \"/bin/g\"\n  args: [\"serve\"]\n- a\n", ""},
	{"flow", member(YAML), "é: 1\ns: {é: 1}\n", "é: 1\ns: {g: {command: \"/bin/g\", args: [\"serve\"]}, é: 1}\n", ""},
	{"empty flow", item(YAML), "s: []\nz: 1\n", "s:\n  - command: \"/bin/g\"\n    args: [\"serve\"]\nz: 1\n", "z: 1\n"},
	{"string for a list", item(YAML), "s: a # b\n", "s:\n  - command: \"/bin/g\"\n    args: [\"serve\"]\n  - a # b\n", "s:\n  - a # b\n"},
	{"other line breaks", member(YAML), "# a\r# b\u2028# c\u0085# d\n", "# a\r# b\u2028# c\u0085# d\ns:\n  g:\n    command: \"/bin/g\"\n    args: [\"serve\"]\n", ""},
	{"text without an end", member(YAML), "a: |\n  b", "s:\n  g:\n    command: \"/bin/g\"\n    args: [\"serve\"]\na: |\n  b", ""},
}

func TestSetAndRemove(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			after, err := c.place.Set(c.before, entry)
			if err != nil || after != c.after {
				t.Fatalf("Set gave %v:\n%s", err, after)
			}
			moved, err := c.place.Set(after, strings.Replace(entry, "/bin/g", "/bin/h", 1))
			if err != nil || moved != strings.Replace(after, "/bin/g", "/bin/h", 1) {
				t.Errorf("changing a string gave %v:\n%s", err, moved)
			}
			if c.removed == "" {
				c.removed = c.before
			}
			if removed, err := c.place.Remove(after); err != nil || removed != c.removed {
				t.Errorf("Remove gave %v:\n%s", err, removed)
			}
		})
	}
}

func TestRemoveWhatAClientRewrote(t *testing.T) {
	for _, c := range []struct {
		format        Format
		before, after string
	}{
		{JSON, "{\"s\": { // c\n\"g\": {}, \"a\": 1}}", "{\"s\": { // c\n \"a\": 1}}"},
		{JSON, "{\"s\": {\n  \"g\": {},\n  // a\n  \"a\": 1\n}}", "{\"s\": {\n  // a\n  \"a\": 1\n}}"},
		{TOML, "[s.g]\nx = 1\n\n# a\n[s.a]\n\n[s.g.tools.read]\nok = true\n", "\n# a\n[s.a]\n"},
		{TOML, "[s]\ng = {x = 1}\na.x = 1\n", "[s]\na.x = 1\n"},
		{YAML, "s:\n  a: 1\n  g:\n    args:\n    - serve\n\n  # b\n  b: 2\n", "s:\n  a: 1\n\n  # b\n  b: 2\n"},
		{YAML, "s:\r  # a\r  g:\r    x: 1\r  # b\r  b: 2\r", "s:\r  # a\r  # b\r  b: 2\r"},
	} {
		if after, err := member(c.format).Remove(c.before); err != nil || after != c.after {
			t.Errorf("%q gave %q, %v", c.before, after, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON, "{\n\"a\": }", "not valid JSON: line 2"},
		{JSON, `[]`, "top level"},
		{JSON, `{"s": []}`, "its s is not a set of keys"},
		{TOML, "a = 1\na = 2", "not valid TOML"},
		{YAML, "a: [", "not valid YAML"},
		{YAML, "a: &x {b: 1}\ns: *x\n", "layout"},
		{YAML, "s: &x {b: 1}\na: *x\n", "layout"},
	} {
		if _, err := member(c.format).Set(c.text, entry); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gave %v", c.text, err)
		}
	}
}

// FuzzEdit wants no panic, and that what was added can be removed.
func FuzzEdit(f *testing.F) {
	for _, c := range cases {
		f.Add(c.before)
		f.Add(c.after)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{JSON, JSON5, TOML, YAML} {
			for _, p := range []Place{member(format), item(format)} {
				_, had, _ := p.Get(text)
				after, err := p.Set(text, entry)
				if err != nil || had {
					continue
				}
				if _, err := p.Remove(after); err != nil {
					t.Errorf("%v: %q: %v", p.Format, after, err)
				}
			}
		}
	})
}
