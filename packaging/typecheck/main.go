// Typecheck checks the program's Go for every released platform in seconds, as it compiles no C.
// What comes from package C is taken on trust. Run it from the module's root.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func main() {
	status := 0
	for _, platform := range [][2]string{{"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"}} {
		if err := check(platform[0], platform[1]); err != nil {
			fmt.Fprintf(os.Stderr, "%s/%s:\n%v\n", platform[0], platform[1], err)
			status = 1
		} else {
			fmt.Printf("%s/%s ok\n", platform[0], platform[1])
		}
	}
	os.Exit(status)
}

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	Module            struct{ Main bool }
}

type importer func(path string) *types.Package

func (find importer) Import(path string) (*types.Package, error) { return find(path), nil }

func check(goos, goarch string) error {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,Module", "./cmd/goshawk")
	list.Env, list.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=1"), os.Stderr
	out, err := list.Output()
	if err != nil {
		return err
	}
	var faults []error
	positions, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		var p listed
		if err := packages.Decode(&p); err != nil {
			return err
		}
		files, err := p.parse(positions)
		if err != nil {
			return err
		}
		config := types.Config{
			FakeImportC: true, IgnoreFuncBodies: !p.Module.Main, Sizes: types.SizesFor("gc", goarch),
			Importer: importer(func(path string) *types.Package {
				if vendored, ok := p.ImportMap[path]; ok {
					path = vendored
				}
				return checked[path]
			}),
			Error: func(err error) {
				if p.Module.Main {
					faults = append(faults, err)
				}
			},
		}
		if checked[p.ImportPath] == nil {
			checked[p.ImportPath], _ = config.Check(p.ImportPath, positions, files, nil)
		}
	}
	return errors.Join(faults...)
}

func (p listed) parse(positions *token.FileSet) (files []*ast.File, err error) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
