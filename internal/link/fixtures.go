package link

import (
	"slices"
	"strings"
)

// Tests keep whole projects as data, often under the names of real libraries.
// Their manifests must not draw the imports of the code around them.

// fixtureFolder returns the innermost folder of test data that holds a file, with a closing slash, or "".
func fixtureFolder(file string) string {
	for folder := folderOf(file); folder != ""; folder = folderOf(folder) {
		switch folder[strings.LastIndexByte(folder, '/')+1:] {
		case "fixtures", "__fixtures__", "testdata":
			return folder + "/"
		}
	}
	return ""
}

// inSightOf returns the manifests that code in a folder may mean: all but those among others' fixtures.
func (r *resolver) inSightOf(folder string, manifests []FileID) []FileID {
	return slices.DeleteFunc(slices.Clone(manifests), func(file FileID) bool {
		return !strings.HasPrefix(folder+"/", fixtureFolder(r.path(file)))
	})
}
