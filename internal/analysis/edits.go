package analysis

import (
	"context"
	"path"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/overlay"
	"goshawk/internal/source"
)

func editsOf(ctx context.Context, g *graph.Graph, changes []source.Change) ([]edit, error) {
	const filesPerWorker = 16
	found := make([][]edit, len(changes))
	task := overlay.Begin(g.Snapshot, "comparing declarations", len(changes))
	defer task.End()
	err := index.Parallel(ctx, index.Workers(len(changes), filesPerWorker), len(changes), func(jobs func(func(int) bool)) error {
		var reader lang.Reader
		defer reader.Close()
		for i := range jobs {
			found[i] = editsIn(g, &reader, changes[i])
			task.Advance()
		}
		return nil
	})
	return joinMoves(slices.Concat(found...)), err
}

func editsIn(g *graph.Graph, reader *lang.Reader, c source.Change) []edit {
	language := lang.Detector{}.Detect(c.Path, c.Old)
	file, indexed := g.Find(c.Path)
	if indexed {
		language = g.Language(file)
	}
	if c.Opaque || language.Category != lang.Code || !indexed && c.Kind != source.Deleted {
		return nil
	}
	var after []version
	if indexed {
		after = versionsOf(reader, language, c.Path, g.Text(file))
	}
	before := versionsOf(reader, language, c.OldPath, c.Old)
	edits := compareVersions(before, after)
	if c.Kind == source.Renamed && len(before) > 0 {
		// What did not change in a renamed file has still moved, and its users may not have followed.
		edited := map[facts.DeclID]bool{}
		for _, e := range edits {
			edited[e.decl] = edited[e.decl] || e.change != removed
		}
		for i, now := range after {
			if !edited[now.decl] && now.parent == 0 && (i > 0 || len(after) == 1) {
				was := now
				was.FilePath = c.OldPath
				edits = append(edits, edit{now, moved, &was})
			}
		}
	}
	for i := range edits {
		if e := &edits[i]; e.decl == 0 {
			e.Name, e.QualifiedName = path.Base(e.FilePath), e.FilePath
		}
	}
	return edits
}

// edit is a declaration that differs between two texts. It is described as it is now, or if removed as it was.
type edit struct {
	version
	change string
	// was is the earlier version of one that was moved.
	was *version
}

// compareVersions pairs the declarations of a file's two texts. Comparing each one's own
// text, not lines, means that no hunk can slide onto a neighbour.
func compareVersions(before, after []version) (edits []edit) {
	partner := pairVersions(before, after)
	gone, fresh := map[facts.DeclID]bool{}, map[facts.DeclID]bool{}
	kept := make([]bool, len(before))
	for i, now := range after {
		var change string
		if partner[i] < 0 {
			change, fresh[now.decl] = added, now.decl != 0
		} else {
			change, kept[partner[i]] = difference(&before[partner[i]], &now), true
		}
		// The fields of a new type are no news.
		if change != "" && (now.kind != facts.Field || !fresh[now.parent]) {
			edits = append(edits, edit{version: now, change: change})
		}
	}
	for i, old := range before {
		if gone[old.decl] = !kept[i] && old.decl != 0; !kept[i] && (old.kind != facts.Field || !gone[old.parent]) {
			edits = append(edits, edit{version: old, change: removed})
		}
	}
	// The file itself counts if its top-level code changed, or if nothing else did.
	if len(edits) > 1 {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return e.decl == 0 && e.change != modified })
	}
	return edits
}

// pairVersions returns, for each later version, the number of the earlier one, or -1.
// Overloads and twins are paired by the surest sign first.
func pairVersions(before, after []version) []int {
	type identity struct {
		title string
		sign  uint64
	}
	partner, taken := slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))
	for _, identify := range []func(*version) identity{
		func(v *version) identity { return identity{v.Title, v.whole} },
		func(v *version) identity { return identity{v.Title, uint64(v.key)} },
		func(v *version) identity { return identity{title: v.Title} },
	} {
		waiting := map[identity][]int{}
		for i := range before {
			if id := identify(&before[i]); !taken[i] {
				waiting[id] = append(waiting[id], i)
			}
		}
		for i := range after {
			if id := identify(&after[i]); partner[i] < 0 && len(waiting[id]) > 0 {
				partner[i], waiting[id] = waiting[id][0], waiting[id][1:]
				taken[partner[i]] = true
			}
		}
	}
	return partner
}

func difference(old, now *version) string {
	switch {
	case old.code != now.code && old.head != now.head:
		return signature
	case old.code != now.code:
		return modified
	case old.whole == now.whole:
		return ""
	case now.decl == 0:
		return topLevel
	}
	return comments
}

// joinMoves makes one edit of a declaration that left one file and appears unchanged in another.
func joinMoves(edits []edit) []edit {
	type identity struct {
		title string
		code  uint64
	}
	left := map[identity]*edit{}
	for i := range edits {
		if e := &edits[i]; e.change == removed && e.decl != 0 {
			left[identity{e.Title, e.code}] = e
		}
	}
	for i := range edits {
		if e, old := &edits[i], left[identity{edits[i].Title, edits[i].code}]; e.change == added && old != nil && old.change == removed {
			was := old.version
			e.change, e.was, old.change = moved, &was, ""
		}
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return e.change == "" })
}
