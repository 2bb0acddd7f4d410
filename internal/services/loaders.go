package services

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// filesBelow returns the files of a family that lie in a folder or beneath it.
func (e *evaluator) filesBelow(folder, family string) (files []index.FileID) {
	for file, end := e.Under(folder); file < end; file++ {
		if e.familyOf(file) == family && !isTest(e.Path(file)) {
			files = append(files, file)
		}
	}
	return files
}

// autoload evaluates the registration of Fastify's loader, which registers each plugin of a folder under the names of its subfolders.
func (v *surveyor) autoload(on *handle, call *invocation, r *rule) outcome {
	loader, _ := v.eval(call.positional().first()).(*handle)
	given := v.texts(v.argument(call, r, "folder"))[0].String()
	tail := strings.Trim(given[strings.LastIndex(given, holeMark)+1:], "/")
	if loader == nil || !loader.isRoot || tail == "" {
		return outcome{}
	}
	folder := path.Join(path.Dir(call.path), tail)
	files := v.filesBelow(folder, "script")
	hasIndex := map[string]bool{}
	for _, file := range files {
		hasIndex[path.Dir(v.Path(file))] = hasIndex[path.Dir(v.Path(file))] || strings.HasPrefix(path.Base(v.Path(file)), "index.")
	}
	outer := *on
	on.scope = on.then(v.scopeOf(call, r))
	namesFolders, hasParameters := v.flag(call, "dirNameRoutePrefix") != "false", v.flag(call, "routeParams") == "true"
	found := children{surveyor: v, rule: r, from: call, outer: &outer}
	for _, file := range files {
		within, name := path.Split(strings.TrimPrefix(v.Path(file), folder))
		if hasIndex[path.Dir(v.Path(file))] && !strings.HasPrefix(name, "index.") || mentions(name, "autohooks.") {
			continue
		}
		if hasParameters {
			within = strings.ReplaceAll(within, "/_", "/:")
		}
		under := *on
		if own, isText := v.export(file, "autoPrefix").(texts); isText {
			under.scope = on.then(scope{steps: []texts{own}})
		} else if namesFolders {
			under.scope = on.then(scope{steps: []texts{literal(strings.Trim(within, "/"))}})
		}
		v.steps = 0
		found.add(module(file), &under)
	}
	return found.outcome(on)
}

var flagSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)['"]?\s*(?::|=>?)\s*((?i:true|false))\b`) })

// flag returns "true" or "false" if a call sets an option so. The facts keep no booleans, so it reads the call's lines.
func (e *evaluator) flag(call *invocation, option string) string {
	ref := call.refTo(call.id)
	if ref == nil {
		return ""
	}
	if call.lines == nil {
		call.lines = strings.Split(string(e.Text(call.unit.id)), "\n")
	}
	open := 0
	for _, line := range call.lines[min(int(ref.Line)-1, len(call.lines)):] {
		for _, m := range flagSetting().FindAllStringSubmatch(line, -1) {
			if m[1] == option {
				return strings.ToLower(m[2])
			}
		}
		if open += strings.Count(line, "(") - strings.Count(line, ")"); open <= 0 && !strings.HasSuffix(strings.TrimSpace(line), ",") {
			break
		}
	}
	return ""
}

// requiredIn returns the PHP files that an anonymous function includes.
func (e *evaluator) requiredIn(f function) (files []index.FileID) {
	if f.family != "php" || f.expr == 0 {
		return nil
	}
	for _, x := range f.Exprs[f.firstIn(f.expr):f.expr] {
		if name := f.Text(x.Name); x.Op == facts.Imported && strings.HasSuffix(name, ".php") {
			if file, found := e.fileEndingIn(f.unit, name); found {
				files = append(files, file)
			}
		}
	}
	return files
}

// routeFiles reads Symfony's routes in YAML, which declare routes or import files and folders under a prefix.
type routeFiles struct {
	*surveyor
	symfony *library
	// prefixes holds the paths under which each file is imported.
	prefixes map[index.FileID][]string
}

func mayBeRouteFile(file string) bool {
	return strings.Contains(file, "config/rout") && (strings.HasSuffix(file, ".yaml") || strings.HasSuffix(file, ".yml"))
}

// routeEntry is the flattened settings of one name in a file of routes.
type routeEntry struct {
	fields map[string]string
	line   int
}

func (r routeFiles) entries(file index.FileID) (entries []routeEntry) {
	document := readYAML(r.Text(file))
	for i := 0; document != nil && i+1 < len(document.Content); i += 2 {
		entry := routeEntry{map[string]string{}, document.Content[i].Line}
		flatten("", document.Content[i+1], func(key, value string) { entry.fields[key] = value })
		entries = append(entries, entry)
	}
	return entries
}

// addRouteFiles adds the routes of the files, and mounts the controllers that they import.
func (v *surveyor) addRouteFiles(files []index.FileID) {
	i := slices.IndexFunc(v.byFamily["php"], func(l *library) bool { return l.name == "symfony" })
	r := routeFiles{v, v.byFamily["php"][i], map[index.FileID][]string{}}
	for _, file := range files {
		r.follow(file, "", 0)
	}
	for _, file := range files {
		if r.prefixes[file] == nil {
			r.prefixes[file] = []string{""}
		}
	}
	for file, prefixes := range r.prefixes {
		for _, entry := range r.entries(file) {
			for _, prefix := range prefixes {
				r.add(file, entry, prefix)
			}
		}
	}
}

// resource returns the path of what an entry imports. That of a bundle is taken to lie in src.
func (r routeFiles) resource(file index.FileID, entry routeEntry) string {
	name := cmp.Or(entry.fields["resource"], entry.fields["resource.path"])
	if inBundle, isBundle := strings.CutPrefix(name, "@"); isBundle {
		return path.Join(r.packageOf(r.Path(file)), "src", inBundle)
	} else if name == "" {
		return ""
	}
	return path.Join(path.Dir(r.Path(file)), name)
}

// follow notes the prefixes of the YAML files that one imports. Of a chain of imports, the longest counts.
func (r routeFiles) follow(file index.FileID, prefix string, depth int) {
	for _, entry := range r.entries(file) {
		child, found := r.Find(r.resource(file, entry))
		if whole := prefix + entry.fields["prefix"]; found && r.familyOf(child) == "" && depth < maxAncestors {
			known := r.prefixes[child]
			if !slices.ContainsFunc(known, func(other string) bool { return strings.HasSuffix(other, whole) }) && len(known) < maxPlacements {
				r.prefixes[child] = append(slices.DeleteFunc(known, func(other string) bool { return strings.HasSuffix(whole, other) }), whole)
				r.follow(child, whole, depth+1)
			}
		}
	}
}

func (r routeFiles) add(file index.FileID, entry routeEntry, prefix string) {
	site := Site{index.Symbol{File: file}, uint32(entry.line)}
	on := &handle{library: r.symfony, origin: &place{Symbol: site.In}, scope: scope{steps: []texts{literal(prefix + entry.fields["prefix"])}}}
	if resource := r.resource(file, entry); resource != "" {
		controllers := r.filesBelow(resource, "php")
		if only, found := r.Find(resource); found && r.familyOf(only) == "php" {
			controllers = append(controllers, only)
		}
		for _, controller := range controllers {
			at := place{Symbol: index.Symbol{File: controller}}
			r.mounted[at] = append(r.mounted[at], on)
		}
	} else if own := entry.fields["path"]; own != "" {
		controller, action, _ := strings.Cut(cmp.Or(entry.fields["controller"], entry.fields["defaults._controller"]), "::")
		on.scope = on.then(scope{steps: []texts{literal(own)}, controller: controller})
		if methods := entry.fields["methods"]; methods != "" {
			on.methods = strings.Split(strings.ToUpper(methods), "|")
		}
		r.served = append(r.served, served{on: on, site: site, action: action})
	}
}
