package services

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// pageRule is a kind of file that a framework serves at a path made of its own.
type pageRule struct {
	framework string
	// folder holds the routes. file is the name, less its extension, that they must have; if empty, the name is the last segment.
	folder, file string
	// method is that of the file's default export. If it is empty, each export that is named for a verb is a route.
	method string
	// needs is a dependency that package.json must name, where the layout alone proves little.
	needs string
}

var pageRules = []pageRule{
	{"nextjs", "/app/", "route", "", ""},
	{"nextjs", "/app/", "page", "GET", `"next"`},
	{"nextjs", "/pages/api/", "", AnyMethod, ""},
	{"nextjs", "/pages/", "", "GET", `"next"`},
	{"sveltekit", "/routes/", "+server", "", ""},
	{"sveltekit", "/routes/", "+page", "GET", ""},
}

func mayBePage(file string) bool {
	return strings.Contains(file, "pages/") || strings.Contains(file, "/route.") || strings.Contains(file, "/page.") || strings.Contains(file, "/+")
}

func (v *surveyor) addFileRoutes(files []index.FileID) {
	for _, file := range files {
		own := "/" + v.Path(file)
		stem := strings.TrimSuffix(own, path.Ext(own))
		for _, r := range pageRules {
			root, route, found := strings.Cut(stem, r.folder)
			if base := v.packageOf(own[1:]); base != "" {
				root, route, found = strings.Cut(stem[len(base):], r.folder)
			}
			if !found || r.file != "" && path.Base(stem) != r.file || r.file == "" && root != "" && !strings.HasSuffix(root, "/src") && r.needs != "" ||
				isTest(own[1:]) || !v.isOwn(file) || !v.dependsOn(own[1:], r.needs) {
				continue
			}
			if r.folder == "/pages/api/" {
				route = "api/" + route
			}
			if r.file != "" || path.Base(route) == "index" {
				route = path.Dir(route)
			}
			if spelled, isServed := pagePath(route); isServed {
				v.addPage(file, r, spelled)
			}
			break
		}
	}
}

func (v *surveyor) dependsOn(file, dependency string) bool {
	if dependency == "" {
		return true
	}
	manifest, found := v.Find(v.packageOf(file) + "package.json")
	return found && bytes.Contains(v.Text(manifest), []byte(dependency))
}

// pagePath turns folders into segments. Groups and slots make none, and a private folder is not served.
func pagePath(folders string) (string, bool) {
	var segments []string
	for folder := range strings.SplitSeq(folders, "/") {
		name, _, _ := strings.Cut(strings.Trim(folder, "[]"), "=")
		switch rest, takesRest := strings.CutPrefix(name, "..."); {
		case strings.HasPrefix(folder, "_"):
			return "", false
		case folder == "." || strings.HasPrefix(folder, "(") || strings.HasPrefix(folder, "@"):
		case takesRest:
			segments = append(segments, "{"+rest+"...}")
		case strings.HasPrefix(folder, "[") && strings.HasSuffix(folder, "]"):
			segments = append(segments, "{"+name+"}")
		default:
			segments = append(segments, strings.NewReplacer("[", "{", "]", "}").Replace(folder))
		}
	}
	return "/" + strings.Join(segments, "/"), true
}

func (v *surveyor) addPage(file index.FileID, r pageRule, spelled string) {
	f := v.frameOf(file)
	whole := &invocation{operand: f.operand(0), site: f.site(0, 1)}
	add := func(method string, handlers []Handler) {
		if handlers == nil {
			handlers = []Handler{{Site: whole.site}}
		}
		site := whole.site
		if handlers[0].In.File == file {
			site = handlers[0].Site
		}
		v.Routes = append(v.Routes, Route{HTTP, method, spelled, r.framework, site, handlers})
	}
	if r.file == "+page" && strings.HasSuffix(f.path, ".svelte") {
		add(r.method, nil)
	}
	for _, export := range f.Exports {
		v.steps = 0
		switch name := f.Text(export.Name); {
		case r.method == "" && slices.Contains(verbs, name):
			add(name, v.handlersOf(f.operand(export.Value), whole))
		case r.method != "" && (name == "default" || name == "" && f.Exprs[export.Value].Op != facts.Object):
			add(r.method, v.handlersOf(f.operand(export.Value), whole))
		}
	}
}
