package services

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// address is a URL, as far as it is known.
type address struct {
	host string
	env  []string
	// start is the name of the unknown value that the URL starts with, if it does.
	start string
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
	if first := slices.IndexFunc(url, func(p piece) bool { return p != piece{} }); first >= 0 && url[first].literal == "" {
		a.start = url[first].name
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

// isOnEverySite reports whether a path is one that convention gives to any web site.
func (a address) isOnEverySite() bool {
	return len(a.segments) > 0 && a.segments[0] == ".well-known" || len(a.segments) == 1 && slices.Contains([]string{"favicon.ico", "favicon.png", "favicon.svg",
		"apple-touch-icon.png", "robots.txt", "humans.txt", "ads.txt", "llms.txt", "sitemap.xml", "sitemap_index.xml", "manifest.json", "site.webmanifest",
		"index.html", "index.xml", "feed.xml", "atom.xml", "rss.xml"}, a.segments[0])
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
