package source

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"goshawk/internal/nearest"
	"goshawk/internal/terms"
)

// ErrNoHistory reports a tree that is not under version control.
var ErrNoHistory = errors.New("the project is not in a git repository")

// History is a Tree that knows its past. Without one, each method returns ErrNoHistory.
type History interface {
	// LogKey stays the same only while the log does. It is "" before the first commit.
	LogKey(ctx context.Context) (string, error)
	// Log returns those of the latest limit commits that changed files under the root, newest first.
	// Merges are left out, and so is the first commit, which in a shallow clone only seems to add everything.
	Log(ctx context.Context, limit int) ([]Commit, error)
	// Changes compares the files as they are now with a base.
	Changes(ctx context.Context, base Base) (*ChangeSet, error)
}

// Commit is an entry of the log.
type Commit struct {
	ID      string
	Time    time.Time
	Subject string
	// Files are relative to the root and may no longer exist.
	Files []string
}

// rootGit returns git for the work tree that the root lies in, with its configuration freshly read.
func (f *Folder) rootGit(ctx context.Context) (*git, error) {
	if _, ok := findWorkTree(f.root); !ok {
		return nil, ErrNoHistory
	}
	return newGit(ctx, f.root)
}

// LogKey implements History. It covers where a shallow clone ends, as that can move under the same head.
func (f *Folder) LogKey(ctx context.Context) (string, error) {
	head, err := f.Head(ctx)
	if head == "" {
		return "", err
	}
	folders, _ := findWorkTree(f.root)
	return head + readSmall(filepath.Join(folders.common, "shallow")), nil
}

// Head names the current commit, or is "" before the first.
func (f *Folder) Head(ctx context.Context) (string, error) {
	g, err := f.rootGit(ctx)
	if err != nil {
		return "", err
	}
	return g.head(ctx)
}

// head resolves HEAD, once for all the steps of one task.
func (g *git) head(ctx context.Context) (string, error) {
	if g.knownHead == nil {
		commit, err := g.commit(ctx, "HEAD")
		if err != nil {
			return "", err
		}
		g.knownHead = &commit
	}
	return *g.knownHead, nil
}

// commit resolves a revision. It returns "" for one that git does not know.
func (g *git) commit(ctx context.Context, revision string) (string, error) {
	out, err := g.run(ctx, revision+"^{commit}\n", "cat-file", "--batch-check=%(objectname)")
	if id := strings.TrimSpace(out); !strings.Contains(id, " ") {
		return id, err
	}
	return "", nil
}

