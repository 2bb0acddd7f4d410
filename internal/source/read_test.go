package source

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "é\nb\n"
	for name, c := range map[string]struct {
		encoding, saved, want string
		undecodable           bool
	}{
		"plain":                {saved: clean, want: clean},
		"empty":                {},
		"CRLF":                 {saved: "é\r\nb\r\n", want: clean},
		"CR":                   {saved: "é\rb\r", want: clean},
		"stray CR":             {saved: "a\rb\r\n", want: "a\rb\n"},
		"BOM":                  {saved: "\uFEFF" + clean, want: clean},
		"UTF-16LE":             {saved: "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00", want: clean},
		"UTF-16BE":             {saved: "\xfe\xff\x00\xe9\x00\n\x00b\x00\n", want: clean},
		"UTF-16 by setting":    {encoding: "utf-16le", saved: "\xe9\x00\n\x00b\x00\n\x00", want: clean},
		"Latin-1 by setting":   {encoding: "Latin-1", saved: "\xe9\nb\n", want: clean},
		"UTF-8 beside Latin-1": {encoding: "latin1", saved: clean, want: clean},
		"Latin-1 unannounced":  {saved: "\xe9\nb\n", want: "\uFFFD\nb\n", undecodable: true},
		"large":                {saved: strings.Repeat(clean, 1<<17), want: strings.Repeat(clean, 1<<17)},
	} {
		text, err := newSandbox(t, "f", c.saved).open(Options{Encoding: c.encoding}).Read("f", nil)
		if err != nil || string(text.Bytes) != c.want || text.Undecodable != c.undecodable || text.Skip != NotSkipped {
			t.Errorf("%s: got %.40q, undecodable %v, %v, %v", name, text.Bytes, text.Undecodable, text.Skip, err)
		}
	}
	_, err := OpenFolder(t.TempDir(), Options{Encoding: "klingon"})
	newSandbox(t).contains(err, "unknown encoding")
}

func TestSecretsAreHiddenAndLinesKept(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE " + "KEY-----", "-----END RSA PRIVATE " + "KEY-----"
	line, stars := strings.Repeat("Ab1/", 16), strings.Repeat("*", 64)
	parser := `const a = "` + begin + "\"\nfunc parsePKCS8PrivateKey() {}\nconst b = \"" + end + `"`
	for _, c := range [][3]string{
		{".env", "# note\nA=1\nexport B = \"two\nlines=\"\n#C=old\nD=\nstray\n", "# note\nA=***\nexport B =***\n\n#C=***\nD=\n***\n"},
		{"deploy/prod.env", "A: b", "A:***"},
		{"prod.auto.tfvars", "# note\na = \"b\"\nkeys = [\n  \"abc==\",\n  \"me:pw\"\n]\nm = {\n  c = 1\n}\nd = <<E\nsecret\nE\n",
			"# note\na =***\nkeys = [\n***\n***\n]\nm = {\n  c =***\n}\nd =***\n\n\n"},
		{"k.tfvars", "a = <<-E\ntoken:x\n  E\n/* old: pw */\nb = 1", "a =***\n\n\n***\nb =***"},
		{"secrets.properties", "pw hunter=x\na=one\\\n  two=\\\nthree:\nb=1", "***\na=***\n\n\nb=***"},
		{"secrets.toml", "a = \"\"\"\nme:pw\n\"\"\"\nb = '''x'''\nc = 1", "a =***\n\n\nb =***\nc =***"},
		{".streamlit/secrets.toml", "a = 'b'", "a =***"},
		{"k.pem", begin + "\n" + line + "\nxy==\n" + end + "\nafter", begin + "\n" + stars + "\n****\n" + end + "\nafter"},
		{"cut.pem", begin + "\n" + line + "\n" + line, begin + "\n" + stars + "\n" + stars},
		{"k.json", `"` + begin + `\n` + line + `\nxy==\n` + end + `"`, `"` + begin + `\n` + stars + `\n****\n` + end + `"`},
		{"K.java", begin + "\" +\n\"" + line + "\\n\" +\n\"xy==\" + \"" + end, begin + "\" +\n\"" + stars + "\\n\" +\n\"****\" + \"" + end},
		{"parser.go", parser, parser},
		{"c.pem", "-----BEGIN CERTIFICATE-----\n" + line, "-----BEGIN CERTIFICATE-----\n" + line},
	} {
		if text, err := newSandbox(t, c[0], c[1]).open(Options{}).Read(c[0], nil); err != nil || string(text.Bytes) != c[2] {
			t.Errorf("%s: got %q, %v\nwant %q", c[0], text.Bytes, err, c[2])
		}
	}
}

