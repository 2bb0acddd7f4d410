package source

import (
	"context"
	"fmt"
	"path"
	"slices"
)

const (
	gitIgnoreName = ".gitignore"
	ownIgnoreName = ".goshawkignore"
	maxRulesSize  = 4 << 20
)

// scope is what decides which entries of a folder belong to the project.
type scope struct {
	repo                    *repository // nil outside git
	gitRules, ownRules, set *rules      // from .gitignore files, .goshawkignore files and the settings
	// ignoredBy is the rule that ignores the folder as a whole, so that only tracked files belong.
	ignoredBy string
}

// shapesScope reports whether an entry of this name bears on the rest of its folder.
func shapesScope(name string) bool {
	return name == gitIgnoreName || name == ownIgnoreName || name == ".git" || marksDependencies(name)
}

// marksDependencies names the files by which virtual environments and build caches declare themselves.
func marksDependencies(name string) bool { return name == "pyvenv.cfg" || name == "CACHEDIR.TAG" }

// enter returns the scope inside a folder that has these entries, or why it is left out.
func (f *Folder) enter(ctx context.Context, s scope, folder string, entries []dirent) (inner scope, excluded string, err error) {
	var names []string
	for _, e := range entries {
		if shapesScope(e.name) {
			names = append(names, e.name)
		}
	}
	if folder != "" && slices.Contains(names, ".git") {
		found, ok := findGitFolders(f.absolute(folder))
		if found.isLinked() && s.repo != nil {
			return s, "it is another git worktree; open it as a project of its own", nil
		}
		if ok {
			s.repo = f.repository(ctx, found, folder)
			s.gitRules, s.ignoredBy = s.repo.rules, ""
		}
	}
	if s.repo != nil && s.repo.unusable != nil {
		return s, "", s.repo.unusable
	}
	if slices.Contains(names, gitIgnoreName) {
		above, foldCase := "", false
		if s.repo != nil {
			above, foldCase = s.repo.above, s.repo.foldCase
		}
		if s.gitRules, err = f.withRules(s.gitRules, folder+gitIgnoreName, above+folder, foldCase); err != nil {
			return s, "", err
		}
	}
	if folder != "" && slices.ContainsFunc(names, marksDependencies) && s.lacksGit(ctx) && !s.wanted(folder[:len(folder)-1]) {
		return s, "it is a virtual environment or build cache" + includeRemedy, nil
	}
	if slices.Contains(names, ownIgnoreName) {
		s.ownRules, err = f.withRules(s.ownRules, folder+ownIgnoreName, folder, false)
	}
	return s, "", err
}

const includeRemedy = "; to include it, name it after a ! in " + ownIgnoreName

// withRules returns some rules overridden by those in a file, which are for the paths under a folder.
func (f *Folder) withRules(below *rules, file, folder string, foldCase bool) (*rules, error) {
	data, _, skip, err := f.readBytes(file, nil, maxRulesSize)
	if isExhaustion(err) {
		return nil, err
	}
	// Git follows no link to a .gitignore, and a folder of that name holds no rules.
	if skip != NotSkipped && skip != NotRegular && (skip != Symlink || path.Base(file) == ownIgnoreName) {
		return nil, unusableRules(file, skip)
	}
	return below.with(string(f.decoder.text("", data).Bytes), folder, file, foldCase), nil
}

// unusableRules is why a folder is not listed: without its rules, ignored files would be.
func unusableRules(file string, skip Skip) error {
	what := skip.String()
	if skip == TooLarge {
		what = fmt.Sprintf("larger than %d MB", maxRulesSize>>20)
	}
	return fmt.Errorf("its ignore file %s is %s, so what to leave out is not known; mend or remove that file", file, what)
}

func (s *scope) lacksGit(ctx context.Context) bool { return s.repo == nil || !s.repo.works(ctx) }

// wanted reports whether the user has asked for a folder that is left out by default.
func (s *scope) wanted(folder string) bool {
	return s.set.match(folder, true).Negate || s.ownRules.match(folder, true).Negate
}

// judge returns why an entry is left out, or "". For a folder that belongs
// only because git tracks something in it, it also returns the rule that ignores it.
func (s *scope) judge(ctx context.Context, file, name string, isFolder bool) (excluded, ignoredBy string) {
	if isVersionControl(name) && (s.repo == nil || name == ".git" || !s.repo.tracks(ctx, file, isFolder)) {
		return "it is version control's own data", ""
	}
	for _, own := range [...]*rules{s.set, s.ownRules} {
		if rule := own.match(file, isFolder); rule.Ignored {
			return "it matches " + describeRule(rule), ""
		}
	}
	ignoredBy = s.ignoredBy
	if ignoredBy == "" && s.gitRules != nil {
		inRepo := file
		if s.repo != nil {
			inRepo = s.repo.above + file
		}
		if rule := s.gitRules.match(inRepo, isFolder); rule.Ignored {
			ignoredBy = describeRule(rule)
		}
	}
	if ignoredBy != "" && (s.repo == nil || !s.repo.tracks(ctx, file, isFolder)) {
		return "it is untracked and ignored by " + ignoredBy, ""
	}
	if isFolder && isDependencyFolder(name) && s.lacksGit(ctx) && !s.wanted(file) {
		return "it is a dependency folder" + includeRemedy, ""
	}
	return "", ignoredBy
}
