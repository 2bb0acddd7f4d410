package notes

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"

	"goshawk/internal/source"
)

// Identity is all that tells a project's repository from others.
type Identity struct {
	// RepoID is "git_url:host/org/repo", "git_commit:<root>", "artifact:<ecosystem>:<name>" or "dir:<name>":
	// the first that there is. For a folder below the top of a work tree, the first two end in "//" and its path.
	RepoID string
	// Author is the local user, as git or else the system names them.
	Author string
	// Keys are the identities that lead to the project's stores.
	Keys []string
	// Former are those that a git work tree had while it was a plain folder.
	Former []string
}

// Scheme returns the part of RepoID before the first colon.
func (id Identity) Scheme() string {
	scheme, _, _ := strings.Cut(id.RepoID, ":")
	return scheme
}

// pathScheme starts the key that is a plain folder's place. A store has only its latest.
const pathScheme = "path:"

// Identify describes the project at an absolute root. If a file is named as a memo, what git
// said is kept there and reused: finding the root commit of a long history takes a second.
// If git fails, the identity that comes with the error has only the keys that need no git.
func Identify(ctx context.Context, root, memo string) (id Identity, err error) {
	id = Identity{RepoID: cmp.Or(artifactID(root), "dir:"+filepath.Base(root))}
	// A name alone joins no stores, but it tells apart the projects that take turns at one path.
	id.Keys = []string{pathScheme + url.PathEscape(id.RepoID) + ":" + (&url.URL{Path: filepath.ToSlash(root)}).EscapedPath()}
	if mark := source.FolderMark(root); mark != "" {
		id.Keys = append(id.Keys, "folder:"+mark)
	}
	if checkout, inGit := source.CheckoutOf(root); inGit {
		var past history
		if past, err = recall(ctx, root, checkout, memo); err != nil {
			err = fmt.Errorf("cannot tell which repository this is: %w", err)
		}
		id.addGit(checkout, past)
	}
	if id.Author == "" {
		id.Author = "unknown"
		if account, err := user.Current(); err == nil {
			id.Author = account.Username
		}
	}
	return id, err
}

func (id *Identity) addGit(checkout source.Checkout, past history) {
	id.Author = strings.ToValidUTF8(past.User, "?")
	below := ""
	if checkout.Below != "" {
		below = "//" + strings.ToValidUTF8(checkout.Below, "?")
	}
	var keys []string
	for _, key := range [][2]string{{"git_url:", past.Remote}, {"git_commit:", past.RootCommit}, {"clone:", checkout.Mark}} {
		if key[1] != "" {
			keys = append(keys, key[0]+key[1]+below)
		}
	}
	if len(keys) > 0 {
		id.Keys, id.Former = keys, id.Keys
	}
	if past.Remote != "" || past.RootCommit != "" {
		id.RepoID = keys[0]
	}
}

// history is a lineage, with its remote in normal form, as of one state of a checkout.
type history struct {
	source.Checkout
	source.Lineage
}

func recall(ctx context.Context, root string, checkout source.Checkout, memo string) (history, error) {
	var past history
	if data, err := os.ReadFile(memo); err == nil && json.Unmarshal(data, &past) == nil && past.Checkout == checkout {
		return past, nil
	}
	lineage, err := source.LineageOf(ctx, root)
	lineage.Remote = NormalURL(lineage.Remote)
	past = history{checkout, lineage}
	if err == nil && memo != "" && (lineage.RootCommit != "" || lineage.Shallow) {
		data, _ := json.Marshal(past)       // plain strings
		_ = os.WriteFile(memo, data, 0o600) // without it, git is asked again
	}
	return past, err
}

// NormalURL returns "host/org/repo" in lower case for any of git's ways to write a remote: with
// no scheme, credentials, port, query or ".git". It is "" for a remote that is a local path.
func NormalURL(remote string) string {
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
	return strings.ToValidUTF8(host+"/"+path, "?")
}

// artifacts say where each ecosystem names what a folder builds.
var artifacts = []struct{ ecosystem, file, name string }{
	{"go", "go.mod", `(?m)^module\s+"?([^\s"]+)`},
	{"cargo", "Cargo.toml", `(?ms)^\[package\].*?^name\s*=\s*["']([^"'\n]+)`},
	{"pypi", "pyproject.toml", `(?ms)^\[(?:project|tool\.poetry)\].*?^name\s*=\s*["']([^"'\n]+)`},
	{"maven", "pom.xml", `(?s)^(?:.*?</parent>)?.*?<artifactId>\s*([^<\s]+)`},
	{"gradle", "settings.gradle", `rootProject\.name\s*=\s*["']([^"'\n]+)`},
	{"gradle", "settings.gradle.kts", `rootProject\.name\s*=\s*"([^"\n]+)`},
	{"composer", "composer.json", `"name"\s*:\s*"([^"\n]+)`},
	{"npm", "package.json", `"name"\s*:\s*"([^"\n]+)`},
}

func artifactID(root string) string {
	folder, err := source.OpenFolder(root, source.Options{MaxFileSize: 1 << 20})
	if err != nil {
		return ""
	}
	defer folder.Close()
	for _, a := range artifacts {
		if text, err := folder.Read(a.file, nil); err == nil {
			if found := regexp.MustCompile(a.name).FindSubmatch(text.Bytes); found != nil {
				return "artifact:" + a.ecosystem + ":" + string(found[1])
			}
		}
	}
	return ""
}
