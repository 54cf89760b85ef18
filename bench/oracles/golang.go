// The oracle for Go. index.ts describes its output.
package main

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
)

type declaration struct {
	Name       string     `json:"name"`
	Kind       string     `json:"kind"`
	Parents    []string   `json:"parents"`
	StartLine  int        `json:"startLine"`
	EndLine    int        `json:"endLine"`
	Public     bool       `json:"public"`
	Signatures [][]string `json:"signatures"`
}

func parameters(function *ast.FuncDecl) []string {
	names := []string{}
	for _, field := range function.Type.Params.List {
		for _, name := range field.Names {
			if name.Name != "_" {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func answer(path string) []declaration {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	// Lines of the file itself, whatever its //line directives say.
	line := func(pos token.Pos) int { return files.PositionFor(pos, false).Line }
	found := []declaration{}
	add := func(node ast.Node, name *ast.Ident, kind string, signatures ...[]string) {
		if name.Name != "_" {
			found = append(found, declaration{
				name.Name, kind, []string{}, line(node.Pos()), line(node.End()), name.IsExported(),
				append([][]string{}, signatures...),
			})
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			kind := "function"
			if decl.Recv != nil {
				kind = "method"
			}
			add(decl, decl.Name, kind, parameters(decl))
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				var node ast.Node = spec
				if !decl.Lparen.IsValid() {
					node = decl
				}
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(node, spec.Name, "type")
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						add(node, name, decl.Tok.String())
					}
				}
			}
		}
	}
	return found
}

func main() {
	flag.Parse()
	out := json.NewEncoder(os.Stdout)
	for _, path := range flag.Args() {
		if err := out.Encode(answer(path)); err != nil {
			log.Fatal(err)
		}
	}
}
