// What a variable's initialiser reads, and whether running it could be noticed.
package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
)

type functions map[token.Pos]*ast.FuncDecl

// These change nothing but, at most, their arguments.
var harmless = regexp.MustCompile(`^(\(\*?)?((errors|strings|strconv|bytes|regexp|reflect|unicode(/\w+)?|math(/big|/bits)?|path|` +
	`sort|slices|maps|encoding/(hex|base32|base64|binary)|hash/\w+|container/\w+|(text|html)/template|net/(url|netip))\.|` +
	`fmt\.(Errorf|Sprint)|time\.(Date|Unix|Duration|Time|Parse|FixedZone)|sync\.(Once[FV]|NewCond)|context\.(Background|TODO)|error\)\.Error)`)

func functionsOf(p *listed) functions {
	found := functions{}
	for _, file := range p.files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				found[function.Name.Pos()] = function
			}
		}
	}
	return found
}

// named is what an expression such as `(pkg.F[T])` or `v.field[i]` ends in, or with toRoot starts with.
func named(p *listed, expression ast.Expr, toRoot bool) types.Object {
	switch e := expression.(type) {
	case *ast.Ident:
		return p.info.Uses[e]
	case *ast.SelectorExpr:
		if toRoot && !isGlobal(p.info.Uses[e.Sel]) {
			return named(p, e.X, toRoot)
		}
		return p.info.Uses[e.Sel]
	case *ast.ParenExpr:
		return named(p, e.X, toRoot)
	case *ast.StarExpr:
		return named(p, e.X, toRoot)
	case *ast.IndexExpr:
		return named(p, e.X, toRoot)
	case *ast.IndexListExpr:
		return named(p, e.X, toRoot)
	}
	return nil
}

func isPlainData(kind types.Type) bool {
	if array, ok := kind.Underlying().(*types.Array); ok {
		return isPlainData(array.Elem())
	}
	_, isBasic := kind.Underlying().(*types.Basic)
	return isBasic || kind.String() == "error"
}

// initialiser lists the package's variables that the values depend on, by Go's rule for their order.
func initialiser(p *listed, bodies functions, values []ast.Expr) (needs []string, hasEffects bool) {
	needs = []string{}
	type visit struct {
		pos  token.Pos
		runs bool
	}
	seen := map[visit]bool{}
	// A write through a local can reach a variable of the package only if one was shared.
	var writes, shares bool
	var walk func(root ast.Node, runs bool)
	enter := func(object types.Object, runs bool) {
		if key := (visit{object.Pos(), runs}); !seen[key] && bodies[key.pos] != nil {
			seen[key] = true
			walk(bodies[key.pos].Body, runs)
		}
	}
	write := func(target ast.Expr) {
		_, isName := target.(*ast.Ident)
		hasEffects = hasEffects || isGlobal(named(p, target, true))
		writes = writes || !isName
	}
	call := func(n *ast.CallExpr) {
		if literal, ok := n.Fun.(*ast.FuncLit); ok {
			walk(literal.Body, true)
			return
		}
		switch callee := named(p, n.Fun, false).(type) {
		case *types.Builtin:
			hasEffects = hasEffects || callee.Name() == "print" || callee.Name() == "println"
			writes = writes || map[string]bool{"copy": true, "delete": true, "clear": true, "close": true}[callee.Name()]
		case *types.Func:
			enter(callee, true)
			if bodies[callee.Pos()] == nil {
				writes = true
				hasEffects = hasEffects || !harmless.MatchString(callee.FullName())
			}
		default:
			hasEffects = hasEffects || !p.info.Types[n.Fun].IsType()
		}
	}
	walk = func(root ast.Node, runs bool) {
		ast.Inspect(root, func(node ast.Node) bool {
			if id, ok := node.(*ast.Ident); ok && p.info.Uses[id] != nil {
				object := p.info.Uses[id]
				enter(object, false)
				if _, ok := object.(*types.Var); ok && isGlobal(object) {
					shares = shares || runs && !isPlainData(object.Type())
					if object.Pkg() == p.checked {
						needs = append(needs, id.Name)
					}
				}
			}
			if !runs {
				return true
			}
			switch n := node.(type) {
			case *ast.FuncLit:
				walk(n.Body, false)
				return false
			case *ast.CallExpr:
				call(n)
			case *ast.AssignStmt:
				for _, target := range n.Lhs {
					write(target)
				}
			case *ast.IncDecStmt:
				write(n.X)
			case *ast.UnaryExpr:
				hasEffects = hasEffects || n.Op == token.ARROW
				shares = shares || n.Op == token.AND && isGlobal(named(p, n.X, true))
			case *ast.SelectorExpr:
				_, isMethod := p.info.Uses[n.Sel].(*types.Func)
				shares = shares || isMethod && isGlobal(named(p, n.X, true))
			case *ast.GoStmt, *ast.SendStmt:
				hasEffects = true
			}
			return true
		})
	}
	for _, value := range values {
		walk(value, true)
	}
	return needs, hasEffects || writes && shares
}
