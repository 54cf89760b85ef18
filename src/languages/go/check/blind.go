// Finds the code that go/types could not check, since a type in it is unknown, and says which of it a change
// can reach. It is compiled with typecheck.go.
package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strconv"
	"strings"
)

// A unit is a statement without its blocks, a declaration without its body, a field or a parameter.
type unit struct {
	node  ast.Node
	owner *listed
	// Only what depends on a unit is checked differently when it changes.
	dependents               []*unit
	isBlind, touched, edited bool
	// The import that failed, if the unit names one.
	missing string
}

// A spot is a blind unit.
type spot struct {
	Path, Missing   string
	From, To        int
	Touched, Edited bool
}

var (
	units []*unit
	// homes has the unit that declares the object at a position.
	homes     = map[token.Pos]*unit{}
	declaring = map[string][]*unit{}
	// links run once every unit is known.
	links []func()
)

func init() {
	prepare = func(p *listed) {
		if p.Wanted || strings.HasPrefix(p.Dir+"/", request.Root+"/") {
			p.info = &types.Info{
				Types: map[ast.Expr]types.TypeAndValue{},
				Defs:  map[*ast.Ident]types.Object{},
				Uses:  map[*ast.Ident]types.Object{},
			}
		}
	}
	answer = func() any { return map[string]any{"problems": problems, "spots": blindSpots()} }
}

// isUnknown says whether a value of this type can be misused without an error. The fields of a struct count
// only if they are embedded, or if the struct is used as a whole.
func isUnknown(kind types.Type, asWhole bool, seen map[types.Type]bool) bool {
	if kind == nil || seen[kind] {
		return false
	}
	seen[kind] = true
	var parts []types.Type
	switch t := kind.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	case *types.Signature:
		parts = append(parts, t.Params(), t.Results())
	case *types.Tuple:
		for i := 0; i < t.Len(); i++ {
			parts = append(parts, t.At(i).Type())
		}
	case *types.Struct:
		for i := 0; i < t.NumFields(); i++ {
			if asWhole || t.Field(i).Embedded() {
				parts = append(parts, t.Field(i).Type())
			}
		}
	case *types.Interface:
		for i := 0; i < t.NumEmbeddeds(); i++ {
			parts = append(parts, t.EmbeddedType(i))
		}
		for i := 0; i < t.NumExplicitMethods(); i++ {
			parts = append(parts, t.ExplicitMethod(i).Type())
		}
	}
	for _, part := range parts {
		if isUnknown(part, false, seen) {
			return true
		}
	}
	return false
}

// A surveyor makes the units of one file.
type surveyor struct {
	*listed
	edits          [][2]int
	unit           *unit
	parent         ast.Node
	results        *ast.FieldList
	byNode         map[ast.Node]*unit
	usedImports    map[string]bool
	inKey, inEdits bool
}

func (s surveyor) startsUnit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BlockStmt:
		return false
	case *ast.GenDecl:
		// A constant can repeat the one above it.
		return n.Tok == token.CONST
	case ast.Spec:
		return s.parent.(*ast.GenDecl).Tok != token.CONST
	case ast.Stmt:
		parent, ok := s.parent.(*ast.TypeSwitchStmt)
		return !ok || parent.Assign != n
	case *ast.FuncDecl, *ast.Field:
		return true
	}
	return false
}

// edited says whether an edit lies in the node, and with ownText also outside its blocks.
func (s surveyor) edited(node ast.Node, ownText bool) bool {
	for _, edit := range s.edits {
		base := token.Pos(fileSet.File(node.Pos()).Base())
		start, end := base+token.Pos(edit[0]), base+token.Pos(edit[1])
		isInside := start <= node.End() && end > node.Pos()
		ast.Inspect(node, func(inner ast.Node) bool {
			switch n := inner.(type) {
			case *ast.BlockStmt:
				isInside = isInside && !(ownText && n.Lbrace < start && end <= n.Rbrace)
			case *ast.CaseClause:
				isInside = isInside && !(ownText && n.Colon < start && end <= n.End())
			}
			return isInside
		})
		if isInside {
			return true
		}
	}
	return false
}

func (u *unit) dependOn(other *unit) {
	if other != nil && u != nil {
		other.dependents = append(other.dependents, u)
	}
}

func (s surveyor) noteUnknown(kind types.Type, asWhole bool) {
	s.unit.isBlind = s.unit.isBlind || isUnknown(kind, asWhole, map[types.Type]bool{})
}

