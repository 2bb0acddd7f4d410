package source

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"goshawk/internal/terms"
)

// isKeyFile reports whether a file holds nothing but credentials, by its path.
func isKeyFile(file string) bool {
	folder, name := path.Split(file)
	name = strings.ToLower(name)
	switch name {
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk",
		".netrc", "_netrc", ".pgpass", ".git-credentials", ".htpasswd", ".pypirc", ".dockercfg", ".s3cfg", ".vault-token",
		".boto", ".my.cnf", ".terraformrc", "terraform.rc", "credentials.tfrc.json", "kubeconfig", "rclone.conf",
		"credentials.json", "secrets.json", "client_secret.json", "client_secrets.json", "accesstokens.json":
		return true
	}
	if terms.HasAnySuffix(name, ".credentials.json", "_credentials.json", "-credentials.json", ".tfvars.json", "_accesskeys.csv",
		".apps.googleusercontent.com.json") {
		return true
	}
	switch path.Ext(strings.TrimSuffix(name, ".backup")) {
	case ".key", ".p8", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".tfstate", ".kubeconfig":
		return true
	}
	names, marks := keyFolders[strings.ToLower(path.Base(folder))]
	return marks && (names == nil || slices.Contains(names, name))
}

// keyFolders gives the names that are keys in a folder; nil stands for all. Projects keep ordinary files in most of them too.
var keyFolders = map[string][]string{
	".ssh": nil, ".gnupg": nil,
	".aws": {"credentials", "credentials.toml"}, ".gem": {"credentials", "credentials.toml"}, ".cargo": {"credentials", "credentials.toml"},
	".kube": {"config", "config.json"}, ".docker": {"config", "config.json"}, ".composer": {"auth.json"},
}

// MarksKeyFiles reports whether a folder's name is all that marks a file in it, such as config, as a key.
// Paths are relative to the root, so with that folder as the root the file would be read.
func MarksKeyFiles(folderName string) bool {
	_, marks := keyFolders[strings.ToLower(folderName)]
	return marks
}

// hasSecretValues reports whether a file's values are secret, though its keys are not.
func hasSecretValues(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch name {
	case ".flaskenv", ".dev.vars", ".npmrc", ".secrets", "secrets.toml", ".secrets.toml", "secrets.properties":
		return true
	}
	return terms.HasAnySuffix(name, ".env", ".env~", ".tfvars", ".tfvars~", ".tfvars.bak", ".tfvars.backup") ||
		terms.HasAnyPrefix(name, ".env.", ".env-", ".env_", ".envrc")
}

// mayHideSecrets reports whether two versions of a file can differ although both read as this text.
func mayHideSecrets(file string, text []byte) bool {
	return hasSecretValues(file) || mayHoldSecretObjects(file, text) || bytes.Contains(text, []byte(keyMarker))
}

// hideSecrets keeps every line in its place. It may overwrite text.
func hideSecrets(file string, text []byte) []byte {
	hidePrivateKeys(text)
	if hasSecretValues(file) {
		return hideValues(text)
	}
	if mayHoldSecretObjects(file, text) {
		return hideSecretObjects(file, text)
	}
	return text
}

// hideValues keeps only the keys, the plain comments and the lone brackets of a file of assignments.
func hideValues(text []byte) []byte {
	const hidden = "***"
	out := make([]byte, 0, len(text))
	var isLast func(line []byte) bool // set inside a value that goes on over several lines
	for line := range bytes.Lines(text) {
		content := bytes.TrimSuffix(line, []byte("\n"))
		trimmed := bytes.TrimSpace(content)
		separator := bytes.IndexAny(content, "=:")
		isComment := bytes.HasPrefix(trimmed, []byte("#"))
		switch {
		case isLast != nil:
			if isLast(content) {
				isLast = nil
			}
		case isLayout(trimmed) || isComment && separator < 0:
			out = append(out, content...)
		case separator >= 0 && isKey(content[:separator], content[separator:], isComment):
			value := content[separator+1:]
			if out = append(out, content[:separator+1]...); isLayout(value) {
				out = append(out, value...)
			} else {
				out = append(out, hidden...)
			}
			if !isComment {
				isLast = endOfValue(bytes.TrimSpace(value))
			}
		default:
			out = append(out, hidden...) // a stray value, an item of a list, or padded base64
			if !isComment && !isQuote(trimmed[0]) {
				isLast = endOfValue(bytes.TrimSpace(content[separator+1:]))
			}
		}
		out = append(out, line[len(content):]...)
	}
	return out
}

