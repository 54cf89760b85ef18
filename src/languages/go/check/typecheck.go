// Command typecheck checks packages from source. Unlike the compiler it goes on past a broken or missing
// import, and needs no standard library built for the target.
//
// It reads a request as JSON, and gathers one "file:line:column: message" for each error. It is compiled with
// another file, which decides what is printed.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
)

// A listed package is one that `go list` printed.
type listed struct {
	ImportPath, Dir           string
	GoFiles, CgoFiles, SFiles []string
	Standard                  bool
	ImportMap                 map[string]string
	Module                    struct{ GoVersion, Version string }
	Error                     struct{ Err string }
	// Wanted packages have their function bodies checked and their errors reported.
	Wanted bool
	// Quiet packages had their errors reported by the compiler.
	Quiet bool
	// Export is the compiler's summary, which is read in place of the source.
	Export string

	// failed has its imports that could not be had, and missing is one such at any distance.
	failed   map[string]bool
	missing  string
	isBroken bool
	started  bool
	checked  *types.Package
	files    []*ast.File
	info     *types.Info
}

var (
	request struct {
		Arch, Root string
		Overlay    map[string]string
		Packages   []*listed
		// Edits has the changed ranges of each file, in bytes.
		Edits map[string][][2]int
		// Lost has each name that lost a declaration or a method, joined to its folder.
		Lost map[string]bool
		// Relinked is set when an import may now mean another version.
		Relinked bool
	}
	byPath   = map[string]*listed{}
	fileSet  = token.NewFileSet()
	problems = []string{}
	compiled = importer.ForCompiler(fileSet, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(byPath[path].Export)
	})
	// The other file sets these.
	prepare func(*listed)
	answer  func() any
	// likelyName finds "yaml" in gopkg.in/yaml.v3, and "redis" in example.com/go-redis/v9.
	likelyName = regexp.MustCompile(`(\w+?)(?:[-.]go)?(?:[./]v\d+)?$`)
)

func (p *listed) resolve(path string) *listed {
	if mapped, ok := p.ImportMap[path]; ok {
		return byPath[mapped]
	}
	return byPath[path]
}

// Import gives a stand-in for a package that cannot be had, so that its uses are not errors too.
func (p *listed) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	target := p.resolve(path)
	reason := "import cycle not allowed"
	if target == nil {
		reason = "not found"
	} else if target.Export != "" {
		return compiled.Import(target.ImportPath)
	} else if len(target.GoFiles)+len(target.CgoFiles) == 0 {
		reason = strings.Join(strings.Fields(target.Error.Err), " ")
	} else if target.check(); target.checked != nil {
		if p.missing == "" && !target.Standard {
			p.missing = target.missing
		}
		return target.checked, nil
	}
	p.failed[path], p.missing = true, path
	if name := likelyName.FindStringSubmatch(path); name != nil {
		return types.NewPackage(path, name[1]), errors.New(reason)
	}
	return nil, errors.New(reason)
}

func (p *listed) report(position token.Position, message string) {
	p.isBroken = true
	if p.Wanted && !p.Quiet {
		problems = append(problems, fmt.Sprintf("%s: %s", position, message))
	}
}

// endOfText gives the last byte of the comment or literal that starts at i, or else i.
func endOfText(text []byte, i int) int {
	first, closer := text[i], ""
	switch {
	case first == '"' || first == '\'':
		for i++; i < len(text) && text[i] != first; i++ {
			if text[i] == '\\' {
				i++
			}
		}
		return i
	case first == '`':
		closer = "`"
	case bytes.HasPrefix(text[i:], []byte("/*")):
		i, closer = i+1, "*/"
	case bytes.HasPrefix(text[i:], []byte("//")):
		if length := bytes.IndexByte(text[i:], '\n'); length >= 0 {
			return i + length - 1
		}
		return len(text)
	default:
		return i
	}
	return i + bytes.Index(text[i+1:], []byte(closer)) + len(closer)
}

