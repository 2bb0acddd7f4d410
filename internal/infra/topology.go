package infra

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// Service is a program that runs by itself: a Compose service, a Kubernetes
// workload, or else a folder with a Dockerfile or a member of the workspace.
type Service struct {
	Name    string `json:"name"`
	Project string `json:"project,omitempty"`
	// Folder holds its code, and ends in "/". One that runs another's image has none.
	Folder string `json:"folder,omitempty"`
	Image  string `json:"image,omitempty"`
	// Defined lists where it is declared, as "path:start-end".
	Defined []string `json:"defined"`
	Calls   []Call   `json:"calls"`
	// StartsAfter names what Compose starts first, and that nothing shows it to call.
	StartsAfter []string `json:"starts_after,omitempty"`

	resources []*placed
	evidence  map[*Service][]Evidence
}

// Call is one service's use of another.
type Call struct {
	To string `json:"to"`
	// Confidence is that of the best evidence, which comes first.
	Confidence string     `json:"confidence"`
	Evidence   []Evidence `json:"evidence"`
}

// Evidence is a place that shows a call.
type Evidence struct {
	// By is "address" for a variable that holds the other's host, "name" for one whose value
	// is not known and that is named after it, or else the protocol of a request in the code.
	By string `json:"by"`
	// What is the variable, route or channel.
	What       string `json:"what"`
	Path       string `json:"path"`
	Line       int    `json:"line"`
	Confidence string `json:"confidence"`
}

// Topology is the services of a folder, by name, and who calls whom.
type Topology struct {
	Services []*Service
	// Unknown counts the variables that hold an address which the files do not give.
	Unknown int
	Broken  []Broken
}

// topology is a Topology in the making.
type topology struct {
	*builds
	Topology
	folder    string
	serviceOf map[*placed]*Service
	byHost    map[string][]*placed
	byFolder  map[string][]*Service
}

// TopologyOf finds the services that are declared in a folder or have their code there.
// Those of tests, examples and dependencies count only if the folder is one of these.
func TopologyOf(s *index.Snapshot, folder string) Topology {
	t := &topology{builds: modelOf(s).builds(), folder: folder, serviceOf: map[*placed]*Service{},
		byHost: map[string][]*placed{}, byFolder: map[string][]*Service{}}
	t.Broken = t.broken
	t.findDeclared()
	t.findUndeclared()
	t.nameApart()
	t.followAddresses()
	t.followRequests()
	for _, service := range t.Services {
		t.finish(service)
	}
	t.Services = slices.DeleteFunc(t.Services, func(s *Service) bool {
		return !t.isInside(s.Folder) && !slices.ContainsFunc(s.resources, func(p *placed) bool { return t.isInside(p.path) })
	})
	slices.SortFunc(t.Services, func(a, b *Service) int { return strings.Compare(a.Name, b.Name) })
	return t.Topology
}

func (t *topology) isInside(file string) bool {
	return t.folder == "" || strings.HasPrefix(file+"/", t.folder+"/")
}

func (t *topology) counts(file string) bool {
	return !isAside(file) || t.isInside(file) && isAside(t.folder+"/_")
}

func asFolder(folder string) string { return cmp.Or(folder, ".") + "/" }

// findDeclared makes one service of the resources of one name, unless they are built from different code.
func (t *topology) findDeclared() {
	byName := map[string][]*Service{}
	for _, p := range t.all {
		if p.kind == networkService || p.kind == composeService {
			for _, host := range slices.Concat([]string{p.name}, p.aliases) {
				t.byHost[strings.ToLower(host)] = append(t.byHost[strings.ToLower(host)], p)
			}
		}
		if !p.runs || !t.counts(p.path) || strings.Contains(p.name, unrendered) {
			continue
		}
		code := ""
		if recipe, folder := t.of(p); recipe != nil {
			code = asFolder(folder)
		}
		at := slices.IndexFunc(byName[p.name], func(s *Service) bool {
			return s.Folder == code && code != "" || (s.Folder == "" || code == "") && t.mayShare(s.resources[0], p)
		})
		if at < 0 {
			at, byName[p.name] = len(byName[p.name]), append(byName[p.name], t.add(p.name))
		}
		service := byName[p.name][at]
		service.resources, service.Folder, t.serviceOf[p] = append(service.resources, p), cmp.Or(service.Folder, code), service
	}
	for _, service := range t.Services {
		// An override adds a few lines to the main declaration.
		slices.SortStableFunc(service.resources, func(a, b *placed) int { return weightOf(b) - weightOf(a) })
		if service.Folder != "" {
			t.byFolder[service.Folder] = append(t.byFolder[service.Folder], service)
		}
	}
	for folder, sharers := range t.byFolder {
		if at := slices.IndexFunc(sharers, func(s *Service) bool { return squeezed(s.Name) == squeezed(path.Base(folder)) }); at >= 0 {
			t.byFolder[folder] = sharers[at : at+1]
		}
	}
}

// weightOf is highest for what is plainest to read as a service's declaration.
func weightOf(p *placed) int {
	if len(p.images) == 0 && p.context == "" {
		return 0
	}
	if p.tool == helm {
		return 1
	}
	return 2
}

// mayShare reports whether two resources of one name may be one service. Each folder's Compose files have their own "db".
func (t *topology) mayShare(a, b *placed) bool {
	return a.tool != compose || b.tool != compose || source.Parent(a.path) == source.Parent(b.path)
}