// Log implements History.
func (f *Folder) Log(ctx context.Context, limit int) ([]Commit, error) {
	g, err := f.rootGit(ctx)
	if err != nil {
		return nil, err
	}
	// No path is given, as git would then search all of history for commits to fill the limit.
	out, err := g.run(ctx, "", "log", "--max-count="+strconv.Itoa(limit), "--no-merges", "--no-renames", "--relative",
		"--name-only", "-z", "--encoding=UTF-8", "--format=%x00%H %ct %s", "--ignore-missing", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	var commits []Commit
	// A header follows an empty field, which no file's name can be.
	for record := range strings.SplitSeq(strings.Trim(out, "\x00"), "\x00\x00") {
		header, files, _ := strings.Cut(record, "\x00\n")
		id, rest, _ := strings.Cut(header, " ")
		seconds, subject, _ := strings.Cut(rest, " ")
		unix, err := strconv.ParseInt(seconds, 10, 64)
		if err == nil && files != "" {
			commits = append(commits, Commit{id, time.Unix(unix, 0), subject, strings.Split(files, "\x00")})
		}
	}
	return commits, nil
}

// Base chooses what to compare with. The zero value is the point where HEAD left
// the default branch, so that on that branch only uncommitted work counts.
type Base struct {
	// Branch compares with the point where HEAD left this branch.
	Branch string
	// Since compares with a revision, or with the last commit before a date. It wins over Branch.
	Since string
	// Published compares with the latest commit of HEAD that was pushed to the default branch.
	Published bool
}

// resolve returns the base's commit, or "" for the empty tree, and words for it.
func (b Base) resolve(ctx context.Context, g *git) (commit, description string, err error) {
	for _, revision := range []string{b.Branch, b.Since} {
		if strings.HasPrefix(revision, "-") || strings.ContainsAny(revision, "\x00\r\n") {
			return "", "", fmt.Errorf("%q is not a git revision: none starts with \"-\" or has several lines", revision)
		}
	}
	head, err := g.head(ctx)
	switch {
	case err != nil:
		return "", "", err
	case head == "" && b == Base{}:
		return "", "an empty repository", nil
	case b.Published:
		commit, _, err = g.published(ctx)
		return commit, "what was pushed", err
	case b.Since != "":
		return g.resolveSince(ctx, b.Since)
	case b.Branch != "":
		return g.resolveBranch(ctx, b.Branch)
	}
	if commit, name := g.leftDefaultBranch(ctx); commit != "" && commit != head {
		return commit, "the merge base with " + name, nil
	}
	return head, "HEAD", nil
}

func (g *git) resolveSince(ctx context.Context, since string) (commit, description string, err error) {
	since = strings.TrimSuffix(strings.TrimSuffix(since, "...HEAD"), "..HEAD")
	if commit, err = g.commit(ctx, since); commit != "" || err != nil {
		return commit, since, err
	}
	// Git takes any words for a date, so a mistyped revision must not reach it as one.
	date := since
	if _, err := time.Parse(time.DateOnly, since); err == nil {
		date += " 00:00:00"
	} else if _, err := time.Parse(time.RFC3339, since); err != nil && since != "yesterday" && !terms.HasAnySuffix(since, " ago", ".ago") {
		return "", "", g.unknownRevision(ctx, since)
	}
	out, err := g.run(ctx, "", "rev-list", "--max-count=1", "--first-parent", "--before="+date, "HEAD", "--")
	return strings.TrimSpace(out), "the last commit before " + since, err
}

func (g *git) resolveBranch(ctx context.Context, branch string) (commit, description string, err error) {
	for _, name := range []string{branch, "origin/" + branch} {
		if commit, err = g.commit(ctx, name); err != nil {
			return "", "", err
		}
		if commit == "" {
			continue
		}
		out, err := g.run(ctx, "", "merge-base", "HEAD", commit)
		if err != nil {
			return "", "", fmt.Errorf("HEAD and %q share no commit (a shallow clone?); use since to compare with it directly", name)
		}
		return strings.TrimSpace(out), "the merge base with " + name, nil
	}
	return "", "", g.unknownRevision(ctx, branch)
}

// leftDefaultBranch returns the latest commit that HEAD shares with the default branch, local or remote.
func (g *git) leftDefaultBranch(ctx context.Context) (commit, name string) {
	remote, _ := g.run(ctx, "", "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
	for _, name := range []string{strings.TrimPrefix(strings.TrimSpace(remote), "refs/remotes/origin/"), "main", "master", "trunk"} {
		if name == "" {
			continue
		}
		tips, _ := g.run(ctx, "", "for-each-ref", "--format=%(objectname)", "refs/heads/"+name, "refs/remotes/origin/"+name)
		if tips != "" {
			out, _ := g.run(ctx, "", "merge-base", append([]string{"HEAD"}, strings.Fields(tips)...)...)
			return strings.TrimSpace(out), name
		}
	}
	return "", ""
}

func (g *git) unknownRevision(ctx context.Context, revision string) error {
	names, _ := g.run(ctx, "", "for-each-ref", "--count=2000", "--format=%(refname:short)")
	return fmt.Errorf("unknown git revision %q%s", revision, nearest.Hint(revision, strings.Fields(names)))
}
