package infra

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	variableName = lazily(`^[A-Za-z_][\w.-]*$`)
	// interpolation matches ${NAME}, ${NAME:-default}, $(NAME) and $NAME.
	interpolation = lazily(`\$\{(\w+)(?::?([-?+=])([^${}]*))?\}|\$\((\w+)\)|\$(\w+)`)
	// hostPlace matches a host after a scheme or a key such as "Host=", or before a port.
	hostPlace = lazily(`(?i)(?:://(?:[^/\s]*@)?|@tcp\(|\b(?:host|server|data source|addr(?:ess)?)=)([\w.\x00-]+)|(?:^|[,\s=])([a-z][\w.-]*):(?:\d+|\x00)(?:$|[,/\s;])`)
)

// addressWords end the names of variables that say where something is.
var addressWords = []string{"host", "hostname", "hosts", "addr", "address", "url", "uri", "endpoint", "server", "servers", "brokers", "dsn"}

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
}

// addressee returns what a variable's name says that it is the address of: "cart" for CART_ADDR.
func addressee(name string) (subject []string, isAddress bool) {
	all := words(name)
	if len(all) == 0 || !slices.Contains(addressWords, all[len(all)-1]) {
		return nil, false
	}
	return all[:len(all)-1], true
}

// expand puts in the default of each variable that has one, and a NUL for the others, which it returns.
func expand(text string) (expanded string, unknown []string) {
	return interpolation().ReplaceAllStringFunc(text, func(use string) string {
		parts := interpolation().FindStringSubmatch(use)
		if parts[2] == "-" || parts[2] == "=" {
			return parts[3]
		}
		unknown = append(unknown, parts[1]+parts[4]+parts[5])
		return "\x00"
	}), unknown
}

// set adds a variable, keeping of its value only the hosts.
func (r *resource) set(name mention, text string) {
	if !variableName().MatchString(name.name) {
		return
	}
	v := variable{mention: name}
	text, v.unknown = expand(text)
	doubled := strings.ReplaceAll(text, ",", ",,") // so that each host of a list has its own comma
	for _, at := range hostPlace().FindAllStringSubmatchIndex(doubled, -1) {
		if host := doubled[max(at[2], at[4]):max(at[3], at[5])]; !strings.Contains(host, "\x00") {
			v.hosts = append(v.hosts, strings.ToLower(host))
		}
	}
	if _, isAddress := addressee(name.name); isAddress && variableName().MatchString(text) {
		v.hosts = append(v.hosts, strings.ToLower(text))
	}
	// Such a variable says where a program is itself found, or who may come to it.
	if slices.ContainsFunc(words(name.name), func(word string) bool { return slices.Contains(inboundWords, word) }) {
		v.hosts, v.unknown = nil, nil
	}
	r.variables = append(r.variables, v)
}

var inboundWords = []string{"cors", "origin", "origins", "allowed", "trusted", "no", "advertised", "listen", "listeners", "bind"}

// assign is set for "NAME=value". A bare name passes on the variable that is set outside.
func (r *resource) assign(text string, line int) {
	name, text, valued := strings.Cut(text, "=")
	if !valued {
		text = "${" + name + "}"
	}
	r.set(mention{name, line}, text)
}

// imageName returns the last part of an image's name, without its tag.
func imageName(image string) string {
	name := repositoryOf(image)
	return name[strings.LastIndexByte(name, '/')+1:]
}

// repositoryOf cuts the tag and digest from an image.
func repositoryOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		return image[:colon]
	}
	return image
}
