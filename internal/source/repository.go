package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// repository is what the listing needs of one git work tree.
type repository struct {
	gitFolders
	// base is the folder, "" or ending in "/", whose files it governs. If that is the
	// root and the work tree begins further up, above is the path from there to the root.
	base, above string
	git         *git
	foldCase    bool
	// rules are those that come from outside base, and inputs the files that they depend on.
	rules  *rules
	inputs []input
	// unusable is why one of those files of rules cannot be applied.
	unusable error

	lastCandidates atomic.Pointer[knownCandidates]

	mu sync.Mutex
	// index is the state of git's index when tracked was read; its file is "" until then.
	index   input
	tracked []string // sorted, relative to base
	asked   bool     // whether the listing depends on what is tracked
	failure error    // why git cannot tell what is tracked
}

// gitFolders locates a work tree's own data, and that which it shares with other work trees.
type gitFolders struct{ top, private, common string }

// input is a file that no watcher covers, and its stamp when it was last read.
type input struct {
	file  string
	stamp Stamp
}

func noteInput(file string) input {
	in := input{file: file}
	if info, err := os.Stat(file); err == nil {
		in.stamp = describe(info).stamp
	}
	return in
}

func (in input) changed() bool { return in.file != "" && noteInput(in.file) != in }

// findGitFolders reports whether a folder is the top of a work tree.
func findGitFolders(top string) (gitFolders, bool) {
	resolve := func(from, target string) string {
		if target = strings.TrimSpace(target); filepath.IsAbs(target) {
			return filepath.Clean(target)
		}
		return filepath.Join(from, target)
	}
	private := filepath.Join(top, ".git")
	if _, err := os.Lstat(private); err != nil {
		return gitFolders{}, false
	}
	if target, ok := strings.CutPrefix(readSmall(private), "gitdir:"); ok {
		private = resolve(top, target)
	}
	_, err := os.Lstat(filepath.Join(private, "HEAD"))
	return gitFolders{top, private, resolve(private, readSmall(filepath.Join(private, "commondir")))}, err == nil
}

// isLinked tells a work tree made by "git worktree add", even one whose repository has moved.
func (g gitFolders) isLinked() bool {
	return g.private != filepath.Join(g.top, ".git") && filepath.Base(filepath.Dir(g.private)) == "worktrees"
}

// findWorkTree returns the work tree that a folder lies in.
func findWorkTree(folder string) (gitFolders, bool) {
	for ; ; folder = filepath.Dir(folder) {
		if found, ok := findGitFolders(folder); ok || folder == filepath.Dir(folder) {
			return found, ok
		}
	}
}

// readSmall returns the text of one of git's own files, or "" if it is not a regular file of a sane size.
func readSmall(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxRulesSize {
		return ""
	}
	data, _ := os.ReadFile(file)
	return string(data)
}

// openRepository loads the ignore rules that reach the folder base from outside.
func openRepository(ctx context.Context, folders gitFolders, root, base string) *repository {
	r := &repository{gitFolders: folders, base: base}
	home, _ := os.UserHomeDir()
	userConfig := os.Getenv("XDG_CONFIG_HOME")
	if userConfig == "" {
		userConfig = filepath.Join(home, ".config")
	}
	for _, config := range []string{filepath.Join(r.common, "config"), filepath.Join(home, ".gitconfig"), filepath.Join(userConfig, "git", "config")} {
		r.inputs = append(r.inputs, noteInput(config))
	}
	r.git, r.failure = newGit(ctx, filepath.Join(root, base))
	r.foldCase = strings.EqualFold(r.git.config["core.ignorecase"], "true")

	excludes, set := r.git.config["core.excludesfile"]
	if rest, ok := strings.CutPrefix(excludes, "~/"); ok {
		excludes = filepath.Join(home, rest)
	} else if !set {
		excludes = filepath.Join(userConfig, "git", "ignore")
	} else if !filepath.IsAbs(excludes) {
		excludes = filepath.Join(r.top, excludes)
	}
	r.addRules(excludes, base)
	r.addRules(filepath.Join(r.common, "info", "exclude"), base)
	if rel, err := filepath.Rel(r.top, root); base == "" && err == nil && rel != "." {
		for folder := range strings.SplitSeq(filepath.ToSlash(rel), "/") {
			r.addRules(filepath.Join(r.top, r.above, gitIgnoreName), r.above)
			r.above += folder + "/"
		}
	}
	return r
}

func (r *repository) addRules(file, folder string) {
	r.inputs = append(r.inputs, noteInput(file))
	text := readSmall(file)
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() > maxRulesSize {
		r.unusable = unusableRules(file, TooLarge)
	} else if err == nil && info.Mode().IsRegular() && info.Size() > 0 && text == "" {
		r.unusable = unusableRules(file, Unreadable)
	}
	r.rules = r.rules.with(text, folder, file, r.foldCase)
}

// rootScope returns the scope that the repository gives the root. If git ignores all of
// the root and tracks nothing in it, the user who named it wants its files all the same.
func (r *repository) rootScope(ctx context.Context) scope {
	s := scope{repo: r, gitRules: r.rules}
	if r.above == "" {
		return s
	}
	for i, c := range r.above {
		if c != '/' {
			continue
		}
		if rule := r.rules.match(r.above[:i], true); rule.Ignored {
			s.ignoredBy = describeRule(rule)
			break
		}
	}
	const anyFile = "\x01"
	if (s.ignoredBy != "" || r.rules.match(r.above+anyFile, false).Ignored) && len(r.trackedFiles(ctx)) == 0 {
		return scope{}
	}
	return s
}

// trackedFiles asks git only when first needed: a tree with nothing ignored never pays for it.
func (r *repository) trackedFiles(ctx context.Context) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.asked = true; r.index.file == "" && r.failure == nil {
		r.index = noteInput(filepath.Join(r.private, "index"))
		var out string
		if out, r.failure = r.git.run(ctx, "", "ls-files", "-z", "--cached"); out != "" {
			r.tracked = strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
		}
	}
	return r.tracked
}

// tracks reports whether git tracks a file, a submodule or anything in a folder.
func (r *repository) tracks(ctx context.Context, file string, isFolder bool) bool {
	tracked, file := r.trackedFiles(ctx), file[len(r.base):]
	if _, found := slices.BinarySearch(tracked, file); found || !isFolder {
		return found
	}
	at, _ := slices.BinarySearch(tracked, file+"/")
	return at < len(tracked) && strings.HasPrefix(tracked[at], file+"/")
}

// works reports whether git can tell what is tracked.
func (r *repository) works(ctx context.Context) bool {
	r.trackedFiles(ctx)
	return r.failure == nil
}

// reloadIndex returns the files that git has begun or ceased to track.
func (r *repository) reloadIndex(ctx context.Context) (files []string) {
	if !r.index.changed() {
		return nil
	}
	before := r.tracked
	r.index, r.tracked, r.failure = input{}, nil, nil
	after := r.trackedFiles(ctx)
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0] < after[0]:
			files, before = append(files, r.base+before[0]), before[1:]
		case len(before) == 0 || after[0] < before[0]:
			files, after = append(files, r.base+after[0]), after[1:]
		default:
			before, after = before[1:], after[1:]
		}
	}
	return files
}

// outdated reports whether the repository must be opened anew.
func (r *repository) outdated() bool {
	return slices.ContainsFunc(r.inputs, input.changed) || r.failure != nil && r.index.changed()
}
