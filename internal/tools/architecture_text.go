package tools

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/analysis"
	"goshawk/internal/graph"
	"goshawk/internal/source"
)

// briefBytes leaves room under 3 KB for the line that names the project.
const briefBytes = 2750

func (r *architectureResult) Render(t *Text) {
	if r.brief {
		r.renderBrief(t)
		return
	}
	r.renderOverview(t)
	var lists []func()
	for _, s := range r.sections {
		lists = append(lists, func() {
			if s.page.Total == 0 {
				t.Linef("%s: none", Name(s.heading))
				return
			}
			t.Linef("%s", Name(s.heading))
			t.List(s.page, s.count, func(i int) { s.row(t, i) })
		})
	}
	t.Share(lists...)
}

// renderBrief drops rows until the answer fits, however long the project's paths and names are.
func (r *architectureResult) renderBrief(t *Text) {
	for rows := briefRows("packages"); ; rows-- {
		var trial Text
		if r.writeBrief(&trial, rows); len(trial.out) <= briefBytes || rows == 0 {
			r.writeBrief(t, rows)
			return
		}
	}
}

func (r *architectureResult) writeBrief(t *Text, packages int) {
	r.renderOverview(t)
	for _, s := range r.sections {
		shown := min(s.count, packages)
		if s.aspect != "packages" {
			shown = min(shown, (packages+1)/2)
		}
		switch {
		case s.aspect == "languages":
			main := slices.DeleteFunc(slices.Clone(r.Languages), func(l analysis.Language) bool {
				return l.Lines*100 < r.Languages[0].Lines || l.IsCode != r.Languages[0].IsCode
			})
			names := describeEach(main, func(l analysis.Language) string { return l.Language + " " + roughly(l.Lines) })
			t.Linef("%s %s", Name("lines by language"), joinSome(names, s.page.Total))
			continue
		case shown < s.page.Total:
			t.Linef("%s %s", Name(s.heading), Faint(fmt.Sprintf("%d of %d", shown, s.page.Total)))
		case shown > 0:
			t.Linef("%s", Name(s.heading))
		}
		for i := range shown {
			s.row(t, i)
		}
	}
	t.Linef("%s", Faint("more: "+t.Argument("path", "FOLDER")+", or "+
		t.Argument("aspects", "packages,entry_points,services,hotspots,dependencies,layers,boundaries,clusters,cycles,complexity,dead_code,file_tree")))
}

func (r *architectureResult) renderOverview(t *Text) {
	o := r.Overview
	if o == nil {
		return
	}
	t.Linef("%s: %d files, %s lines; its own code is %d files, %s lines", Name(o.Name), o.Files, roughly(o.Lines), o.CodeFiles, roughly(o.CodeLines))
	renderMembers(t, r.Members)
	if o.About != "" {
		t.Linef("%s %s", Name("readme"), o.About)
	}
	if len(o.Build) > 0 {
		t.Linef("%s %s", Name("build"), joinFirst(o.Build, 5))
	}
	if len(o.Aside) > 0 {
		t.Linef("%s %s", Name("other files"), strings.Join(describeEach(o.Aside, func(a analysis.Aside) string {
			return strings.TrimSuffix(fmt.Sprintf("%s %d (%s)", a.Role, a.Files, strings.Join(a.Where, " ")), " ()")
		}), ", "))
	}
}

func describeEach[T any](items []T, describe func(T) string) []string {
	described := make([]string, len(items))
	for i, item := range items {
		described[i] = describe(item)
	}
	return described
}

// joinSome joins the first of a total number of names, and counts the rest.
func joinSome(names []string, total int) string {
	if total > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), total-len(names))
	}
	return strings.Join(names, ", ")
}

func joinFirst(names []string, n int) string { return joinSome(names[:min(n, len(names))], len(names)) }

// joinShort joins as many names as fit on a line.
func joinShort(names []string) string {
	const lineBytes = 400
	size := 0
	if over := slices.IndexFunc(names, func(name string) bool { size += len(name) + 2; return size > lineBytes }); over > 0 {
		return joinSome(names[:over], len(names))
	}
	return strings.Join(names, ", ")
}

// roughly writes a count in a few characters.
func roughly(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return strconv.Itoa(n)
}

