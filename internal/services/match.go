package services

import (
	"cmp"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// address is a URL, as far as it is known.
type address struct {
	host string
	env  []string
	// segments of the path; holeMark stands for what is computed.
	segments  []string
	openStart bool
	// doubtful says that something computed follows the path, and was taken for a query.
	doubtful, known bool
}

var urlTemplate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{[^{}/]*\}`) })

func parseAddress(url text) (a address) {
	spelled := urlTemplate().ReplaceAllString(url.String(), holeMark)
	if end := strings.IndexAny(spelled, "?#"); end >= 0 {
		spelled = spelled[:end]
	} else if last := url[max(len(url)-1, 0):]; len(last) == 1 && last[0].hole != nil && mentions(last[0].name, "query", "param", "qs", "search") &&
		!strings.HasSuffix(spelled, "/"+holeMark) {
		spelled, a.doubtful = strings.TrimSuffix(spelled, holeMark), true
	}
	path := spelled
	if _, rest, isAbsolute := strings.Cut(spelled, "://"); isAbsolute {
		a.host, path, _ = strings.Cut(rest, "/")
		a.host = withoutUser(a.host)
		if name, _, _ := strings.Cut(a.host, ":"); strings.Contains(a.host, holeMark) {
			a.host, a.openStart = name, !strings.Contains(a.host, ":")
		}
	} else if a.openStart = !strings.HasPrefix(path, "/"); strings.HasPrefix(path, holeMark) {
		start, rest, _ := strings.Cut(path, "/")
		if path = rest; !strings.Contains(start, ":") {
			path = strings.TrimLeft(start, holeMark) + "/" + rest
		}
	}
	if strings.Contains(a.host, holeMark) {
		a.host = ""
	}
	for i, holes := 0, strings.Count(spelled, holeMark)-strings.Count(path, holeMark); i < len(url) && holes > 0; i++ {
		if p := url[i]; p.hole != nil {
			if holes--; p.env != "" && !strings.HasSuffix(p.env, "PORT") {
				a.env = append(a.env, p.env)
			}
		}
	}
	a.segments = slices.DeleteFunc(strings.Split(path, "/"), func(s string) bool { return s == "" || s == "." })
	a.known = slices.ContainsFunc(a.segments, func(s string) bool { return !strings.Contains(s, holeMark) }) ||
		len(a.segments) == 0 && !a.openStart && spelled != ""
	return a
}

// withoutUser cuts any name and password from before a host.
func withoutUser(host string) string { return host[strings.LastIndexByte(host, '@')+1:] }

// lacking returns a choice that would fill a part of a URL's path which is not plainly a parameter, or nil.
func (e *evaluator) lacking(url texts) *choice {
	for _, t := range url {
		a, before := parseAddress(t), ""
		for i, p := range t {
			if before += p.literal; strings.ContainsAny(before, "?#") {
				break
			}
			if p.hole == nil {
				continue
			}
			after := t[i+1:].String()
			isSegment := strings.HasSuffix(before, "/") && (after == "" || strings.ContainsRune("/?.", rune(after[0]))) &&
				!mentions(p.name, "path", "url", "uri", "endpoint", "resource", "route")
			if p.open != nil && (!a.known || before != "" && !isSegment && !strings.HasSuffix(before, "://")) && e.canMake(p.open) {
				return p.open
			}
			before += holeMark
		}
	}
	return nil
}

// urlsOf returns the URLs that a request may have, with its client's base.
func (v *surveyor) urlsOf(r asked) (urls texts) {
	steps := r.by.steps
	if r.by.origin != nil && v.bases[*r.by.origin] != nil {
		steps = []texts{v.bases[*r.by.origin]}
	} else if base := v.prefixFor(r.by.library, r.site, false); base != nil && steps == nil {
		steps = []texts{base.path}
	}
	if r.base != nil {
		steps = []texts{r.base}
	}
	for _, own := range r.url {
		if spelled := own.String(); strings.Contains(spelled, "://") || strings.HasPrefix(spelled, holeMark+"/") && steps == nil {
			urls = append(urls, own)
		} else {
			urls = append(urls, joinPaths(append(slices.Clip(steps), texts{own})...)...)
		}
	}
	return urls
}

// matcher pairs requests with routes.
type matcher struct {
	*surveyor
	segments [][]string // of each route
	// byWord holds the routes by the last literal segment of their paths; for other protocols by the whole path.
	byWord map[string][]int
}

func (v *surveyor) matchRequests() {
	m := matcher{surveyor: v, byWord: map[string][]int{}}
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
		a.openStart = a.openStart || r.by.traits[intercepted] && a.host == "" || r.by.isClient
		own.Host, own.OpenStart = cmp.Or(a.host, own.Host), a.openStart
		own.Path = "/" + strings.ReplaceAll(strings.Join(a.segments, "/"), holeMark, "{}")
		if !slices.ContainsFunc(found, func(other Request) bool { return other.Path == own.Path }) {
			own.Routes, own.Confidence = m.match(own, a)
			found = append(found, own)
		}
	}
	if found == nil {
		return []Request{request}
	}
	return found
}

// match returns the routes whose paths fit a request's best.
func (m matcher) match(request Request, a address) ([]int, Confidence) {
	var best []int
	var bestFit fit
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
			if order := f.compare(bestFit); best == nil || order > 0 {
				best, bestFit = []int{i}, f
			} else if order == 0 {
				best = append(best, i)
			}
		}
	}
	slices.Sort(best)
	switch {
	case bestFit.skipped > 0:
		return m.narrow(request, best, Low)
	case a.openStart || a.doubtful || request.Method == AnyMethod:
		return m.narrow(request, best, Medium)
	}
	return m.narrow(request, best, High)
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
		keepBest(func(routePath string) int { return sharedPrefix(routePath, m.Path(request.In.File)) })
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

// fit says how well two paths agree.
type fit struct{ skipped, agreeing int }

func (f fit) compare(other fit) int {
	return cmp.Or(cmp.Compare(f.agreeing, other.agreeing), cmp.Compare(other.skipped, f.skipped))
}

func isParameter(segment string) bool { return strings.ContainsAny(segment, "{*") }

// fitPath compares a route's segments with a URL's. Where that has an open start, the route may have more before them.
func fitPath(route []string, a address) (f fit, fits bool) {
	asked := a.segments
	if n := len(route); n > 1 && (route[n-1] == "*" || strings.HasSuffix(route[n-1], "...}")) && len(asked) > n {
		asked = asked[:n]
	}
	f.skipped = len(route) - len(asked)
	if f.skipped < 0 || f.skipped > 0 && (!a.openStart || slices.ContainsFunc(route[:f.skipped], isParameter)) {
		return f, false
	}
	literals := 0
	for i, own := range route[f.skipped:] {
		switch given := asked[i]; {
		case strings.EqualFold(own, given) || i == len(asked)-1 && own+".json" == given:
			f.agreeing, literals = f.agreeing+2, literals+1
		case !isParameter(own):
			return f, false
		case !strings.HasPrefix(given, holeMark) && !strings.HasPrefix(given, own[:strings.IndexAny(own, "{*")]):
			return f, false
		case strings.Contains(given, holeMark) && own != "*":
			f.agreeing++
		}
	}
	return f, literals > 0 || len(route) == 0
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
