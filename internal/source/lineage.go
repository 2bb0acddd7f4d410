package source

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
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
	// Head is the commit whose chain that is.
	Head string
	// Tip is what [TipOf] gave just before Head was asked for.
	Tip     string
	Shallow bool
	// User is who git would name as an author, if it is set up to.
	User string
}

// LineageOf asks git about the repository that a folder lies in. An earlier answer spares walking all of a long history.
func LineageOf(ctx context.Context, root string, earlier Lineage) (Lineage, error) {
	folders, ok := findWorkTree(root)
	if !ok {
		return Lineage{}, ErrNoHistory
	}
	g := &git{folder: root} // no command below reads a work tree's files, so no filter can run
	// core.hooksPath is always set, so finding no other key is not a failure.
	out, err := g.run(ctx, "", "config", "--null", "--get-regexp", `^(core\.hookspath|user\.(name|email)|remote\..*\.url)$`)
	if err != nil {
		return Lineage{}, err
	}
	lineage := Lineage{Tip: TipOf(root), Shallow: readSmall(filepath.Join(folders.common, "shallow")) != ""}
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
	if lineage.Shallow {
		return lineage, nil
	}
	if earlier.Head != "" && earlier.Tip == lineage.Tip {
		lineage.Head, lineage.RootCommit = earlier.Head, earlier.RootCommit
		return lineage, nil
	}
	const recent = "--max-count=200"
	if out, err = g.run(ctx, "", "rev-list", "--first-parent", recent, "--ignore-missing", "HEAD", "--"); err != nil || out == "" {
		return lineage, err
	}
	chain := strings.Fields(out)
	if lineage.Head, lineage.RootCommit = chain[0], earlier.RootCommit; !slices.Contains(chain, earlier.Head) {
		out, err = g.run(ctx, "", "rev-list", "--first-parent", "--max-parents=0", lineage.Head, "--")
		lineage.RootCommit = strings.TrimSpace(out)
	}
	return lineage, err
}

// TipOf returns a text that changes whenever HEAD may have come to mean another commit. It runs no git.
func TipOf(root string) string {
	folders, ok := findWorkTree(root)
	if !ok {
		return ""
	}
	head := strings.TrimSpace(readSmall(filepath.Join(folders.private, "HEAD")))
	tip := []any{head}
	for _, file := range []string{
		filepath.Join(folders.common, strings.TrimPrefix(head, "ref: ")), filepath.Join(folders.common, "packed-refs"),
		filepath.Join(folders.common, "reftable", "tables.list"), filepath.Join(folders.private, "reftable", "tables.list"),
	} {
		tip = append(tip, noteInput(file).stamp)
	}
	return fmt.Sprint(tip...)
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