func TestKubernetesSecretsKeepOnlyTheirKeys(t *testing.T) {
	const kind, applied = "kind: Secret\n", "kubectl.kubernetes.io/last-applied-configuration"
	// Each @ is the secret in the file, and is hidden in what is read.
	for _, c := range [][2]string{
		{"s.yaml", kind + "# kept\ndata: #@\n  #@\n  a: @\n#@\n  b: |\n    @\ntype: Opaque\n"},
		{"s.yml.bak", "\"kind\": Secret\n\"stringData\":\n  a: @\n"},
		{"s.yaml", kind + "data:\n{{- if .Values.a }}\n  a: {{ .Values.a | b64enc }}\n  b: \"{{ include \"b\" . }}\"\n{{- end }}\n"},
		{"s.yaml", kind + "metadata:\n  annotations:\n    " + applied + ": |\n      @\n  name: kept\n"},
		{"s.json", "{\"kind\": \"Secret\", \"data\": {\n\"a\": \"@\",\n\"b\":\"@\"}, \"metadata\": {\"" + applied + "\": \"@\", \"name\": \"kept\"}}"},
		{"schema.json", `{"kind": "Secret", "data": {"type": "object", "items": {"type": "string"}}}`},
		{"map.yaml", "kind: ConfigMap\ndata:\n  Secret: kept\n"},
	} {
		want := strings.ReplaceAll(c[1], "@", hiddenValue)
		for _, secret := range []string{"hunter2", `{\"a\":\"hunter2\"}`, `{{ 'hunter2' | b64enc }}`, "{{ .Values.user }}:hunter2"} {
			if strings.Contains(c[1], "|\n") && secret[1] == '{' {
				continue // a line that starts with an action is a template's own
			}
			if got := string(hideSecrets(c[0], []byte(strings.ReplaceAll(c[1], "@", secret)))); got != want {
				t.Errorf("%s with %s:\ngot  %q\nwant %q", c[0], secret, got, want)
			}
		}
	}
}

func TestFlowStyleSecretsKeepOnlyTheirKeys(t *testing.T) {
	// Each @ is the secret in the file, and is hidden in what is read.
	for _, text := range []string{
		"{kind: Secret, data: {a: @, b: @}, metadata: {name: kept}}",
		"--- {stringData: {'a': @ , \"b\":@}, \"kind\": 'Secret'}\n--- {kind: ConfigMap, data: {a: kept}}",
		"items:\n- {kind: Secret, data: &shared {a: !!binary @, b: [@], c: {{ .Values.c }}}}\n",
		"{\n  # kept\n  kind: \"Secret\",\n  data: { #(hidden)\n    a: @, #(hidden)\n    b:\n      @,\n  },\n  type: kept,\n}\n",
		"{kind: Secret, data: {a: @",
	} {
		for secret, hidden := range map[string]string{
			"aHVudGVyMg==": hiddenValue, "it's a:b#c": hiddenValue, "{{ 'hunter2' | b64enc }}": hiddenValue,
			`"a\"}, b: c"`: `"(hidden)"`, `'a''}, b: c'`: `'(hidden)'`, "'a\nb: c'": "'(hidden)'\n",
		} {
			given := strings.NewReplacer("@", secret, hiddenValue, " hunter2}").Replace(text)
			if got, want := string(hideSecrets("s.yaml", []byte(given))), strings.ReplaceAll(text, "@", hidden); got != want {
				t.Errorf("with %s:\ngot  %q\nwant %q", secret, got, want)
			}
		}
	}
	for _, text := range []string{
		"{kind: Secret, metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '@'}, name: kept}}",
		"kind: List\nitems:\n- kind: Secret\n  data:\n    a: @\n- {kind: Secret, data: {b: @}}",
		"secretGenerator: [{name: a, literals: [A=@, 'B=@']}]\nconfigMapGenerator: [{name: b, literals: [C=kept]}]\n",
	} {
		if got := string(hideSecrets("s.yml", []byte(strings.ReplaceAll(text, "@", "hunter2")))); got != strings.ReplaceAll(text, "@", hiddenValue) {
			t.Errorf("got %q from %q", got, text)
		}
	}
}

func FuzzTextKeepsLines(f *testing.F) {
	f.Add("s.yaml", []byte("{kind: Secret, data: {a: 'b\nc', # d\n e: [f]}}"))
	f.Add("s.yaml", []byte("kind: Secret\ndata: # a\n  b: |\n    c\n---\n{\"kind\":\"Secret\",\"data\":{\"a\"\n:\"b\"}}"))
	f.Add("s.yaml", []byte("kind: Secret\ndata:é"))
	f.Add(".env", []byte("A=\"b\nc\"\n\xff\r\n"))
	f.Add("k", []byte("-----BEGIN PRIVATE "+"KEY-----\nabc\\\n-----END"))
	d, _ := newDecoder("")
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		lines, wide := bytes.Count(data, []byte("\n")), hasBOM16(data)
		text := d.text(name, bytes.Clone(data))
		if !utf8.Valid(text.Bytes) || text.Skip == NotSkipped && lines > 0 && !wide && bytes.Count(text.Bytes, []byte("\n")) != lines {
			t.Errorf("%q became %q", data, text.Bytes)
		}
	})
}

func TestCredentialFilesAreKnownByTheirPaths(t *testing.T) {
	for file, want := range map[string]bool{
		"ID_RSA": true, "ops/.ssh/deploy": true, ".aws/credentials": true, ".kube/config": true, ".docker/config.json": true,
		"prod.tfstate.backup": true, ".cargo/credentials.toml": true,
		"app/credentials.json": true, "application_default_credentials.json": true, "prod.tfvars.json": true, "me_accessKeys.csv": true,
		"credentials.go": false, "credentials.schema.json": false, "locales/auth.json": false,
		"credentials": false, ".aws/task.json": false, ".docker/Dockerfile": false, ".cargo/config": false, "ssh/client.go": false,
	} {
		if isKeyFile(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