func (t *topology) add(name string) *Service {
	service := &Service{Name: name, Defined: []string{}, Calls: []Call{}, evidence: map[*Service][]Evidence{}}
	t.Services = append(t.Services, service)
	return service
}

// findUndeclared adds the folders with a Dockerfile, and the members, in which no service has its code.
func (t *topology) findUndeclared() {
	claim := func(name, folder string) *Service {
		service := t.add(name)
		service.Folder, t.byFolder[folder] = folder, []*Service{service}
		return service
	}
	for _, p := range t.all {
		if p.tool != docker || !t.counts(p.path) || strings.Contains("/"+p.path, "/.devcontainer/") {
			continue
		}
		holders := t.byFolder[asFolder(codeFolder(p))]
		if holders == nil && t.holders(p.path) == nil && !t.holdsService(asFolder(codeFolder(p))) {
			holders = []*Service{claim(t.recipeName(p), asFolder(codeFolder(p)))}
		}
		for _, service := range holders {
			service.resources = append(service.resources, p)
		}
	}
	for _, member := range t.Members() {
		if folder := cmp.Or(member.Prefix, "./"); member.Snapshot.Len() > 0 && !t.holdsService(folder) {
			claim(path.Base(member.Snapshot.Root()), folder)
		}
	}
}

func (t *topology) holdsService(folder string) bool {
	return slices.ContainsFunc(t.Services, func(s *Service) bool {
		return s.Folder != "" && (strings.HasPrefix(s.Folder, folder) || folder == "./" && t.ProjectOf(s.Folder) == t.ProjectOf(""))
	})
}

// holders returns the services whose code a file is.
func (t *topology) holders(file string) []*Service {
	for folder := source.Parent(file); t.ProjectOf(folder) == t.ProjectOf(file); folder = source.Parent(folder) {
		if found := t.byFolder[asFolder(folder)]; found != nil || folder == "" {
			return found
		}
	}
	return nil
}

// nameApart adds its folder to a name that several services have.
func (t *topology) nameApart() {
	bearers := map[string]int{}
	for _, s := range t.Services {
		bearers[s.Name]++
	}
	for _, s := range t.Services {
		if s.Folder != "" {
			s.Project = t.ProjectOf(strings.TrimPrefix(s.Folder, "./"))
		} else {
			s.Project = t.ProjectOf(s.resources[0].path)
		}
		if bearers[s.Name] > 1 && s.Folder != "" {
			s.Name += " (" + s.Folder + ")"
		} else if bearers[s.Name] > 1 {
			s.Name += " (" + asFolder(source.Parent(s.resources[0].path)) + ")"
		}
	}
}

// maxEvidence bounds the places that are given for one call.
const maxEvidence = 3

// minWeakRoutes is the number of a service's routes that must be asked for if only the ends of their paths agree.
const minWeakRoutes = 3

func isConvincing(evidence []Evidence) bool {
	routes := map[string]bool{}
	for _, e := range evidence {
		if routes[e.What] = true; e.Confidence != low {
			return true
		}
	}
	return len(routes) >= minWeakRoutes
}

func (t *topology) finish(s *Service) {
	maps.DeleteFunc(s.evidence, func(_ *Service, evidence []Evidence) bool { return !isConvincing(evidence) })
	rank := func(e Evidence) int { return slices.Index([]string{high, medium, low}, e.Confidence) }
	for _, other := range slices.SortedFunc(maps.Keys(s.evidence), func(a, b *Service) int { return strings.Compare(a.Name, b.Name) }) {
		var best []Evidence
		for _, e := range slices.SortedStableFunc(slices.Values(s.evidence[other]), func(a, b Evidence) int { return rank(a) - rank(b) }) {
			if len(best) < maxEvidence && !slices.ContainsFunc(best, func(kept Evidence) bool { return kept.By == e.By }) {
				best = append(best, e)
			}
		}
		s.Calls = append(s.Calls, Call{To: other.Name, Confidence: best[0].Confidence, Evidence: best})
	}
	for _, p := range s.resources {
		s.Defined = append(s.Defined, fmt.Sprintf("%s:%d-%d", p.path, p.start, p.end))
		if s.Folder == "" && s.Image == "" && len(p.images) > 0 && !strings.Contains(p.images[0].name, unrendered) {
			s.Image, _, _ = strings.Cut(p.images[0].name, "@")
		}
	}
	for _, other := range t.startedBefore(s) {
		if s.evidence[other] == nil {
			s.StartsAfter = append(s.StartsAfter, other.Name)
		}
	}
	s.StartsAfter = slices.Compact(slices.Sorted(slices.Values(s.StartsAfter)))
}

func (t *topology) startedBefore(s *Service) (others []*Service) {
	for _, p := range s.resources {
		for _, r := range p.references {
			if r.kind == composeService {
				others = append(others, t.servicesOf(t.targets(p, r))...)
			}
		}
	}
	return others
}

// servicesOf returns, once each, the services that some resources are or lead to.
func (t *topology) servicesOf(resources []*placed) (found []*Service) {
	for _, p := range resources {
		for _, running := range append(t.selected(p), p) {
			if s := t.serviceOf[running]; s != nil && !slices.Contains(found, s) {
				found = append(found, s)
			}
		}
	}
	return found
}
