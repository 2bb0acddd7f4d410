package services

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// matcher pairs requests with routes.
type matcher struct {
	*surveyor
	segments [][]string // of each route
	// byWord holds the routes by the last literal segment of their paths; for other protocols by the whole path.
	byWord map[string][]int
	// holders holds, for a function that declares routes, the declarations that lead to it.
	holders map[index.Symbol]map[index.Symbol]bool
}

func (v *surveyor) matchRequests() {
	m := matcher{surveyor: v, byWord: map[string][]int{}, holders: map[index.Symbol]map[index.Symbol]bool{}}
	for i, route := range v.Routes {
		segments, word := route.segments(), ""
		for _, s := range segments {
			if !isParameter(s) {
				word = strings.ToLower(s)
			}
		}
		if route.Protocol != HTTP {
			word = string(route.Protocol) + " " + route.Path
		}
		m.segments, m.byWord[word] = append(m.segments, segments), append(m.byWord[word], i)
	}
	for _, r := range v.asked {
		for _, method := range r.methods {
			v.Requests = append(v.Requests, m.requestsOf(r, method)...)
		}
	}
	slices.SortStableFunc(v.Requests, compareRequests)
	v.Requests = slices.CompactFunc(v.Requests, func(a, b Request) bool { return compareRequests(a, b) == 0 })
	v.doubtPublicHosts()
}

func compareRequests(a, b Request) int {
	return cmp.Or(compareSites(a.Site, b.Site), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Host, b.Host), slices.Compare(a.Env, b.Env))
}

// requestsOf returns a request for each URL that a call may have. If some are known, the rest only lend them their variables.
func (m matcher) requestsOf(r asked, method string) (found []Request) {
	request := Request{Site: r.site, Protocol: r.by.protocol, Method: method, Client: r.by.name}
	urls := m.urlsOf(r)
	if request.Protocol != HTTP {
		if request.Path = r.url.first(); request.Protocol == TRPC {
			request.Path = spellRoute(TRPC, method, urls.first())
		}
		request.Routes, request.Confidence = m.narrow(request, m.byWord[string(request.Protocol)+" "+request.Path], High)
		return []Request{request}
	}
	request.Host = strings.Trim(r.by.host.first(), "/")
	if _, host, hasScheme := strings.Cut(request.Host, "://"); hasScheme {
		request.Host = withoutUser(host)
	}
	addresses := make([]address, len(urls))
	for i, url := range urls {
		addresses[i] = parseAddress(url)
		request.Env = append(request.Env, addresses[i].env...)
	}
	slices.Sort(request.Env)
	request.Env = slices.Compact(request.Env)
	slices.SortStableFunc(addresses, func(a, b address) int { return len(b.host) - len(a.host) })
	hasDefault := slices.ContainsFunc(addresses, func(a address) bool { return a.known && !a.openStart })
	for _, a := range addresses {
		if !a.known || hasDefault && a.openStart && a.env != nil {
			request.Host = cmp.Or(request.Host, a.host)
			continue
		}
		own := request
		a.openStart = a.openStart || a.host == "" && slices.ContainsFunc(addresses, func(other address) bool {
			return other.openStart && other.env == nil && slices.Equal(other.segments, a.segments) // its start may be empty, or anything
		})
		a.openStart = a.openStart || r.by.traits[intercepted] && a.host == "" || r.by.isClient
		own.Host, own.OpenStart = cmp.Or(a.host, own.Host), a.openStart
		own.Path = "/" + strings.ReplaceAll(strings.Join(a.segments, "/"), holeMark, "{}")
		if !slices.ContainsFunc(found, func(other Request) bool { return other.Path == own.Path }) {
			own.Routes, own.Confidence = m.match(own, a, m.staysInProcess(r, a))
			found = append(found, own)
		}
	}
	if found == nil {
		return []Request{request}
	}
	return found
}

