package tools

import (
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/analysis"
	"goshawk/internal/index"
	"goshawk/internal/infra"
)

// services returns those of a folder, and notes what could not be made out.
func (c *Call) services(s *index.Snapshot, folder string) analysis.List[*infra.Service] {
	const listed = 3
	found := infra.TopologyOf(s, folder)
	if found.Unknown > 0 {
		c.Notef("variables that hold an address which the files do not give (.env values are never read): %d; there may be more calls", found.Unknown)
	}
	if len(found.Broken) > 0 {
		places := describeEach(found.Broken[:min(listed, len(found.Broken))], func(b infra.Broken) string { return fmt.Sprintf("%s:%d", b.Path, b.Line) })
		c.Notef("YAML that could not be parsed, so its resources are missing: %s", joinSome(places, len(found.Broken)))
	}
	return analysis.WholeList(found.Services)
}

func writeService(t *Text, s *infra.Service) {
	details := []string{s.Folder, "", joinFirst(s.Defined, 1)}
	if s.Image != "" {
		details[1] = "image " + s.Image
	}
	t.Linef("  %s %s", Name(s.Name), strings.Join(slices.DeleteFunc(details, func(detail string) bool { return detail == "" }), ", "))
	for _, call := range s.Calls {
		e := call.Evidence[0]
		t.Linef("    → %s %s", call.To, Faint(fmt.Sprintf("(%s %s, %s:%d)", e.By, e.What, e.Path, e.Line)))
	}
	if len(s.StartsAfter) > 0 {
		t.Linef("    %s", Faint("starts after "+strings.Join(s.StartsAfter, ", ")))
	}
}