func (s surveyor) noteName(name *ast.Ident) {
	u, object := s.unit, s.info.Uses[name]
	definition, isDefined := s.info.Defs[name]
	if isDefined {
		homes[name.Pos()] = u
		declaring[name.Name] = append(declaring[name.Name], u)
	}
	// A name that lost a declaration or a method may now mean something else.
	isGlobal := definition != nil && definition.Parent() == s.checked.Scope()
	u.touched = u.touched || (isGlobal || s.inEdits) && request.Lost[filepath.Join(s.Dir, name.Name)]
	switch used := object.(type) {
	case nil:
		u.isBlind = u.isBlind || !isDefined && name.Name != "_"
		// The keys of a literal of unknown type are not resolved.
		if s.inKey {
			links = append(links, func() {
				for _, home := range declaring[name.Name] {
					u.dependOn(home)
				}
			})
		}
		return
	case *types.PkgName:
		path := used.Imported().Path()
		s.usedImports[path] = true
		if s.failed[path] {
			u.isBlind, u.missing = true, path
		}
	case *types.Builtin, *types.Label:
	default:
		s.noteUnknown(used.Type(), false)
	}
	links = append(links, func() { u.dependOn(homes[object.Pos()]) })
}

func (s surveyor) noteImport(spec *ast.ImportSpec) {
	u := s.unit
	path, _ := strconv.Unquote(spec.Path.Value)
	homes[spec.Pos()] = u
	target := s.resolve(path)
	u.touched = u.touched || request.Relinked && (target == nil || !target.Standard)
	if !s.failed[path] {
		return
	}
	u.isBlind, u.missing = true, path
	// go/types does not say that an import which failed is unused.
	if len(s.edits) > 0 && path != "C" && (spec.Name == nil || spec.Name.Name != "_") {
		links = append(links, func() { u.touched = u.touched || !s.usedImports[path] })
	}
}

func (s surveyor) Visit(node ast.Node) ast.Visitor {
	if node == nil {
		return nil
	}
	outer := s.unit
	if _, isTop := s.parent.(*ast.File); isTop {
		s.inEdits = s.edited(node, false)
	}
	if s.startsUnit(node) {
		s.unit = &unit{node: node, owner: s.listed, edited: s.inEdits && s.edited(node, true)}
		s.unit.touched = s.unit.edited
		s.byNode[node] = s.unit
		units = append(units, s.unit)
	}
	if pair, ok := s.parent.(*ast.KeyValueExpr); ok {
		s.inKey = s.inKey || pair.Key == node
	}
	u := s.unit
	switch n := node.(type) {
	case *ast.BlockStmt:
		if !s.Wanted {
			return nil
		}
	case *ast.Ident:
		if u != nil {
			s.noteName(n)
		}
	case *ast.ImportSpec:
		s.noteImport(n)
		return nil
	case *ast.Field:
		outer.dependOn(u)
	case *ast.FuncLit:
		s.results = n.Type.Results
	case *ast.FuncDecl:
		s.results = n.Type.Results
		// A method decides which interfaces its type satisfies.
		if n.Recv != nil {
			ast.Inspect(n.Recv, func(inner ast.Node) bool {
				if name, ok := inner.(*ast.Ident); ok && s.info.Uses[name] != nil {
					links = append(links, func() { homes[s.info.Uses[name].Pos()].dependOn(u) })
				}
				return true
			})
		}
	case *ast.CaseClause:
		u.dependOn(outer)
		u.isBlind = outer.isBlind
	case *ast.ReturnStmt:
		for i := 0; s.results != nil && i < len(s.results.List); i++ {
			result := s.byNode[s.results.List[i]]
			u.dependOn(result)
			u.isBlind = u.isBlind || result.isBlind
		}
	case *ast.CompositeLit:
		if len(n.Elts) > 0 {
			_, isKeyed := n.Elts[0].(*ast.KeyValueExpr)
			s.noteUnknown(s.info.Types[n].Type, !isKeyed)
		}
	case *ast.BinaryExpr:
		s.noteUnknown(s.info.Types[n.X].Type, true)
	}
	s.parent = node
	return s
}

func (u *unit) spread() {
	for _, dependent := range u.dependents {
		if !dependent.touched {
			dependent.touched = true
			dependent.spread()
		}
	}
}

func blindSpots() []spot {
	for _, p := range request.Packages {
		for i := 0; p.info != nil && i < len(p.files); i++ {
			if file := p.files[i]; file.Package.IsValid() {
				edits := request.Edits[fileSet.File(file.Package).Name()]
				s := surveyor{listed: p, edits: edits, parent: file, byNode: map[ast.Node]*unit{}, usedImports: map[string]bool{}}
				for _, declaration := range file.Decls {
					ast.Walk(s, declaration)
				}
			}
		}
	}
	for _, link := range links {
		link()
	}
	for _, u := range units {
		if u.touched {
			u.spread()
		}
	}
	spots := []spot{}
	for _, u := range units {
		if u.isBlind && u.owner.Wanted {
			from, to := fileSet.PositionFor(u.node.Pos(), false), fileSet.PositionFor(u.node.End(), false)
			if u.missing == "" {
				u.missing = u.owner.missing
			}
			// Where a package's own errors are to blame, it did not compile before, so only its changed files count.
			_, isChanged := request.Edits[from.Filename]
			counts := isChanged || u.missing != "" || !u.owner.isBroken
			spots = append(spots, spot{from.Filename, u.missing, from.Line, to.Line, u.touched && counts, u.edited})
		}
	}
	return spots
}
