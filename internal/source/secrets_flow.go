package source

import "bytes"

// flowQuoted may span lines. One that is never closed takes all the rest.
const flowQuoted = `"(?:[^"\\]|\\(?s:.))*"?|'(?:[^']|'')*'?`

var (
	flowSecretKind = lazyRegexp(`[{,](?:\s|#.*\n)*["']?(?:kind["']?\s*:\s*["']?Secret["']?\s*[,}#]|secretGenerator["']?\s*:)`)
	// flowOpener ends before a value that is to be hidden, or is the key of one of Kustomize's generators.
	flowOpener = lazyRegexp(`\b(?:data|stringData)["']?\s*:(?:\s|#.*\n|[&!]\S+\s)*(\{)[^{]` +
		`|[{,]\s*["']?literals["']?\s*:\s*(\[)|` + lastApplied + `["']?\s*:\s*(["'])|\b(secret|configMap)Generator["']?\s*:`)
	flowKey = lazyRegexp(`^(?:(?:"[\w.-]+"|'[\w.-]+') *:|[\w.-]+ *:\s)`)
	// flowLayout holds no secret: space, a standard tag or an anchor.
	flowLayout = lazyRegexp(`^(?:\s+|!!(?:binary|str) |&[\w-]+ +["'])`)
	flowScalar = lazyRegexp(`^(?:#.*|` + flowQuoted + `|(?:[ \t]*\{\{[^{}\n]*\}\}|[^\s,\[\]{}]|[ \t]+[^\s,\[\]{}#])+)`)
	literalKey = lazyRegexp(`^[\w.-]+=`)
)

// hideFlowSecrets hides the values of Secrets that are written in YAML's flow style, with braces.
func hideFlowSecrets(document []byte) (out []byte) {
	const literals, generator = 2, 4 // flowOpener's groups
	inGenerator := false
	for {
		found := flowOpener().FindSubmatchIndex(document)
		if found == nil {
			return append(out, document...)
		}
		group := 1
		for found[2*group] < 0 {
			group++
		}
		start := found[2*group]
		if group == generator {
			inGenerator = document[start] == 's'
		}
		if group == generator || group == literals && !inGenerator {
			out, document = append(out, document[:found[1]]...), document[found[1]:]
		} else {
			out, document = appendFlowValue(append(out, document[:start]...), document[start:])
		}
	}
}

// appendFlowValue takes one scalar or collection from the text, and keeps only its punctuation and outer keys.
func appendFlowValue(out, text []byte) (_, rest []byte) {
	isMap, depth, atKey := text[0] == '{', 0, false
	for len(text) > 0 {
		kept := len(bytes.TrimRight(flowLayout().Find(text), `"'`))
		if kept == 0 && atKey {
			kept = len(flowKey().Find(text))
			atKey = kept == 0 && text[0] == '#'
		}
		if kept == 0 {
			if scalar := flowScalar().Find(text); scalar != nil {
				out, text = appendHiddenScalar(out, scalar, !isMap && depth == 1), text[len(scalar):]
			} else {
				switch kept = 1; text[0] {
				case '{', '[':
					depth++
				case '}', ']':
					depth--
				}
				atKey = isMap && depth == 1 && (text[0] == '{' || text[0] == ',')
			}
		}
		if out, text = append(out, text[:kept]...), text[kept:]; depth == 0 {
			break
		}
	}
	return out, text
}

// appendHiddenScalar keeps the quotes and line ends of a scalar or comment, and the key of a KEY=VALUE literal.
func appendHiddenScalar(out, scalar []byte, isLiteral bool) []byte {
	if templateOnly().Match(scalar) {
		return append(out, scalar...)
	}
	var quote []byte
	switch scalar[0] {
	case '"', '\'':
		quote = scalar[:1]
	case '#':
		out = append(out, '#')
	}
	if out = append(out, quote...); isLiteral {
		out = append(out, literalKey().Find(scalar[len(quote):])...)
	}
	out = append(append(out, hiddenValue...), quote...)
	return append(out, bytes.Repeat([]byte("\n"), bytes.Count(scalar, []byte("\n")))...)
}
