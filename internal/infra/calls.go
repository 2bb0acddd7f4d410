package infra

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/services"
	"goshawk/internal/source"
)

const high, medium, low = string(services.High), string(services.Medium), string(services.Low)

func (s *Service) note(other *Service, e Evidence) {
	if other != s {
		s.evidence[other] = append(s.evidence[other], e)
	}
}

// followAddresses finds the services that each one's variables point to.
func (t *topology) followAddresses() {
	// A variable that is set outside has one value for all the files of a folder.
	type outside struct{ folder, name string }
	type use struct {
		outside
		by *Service
		at setting
	}
	var uses []use
	meant := map[outside]*Service{}
	for _, s := range t.Services {
		for _, p := range s.resources {
			for _, v := range t.environment(p) {
				t.followHosts(s, p, v)
				for _, name := range v.unknown {
					if subject, isAddress := addressee(name); isAddress && len(v.hosts) == 0 && p.runs {
						variable := outside{source.Parent(p.path), name}
						uses, meant[variable] = append(uses, use{variable, s, v}), cmp.Or(meant[variable], t.namedBy(s, p, subject))
					}
				}
			}
		}
	}
	for _, u := range uses {
		if other := meant[u.outside]; other != nil {
			u.by.note(other, Evidence{"name", u.name, u.at.in.path, u.at.line, medium})
		} else {
			t.Unknown++
		}
	}
}

func (t *topology) followHosts(s *Service, p *placed, v setting) {
	for _, host := range v.hosts {
		for _, other := range t.reachedAt(p, host) {
			s.note(other, Evidence{"address", v.name, v.in.path, v.line, high})
		}
	}
}

// reachedAt returns the services that answer a resource at a host. In a cluster that may be NAME.NAMESPACE.svc.
func (t *topology) reachedAt(from *placed, host string) []*Service {
	name, domain, _ := strings.Cut(host, ".")
	candidates := t.byHost[host]
	if namespace, rest, _ := strings.Cut(domain, "."); candidates == nil && domain != "" {
		from = &placed{&resource{tool: from.tool, namespace: namespace}, from.file, from.path}
		candidates = slices.DeleteFunc(slices.Clone(t.byHost[name]), func(p *placed) bool {
			inCluster := strings.HasPrefix(rest+".", "svc.") || rest == "" && (namespace == p.namespace || namespace == "default")
			return p.kind != networkService || !inCluster
		})
		if namespace == unrendered {
			from.namespace = ""
		}
	}
	return t.servicesOf(nearest(from, slices.DeleteFunc(slices.Clone(candidates), func(p *placed) bool {
		return from.runs && !t.mayShare(from, p)
	})))
}

// namedBy returns the service that a variable is named after: the one that goes by that
// very name, or else the only one started before this one whose name or image has it.
func (t *topology) namedBy(s *Service, from *placed, subject []string) *Service {
	bare := subject
	if len(subject) > 1 && subject[len(subject)-1] == "service" {
		bare = subject[:len(subject)-1]
	}
	for _, name := range [...][]string{subject, bare} {
		for _, separator := range [...]string{"-", "_", ""} {
			if found := t.reachedAt(from, strings.Join(name, separator)); len(found) == 1 {
				return found[0]
			}
		}
	}
	var found *Service
	for _, other := range t.startedBefore(s) {
		names := words(other.resources[0].name)
		for _, image := range other.resources[0].images {
			names = append(names, words(strings.Trim(imageName(image.name), "${}"))...)
		}
		if len(bare) == 1 && slices.Contains(names, bare[0]) && other != found {
			if found != nil {
				return nil
			}
			found = other
		}
	}
	return found
}

// followRequests adds the calls that the code shows.
func (t *topology) followRequests() {
	found := services.Of(t.Snapshot)
	for _, request := range found.Requests {
		if t.followURL(request) || request.Confidence == services.Low && len(request.Routes) > 1 {
			continue
		}
		for _, number := range request.Routes {
			route := &found.Routes[number]
			for _, handler := range route.Handlers {
				t.noteCode(request.Site, handler.Site, string(route.Protocol), route.Name(), string(request.Confidence))
			}
		}
	}
	for _, channel := range found.Channels {
		for _, emitter := range channel.Emitters {
			for _, listener := range channel.Listeners {
				t.noteCode(emitter, listener.Site, channel.Transport, channel.Name, medium)
			}
		}
	}
}

// followURL notes a request whose URL spells a service's host, and reports whether it does.
func (t *topology) followURL(request services.Request) (spelt bool) {
	file := t.Path(request.In.File)
	host, _, _ := strings.Cut(strings.ToLower(request.Host), ":")
	if callers := t.holders(file); len(callers) == 1 && len(callers[0].resources) > 0 && t.counts(file) {
		for _, other := range t.reachedAt(callers[0].resources[0], host) {
			callers[0].note(other, Evidence{string(request.Protocol), request.Host + request.Path, file, int(request.Line), high})
			spelt = true
		}
	}
	return spelt
}

func (t *topology) noteCode(from, to services.Site, by, what, confidence string) {
	fromPath, toPath := t.Path(from.In.File), t.Path(to.In.File)
	callers, callees := t.holders(fromPath), t.holders(toPath)
	// Where several services are built from one folder, the code does not say which is meant.
	if len(callers) == 1 && len(callees) == 1 && t.counts(fromPath) && t.counts(toPath) {
		callers[0].note(callees[0], Evidence{by, what, fromPath, int(from.Line), confidence})
	}
}
