package services

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"goshawk/internal/facts"
)

// settingsFiles are those that a JVM application reads whatever its profile, the strongest first.
var settingsFiles = []string{"application.properties", "application.yml", "application.yaml", "bootstrap.properties", "bootstrap.yml"}

// settingsOf returns the settings of the module that holds a file, by plainKey.
func (e *evaluator) settingsOf(file string) map[string]string {
	root := e.packageOf(file)
	settings, known := e.settings[root]
	if known {
		return settings
	}
	settings = map[string]string{}
	set := func(key, value string) { settings[plainKey(key)] = cmp.Or(settings[plainKey(key)], value) }
	for _, folder := range []string{"src/main/resources", ""} {
		for _, name := range settingsFiles {
			id, found := e.Find(path.Join(root, folder, name))
			if !found {
				continue
			}
			if path.Ext(name) == ".properties" {
				for _, m := range property().FindAllSubmatch(e.Text(id), -1) {
					set(string(m[1]), strings.TrimSpace(string(m[2])))
				}
			} else if document := readYAML(e.Text(id)); document != nil {
				flatten("", document, set)
			}
		}
	}
	e.settings[root] = settings
	return settings
}

// plainKey drops what differs between context-path and contextPath.
func plainKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "-", "")) }

// readYAML returns the first document of a text, or nil.
func readYAML(text []byte) *yaml.Node {
	var document yaml.Node
	if len(text) > maxSpecification || yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

// flatten gives each scalar of nested mappings with its dotted key. The items of a list are joined by bars.
func flatten(key string, n *yaml.Node, set func(key, value string)) {
	switch n.Kind {
	case yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			flatten(qualify(key, n.Content[i].Value), n.Content[i+1], set)
		}
	case yaml.SequenceNode:
		var items []string
		for _, item := range n.Content {
			items = append(items, item.Value)
		}
		set(key, strings.Join(items, "|"))
	case yaml.ScalarNode:
		set(key, n.Value)
	default:
	}
}

var (
	property = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*([\w.-]+)[ \t]*[=:](.*)$`) })
	// settingUse is ${key} or ${key:default}, which Kotlin writes after a backslash.
	settingUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\?\$\{([\w.-]+)(:(?:[^{}]|\{[^{}]*\})*)?\}`) })
)

// withSettings fills the placeholders of a string that is written in a file.
func (e *evaluator) withSettings(file, spelled string, depth int) texts {
	var parts []texts
	from := 0
	for _, m := range settingUse().FindAllStringSubmatchIndex(spelled, -1) {
		key := spelled[m[2]:m[3]]
		unknown := &hole{name: key}
		if key == strings.ToUpper(key) {
			unknown.env = key
		}
		var filler value = unknown
		switch set, isSet := e.settingsOf(file)[plainKey(key)]; {
		case depth == maxAncestors:
		case isSet:
			filler = e.withSettings(file, set, depth+1)
		case m[4] >= 0:
			if filler = e.withSettings(file, spelled[m[4]+1:m[5]], depth+1); unknown.env != "" {
				filler = unite(unknown, filler)
			}
		}
		parts, from = append(parts, literal(spelled[from:m[0]]), e.textsOf(filler)), m[1]
	}
	all := concatenate(append(parts, literal(spelled[from:]))...)
	for i := range all {
		all[i] = all[i].compact()
	}
	return all
}

// configuredPrefix returns the steps that a module's settings put before all of a library's routes.
func (e *evaluator) configuredPrefix(l *library, file string) (steps []texts) {
	for _, key := range l.settings {
		if set, isSet := e.settingsOf(file)[plainKey(key)]; isSet {
			steps = append(steps, e.withSettings(file, set, 0))
		}
	}
	return steps
}

var injection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`@(?:\w+:)?(Value|ConfigProperty|InjectQueue)\(\s*(?:(?:name|value)\s*=\s*)?("[^"]*"|'[^']*'|[\w.]+)[^()]*\)[^,;=:()]*?(\w+)\s*[,;=:)]`)
})

// injected returns what an annotation gives a field or parameter of a declaration, or nil. The facts keep no annotations of parameters.
func (e *evaluator) injected(f frame, holder facts.DeclID, name string) value {
	if f.family != "jvm" && f.family != "script" {
		return nil
	}
	if f.injections == nil {
		f.injections = [][]int{}
		if f.hasImport("Value", "ConfigProperty", "InjectQueue", "org.springframework.beans.factory.annotation") {
			f.injections = append(f.injections, injection().FindAllSubmatchIndex(e.Text(f.id), -1)...)
		}
	}
	for _, m := range f.injections {
		text, d := e.Text(f.id), &f.Decls[holder]
		if string(text[m[6]:m[7]]) != name || uint32(m[0]) < d.Start || uint32(m[0]) > d.End {
			continue
		}
		given := e.spelledValue(f, string(text[m[4]:m[5]]))
		switch string(text[m[2]:m[3]]) {
		case "InjectQueue":
			queue := e.libraryAt(f.unit, "bullmq.Queue")
			queue.origin, queue.steps = new(f.declared(holder)), []texts{given}
			return queue
		case "ConfigProperty":
			return e.withSettings(f.path, "${"+given.first()+"}", 0)
		}
		return given
	}
	return nil
}

// spelledValue evaluates the text of a string, or of a constant that the file mentions.
func (e *evaluator) spelledValue(f frame, spelled string) texts {
	if unquoted := strings.Trim(spelled, `"'`); unquoted != spelled {
		return e.withSettings(f.path, unquoted, 0)
	}
	for id, x := range f.Exprs {
		if (x.Op == facts.Name || x.Op == facts.Member) && f.Text(x.Name) == spelled[strings.LastIndexByte(spelled, '.')+1:] {
			return e.texts(f.operand(facts.ExprID(id)))
		}
	}
	return e.textsOf(nil)
}