// isKey reports whether the text before a line's first separator may be shown. rest starts at the separator.
func isKey(key, rest []byte, inComment bool) bool {
	name := bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(key), []byte("export ")))
	isOneCase := bytes.Equal(name, bytes.ToUpper(name)) || bytes.Equal(name, bytes.ToLower(name))
	return !bytes.ContainsAny(name, `"'`) && (inComment || !bytes.ContainsAny(name, " \t")) &&
		(isOneCase || len(bytes.Trim(rest, "= \t")) > 0)
}

// endOfValue returns the test for the last line of a value that starts so, or nil if this line is the last.
func endOfValue(value []byte) func(line []byte) bool {
	isWhole := func(line []byte) bool { return !bytes.HasSuffix(bytes.TrimSpace(line), []byte(`\`)) }
	switch {
	case len(value) == 0:
		return nil
	case bytes.HasPrefix(value, []byte(`"""`)) || bytes.HasPrefix(value, []byte("'''")):
		if quotes := value[:3]; !bytes.Contains(value[3:], quotes) {
			return func(line []byte) bool { return bytes.Contains(line, quotes) }
		}
	case isQuote(value[0]):
		if !closes(value[1:], value[0]) {
			return func(line []byte) bool { return closes(line, value[0]) }
		}
	case bytes.HasPrefix(value, []byte("<<")):
		marker := bytes.Trim(value, `<-"' `)
		return func(line []byte) bool { return bytes.Equal(bytes.TrimSpace(line), marker) }
	case !isWhole(value):
		return isWhole
	}
	return nil
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isLayout(text []byte) bool { return len(bytes.Trim(bytes.TrimSpace(text), "[]{},")) == 0 }

func closes(value []byte, quote byte) bool {
	for i := 0; i < len(value); i++ {
		if value[i] == quote {
			return true
		}
		if value[i] == '\\' {
			i++
		}
	}
	return false
}

const (
	// A line of a key is at least keyRun characters of base64, and at most
	// keyGap bytes of headers, quotes or indentation lie before it.
	keyRun, keyGap = 40, 300
	// keyMarker starts with a rare letter, from which a search is fastest.
	keyMarker = "VATE KEY"
)

// hidePrivateKeys overwrites the body of each PEM, OpenSSH or PGP private key,
// be it a file of its own or a string in code. Code that only names the markers is kept.
func hidePrivateKeys(text []byte) {
	for at := 0; ; {
		n := bytes.Index(text[at:], []byte(keyMarker))
		if n < 0 {
			return
		}
		before := text[max(at, at+n-len("BEGIN SSH2 ENCRYPTED PRI")) : at+n]
		at += n + len(keyMarker)
		rest := bytes.TrimPrefix(text[at:], []byte(" BLOCK"))
		if !bytes.Contains(before, []byte("BEGIN ")) || !bytes.HasPrefix(bytes.TrimPrefix(rest, []byte(" ")), []byte("----")) {
			continue
		}
		body := bytes.TrimLeft(rest, " -")
		if next := bytes.Index(body, []byte(keyMarker)); next >= 0 {
			body = body[:next]
		}
		body, _, ended := bytes.Cut(body, []byte("----"))
		hideKeyBody(body, ended)
	}
}

func hideKeyBody(body []byte, ended bool) {
	// Between markers on lines of their own, with no code, everything is the key.
	bare := ended && (bytes.HasPrefix(body, []byte("\n")) || bytes.HasPrefix(body, []byte(`\n`))) &&
		!bytes.ContainsAny(body, "\"'`();{}")
	last, afterLine := 0, false
	for at := 0; at < len(body) && (bare || at-last <= keyGap); at++ {
		if body[at] == '\\' {
			at++
			continue
		}
		start := at
		for at < len(body) && isBase64(body[at]) {
			at++
		}
		run := body[start:at]
		isLine := len(run) >= keyRun && (last > 0 || bytes.ContainsAny(run, "0123456789"))
		if bare || isLine || afterLine && len(run) >= 4 && (ended || run[len(run)-1] == '=') {
			for i := range run {
				run[i] = '*'
			}
			afterLine = isLine
		}
		if isLine {
			last = at
		}
		if len(run) > 0 {
			at--
		}
	}
}

func isBase64(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '/' || c == '='
}
