package notes

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"goshawk/internal/sealed"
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
	// Former are those that the folder may have had before it got a manifest or a repository.
	Former []string
}

// Scheme returns the part of RepoID before the first colon.
func (id Identity) Scheme() string {
	scheme, _, _ := strings.Cut(id.RepoID, ":")
	return scheme
}

// How the keys of a folder begin. A store has only its latest path.
const pathScheme, folderScheme = "path:", "folder:"

// pathKey has a name in it: that alone joins no stores, but it tells apart the projects that take turns at one path.
func pathKey(repoID, root string) string {
	return pathScheme + url.PathEscape(repoID) + ":" + (&url.URL{Path: filepath.ToSlash(root)}).EscapedPath()
}

// Memo is a file that keeps what git said, as finding the root commit of a long history takes a second.
type Memo struct {
	File string
	// Trusted has git not asked at all while the checkout looks the same. The author may then be out of date.
	Trusted bool
}

// Identify describes the project at an absolute root. The memo may be the zero one.
// If git fails, the identity that comes with the error has only the keys that need no git.
func Identify(ctx context.Context, root string, memo Memo) (id Identity, err error) {
	dirID := "dir:" + filepath.Base(root)
	id.RepoID = cmp.Or(artifactID(root), dirID)
	id.Keys = []string{pathKey(id.RepoID, root)}
	if id.RepoID != dirID {
		id.Former = []string{pathKey(dirID, root)}
	}
	if mark := source.FolderMark(root); mark != "" {
		id.Keys = append(id.Keys, folderScheme+mark)
	}
	if checkout, inGit := source.CheckoutOf(root); inGit {
		var past history
		if past, err = recall(ctx, root, checkout, memo); err != nil {
			err = fmt.Errorf("cannot tell which repository this is: %w", err)
		}
		id.addGit(past)
	}
	if id.Author == "" {
		id.Author = "unknown"
		if account, err := user.Current(); err == nil {
			id.Author = account.Username
		}
	}
	return id, err
}

func (id *Identity) addGit(past history) {
	id.Author = strings.ToValidUTF8(past.User, "?")
	keys := past.keys()
	if len(keys) == 0 {
		return
	}
	if past.Remote != "" || past.RootCommit != "" {
		id.RepoID = keys[0]
	}
	for _, key := range id.Keys {
		// A folder below the top may be renamed, or become a repository itself. The top may be emptied for another's clone.
		if past.Below != "" && strings.HasPrefix(key, folderScheme) {
			keys = append(keys, key)
		} else {
			id.Former = append(id.Former, key)
		}
	}
	id.Keys = keys
}

// history is a lineage, with its remote in normal form, as of one state of a checkout.
type history struct {
	source.Checkout
	source.Lineage
}

func (h history) keys() (keys []string) {
	below := ""
	if h.Below != "" {
		below = "//" + strings.ToValidUTF8(h.Below, "?")
	}
	for _, key := range []struct{ scheme, value string }{{"git_url:", h.Remote}, {"git_commit:", h.RootCommit}, {"clone:", h.Mark}} {
		if key.value != "" {
			keys = append(keys, key.scheme+key.value+below)
		}
	}
	return keys
}

func recall(ctx context.Context, root string, checkout source.Checkout, memo Memo) (history, error) {
	var past history
	if data, err := os.ReadFile(memo.File); err != nil || sealed.Unmarshal(data, &past) != nil || past.Checkout != checkout {
		past = history{}
	} else if memo.Trusted && past.Tip == source.TipOf(root) {
		return past, nil
	}
	lineage, err := source.LineageOf(ctx, root, past.Lineage)
	lineage.Remote = normalURL(lineage.Remote)
	changed := past != history{checkout, lineage}
	if past = (history{checkout, lineage}); changed && err == nil && memo.File != "" && (lineage.RootCommit != "" || lineage.Shallow) {
		data, _ := sealed.Marshal(past)          // plain strings
		_ = os.WriteFile(memo.File, data, 0o600) // without it, git is asked again
	}
	return past, err
}
