package source

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"
)

var (
	secretKind = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ -]*kind: *["']?Secret["']? *(#.*)?$|^secretGenerator:`)
	})
	// secretBlock opens the values of a Secret, or the literals that Kustomize makes one of.
	secretBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ -]*(data|stringData|literals):`) })
	secretEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *(?:- *["']?[\w.-]+=|["']?[\w.-]+["']?:(?: |$))`) })
)

func mayHoldSecretObjects(file string, text []byte) bool {
	extension := strings.ToLower(path.Ext(file))
	return (extension == ".yaml" || extension == ".yml") && (bytes.Contains(text, []byte("Secret")) || bytes.Contains(text, []byte("secretGenerator")))
}

// hideSecretObjects keeps only the keys of Kubernetes Secrets, and what a template fills in.
func hideSecretObjects(text []byte) []byte {
	documents := bytes.SplitAfter(text, []byte("\n---"))
	for i, document := range documents {
		if secretKind().Match(document) {
			documents[i] = hideSecretBlocks(document)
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
		case len(trimmed) == 0 || bytes.HasPrefix(trimmed, []byte("{{")) || trimmed[0] == '#' && (entries < 0 || column <= entries):
		case block >= 0 && (column > block || column == block && bytes.HasPrefix(trimmed, []byte("- "))):
			if kept = column; entries < 0 || column <= entries {
				entries, kept = column, max(column, len(secretEntry().Find(content)))
			}
		default:
			if block, entries = -1, -1; column == 0 && trimmed[0] != '-' {
				inGenerator = bytes.HasPrefix(content, []byte("secretGenerator:"))
			}
			if key := secretBlock().FindSubmatchIndex(content); key != nil && (content[key[2]] != 'l' || inGenerator) {
				block, kept = key[2], min(key[1]+1, len(content))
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
	case len(value) == 0 || value[0] == '#' && bytes.Contains(head, []byte(":")), bytes.HasPrefix(bytes.TrimLeft(value, `"'`), []byte("{{")),
		len(value) <= 2 && bytes.ContainsAny(value[:1], "|>"), string(value) == "{}":
		return line
	case bytes.HasSuffix(head, []byte("=")) && bytes.ContainsAny(head, `"'`):
		return append(append(head, "(hidden)"...), head[bytes.IndexAny(head, `"'`)])
	}
	return append(head, "(hidden)"...)
}
