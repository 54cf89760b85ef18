// Compiled with typecheck.go, this prints what each file declares and what its names mean. See facts.ts.
package main

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"sort"
	"strings"
)

type record = map[string]any

func init() {
	prepare = func(p *listed) {
		if p.Wanted {
			p.info = &types.Info{
				Types:     map[ast.Expr]types.TypeAndValue{},
				Defs:      map[*ast.Ident]types.Object{},
				Uses:      map[*ast.Ident]types.Object{},
				Implicits: map[ast.Node]types.Object{},
				Scopes:    map[ast.Node]*types.Scope{},
			}
		}
	}
	answer = func() any {
		files := []record{}
		// A broken tree has positions outside its file.
		for _, problem := range problems {
			if strings.Contains(problem, ": syntax error: ") {
				return record{"files": files, "problems": problems}
			}
		}
		for _, p := range request.Packages {
			if p.Wanted {
				bodies := functionsOf(p)
				for _, file := range p.files {
					if file.Package.IsValid() {
						files = append(files, describe(p, file, bodies))
					}
				}
			}
		}
		return record{"files": files, "problems": problems}
	}
}

var offsets = map[*token.File][]int32{}

// at counts as JavaScript does: in UTF-16 units, from after the BOM.
func at(pos token.Pos) int32 {
	file := fileSet.File(pos)
	if offsets[file] == nil {
		source, ok := request.Overlay[file.Name()]
		if !ok {
			source = file.Name()
		}
		text, err := os.ReadFile(source)
		must(err)
		table := make([]int32, len(text)+1)
		if bytes.HasPrefix(text, []byte("\uFEFF")) {
			table[0] = -1
		}
		for i, b := range text {
			table[i+1] = table[i]
			if b >= 0xF0 {
				table[i+1] += 2
			} else if b&0xC0 != 0x80 {
				table[i+1]++
			}
		}
		offsets[file] = table
	}
	return offsets[file][file.Offset(pos)]
}

func span(doc *ast.CommentGroup, node ast.Node) record {
	start := node.Pos()
	if doc != nil {
		start = doc.Pos()
	}
	return record{"start": at(start), "code": at(node.Pos()), "end": at(node.End())}
}

func isGlobal(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

func receiverOf(p *listed, function *ast.FuncDecl) string {
	name := ""
	ast.Inspect(function.Recv.List[0].Type, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok && name == "" {
			name = id.Name
			// The receiver may be written with an alias.
			if method, ok := p.info.Defs[function.Name].(*types.Func); ok {
				name = ownerOf(p, method, name)
			}
		}
		return name == ""
	})
	return name
}

func ownerOf(p *listed, method *types.Func, written string) string {
	if alias, ok := p.checked.Scope().Lookup(written).(*types.TypeName); !ok || !alias.IsAlias() {
		return written
	}
	for _, name := range p.checked.Scope().Names() {
		object, isType := p.checked.Scope().Lookup(name).(*types.TypeName)
		if isType && !object.IsAlias() {
			if found, path, _ := types.LookupFieldOrMethod(object.Type(), true, p.checked, method.Name()); found == method && len(path) == 1 {
				return name
			}
		}
	}
	return written
}

func declarations(p *listed, file *ast.File, bodies functions) []record {
	all := []record{}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			each := span(d.Doc, d)
			each["keyword"], each["names"], each["lacksBody"] = "func", []string{d.Name.Name}, d.Body == nil
			if d.Recv != nil && len(d.Recv.List) > 0 {
				each["receiver"] = receiverOf(p, d)
			}
			all = append(all, each)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				each, names := span(d.Doc, d), []string{}
				switch s := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, s.Name.Name)
					if d.Lparen.IsValid() {
						each = span(s.Doc, s)
					}
				case *ast.ValueSpec:
					for _, name := range s.Names {
						names = append(names, name.Name)
					}
					if d.Lparen.IsValid() {
						each = span(s.Doc, s)
					}
					each["repeats"] = d.Tok == token.CONST && len(s.Values) == 0
					if d.Tok == token.VAR {
						each["needs"], each["hasEffects"] = initialiser(p, bodies, s.Values)
					}
				default:
					continue
				}
				if d.Lparen.IsValid() {
					each["group"] = span(d.Doc, d)
				}
				each["keyword"], each["names"] = d.Tok.String(), names
				all = append(all, each)
			}
		}
	}
	return all
}

