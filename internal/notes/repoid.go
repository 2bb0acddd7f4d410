package notes

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"goshawk/internal/source"
)

// What this file computes is stored in notes_identities, so a change to it would cut projects off from their notes.

// normalURL returns "host/org/repo" in lower case for any of git's ways to write a remote: with
// no scheme, credentials, port, query or ".git". It is "" for a remote that is a local path.
func normalURL(remote string) string {
	scheme, rest, isURL := strings.Cut(strings.ToLower(strings.TrimSpace(remote)), "://")
	separator := "/"
	if !isURL {
		rest, separator = scheme, ":" // as scp writes it
	}
	// Passwords are not always escaped, so all up to the last "@" goes.
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	host, path, _ := strings.Cut(rest, separator)
	if isURL {
		host = (&url.URL{Host: host}).Hostname()
	}
	path, _, _ = strings.Cut(strings.ReplaceAll(path, "#", "?"), "?")
	path = strings.Trim(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	if scheme == "file" || len(host) < 2 || strings.ContainsAny(host, `/\`) || path == "" {
		return ""
	}
	address := strings.ToValidUTF8(host+"/"+path, "?")
	for _, s := range spellings {
		address = regexp.MustCompile(s.pattern).ReplaceAllString(address, s.normal)
	}
	return address
}

// spellings are for the forges whose SSH and HTTPS addresses of one repository differ in host or path.
var spellings = []struct{ pattern, normal string }{
	{`^(?:ssh|altssh)\.(github\.com|gitlab\.com|bitbucket\.org)/`, "$1/"},
	{`^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/([^/]+/[^/]+)/`, "dev.azure.com/$1/_git/"},
	{`^([^./]+)\.visualstudio\.com/(?:defaultcollection/)?`, "dev.azure.com/$1/"},
	{`^([^/]+)/scm/([^/]+/[^/]+)$`, "$1/$2"}, // Bitbucket Data Center
}

// artifacts say where each ecosystem names what a folder builds: by a pattern, or else in the "name" of a JSON object.
var artifacts = []struct{ ecosystem, file, pattern string }{
	{"go", "go.mod", `(?m)^module\s+"?([^\s"]+)`},
	{"cargo", "Cargo.toml", `(?ms)^\[package\].*?^name\s*=\s*["']([^"'\n]+)`},
	{"pypi", "pyproject.toml", `(?ms)^\[(?:project|tool\.poetry)\].*?^name\s*=\s*["']([^"'\n]+)`},
	{"maven", "pom.xml", `(?s)^(?:.*?</parent>)?.*?<artifactId>\s*([^<\s]+)`},
	{"gradle", "settings.gradle", `rootProject\.name\s*=\s*["']([^"'\n]+)`},
	{"gradle", "settings.gradle.kts", `rootProject\.name\s*=\s*"([^"\n]+)`},
	{"composer", "composer.json", ""},
	{"npm", "package.json", ""},
}

// artifactID returns "artifact:<ecosystem>:<name>", or "" if no manifest at the root has a name.
func artifactID(root string) string {
	folder, err := source.OpenFolder(root, source.Options{MaxFileSize: 1 << 20})
	if err != nil {
		return ""
	}
	defer folder.Close()
	for _, a := range artifacts {
		if text, err := folder.Read(a.file, nil); err == nil {
			if name := nameIn(text.Bytes, a.pattern); name != "" {
				return "artifact:" + a.ecosystem + ":" + name
			}
		}
	}
	return ""
}

func nameIn(manifest []byte, pattern string) string {
	if pattern == "" {
		var object struct{ Name string }
		_ = json.Unmarshal(manifest, &object) // a broken one names nothing
		return object.Name
	}
	if found := regexp.MustCompile(pattern).FindSubmatch(manifest); found != nil {
		return string(found[1])
	}
	return ""
}
