package source

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Checkout is what can be said of the git work tree around a folder without running git.
type Checkout struct {
	// Below is the path from the top of the work tree to the folder, or "".
	Below string
	// Mark is the [FolderMark] of the repository's data, which its worktrees share.
	Mark string
	// Version changes when the remotes or the depth of the clone may have.
	Version string
}

// CheckoutOf reports whether a folder lies in a git work tree.
func CheckoutOf(root string) (Checkout, bool) {
	folders, ok := findWorkTree(root)
	if !ok {
		return Checkout{}, false
	}
	return Checkout{
		Below:   strings.Trim(filepath.ToSlash(root[len(folders.top):]), "/"),
		Mark:    FolderMark(folders.common),
		Version: fmt.Sprint(noteInput(filepath.Join(folders.common, "config")).stamp, noteInput(filepath.Join(folders.common, "shallow")).stamp),
	}, true
}

// Lineage is where a git repository comes from.
type Lineage struct {
	// Remote is the URL of origin, or of the first remote if none has that name. It may hold credentials.
	Remote string
	// RootCommit ends the chain of first parents. It is "" in a shallow clone and before the first commit.
	RootCommit string
	Shallow    bool
	// User is who git would name as an author, if it is set up to.
	User string
}

// LineageOf asks git about the repository that a folder lies in.
func LineageOf(ctx context.Context, root string) (Lineage, error) {
	folders, ok := findWorkTree(root)
	if !ok {
		return Lineage{}, ErrNoHistory
	}
	g := &git{folder: root} // neither command below reads a work tree's files, so no filter can run
	// core.hooksPath is always set, so finding no other key is not a failure.
	out, err := g.run(ctx, "", "config", "--null", "--get-regexp", `^(core\.hookspath|user\.(name|email)|remote\..*\.url)$`)
	if err != nil {
		return Lineage{}, err
	}
	lineage := Lineage{Shallow: readSmall(filepath.Join(folders.common, "shallow")) != ""}
	config := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		_, repeated := config[key]
		if strings.HasPrefix(key, "remote.") && !repeated && (lineage.Remote == "" || key == "remote.origin.url") {
			lineage.Remote = value
		}
		config[key] = value
	}
	if lineage.User = config["user.name"]; config["user.email"] != "" {
		lineage.User = strings.TrimSpace(lineage.User + " <" + config["user.email"] + ">")
	}
	if !lineage.Shallow {
		out, err = g.run(ctx, "", "rev-list", "--first-parent", "--max-parents=0", "--ignore-missing", "HEAD", "--")
		lineage.RootCommit = strings.TrimSpace(out)
	}
	return lineage, err
}

// FolderMark names a folder by its inode and time of birth, which a move within one disk keeps and
// which no copy or later folder has. It is "" where the system does not tell both.
func FolderMark(folder string) string {
	inode, born := birthOf(folder)
	if born <= 0 {
		return ""
	}
	return fmt.Sprintf("%d@%d", inode, born)
}
