package source

import (
	"context"
	"strconv"
	"strings"
)

// Fork is the commit of the Published [Base].
type Fork struct {
	// Commit is "" if HEAD has none that others have.
	Commit string
	// Time is when it was committed, in seconds since 1970. It is zero unless the commit is known to be on the default branch.
	Time int64
}

// Fork returns the commit of the Published [Base].
func (f *Folder) Fork(ctx context.Context) (Fork, error) {
	g, err := f.rootGit(ctx)
	if err != nil {
		return Fork{}, err
	}
	commit, onDefault, err := g.published(ctx)
	fork := Fork{Commit: commit}
	if commit == "" || !onDefault || err != nil {
		return fork, err
	}
	out, err := g.run(ctx, "", "log", "--max-count=1", "--format=%ct", commit, "--")
	if err == nil {
		fork.Time, err = strconv.ParseInt(strings.TrimSpace(out), 10, 64)
	}
	return fork, err
}

// published returns the latest commit that HEAD shares with the default branch as a remote has it, or failing
// that with any remote branch. Where nothing was ever fetched or pushed, the local default branch stands in.
func (g *git) published(ctx context.Context) (commit string, onDefault bool, err error) {
	const mostTips = 200
	usual := []string{"main", "master", "trunk"}
	out, err := g.run(ctx, "", "for-each-ref", "--format=%(refname) %(objectname)", "refs/remotes/")
	if err != nil {
		return "", false, err
	}
	folders, names := []string{"refs/remotes/origin/", "refs/remotes/upstream/"}, append([]string{"HEAD"}, usual...)
	isLocal := out == ""
	if isLocal {
		folders, names = []string{"refs/heads/"}, usual
		if out, err = g.run(ctx, "", "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads/"); err != nil {
			return "", false, err
		}
	}
	tips, all := map[string]string{}, []string{}
	for line := range strings.Lines(out) {
		name, tip, _ := strings.Cut(strings.TrimSpace(line), " ")
		if tips[name], all = tip, append(all, tip); !isLocal && strings.HasSuffix(name, "/HEAD") {
			folders = append(folders, strings.TrimSuffix(name, "HEAD"))
		}
	}
	for _, folder := range folders {
		for _, name := range names {
			if tip := tips[folder+name]; tip != "" {
				return g.sharedWith(ctx, tip), true, nil
			}
		}
	}
	if isLocal {
		commit, err = g.head(ctx)
		return commit, true, err
	}
	return g.sharedWith(ctx, all[:min(len(all), mostTips)]...), false, nil
}

// sharedWith returns the latest commit that HEAD has in common with any of some others, or "".
func (g *git) sharedWith(ctx context.Context, tips ...string) string {
	out, _ := g.run(ctx, "", "merge-base", append([]string{"HEAD"}, tips...)...) // git fails if there is none
	return strings.TrimSpace(out)
}

// ReadCommitted returns the texts that some files had in a commit, decoded as Read does. One that is not to be had is nil.
func (f *Folder) ReadCommitted(ctx context.Context, commit string, paths []string) ([][]byte, error) {
	g, err := f.rootGit(ctx)
	if err != nil {
		return nil, err
	}
	wanted := make([]Change, len(paths))
	for i, path := range paths {
		wanted[i].OldPath = path
	}
	blobs, err := g.findBlobs(ctx, commit, "./", wanted)
	if err == nil {
		err = g.readBlobs(ctx, blobs, f.maxSize)
	}
	texts := make([][]byte, len(paths))
	for i, b := range blobs {
		if b.read && !isKeyFile(paths[i]) {
			texts[i] = f.decoder.text(paths[i], []byte(b.content)).Bytes
		}
	}
	return texts, err
}
