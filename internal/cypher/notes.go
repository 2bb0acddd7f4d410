package cypher

import (
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/nearest"
)

const maxNotes = 10

// noteUnknown adds a note if name is not among the known ones. It is not an
// error: in Cypher an unknown label matches nothing and an unknown property is null.
func (c *compiler) noteUnknown(what, name string, known []string) {
	if len(c.notes) >= maxNotes || slices.Contains(known, name) {
		return
	}
	note := fmt.Sprintf("there is no %s %q", what, excerpt(name))
	best, likely := nearest.Name(name, known)
	if best != "" {
		note += "; the nearest is " + best
	}
	if best != "" && !likely {
		note += ", of " + strings.Join(known, ", ")
	}
	if !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

func (c *compiler) noteProperty(subject typeSet, key string) {
	switch subject {
	case typeNode:
		c.noteUnknown("node property", key, c.schema.NodeProperties)
	case typeEdge:
		c.noteUnknown("edge property", key, c.schema.EdgeProperties)
	}
}

// noteKind checks a label or an edge type.
func (c *compiler) noteKind(subject typeSet, name string) {
	what, kinds := "label", c.schema.Labels
	switch {
	case subject == typeEdge:
		what, kinds = "edge type", c.schema.EdgeTypes
	case subject != typeNode:
		kinds = slices.Concat(kinds, c.schema.EdgeTypes)
	}
	if slices.ContainsFunc(kinds, func(kind Kind) bool { return kind.Name == name }) {
		return
	}
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = kind.Name
	}
	c.noteUnknown(what, name, names)
}
