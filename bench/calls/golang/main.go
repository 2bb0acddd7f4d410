// Golang prints the calls that go/types finds in a folder and its tests, in the format of calls/score.
//
//	go run ./calls/golang FOLDER
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

type site struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Name    string `json:"name,omitempty"`
	ToFile  string `json:"to_file,omitempty"`
	ToLine  int    `json:"to_line,omitempty"`
	Unknown bool   `json:"unknown,omitempty"`
}

type oracle struct {
	root  string
	files *token.FileSet
	out   *json.Encoder
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: golang FOLDER")
	}
	root, err := filepath.Abs(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	out := bufio.NewWriter(os.Stdout)
	o := oracle{root: root, files: token.NewFileSet(), out: json.NewEncoder(out)}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: root, Fset: o.files, Tests: true}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			o.file(pkg.TypesInfo, file)
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// locate returns a position's path from the root, or "" if it lies outside.
func (o oracle) locate(pos token.Pos) (string, int) {
	// Line directives count only in the copies that cgo makes outside the root.
	for _, followDirectives := range [...]bool{false, true} {
		position := o.files.PositionFor(pos, followDirectives)
		if path, err := filepath.Rel(o.root, position.Filename); err == nil && filepath.IsLocal(path) {
			return filepath.ToSlash(path), position.Line
		}
	}
	return "", 0
}

func (o oracle) print(s site) {
	if err := o.out.Encode(s); err != nil {
		log.Fatal(err)
	}
}

func (o oracle) file(info *types.Info, file *ast.File) {
	path, _ := o.locate(file.Package)
	if path == "" {
		return
	}
	o.print(site{File: path})
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		if name := calleeName(call.Fun); name != nil {
			s := site{Name: name.Name, Unknown: info.Uses[name] == nil}
			s.File, s.Line = o.locate(name.Pos())
			if callee, ok := typeutil.Callee(info, call).(*types.Func); ok {
				s.ToFile, s.ToLine = o.locate(callee.Pos())
			}
			o.print(s)
		}
	}
}

func calleeName(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return calleeName(fun.X)
	case *ast.IndexListExpr:
		return calleeName(fun.X)
	}
	return nil
}
