package services

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

var rootTypes = []string{"Query", "Mutation", "Subscription"}

func graphQLPath(method, field string) string {
	return method[:1] + strings.ToLower(method[1:]) + "." + field
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):]
	}
	return strings.Join(words, "")
}

// rootField is a field of Query, Mutation or Subscription that a document declares or selects.
type rootField struct {
	method, name string
	selected     bool
	offset       int
}

var graphQLToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"|#[^\n]*|\$\{[^}]*\}|(?:\.\.\.\s*(?:on\s+)?|[@$])?\w+|[{}():]`)
})

// rootFields scans a GraphQL document.
func rootFields(document []byte) (fields []rootField) {
	var head []string // the words of the definition, before its braces
	var root rootField
	braces, parentheses, previous := 0, 0, ""
	for _, at := range graphQLToken().FindAllIndex(document, -1) {
		token := string(document[at[0]:at[1]])
		switch {
		case token == "(":
			parentheses++
		case token == ")":
			parentheses = max(parentheses-1, 0)
		case parentheses > 0 || strings.ContainsRune(`"#$@.`, rune(token[0])):
			continue
		case token == "{":
			if braces++; braces == 1 {
				root, head = rootOf(head), nil
			}
		case token == "}":
			braces = max(braces-1, 0)
		case braces == 0:
			head = append(head, token)
		case braces > 1 || root.method == "" || token == ":":
		case previous != ":":
			root.name, root.offset = token, at[0]
			fields = append(fields, root)
		case root.selected && len(fields) > 0: // the word before was an alias
			fields[len(fields)-1].name = token
		}
		previous = token
	}
	return fields
}

func rootOf(head []string) rootField {
	if len(head) == 0 {
		return rootField{method: "QUERY", selected: true}
	}
	for _, root := range rootTypes {
		if at := slices.Index(head, root); at > 0 && head[at-1] == "type" {
			return rootField{method: strings.ToUpper(root)}
		}
		if head[0] == strings.ToLower(root) {
			return rootField{method: strings.ToUpper(root), selected: true}
		}
	}
	return rootField{}
}

var embeddedDocument = sync.OnceValue(func() *regexp.Regexp {
	const start = `\s*(?:#[^\n]*\s*)*(?:query|mutation|subscription|type|extend|schema|scalar|enum|input|interface)\b`
	return regexp.MustCompile("(?s)[^\\w/-](?:gql|graphql)\\(?\\s*`([^`]*)`|`(" + start + "[^`]*\\{[^`]*)`|\"\"\"(" + start + ".*?)\"\"\"")
})

// addGraphQL adds the root fields of schemas as routes, joins them to their resolvers, and takes those of operations as requests.
func (v *surveyor) addGraphQL(tree stock) {
	first := len(v.Routes)
	for _, file := range tree.schemas {
		v.readDocument(file, v.Text(file), 0, int(^uint(0)>>1))
	}
	for _, file := range v.holding("gql", "graphql", "typeDefs", "type_defs") {
		if family := v.familyOf(file); family != "script" && family != "python" || !v.isOwn(file) || v.isGenerated(file) || v.IsTooComplex(file) {
			continue
		}
		text := v.Text(file)
		for _, m := range embeddedDocument().FindAllSubmatchIndex(text, -1) {
			v.readDocument(file, text, max(m[2], m[4], m[6]), max(m[3], m[5], m[7]))
		}
	}
	declared := map[string]*Route{}
	for i := first; i < len(v.Routes); i++ {
		if route := &v.Routes[i]; declared[route.Path] == nil {
			declared[route.Path] = route
		}
	}
	if len(declared) > 0 {
		v.findResolvers(declared)
	}
	// A field that an annotation declares, and a schema too, is one route.
	kept := v.Routes[:0:0]
	for _, route := range v.Routes[:first] {
		if inSchema := declared[route.Path]; inSchema != nil && route.Protocol == GraphQL {
			inSchema.Handlers = append(inSchema.Handlers, route.Handlers...)
		} else {
			kept = append(kept, route)
		}
	}
	v.Routes = append(kept, v.Routes[first:]...)
}

func (v *surveyor) readDocument(file index.FileID, text []byte, from, to int) {
	outline, by := v.Outline(file), &handle{library: &library{name: "graphql", protocol: GraphQL}}
	line, counted := 1, 0
	for _, field := range rootFields(text[from:min(to, len(text))]) {
		line, counted = line+bytes.Count(text[counted:from+field.offset], []byte("\n")), from+field.offset
		site := (&unit{File: outline.File, id: file}).site(outline.Enclosing(line), uint32(line))
		if path := graphQLPath(field.method, field.name); field.selected {
			v.asked = append(v.asked, asked{by: by, site: site, url: literal(path), methods: []string{field.method}})
		} else {
			v.Routes = append(v.Routes, Route{GraphQL, field.method, path, "graphql", site, nil})
		}
	}
}

// findResolvers looks in maps of resolvers, and at the methods of types that are named for a root, as gqlgen's are.
func (v *surveyor) findResolvers(declared map[string]*Route) {
	for path, route := range declared {
		root, field, _ := strings.Cut(path, ".")
		for _, s := range slices.Concat(v.functionsNamed(field), v.functionsNamed("resolve_"+field)) {
			if owner := strings.ToLower(v.Outline(s.File).ParentClass(s.Decl)); slices.Contains(fill([]string{"%", "%resolver", "%type"}, strings.ToLower(root)), owner) {
				route.Handlers = append(route.Handlers, v.handlerAt(s))
			}
		}
	}
	for _, file := range v.holding(rootTypes...) {
		if v.familyOf(file) != "script" || !v.isOwn(file) || isTest(v.Path(file)) {
			continue
		}
		f := v.frameOf(file)
		for _, x := range f.Exprs {
			if v.steps = 0; x.Op == facts.Named && slices.Contains(rootTypes, f.Text(x.Name)) {
				v.addResolvers(declared, f.Text(x.Name), v.eval(f.operand(x.X)))
			}
		}
	}
}

func (v *surveyor) addResolvers(declared map[string]*Route, root string, resolvers value) {
	fields, _ := resolvers.(record)
	for _, id := range fields.items {
		x := fields.Exprs[id]
		if x.Op != facts.Named {
			v.addResolvers(declared, root, v.eval(fields.operand(id)))
		} else if route := declared[root+"."+fields.Text(x.Name)]; route != nil {
			whole := &invocation{operand: fields.operand(0), site: fields.site(0, 1)}
			route.Handlers = append(route.Handlers, v.handlersOf(fields.operand(x.X), whole)...)
		}
	}
}
