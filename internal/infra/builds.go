package infra

import (
	"path"
	"slices"
	"strings"

	"goshawk/internal/source"
)

// builds finds the Dockerfile, and the folder of code, that a service is made from.
type builds struct {
	*model
	// recipes has the Dockerfiles by the name that their folders, or their own names, give them.
	recipes map[string][]*placed
}

func (m *model) builds() *builds {
	b := &builds{model: m, recipes: map[string][]*placed{}}
	for _, p := range m.all {
		if p.tool == docker {
			name := squeezed(m.recipeName(p))
			b.recipes[name] = append(b.recipes[name], p)
		}
	}
	return b
}

// isAside reports whether a file is a test's, an example's or a dependency's.
func isAside(file string) bool {
	return source.RoleOf(file).Has(source.Test | source.Example | source.Vendored)
}

// squeezed makes one name of "product-catalog", "ProductCatalog" and PRODUCT_CATALOG.
func squeezed(name string) string { return strings.Join(words(name), "") }

// codeFolder returns the folder that a Dockerfile is for, which may keep it in a folder for deployment.
func codeFolder(recipe *placed) string {
	folder := source.Parent(recipe.path)
	if !slices.Contains([]string{"src", "docker", ".docker", "build", "deploy"}, path.Base(folder)) {
		return folder
	}
	for folder = source.Parent(folder); slices.Contains([]string{"build", "deploy", "deployment", "deployments", "ops", "infra"}, path.Base(folder)); {
		folder = source.Parent(folder)
	}
	return folder
}

func (m *model) recipeName(recipe *placed) string {
	return path.Base(path.Join(m.Root(), codeFolder(recipe)))
}

// of returns what a service's file says it is built from, or else the one folder with a
// Dockerfile that is named like its image. The recipe is nil if there is neither.
func (b *builds) of(p *placed) (recipe *placed, folder string) {
	var name string
	switch {
	case !p.runs:
		return nil, ""
	case p.context != "" && !strings.Contains(p.context+p.dockerfile, "\x00"):
		context := b.beside(p.path, p.context)
		found := b.at(b.beside(p.path, p.context, p.dockerfile))
		if len(found) == 0 {
			return nil, ""
		}
		if own := codeFolder(found[0]); len(own) > len(context) {
			return found[0], own
		}
		return found[0], context
	case p.context != "": // it is built here, from a path that a variable holds
		name = p.name
	case len(p.images) > 0 && p.tool != compose || len(p.images) > 0 && strings.Contains(p.images[0].name, "/"):
		name = imageName(p.images[0].name)
	}
	candidates := nearest(p, b.recipes[squeezed(name)])
	if len(candidates) == 0 || slices.ContainsFunc(candidates, func(c *placed) bool { return codeFolder(c) != codeFolder(candidates[0]) }) {
		return nil, ""
	}
	return candidates[0], codeFolder(candidates[0])
}