// withoutBodies empties each function that is laid out as gofmt does it, with "func" at the start of a line.
func withoutBodies(text []byte) []byte {
	var kept []byte
	from, depth, body, inHeader := 0, 0, -1, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'', '`', '/':
			i = endOfText(text, i)
		case '\n', ';':
			if depth == 0 {
				inHeader = bytes.HasPrefix(text[i:], []byte("\nfunc "))
			}
		case '{', '(', '[':
			if depth == 0 && inHeader && text[i] == '{' {
				header := bytes.TrimSpace(text[:i])
				if !bytes.HasSuffix(header, []byte("struct")) && !bytes.HasSuffix(header, []byte("interface")) {
					body = i + 1
				}
			}
			depth++
		case '}', ')', ']':
			if depth--; depth == 0 && body >= 0 {
				kept = append(kept, text[from:body]...)
				from, body, inHeader = i, -1, false
			}
		}
	}
	return append(kept, text[from:]...)
}

func (p *listed) parse() []*ast.File {
	names := append(p.GoFiles, p.CgoFiles...)
	files, failures := make([]*ast.File, len(names)), make([]error, len(names))
	var group sync.WaitGroup
	for i, name := range names {
		group.Add(1)
		go func(i int, path string) {
			defer group.Done()
			source, ok := request.Overlay[path]
			if !ok {
				source = path
			}
			text, err := os.ReadFile(source)
			must(err)
			mode := parser.SkipObjectResolution | parser.ParseComments
			// Most of the time would go into parsing the functions of dependencies, which nothing reads.
			if !p.Wanted && p.info == nil && (p.Standard || p.Module.Version != "") {
				text, mode = withoutBodies(text), parser.SkipObjectResolution
			}
			files[i], failures[i] = parser.ParseFile(fileSet, path, text, mode)
		}(i, filepath.Join(p.Dir, name))
	}
	group.Wait()
	for _, failure := range failures {
		if list, ok := failure.(scanner.ErrorList); ok {
			p.report(list[0].Pos, "syntax error: "+list[0].Msg)
		}
	}
	return files
}

// requireBodies makes a check that go/types leaves to the compiler.
func (p *listed) requireBodies(file *ast.File) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, "//go:linkname") || strings.HasPrefix(comment.Text, "//go:wasmimport") {
				return
			}
		}
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Body == nil && len(p.SFiles) == 0 {
			p.report(fileSet.Position(function.Name.Pos()), "missing function body")
		}
	}
}

func (p *listed) check() {
	if p.started {
		return
	}
	p.started = true
	p.failed = map[string]bool{"C": true}
	if len(p.CgoFiles) > 0 {
		p.missing = "C"
	}
	config := types.Config{
		Importer:         p,
		FakeImportC:      true,
		IgnoreFuncBodies: !p.Wanted,
		Sizes:            types.SizesFor("gc", request.Arch),
		Error: func(err error) {
			// A message that starts with a tab only points to the other party of the one before.
			if problem := err.(types.Error); !strings.HasPrefix(problem.Msg, "\t") {
				p.report(fileSet.Position(problem.Pos), problem.Msg)
			}
		},
	}
	if version := regexp.MustCompile(`^\d+\.\d+`).FindString(p.Module.GoVersion); version != "" {
		config.GoVersion = "go" + version
	}
	files := p.parse()
	for _, file := range files {
		p.requireBodies(file)
	}
	path, _, _ := strings.Cut(p.ImportPath, " [")
	p.files = files
	p.checked, _ = config.Check(path, fileSet, files, p.info)
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func main() {
	// Nearly all that it allocates stays in use.
	debug.SetGCPercent(400)
	must(json.NewDecoder(os.Stdin).Decode(&request))
	for _, p := range request.Packages {
		byPath[p.ImportPath] = p
		prepare(p)
	}
	for _, p := range request.Packages {
		if p.Wanted {
			p.check()
		}
	}
	executable, _ := os.Executable()
	must(json.NewEncoder(os.Stdout).Encode(map[string]any{"executable": executable, "answer": answer()}))
}
