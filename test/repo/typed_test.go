package repo

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// typedPackage is one of wegate's packages with its types, as one system builds it.
type typedPackage struct {
	*types.Info
	dir   string // from the root
	files []*ast.File
}

// typeChecker checks wegate's packages from source. The types of other modules
// come from the build cache, where building wegate has left them.
type typeChecker struct {
	t        *testing.T
	fset     *token.FileSet
	files    map[string]*ast.File // by name, so that a position is the same on every system
	sources  map[string]*build.Package
	checked  map[string]*types.Package
	foreign  types.Importer
	packages []*typedPackage
}

// typeCheck returns the packages in some folders, and those of wegate that they
// import. A package that differs between systems comes once for each.
func typeCheck(t *testing.T, dirs ...string) (*token.FileSet, []*typedPackage) {
	t.Helper()
	c := &typeChecker{
		t: t, fset: token.NewFileSet(),
		files: map[string]*ast.File{}, sources: map[string]*build.Package{}, checked: map[string]*types.Package{},
	}
	foreign := map[string]bool{}
	for _, dir := range dirs {
		c.find(dir, foreign)
	}
	exports := exportFiles(t, slices.Sorted(maps.Keys(foreign)))
	c.foreign = importer.ForCompiler(c.fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, dir := range slices.Sorted(maps.Keys(c.sources)) {
		if _, err := c.Import("wegate/" + dir); err != nil {
			t.Fatal(err)
		}
		c.checkForOtherSystems(dir)
	}
	return c.fset, c.packages
}

// find reads the imports of a package, and of those of wegate that it imports.
func (c *typeChecker) find(dir string, foreign map[string]bool) {
	if c.sources[dir] != nil {
		return
	}
	c.sources[dir] = c.source(dir, runtime.GOOS)
	for _, imported := range c.sources[dir].Imports {
		if own, isOwn := strings.CutPrefix(imported, "wegate/"); isOwn {
			c.find(own, foreign)
		} else {
			foreign[imported] = true
		}
	}
}

func (c *typeChecker) source(dir, system string) *build.Package {
	context := build.Default
	context.GOOS = system
	source, err := context.ImportDir(filepath.Join("../..", dir), 0)
	if err != nil {
		c.t.Fatal(err)
	}
	return source
}

// exportFiles asks the go command where the types of some packages are.
func exportFiles(t *testing.T, paths []string) map[string]string {
	args := []string{"list", "-export", "-f", "{{.ImportPath}}={{.Export}}"}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race") // as they are in the cache
	}
	list := exec.CommandContext(t.Context(), "go", append(args, paths...)...)
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		files[path] = file
	}
	return files
}

func (c *typeChecker) Import(path string) (*types.Package, error) {
	dir, isOwn := strings.CutPrefix(path, "wegate/")
	switch {
	case !isOwn:
		return c.foreign.Import(path)
	case c.checked[dir] != nil:
		return c.checked[dir], nil
	case c.sources[dir] == nil: // only another system imports it
		c.sources[dir] = c.source(dir, runtime.GOOS)
	}
	pkg, err := c.check(dir, c.sources[dir].GoFiles)
	c.checked[dir] = pkg
	return pkg, err
}

// checkForOtherSystems goes on after errors, since those systems' own packages are
// not compiled. What depends on them gets no type, and so cannot be followed.
func (c *typeChecker) checkForOtherSystems(dir string) {
	if len(c.sources[dir].IgnoredGoFiles) == 0 {
		return
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		if names := c.source(dir, system).GoFiles; !slices.Equal(names, c.sources[dir].GoFiles) {
			_, _ = c.check(dir, names)
		}
	}
}

func (c *typeChecker) check(dir string, names []string) (*types.Package, error) {
	p := &typedPackage{dir: dir, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}}
	for _, name := range names {
		p.files = append(p.files, c.parse(dir+"/"+name))
	}
	config := types.Config{Importer: c, Error: func(error) {}}
	pkg, err := config.Check("wegate/"+dir, c.fset, p.files, p.Info)
	c.packages = append(c.packages, p)
	return pkg, err
}

func (c *typeChecker) parse(name string) *ast.File {
	if c.files[name] != nil {
		return c.files[name]
	}
	content, err := os.ReadFile(filepath.Join("../..", name))
	if err == nil {
		c.files[name], err = parser.ParseFile(c.fset, name, content, parser.SkipObjectResolution)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	return c.files[name]
}
