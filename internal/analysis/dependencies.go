package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"goshawk/internal/manifest"
)

// Dependency says what a manifest requires from outside, or which other parts a part uses.
type Dependency struct {
	// Kind is "external" or "internal".
	Kind string   `json:"kind"`
	From string   `json:"from"`
	On   []string `json:"on"`
}

// Dependencies lists the manifests and the parts that depend on anything. Manifests near the top come first.
func (s *Survey) Dependencies() List[Dependency] {
	const leadingManifests = 5
	var external, internal []Dependency
	for file := s.begin; file < s.end; file++ {
		name := s.g.Path(file)
		if format := manifest.For(path.Base(name)); format != nil && s.roles[file] == 0 {
			if names := format.Requires(s.g.Text(file)); len(names) > 0 {
				external = append(external, Dependency{"external", name, names})
			}
		}
	}
	slices.SortStableFunc(external, func(a, b Dependency) int { return cmp.Compare(strings.Count(a.From, "/"), strings.Count(b.From, "/")) })
	all := s.parts()
	for _, p := range all.parts {
		if len(p.uses) > 0 {
			internal = append(internal, Dependency{"internal", p.name, all.names(p.uses)})
		}
	}
	leading := len(first(external, leadingManifests))
	return WholeList(slices.Concat(external[:leading], internal, external[leading:]))
}