func locals(scope *types.Scope, found []record) []record {
	for i := 0; i < scope.NumChildren(); i++ {
		inner := scope.Child(i)
		for _, name := range inner.Names() {
			// A name is in scope only from the end of its declaration.
			start := inner.Pos() + token.Pos(sort.Search(int(inner.End()-inner.Pos()), func(n int) bool {
				holder, _ := inner.LookupParent(name, inner.Pos()+token.Pos(n))
				return holder == inner
			}))
			if start.IsValid() {
				found = append(found, record{"name": name, "start": at(start), "end": at(inner.End())})
			}
		}
		found = locals(inner, found)
	}
	return found
}

func describe(p *listed, file *ast.File, bodies functions) record {
	imports, uses, builtins, members, methods := []record{}, []record{}, []record{}, []record{}, []record{}
	member := func(pos token.Pos, object types.Object) {
		if !object.Exported() && object.Pkg() == p.checked && object.Pos().IsValid() {
			home := fileSet.File(object.Pos()).Name()
			members = append(members, record{"name": object.Name(), "start": at(pos), "home": home, "offset": at(object.Pos())})
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ImportSpec:
			object := p.info.Implicits[n]
			if n.Name != nil {
				object = p.info.Defs[n.Name]
			}
			if name, ok := object.(*types.PkgName); ok {
				path := n.Path.Value[1 : len(n.Path.Value)-1]
				imports = append(imports, record{"name": name.Name(), "path": path, "isAliased": n.Name != nil, "start": at(n.Pos())})
			}
			return false
		case *ast.SelectorExpr:
			if id, ok := n.X.(*ast.Ident); ok {
				if name, ok := p.info.Uses[id].(*types.PkgName); ok {
					uses = append(uses, record{"name": n.Sel.Name, "from": name.Imported().Path(), "qualifier": id.Name, "start": at(n.Pos()), "end": at(n.Sel.Pos())})
					return false
				}
			}
		case *ast.CompositeLit:
			if kind := p.info.TypeOf(n); kind != nil && len(n.Elts) > 0 {
				if pointer, ok := kind.Underlying().(*types.Pointer); ok {
					kind = pointer.Elem()
				}
				_, isKeyed := n.Elts[0].(*ast.KeyValueExpr)
				if fields, ok := kind.Underlying().(*types.Struct); ok && !isKeyed {
					for i := 0; i < fields.NumFields(); i++ {
						member(n.Pos(), fields.Field(i))
					}
				}
			}
		case *ast.Ident:
			if method, ok := p.info.Defs[n].(*types.Func); ok && !method.Exported() {
				if signature := method.Type().(*types.Signature); signature.Recv() != nil {
					methods = append(methods, record{"name": n.Name, "start": at(n.Pos()), "isAbstract": types.IsInterface(signature.Recv().Type()), "arity": signature.Params().Len()})
				}
			}
			switch object := p.info.Uses[n]; {
			case object == nil:
			case object.Parent() == types.Universe:
				builtins = append(builtins, record{"name": n.Name, "start": at(n.Pos())})
			case isGlobal(object):
				uses = append(uses, record{"name": n.Name, "from": object.Pkg().Path(), "start": at(n.Pos()), "end": at(n.Pos())})
			case object.Parent() == nil:
				member(n.Pos(), object)
			}
		}
		return true
	})
	return record{
		"path": fileSet.File(file.Package).Name(), "package": p.checked.Path(), "clause": span(file.Doc, &ast.BadDecl{From: file.Package, To: file.Name.End()}),
		"declarations": declarations(p, file, bodies), "locals": locals(p.info.Scopes[file], []record{}),
		"imports": imports, "uses": uses, "builtins": builtins, "members": members, "methods": methods,
	}
}