// match returns the routes whose paths fit a request's best.
func (m matcher) match(request Request, a address, inProcess bool) ([]int, Confidence) {
	if a.openStart && a.isOnEverySite() && request.Host == "" && request.Env == nil && !isTest(m.Path(request.In.File)) {
		return nil, "" // nothing says whose site it is
	}
	var best bestFits
	words := append(slices.Clone(a.segments), "")
	for i := range words {
		words[i] = strings.ToLower(words[i])
		words = append(words, strings.TrimSuffix(words[i], ".json"))
	}
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		for _, i := range m.byWord[word] {
			route := &m.Routes[i]
			f, fits := fitPath(m.segments[i], a)
			if !fits || !route.takes(request.Method) || isTest(m.Path(route.In.File)) && route.In.File != request.In.File {
				continue
			}
			if !inProcess || m.hasRouter(request.In, route) {
				best.offer(i, f)
			}
		}
	}
	slices.Sort(best.routes)
	switch {
	case best.skipped > 0:
		return m.narrow(request, best.routes, Low)
	case a.openStart || a.doubtful || request.Method == AnyMethod:
		return m.narrow(request, best.routes, Medium)
	}
	return m.narrow(request, best.routes, High)
}

// maxRivals bounds the routes that one request is joined to. Of more, nothing is claimed.
const maxRivals = 4

// narrow chooses among the routes of several services: those that the host or its variable names, or else the nearest.
func (m matcher) narrow(request Request, routes []int, confidence Confidence) ([]int, Confidence) {
	isOne := func() bool {
		return !slices.ContainsFunc(routes, func(i int) bool { return m.Routes[i].In.File != m.Routes[routes[0]].In.File })
	}
	keepBest := func(score func(routePath string) int) {
		best := 0
		for _, i := range routes {
			best = max(best, score(m.Path(m.Routes[i].In.File)))
		}
		routes = slices.DeleteFunc(slices.Clone(routes), func(i int) bool { return score(m.Path(m.Routes[i].In.File)) < best })
	}
	hints := serviceWords(request)
	if !isOne() {
		keepBest(func(routePath string) int {
			return len(slices.DeleteFunc(slices.Clone(hints), func(word string) bool { return !mentions(routePath, word) }))
		})
	}
	if !isOne() && hints == nil && !request.OpenStart {
		keepBest(func(routePath string) int { return source.SharedFolders(routePath, m.Path(request.In.File)) })
	}
	switch {
	case len(routes) == 0 || len(routes) > maxRivals:
		return nil, ""
	case !isOne():
		return routes, Low
	}
	return routes, confidence
}

// serviceWords returns the words of a request's host and variables that may name a service.
func serviceWords(request Request) (words []string) {
	all := strings.ToLower(request.Host + " " + strings.Join(request.Env, " "))
	for word := range strings.FieldsFuncSeq(all, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(word) > 1 && !slices.Contains([]string{"url", "uri", "addr", "address", "host", "base", "service", "svc", "localhost", "local", "com", "endpoint"}, word) {
			words = append(words, word)
		}
	}
	return words
}

// A host on the internet is taken for the project's own only if it is asked for this many of its routes, and for little else.
const (
	minRoutesOfOwnHost = 3
	minShareOfOwnHost  = 0.75
)

func (v *surveyor) doubtPublicHosts() {
	type tally struct {
		asked, matched int
		paths          map[string]bool
	}
	hosts := map[string]*tally{}
	for _, r := range v.Requests {
		if !isPublic(r.Host) || r.Path == "" {
			continue
		}
		if hosts[r.Host] == nil {
			hosts[r.Host] = &tally{paths: map[string]bool{}}
		}
		t := hosts[r.Host]
		if t.asked++; r.Routes != nil {
			t.matched, t.paths[r.Path] = t.matched+1, true
		}
	}
	for i := range v.Requests {
		r := &v.Requests[i]
		switch t := hosts[r.Host]; {
		case t == nil || r.Routes == nil:
		case len(t.paths) < minRoutesOfOwnHost || float64(t.matched) < minShareOfOwnHost*float64(t.asked):
			r.Routes, r.Confidence = nil, ""
		case r.Confidence == High:
			r.Confidence = Medium
		}
	}
}

// isPublic reports whether a host is a name on the internet, rather than one of a machine or cluster.
func isPublic(host string) bool {
	name, _, _ := strings.Cut(host, ":")
	if ip := net.ParseIP(name); ip != nil {
		return !ip.IsLoopback() && !ip.IsPrivate() && !ip.IsUnspecified()
	}
	dot := strings.LastIndexByte(name, '.')
	return dot >= 0 && !slices.Contains([]string{"local", "localhost", "internal", "svc", "default", "lan", "consul", "test"}, name[dot+1:])
}