// after puts a separator before some names, if there are any.
func after(separator string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return separator + joinShort(names)
}

func writeLanguage(t *Text, l analysis.Language) {
	t.Linef("  %s: %d files, %d lines", l.Language, l.Files, l.Lines)
}

func writePackage(t *Text, p analysis.Package) {
	t.Linef("  %s %s%s%s", Place(p.Name), Faint(fmt.Sprintf("%d, %s", p.Files, roughly(p.Lines))), after(": ", p.KeySymbols), Faint(after(" → ", besides(p.Name, p.Uses))))
}

// besides shortens the names of packages that lie in the same folder as one, or very deep.
func besides(name string, others []string) []string {
	parent := source.Parent(strings.TrimSuffix(name, "/")) + "/"
	return describeEach(others, func(other string) string {
		if short := strings.TrimPrefix(other, parent); short != "*" && short != "" {
			other = short
		}
		if steps := strings.SplitAfter(strings.TrimSuffix(other, "/"), "/"); len(steps) > 4 {
			return steps[0] + "…/" + other[len(strings.Join(steps[:len(steps)-2], "")):]
		}
		return other
	})
}

func writeDependency(t *Text, d analysis.Dependency) {
	t.Linef("  %s %s %s", Place(d.From), Faint(map[string]string{"external": "requires", "internal": "uses"}[d.Kind]), joinShort(d.On))
}

func writeRow(t *Text, row graph.Row) { writeRowWith(t, row, "") }

func writeRowWith(t *Text, row graph.Row, detail string) {
	if detail != "" {
		detail = "  " + detail
	}
	name := nodeRow(row).symbol()
	if row.ParentClass != "" {
		name = Name(row.ParentClass + "." + row.Name) // the place already tells the namespace and the overload
	}
	t.Linef("  %s %s%s", nodeRow(row).place(), name, Faint(detail))
}

func writeEntryPoint(t *Text, e analysis.EntryPoint) {
	if e.Kind == "api" {
		writeRowWith(t, e.Row, fmt.Sprintf("API, used by %d test or example files", e.Clients))
	} else {
		writeRowWith(t, e.Row, "program")
	}
}

func writeHotspot(t *Text, h analysis.Hotspot) {
	writeRowWith(t, h.Row, fmt.Sprintf("fan-in %d, complexity %d", h.FanIn, h.Complexity))
}

func writeBoundary(t *Text, b analysis.Boundary) {
	t.Linef("  %s → %s %s%s", Place(b.From), Place(b.To), Faint(strconv.Itoa(b.Uses)), after(": ", b.Through))
}

func writeLayer(t *Text, l analysis.Layer) {
	t.Linef("  %d: %s", l.Level, joinShort(l.Packages))
	if len(l.Upward) > 0 {
		t.Linef("     %s", Faint("upward: "+joinShort(l.Upward)))
	}
}

func writeCluster(t *Text, c analysis.Cluster) {
	t.Linef("  %s %s in %s%s", Name(c.Name), Faint(fmt.Sprintf("(%d files, %s lines, cohesion %.2f)", c.Files, roughly(c.Lines), c.Cohesion)),
		Place(strings.Join(c.Folders, " ")), after(": ", c.KeySymbols))
}

func writeCycle(t *Text, c analysis.Cycle) {
	t.Linef("  %s %s", Faint(fmt.Sprintf("%s, %d in all:", c.Kind, c.Size)), strings.Join(c.Loop, " → "))
}

func writeClone(t *Text, c analysis.Clone) {
	t.Linef("  %s", Faint(fmt.Sprintf("%d functions, %d lines repeated, %.0f%% alike:", c.Size, c.RepeatedLines, 100*c.Similarity)))
	for _, member := range c.Members {
		t.Linef("    %s %s", nodeRow(member).place(), nodeRow(member).symbol())
	}
}

func writeTreeEntry(t *Text, e analysis.TreeEntry) {
	size := roughly(e.Lines) + " lines"
	if strings.HasSuffix(e.Path, "/") {
		size = fmt.Sprintf("%d files, %s", e.Files, size)
	}
	t.Linef("  %s %s", Place(e.Path), Faint(strings.TrimSuffix(size+", "+e.Role, ", ")))
}
