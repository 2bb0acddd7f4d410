package source

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

const (
	hiddenValue = "(hidden)"
	// lastApplied is the annotation in which kubectl repeats a whole object.
	lastApplied = `kubectl\.kubernetes\.io/last-applied-configuration`
	jsonString  = `"(?:[^"\\\n]|\\.)*"`
)

func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	secretKind = lazyRegexp(`(?m)^[ -]*["']?kind["']?: *["']?Secret["']? *(#.*)?$|^secretGenerator:`)
	// secretBlock opens the values of a Secret, or the literals that Kustomize makes one of.
	secretBlock = lazyRegexp(`^[ -]*(["']?(?:data|stringData|literals|` + lastApplied + `)["']?):[ \t]?`)
	secretEntry = lazyRegexp(`^ *(?:- *["']?[\w.-]+=|["']?[\w.-]+["']?:(?: |$))`)
	// templateOnly is a value that a template fills in, and in which it spells no string but a template's name.
	templateOnly    = lazyRegexp(`^["']?\{\{-? *(?:(?:include|template) +"[^"]*")?[^"'{}` + "`" + `]*\}\}["']?$`)
	templateControl = lazyRegexp(`^\{\{-? *(?:if|else|range|with) [^{}]*\}\}$`)

	jsonSecretKind = lazyRegexp(`"kind"\s*:\s*"Secret"`)
	// jsonSecrets takes only objects of strings, and so leaves a schema's "data" alone.
	jsonSecrets = lazyRegexp(`"(?:data|stringData)"\s*:\s*\{(?:\s*` + jsonString + `\s*:\s*(?:` + jsonString + `|null)\s*,?)*\s*\}|"` +
		lastApplied + `"\s*:\s*` + jsonString)
	jsonPair = lazyRegexp(`(` + jsonString + `\s*:\s*)` + jsonString)
)

// mayHoldSecretObjects takes copies and templates too, such as secret.yaml.bak.
func mayHoldSecretObjects(file string, text []byte) bool {
	_, extensions, _ := strings.Cut(strings.TrimSuffix(path.Base(file), "~"), ".")
	for extension := range strings.SplitSeq(extensions, ".") {
		if strings.EqualFold(extension, "yaml") || strings.EqualFold(extension, "yml") || strings.EqualFold(extension, "json") {
			return bytes.Contains(text, []byte("Secret")) || bytes.Contains(text, []byte("secretGenerator"))
		}
	}
	return false
}

// hideSecretObjects keeps only the keys of Kubernetes Secrets, and what a template fills in.
func hideSecretObjects(file string, text []byte) []byte {
	documents := bytes.SplitAfter(text, []byte("\n---"))
	isJSON := strings.Contains(strings.ToLower(path.Base(file)), ".json")
	for i, document := range documents {
		switch {
		case secretKind().Match(document):
			// Blocks go first, as a file that one holds may have braces and quotes that do not pair.
			documents[i] = hideFlowSecrets(hideSecretBlocks(document))
		case !isJSON && flowSecretKind().Match(document):
			documents[i] = hideFlowSecrets(document)
		case jsonSecretKind().Match(document):
			documents[i] = jsonSecrets().ReplaceAllFunc(document, func(secrets []byte) []byte {
				return jsonPair().ReplaceAll(secrets, []byte(`${1}"`+hiddenValue+`"`))
			})
		}
	}
	return bytes.Join(documents, nil)
}

func hideSecretBlocks(document []byte) (out []byte) {
	// block is the column of the key that opened a block of secrets, and entries that of the keys in it.
	block, entries, inGenerator := -1, -1, false
	for line := range bytes.Lines(document) {
		content := bytes.TrimSuffix(line, []byte("\n"))
		trimmed := bytes.TrimLeft(content, " ")
		column, kept := len(content)-len(trimmed), len(content)
		switch {
		case len(trimmed) == 0 || trimmed[0] == '#' && block < 0:
		case trimmed[0] == '#': // which often holds the value before it was encoded, or an old one
			kept = column + 1
		case bytes.HasPrefix(trimmed, []byte("{{")) && (entries < 0 || column <= entries), templateControl().Match(trimmed):
		case block >= 0 && (column > block || column == block && bytes.HasPrefix(trimmed, []byte("- "))):
			if kept = column; entries < 0 || column <= entries {
				entries, kept = column, max(column, len(secretEntry().Find(content)))
			}
		default:
			if block, entries = -1, -1; column == 0 && trimmed[0] != '-' {
				inGenerator = bytes.HasPrefix(content, []byte("secretGenerator:"))
			}
			if key := secretBlock().FindSubmatchIndex(content); key != nil && (inGenerator || !bytes.Contains(content[:key[1]], []byte("literals"))) {
				block, kept = key[2], key[1]
			}
		}
		out = append(append(out, hiddenScalar(content, kept)...), line[len(content):]...)
	}
	return out
}

// hiddenScalar hides a line from a column on, leaving YAML that still parses.
func hiddenScalar(line []byte, kept int) []byte {
	head, value := line[:kept:kept], bytes.TrimSpace(line[kept:])
	switch {
	case len(value) == 0, templateOnly().Match(value), len(value) <= 2 && bytes.ContainsAny(value[:1], "|>"), string(value) == "{}":
		return line
	case value[0] == '#' && bytes.Contains(head, []byte(":")):
		return append(head, "#"+hiddenValue...)
	case bytes.HasSuffix(head, []byte("=")) && bytes.ContainsAny(head, `"'`):
		return append(append(head, hiddenValue...), head[bytes.IndexAny(head, `"'`)])
	}
	return append(head, hiddenValue...)
}
