// The oracle for Go: go/types on each package of the module in the working folder, with its tests.
// It reads the paths as JSON, and prints one Answer a line.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"strings"
	"unicode/utf16"
)

type Position struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

type Reference struct {
	Position
	IsCall bool `json:"isCall"`
}

type Answer struct {
	Position
	Name       string      `json:"name"`
	HasCallers bool        `json:"hasCallers"`
	References []Reference `json:"references"`
}

var (
	fset    = token.NewFileSet()
	library = importer.Default()
	files   = map[string]*ast.File{}
	callees = map[*ast.Ident]bool{}
	module  string
)

// A platform checks each package once, so that its types can be compared across packages.
type platform struct {
	context  build.Context
	info     *types.Info
	packages map[string]*types.Package
}

func (p *platform) Import(importPath string) (*types.Package, error) {
	if importPath != module && !strings.HasPrefix(importPath, module+"/") {
		return library.Import(importPath)
	}
	return p.check(path.Join(".", importPath[len(module):]), false), nil
}

func (p *platform) check(folder string, isExternalTest bool) *types.Package {
	key := path.Join(module, folder)
	if isExternalTest {
		key += "_test"
	}
	if p.packages[key] == nil {
		var members []*ast.File
		for name, file := range files {
			isBuilt, _ := p.context.MatchFile(folder, path.Base(name))
			if isBuilt && path.Dir(name) == folder && strings.HasSuffix(file.Name.Name, "_test") == isExternalTest {
				members = append(members, file)
			}
		}
		config := types.Config{Importer: p, Error: func(error) {}}
		p.packages[key], _ = config.Check(key, fset, members, p.info)
	}
	return p.packages[key]
}

func positionOf(pos token.Pos) Position {
	at := fset.Position(pos)
	text, _ := os.ReadFile(at.Filename)
	before := string(text[at.Offset-at.Column+1 : at.Offset])
	return Position{at.Filename, at.Line, len(utf16.Encode([]rune(before))) + 1}
}

func receiverOf(object types.Object) types.Type {
	if function, ok := object.(*types.Func); ok {
		if receiver := function.Type().(*types.Signature).Recv(); receiver != nil {
			return receiver.Type()
		}
	}
	return nil
}

// Whether a use of `used` is one of `declared`, or of an interface's method that it implements.
func reaches(used, declared types.Object) bool {
	if used.Name() != declared.Name() || used.Pos() == declared.Pos() {
		return used.Pos() == declared.Pos()
	}
	through, own := receiverOf(used), receiverOf(declared)
	if through == nil || own == nil || !types.IsInterface(through) || types.IsInterface(own) {
		return false
	}
	wanted := through.Underlying().(*types.Interface)
	return types.Implements(own, wanted) || types.Implements(types.NewPointer(own), wanted)
}

func main() {
	var paths []string
	if err := json.NewDecoder(os.Stdin).Decode(&paths); err != nil {
		panic(err)
	}
	manifest, _ := os.ReadFile("go.mod")
	module = string(regexp.MustCompile(`module\s+(\S+)`).FindSubmatch(manifest)[1])
	for _, name := range paths {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		files[name], _ = parser.ParseFile(fset, name, nil, 0)
		ast.Inspect(files[name], func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				switch callee := call.Fun.(type) {
				case *ast.Ident:
					callees[callee] = true
				case *ast.SelectorExpr:
					callees[callee.Sel] = true
				}
			}
			return true
		})
	}

	// By qualified name, so that a declaration and its version for another platform are one symbol.
	answers := map[string]*Answer{}
	for _, target := range [][2]string{{"linux", "amd64"}, {"js", "wasm"}} {
		info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
		p := &platform{build.Default, info, map[string]*types.Package{}}
		p.context.GOOS, p.context.GOARCH = target[0], target[1]
		for name := range files {
			p.check(path.Dir(name), false)
			p.check(path.Dir(name), true)
		}
		for name, declared := range info.Defs {
			if declared == nil || strings.HasSuffix(fset.Position(name.Pos()).Filename, "_test.go") {
				continue
			}
			key := declared.Pkg().Path() + "." + name.Name
			if function, ok := declared.(*types.Func); ok {
				key = function.FullName()
			} else if declared.Parent() != declared.Pkg().Scope() {
				continue
			}
			if answers[key] == nil {
				_, isType := declared.(*types.TypeName)
				answers[key] = &Answer{positionOf(name.Pos()), name.Name, !isType, []Reference{}}
			}
			for use, used := range info.Uses {
				if reaches(used, declared) {
					answers[key].References = append(answers[key].References, Reference{positionOf(use.Pos()), callees[use]})
				}
			}
		}
	}
	for _, answer := range answers {
		json.NewEncoder(os.Stdout).Encode(answer)
	}
}
