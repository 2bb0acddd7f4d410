package infra

import (
	"bytes"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

var (
	terraformHead    = lazily(`^\s*(resource|data|module|variable|output)\s+"?([\w-]+)"?(?:\s+"?([\w-]+)"?)?\s*\{`)
	terraformComment = lazily(`(?s)"(?:[^"\\\n]|\\.)*"|(?:#|//)[^\n]*|/\*.*?\*/`)
	terraformUse     = lazily(`(?:^|[^\w."/-])((?:data\.)?[a-z]\w*)\.([A-Za-z_][\w-]*)`)
	terraformSource  = lazily(`^\s*source\s*=\s*"(\.\.?/[^"]*)"`)
	// terraformSettings opens a block or map of variables, and terraformNamed a block for one.
	terraformSettings = lazily(`^\s*(?:variables|environment_variables|env_variables|app_settings|env_vars|environment|env)\s*=\s*\{`)
	terraformNamed    = lazily(`^\s*"?(?:env|environment|environment_variable|secrets)"?\s*(?:\{|[=:]\s*\[)`)
	terraformPair     = lazily(`"?([\w.-]+)"?\s*[=:]\s*("[^"]*")?`)
)

// readTerraform takes the blocks from the outline, and reads what each one mentions.
func readTerraform(text []byte, outline *index.Outline) (d document) {
	text = terraformComment().ReplaceAllFunc(text, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return bytes.Repeat([]byte("\n"), bytes.Count(found, []byte("\n")))
	})
	lines := strings.Split(string(text), "\n")
	for _, block := range outline.Decls {
		if block.Kind != facts.Section || block.Parent != 0 || block.StartLine == 0 || int(block.StartLine) > len(lines) {
			continue
		}
		head := terraformHead().FindStringSubmatch(lines[block.StartLine-1])
		if head == nil {
			continue
		}
		// The kind is what an expression writes before the name.
		r := resource{kind: head[1], name: head[2], tool: terraform, start: int(block.StartLine), end: min(int(block.EndLine), len(lines))}
		switch head[1] {
		case "resource":
			r.kind, r.name = head[2], head[3]
		case "data":
			r.kind, r.name = "data."+head[2], head[3]
		case "variable":
			r.kind = "var"
		}
		r.readBlock(lines[r.start-1 : r.end])
		d.resources = append(d.resources, r)
	}
	return d
}

func (r *resource) readBlock(lines []string) {
	depth, settingsAt, named := 0, -1, false
	for i, line := range lines {
		number := r.start + i
		for _, use := range terraformUse().FindAllStringSubmatch(line, -1) {
			r.references = append(r.references, reference{mention: mention{use[2], number}, kind: use[1]})
		}
		if source := terraformSource().FindStringSubmatch(line); source != nil && r.kind == "module" {
			r.references = append(r.references, reference{mention: mention{source[1], number}})
		}
		pairs := line
		if opening := terraformSettings().FindString(line); opening != "" {
			settingsAt, named, pairs = depth, false, line[len(opening):]
		} else if terraformNamed().MatchString(line) {
			settingsAt, named = depth, true
		}
		if settingsAt >= 0 && (depth <= settingsAt+1 || named && depth == settingsAt+2) {
			r.readSettings(pairs, number, named)
		}
		depth += strings.Count(line, "{") + strings.Count(line, "[") - strings.Count(line, "}") - strings.Count(line, "]")
		if depth <= settingsAt {
			settingsAt = -1
		}
	}
}

// readSettings reads NAME = value, or where they are named, name = "NAME".
func (r *resource) readSettings(line string, number int, named bool) {
	for item := range strings.SplitSeq(line, ",") {
		switch pair := terraformPair().FindStringSubmatch(item[strings.LastIndex(item[:strings.IndexByte(item+`"`, '"')], "{")+1:]); {
		case pair == nil:
		case !named:
			r.set(mention{pair[1], number}, "")
			return
		case pair[1] == "name":
			r.set(mention{strings.Trim(pair[2], `"`), number}, "")
		}
	}
}
