package tools

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"goshawk/internal/project"
	"goshawk/internal/source"
)

// place finds what a path argument names in the workspace, as last listed. Paths are relative to
// the root; on the command line, where the shell completes them, also to the working folder.
func (c *Call) place(given string) (string, source.Explanation, error) {
	why := source.Explanation{Standing: source.Missing}
	open, err := c.Workspace()
	if err != nil {
		return "", why, err
	}
	path, err := open.CleanPath(given)
	if err == nil {
		why = open.Explain(path)
	}
	scope := c.host.Scope
	if scope.Access == project.AnyFolder && !filepath.IsAbs(given) && (why.Standing == source.Missing || saysHere(given)) {
		if near, err := open.CleanPath(filepath.Join(scope.WorkDir, given)); err == nil {
			if why := open.Explain(near); why.Standing != source.Missing {
				return near, why, nil
			}
		}
	}
	if err == nil && why.Standing == source.Missing {
		member, own := open.Holder(path)
		if listed, found := member.Folder().Respell(own); found {
			return member.Path(listed), open.Explain(member.Path(listed)), nil
		}
	}
	return path, why, err
}

// liesIn reports whether a path is a place or lies below it. The root is "".
func liesIn(path, place string) bool {
	rest, begins := strings.CutPrefix(path, place)
	return begins && (place == "" || rest == "" || rest[0] == '/')
}

func saysHere(given string) bool {
	return given == "." || strings.HasPrefix(filepath.ToSlash(given), "./")
}

// cutLines splits a place as tools and sites write it: "path:START-END", "path:LINE",
// "path:LINE:COLUMN" or "path#LSTART-LEND".
func cutLines(place string) (path string, start, end int, ok bool) {
	parts := placeWithLines().FindStringSubmatch(place)
	if parts == nil {
		return "", 0, 0, false
	}
	start, _ = strconv.Atoi(parts[2])
	end, _ = strconv.Atoi(cmp.Or(parts[3], parts[2]))
	return parts[1], start, end, end > 0
}

var placeWithLines = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?:?$`)
})

// linkTarget names where a symbolic link leads, if that is inside the root.
func linkTarget(root, path string, skip source.Skip) (target string, found bool) {
	if skip != source.Symlink {
		return "", false
	}
	target, err := filepath.EvalSymlinks(filepath.Join(root, path))
	if err == nil {
		target, err = source.CleanPath(root, target)
	}
	return target, err == nil && target != ""
}
