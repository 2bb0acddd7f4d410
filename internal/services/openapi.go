package services

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// maxSpecification bounds the bytes of an OpenAPI file that is read.
const maxSpecification = 8 << 20

type specification struct {
	BasePath string `yaml:"basePath"`
	Servers  []struct{ URL string }
	Paths    yaml.Node
}

var (
	saysOpenAPI = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(^|[{,]\s*"|^\s*")(openapi|swagger)"?\s*:\s*["']?[23]\.`)
	})
	anyParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^}]*\}`) })
)

// Shape returns a route's path without the names of its parameters or a final slash, by which two spellings compare.
func Shape(path string) string {
	if strings.HasPrefix(path, "/") {
		path = spellPath(path)
	}
	return strings.ToLower(strings.TrimSuffix(anyParameter().ReplaceAllString(path, "{}"), "/"))
}

// addSpecifications adds the operations of OpenAPI files that no code is known to serve.
func (v *surveyor) addSpecifications() {
	var inCode map[string]bool
	for _, file := range v.holding("openapi", "swagger") {
		if name := v.Language(file).Name; name != "yaml" && name != "json" || !v.isOwn(file) {
			continue
		}
		var spec specification
		if text := v.Text(file); len(text) > maxSpecification || !saysOpenAPI().Match(text) || yaml.Unmarshal(text, &spec) != nil {
			continue
		}
		if inCode == nil {
			inCode = map[string]bool{}
			for _, route := range v.Routes {
				inCode[route.Method+Shape(route.Path)] = inCode[route.Method+Shape(route.Path)] || !isTest(v.Path(route.In.File))
			}
		}
		v.addOperations(file, &spec, inCode)
	}
}

func (v *surveyor) addOperations(file index.FileID, spec *specification, inCode map[string]bool) {
	base, breaks := spec.BasePath, source.FindYAMLBreaks(v.Text(file))
	if len(spec.Servers) > 0 {
		base = strings.ReplaceAll(strings.Join(parseAddress(literal(spec.Servers[0].URL)[0]).segments, "/"), holeMark, "{}")
	}
	for pair := range slices.Chunk(spec.Paths.Content, 2) {
		own := pair[0].Value
		whole := spellPath(base + "/" + own)
		for operation := range slices.Chunk(pair[len(pair)-1].Content, 2) {
			method := strings.ToUpper(operation[0].Value)
			if !slices.Contains(verbs, method) || slices.ContainsFunc([]string{method, AnyMethod}, func(m string) bool { return inCode[m+Shape(whole)] || inCode[m+Shape(own)] }) {
				continue
			}
			var details struct {
				ID string `yaml:"operationId"`
			}
			route := Route{HTTP, method, whole, "openapi", Site{index.Symbol{File: file}, uint32(breaks.Line(operation[0].Line))}, nil}
			if operation[len(operation)-1].Decode(&details) == nil && details.ID != "" {
				if named := v.functionsNamed(details.ID[strings.LastIndexByte(details.ID, '.')+1:]); len(named) == 1 && !v.asksIn(named[0]) {
					route.Handlers = []Handler{v.handlerAt(named[0])}
				}
			}
			v.Routes, inCode[method+Shape(whole)] = append(v.Routes, route), !isTest(v.Path(file))
		}
	}
}

// asksIn reports whether a function makes a request, as a client's function that is named for an operation does.
func (v *surveyor) asksIn(function index.Symbol) bool {
	return slices.ContainsFunc(v.asked, func(r asked) bool { return r.site.In == function })
}
