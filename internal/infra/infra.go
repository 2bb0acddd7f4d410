// Package infra reads how a snapshot's code is built, deployed and configured:
// Dockerfiles, Compose, Kubernetes, Kustomize, Helm, Terraform and package manifests.
//
// Each file is read by itself into resources, and that is cached by its content.
// The resources are then joined by the names and paths that they mention. Of a
// variable's value only the hosts that it names are kept, and of a secret not even those.
// Nothing is run. Use it under index.Guard.
package infra

import (
	"path"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// resource is one thing that a file declares.
type resource struct {
	kind, name string
	tool       string
	namespace  string
	start, end int

	variables  []variable
	references []reference
	// runs is set if it runs a program, and so is a service.
	runs   bool
	images []mention
	// aliases are further host names by which it is reached.
	aliases []string
	// labels are those of its pods, and selector those that it sends traffic to, as "key=value".
	labels, selector []string
	// context and dockerfile are what a Compose service is built from, relative to its file.
	context, dockerfile string
}

// mention is a name on a line.
type mention struct {
	name string
	line int
}

// variable is an environment variable that a resource sets, or a key of a ConfigMap or Secret.
type variable struct {
	mention
	// hosts are those that its value names.
	hosts []string
	// unknown are the variables whose values it takes, which the file does not give.
	unknown []string
	// source, if set, holds the value, under the key sourceKey.
	source    *reference
	sourceKey string
}

// reference is a resource's need of another: one of a kind and name, or all at a path.
type reference struct {
	mention
	// kind is empty if the name is a path relative to the file.
	kind string
	// givesVariables is set if each key of the target becomes a variable, after a prefix.
	givesVariables bool
	prefix         string
}

// document is what one file declares.
type document struct {
	resources []resource
	// brokenAt is the first line of a part that could not be parsed, or zero.
	brokenAt int
}

// placed is a resource in a snapshot.
type placed struct {
	*resource
	file index.FileID
	path string
}

// The tools, and the kinds of resource that are not named by the files themselves.
const (
	docker     = "docker"
	compose    = "compose"
	kubernetes = "kubernetes"
	kustomize  = "kustomize"
	helm       = "helm"
	terraform  = "terraform"
	dotenv     = "dotenv"

	composeService = "ComposeService"
	configMap      = "ConfigMap"
	secret         = "Secret"
	networkService = "Service"
	chartKind      = "Chart"
)

// model is the resources of one snapshot, in the order of paths and lines.
type model struct {
	*index.Snapshot
	all    []*placed
	byName map[nameKey][]*placed
	byFile map[index.FileID][]*placed
	// byLabel has the workloads.
	byLabel map[string][]*placed
	broken  []Broken
}

// nameKey has a folder for the tools whose names hold only within one.
type nameKey struct{ kind, name, folder string }

func (p *placed) keyFor(kind, name string) nameKey {
	if p.tool == terraform || kind == composeService {
		return nameKey{kind, name, source.Parent(p.path) + "/"}
	}
	return nameKey{kind: kind, name: name}
}

// Broken is a place from which a file could not be parsed.
type Broken struct {
	Path string
	Line int
}

type modelKey struct{}

func modelOf(s *index.Snapshot) *model {
	return index.Memo(s, modelKey{}, func() *model {
		m := &model{Snapshot: s, byName: map[nameKey][]*placed{}, byFile: map[index.FileID][]*placed{}, byLabel: map[string][]*placed{}}
		mayBeObjects := s.MustNominate(index.Filter{Literal: "apiVersion", StartsWord: true, EndsWord: true})
		for file := range index.FileID(s.Len()) {
			if s.Indexed(file) {
				_, nominated := slices.BinarySearch(mayBeObjects, file)
				m.add(file, m.read(file, nominated))
			}
		}
		return m
	})
}

func (m *model) add(file index.FileID, d document) {
	if d.brokenAt > 0 {
		m.broken = append(m.broken, Broken{m.Path(file), d.brokenAt})
	}
	for i := range d.resources {
		p := &placed{&d.resources[i], file, m.Path(file)}
		key := p.keyFor(p.kind, p.name)
		m.all, m.byName[key], m.byFile[file] = append(m.all, p), append(m.byName[key], p), append(m.byFile[file], p)
		for _, label := range p.labels {
			m.byLabel[label] = append(m.byLabel[label], p)
		}
	}
}

// documentKey names a reader, and for a template the chart that it was filled in from.
type documentKey struct {
	tool  string
	chart uint64
}

// read returns what a file declares, if it is of any of the tools.
func (m *model) read(file index.FileID, mayHoldObjects bool) document {
	with := func(tool string, reader func([]byte) document) document {
		return index.FileMemo(m.Snapshot, file, documentKey{tool: tool}, func() document { return reader(m.Text(file)) })
	}
	name := strings.ToLower(path.Base(m.Path(file)))
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	isYAML := extension == ".yaml" || extension == ".yml"
	switch language := m.Language(file).Name; {
	case language == "dockerfile" && extension != ".dockerignore",
		strings.HasPrefix(name, "dockerfile.") && extension != ".md" && startsAsDockerfile(m.Text(file)):
		return with(docker, readDockerfile)
	case extension == ".env", strings.HasPrefix(name, ".env.") || name == ".envrc":
		return with(dotenv, readDotenv)
	case extension == ".tf":
		return with(terraform, func(text []byte) document { return readTerraform(text, m.Outline(file)) })
	case name == "kustomization", isYAML && stem == "kustomization":
		return with(kustomize, readKustomization)
	case !isYAML:
	case stem == "chart":
		return with(helm, readChart)
	case strings.Contains(strings.ToLower(path.Base(path.Dir(m.Path(file))))+"/"+stem, "compose") && !mayHoldObjects, strings.HasPrefix(stem, "docker-stack"):
		return with(compose, readCompose)
	case !mayHoldObjects:
	default:
		if c := m.chartAround(m.Path(file)); c != nil {
			return index.FileMemo(m.Snapshot, file, documentKey{helm, c.hash}, func() document { return readObjects(c.render(m.Text(file)), helm) })
		}
		return with(kubernetes, func(text []byte) document { return readObjects(text, kubernetes) })
	}
	return document{}
}

// beside returns the path that a file means by a relative one.
func (m *model) beside(file string, relative ...string) string {
	if joined := path.Join(source.Parent(file), path.Join(relative...)); joined != "." {
		return m.Shortest(joined)
	}
	return ""
}

// nearest keeps the candidates that share the most folders with a resource, and of those the ones in its own file.
func nearest(from *placed, candidates []*placed) (best []*placed) {
	most := -1
	for _, c := range candidates {
		if c.namespace != "" && from.namespace != "" && c.namespace != from.namespace {
			continue
		}
		switch shared := source.SharedFolders(from.path+"/", c.path+"/"); {
		case shared > most:
			best, most = []*placed{c}, shared
		case shared == most:
			best = append(best, c)
		}
	}
	return best
}

// targets returns the resources that a reference means.
func (m *model) targets(from *placed, r reference) []*placed {
	if r.kind == "" {
		return m.at(m.beside(from.path, r.name))
	}
	named := m.byName[from.keyFor(r.kind, r.name)]
	if r.kind == chartKind { // which is another's unless it was unpacked here
		named = slices.DeleteFunc(slices.Clone(named), func(p *placed) bool { return !strings.HasPrefix(p.path, m.beside(from.path, "charts")+"/") })
	}
	return nearest(from, named)
}

// at returns the resources in a file, or those that stand for a folder.
func (m *model) at(target string) (found []*placed) {
	if file, exists := m.Find(target); exists {
		return m.byFile[file]
	}
	for file, end := m.Under(target); file < end; file++ {
		if inside := source.Parent(m.Path(file)); inside != target {
			_, after := m.Under(inside)
			file = after - 1
			continue
		}
		for _, p := range m.byFile[file] {
			if p.tool == kustomize && p.kind != configMap && p.kind != secret || p.tool == terraform || p.kind == chartKind {
				found = append(found, p)
			}
		}
	}
	return found
}

// selected returns the workloads that a Service sends traffic to.
func (m *model) selected(service *placed) []*placed {
	if len(service.selector) == 0 {
		return nil
	}
	rarest := slices.MinFunc(service.selector, func(a, b string) int { return len(m.byLabel[a]) - len(m.byLabel[b]) })
	return nearest(service, slices.DeleteFunc(slices.Clone(m.byLabel[rarest]), func(p *placed) bool {
		return slices.ContainsFunc(service.selector, func(label string) bool { return !slices.Contains(p.labels, label) })
	}))
}

// setting is a variable, with the resource in whose file it is written.
type setting struct {
	variable
	in *placed
}

// environment returns a resource's own variables, and those that it takes from others.
func (m *model) environment(p *placed) (all []setting) {
	own := map[string]bool{}
	for _, v := range p.variables {
		if own[v.name] = true; v.source != nil {
			for _, holder := range m.targets(p, *v.source) {
				if i := slices.IndexFunc(holder.variables, func(key variable) bool { return key.name == v.sourceKey }); i >= 0 {
					v.hosts = slices.Concat(v.hosts, holder.variables[i].hosts)
				}
			}
		}
		all = append(all, setting{v, p})
	}
	for _, r := range p.references {
		if !r.givesVariables {
			continue
		}
		for _, holder := range m.targets(p, r) {
			for _, v := range holder.variables {
				v.name, v.unknown = r.prefix+v.name, nil // a shared file says nothing of who needs what
				if !own[v.name] {
					all = append(all, setting{v, holder})
				}
			}
		}
	}
	return all
}
