package tools

import (
	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/terms"
)

type outlineRow struct {
	Symbol    string `json:"symbol"`
	Kind      string `json:"kind"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
}

// outline lists a file's declarations, leaving out the lesser ones if there are too many.
func (c *Call) outline(s *index.Snapshot, r *readResult) error {
	file, found := s.Find(r.Path)
	if r.Outline = nil; !found {
		return nil
	}
	outline := s.Outline(file)
	var all, major []outlineRow
	for id := range facts.DeclID(len(outline.Decls)) {
		if d := &outline.Decls[id]; d.Name != 0 && d.Kind != facts.Extension {
			all = append(all, outlineRow{terms.Clip(outline.Path(id), 200), d.Kind.Label(), int(d.StartLine), int(d.EndLine)})
			if d.Kind != facts.Field && d.Kind != facts.Variable && d.Kind != facts.Macro {
				major = append(major, all[len(all)-1])
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	r.Outline = all
	if len(major) > 0 && len(all) > maxReadLines/2 {
		r.Outline = major
	}
	const rowOverhead = 24
	room := maxReadCharacters
	for i, row := range r.Outline {
		if room -= len(row.Symbol) + rowOverhead; room < 0 || i == maxReadLines {
			r.Outline = r.Outline[:i]
			break
		}
	}
	c.Notef("%q has %d lines, so this is its outline; pass start and end for text", r.Path, r.TotalLines)
	if len(r.Outline) < len(all) {
		c.Notef("%d more declarations are left out: search_graph with file_pattern lists them all", len(all)-len(r.Outline))
	}
	c.noteFlaw(s.File(file))
	return nil
}
