package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"goshawk/internal/nearest"
)

// Standing is whether a path belongs to the project.
type Standing uint8

// The standings of a path.
const (
	Included Standing = iota // a file or folder of the project; a file may still be skipped
	Excluded
	Missing
)

// Explanation says why a path is, or is not, in the listing.
type Explanation struct {
	Standing Standing
	IsFolder bool
	// Reason is a sentence that names the path and the rule. It is empty for an included path.
	Reason string
}

// Explain takes a path as CleanPath gives it, and judges it by the rules of the latest List.
func (f *Folder) Explain(file string) Explanation {
	if file == "" {
		return Explanation{IsFolder: true}
	}
	if !isInside(file) {
		return Explanation{Standing: Excluded, Reason: fmt.Sprintf("%s is %v", file, ErrOutside)}
	}
	ctx := context.Background()
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.ensureListed(ctx); err != nil {
		return Explanation{Standing: Missing, Reason: err.Error()}
	}
	n, name := f.top.descend(file + "/")
	step := n.path + name
	excluded := func(at, why string) Explanation {
		if at = strings.TrimSuffix(at, "/"); at == file {
			return Explanation{Standing: Excluded, Reason: fmt.Sprintf("%s is excluded: %s", file, why)}
		}
		return Explanation{Standing: Excluded, Reason: fmt.Sprintf("%s is excluded with %s/: %s", file, at, why)}
	}
	switch {
	case n.excluded != "":
		return excluded(n.path, n.excluded)
	case n.failure != nil:
		return excluded(n.path, "it cannot be read: "+cause(n.failure).Error())
	case name == "":
		return Explanation{IsFolder: true}
	}
	info, err := f.lstat(step)
	if err == nil && info.kind == linkKind && step != file {
		return excluded(step, "it is "+Symlink.String())
	}
	if _, err := f.lstat(file); err != nil && !errors.Is(err, fs.ErrPermission) {
		return Explanation{Standing: Missing, Reason: file + " does not exist" + cmp.Or(f.suggestDeeper(file), n.suggest(name, file[len(step):]))}
	}
	if why, _ := n.scope.judge(ctx, step, name, info.kind == folderKind); why != "" {
		return excluded(step, why)
	}
	if _, listed := n.findFile(file); !listed {
		return Explanation{Standing: Missing, Reason: file + " was not there when the project was last listed"}
	}
	return Explanation{}
}

// suggest offers the entry of n that a mistyped name is closest to, followed by the rest of the path.
func (n *node) suggest(name, rest string) string {
	var names []string
	for _, inner := range n.folders {
		names = append(names, path.Base(inner.path))
	}
	for i := 0; i < len(n.files) && rest == ""; i++ {
		names = append(names, path.Base(n.files[i].Path))
	}
	if best, likely := nearest.Name(name, names); likely && best != name {
		return "; did you mean " + n.path + best + rest + "?"
	}
	return ""
}

// suggestDeeper offers the files whose paths end in one that was given without its first folders.
func (f *Folder) suggestDeeper(file string) string {
	const named = 3
	var found []string
	for i, tail := 0, "/"+file; f.listing != nil && i < len(f.listing.Entries); i++ {
		if whole := f.listing.Entries[i].Path; strings.HasSuffix(whole, tail) {
			found = append(found, whole)
		}
	}
	if len(found) == 0 {
		return ""
	}
	if len(found) > named {
		found = append(found[:named], fmt.Sprintf("one of %d more", len(found)-named))
	}
	return "; did you mean " + strings.Join(found, " or ") + "?"
}
