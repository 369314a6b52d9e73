package repo

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers follow the way of a message. A package imports only from its own layer
// and from those below. DIR/... stands for a folder and all in it, and the
// longest entry that fits a package decides.
var layers = [][]string{
	{"cmd/...", "tools/...", "test/...", "internal/testkit/..."},
	{"internal/ops/backup", "internal/ops/console", "internal/ops/doctor", "internal/ops/importer/...", "internal/ops/service"},
	{"internal/daemon"},
	{"internal/gateway"},
	{"internal/gateway/intake"},
	{"internal/gateway/commands"},
	{"internal/gateway/...", "internal/jobs/...", "internal/ops/..."},
	{"internal/turn/scheduler", "internal/turn/billing"},
	{"internal/turn"},
	{"internal/turn/..."},
	{"internal/outbox", "internal/access"},
	{"internal/channel/...", "internal/store"},
	{"internal/agent/..."},
	{"internal/notes/...", "internal/changes", "internal/figures/..."},
	{"internal/config"},
	{"internal/agent", "internal/agent/failure", "internal/agent/permission", "internal/agent/programs"},
	{"internal/chat/...", "internal/daemon/control", "internal/daemon/home"},
	{"configs", "context/...", "ilink/...", "routing", "vaults", "wecom/..."},
	{"internal/util/...", "internal/testkit/portable"},
}

// layerOf returns the index of a package's layer, or -1.
func layerOf(pkg string) int {
	found, longest := -1, ""
	for i, layer := range layers {
		if slices.Contains(layer, pkg) {
			return i
		}
		for _, entry := range layer {
			if folder, whole := strings.CutSuffix(entry, "/..."); whole && under(pkg, folder) && len(folder) > len(longest) {
				found, longest = i, folder
			}
		}
	}
	return found
}

// The lowest layer is util, so this also shows that util knows nothing of the product.
func TestImportsPointDown(t *testing.T) {
	product(t, func(name string, file *ast.File) {
		layer := layerOf(path.Dir(name))
		if layer < 0 {
			t.Errorf("%s is in no layer: add its package to layers", name)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if own, isOwn := strings.CutPrefix(imported, "wegate/"); isOwn && layerOf(own) < layer {
				t.Errorf("%s imports %s, which is in a higher layer", name, own)
			}
		}
	})
}

// compared returns the operands of an == or != and the values of a case.
func compared(node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		if n.Op == token.EQL || n.Op == token.NEQ {
			return []ast.Expr{n.X, n.Y}
		}
	case *ast.CaseClause:
		return n.List
	}
	return nil
}

// The config is let off, since it has a table for each kind.
func TestOnlyChannelsSwitchOnTheirKind(t *testing.T) {
	kinds := []string{"routing.WeChat", "routing.WeCom", "routing.API", "routing.Terminal"}
	product(t, func(name string, file *ast.File) {
		if under(name, "internal/channel", "internal/config") {
			return
		}
		for node := range ast.Preorder(file) {
			for _, operand := range compared(node) {
				if kind := types.ExprString(operand); slices.Contains(kinds, kind) {
					t.Errorf("%s tests for %s: ask channel.TraitsOf instead", name, kind)
				}
			}
		}
	})
}

// A type embeds its parent if a method of the parent makes one, and puts its
// receiver into an embedded field.
func TestNoTypeEmbedsItsParent(t *testing.T) {
	structs := map[string]*ast.StructType{} // by folder and name
	product(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				structs[path.Join(path.Dir(name), spec.Name.Name)], _ = spec.Type.(*ast.StructType)
			}
		}
	})
	product(t, func(name string, file *ast.File) {
		for _, decl := range file.Decls {
			method, _ := decl.(*ast.FuncDecl)
			if method == nil || method.Recv == nil || len(method.Recv.List[0].Names) == 0 {
				continue
			}
			if _, byPointer := method.Recv.List[0].Type.(*ast.StarExpr); !byPointer {
				continue // a copy of a value is no parent
			}
			receiver := method.Recv.List[0].Names[0].Name
			for node := range ast.Preorder(method) {
				literal, _ := node.(*ast.CompositeLit)
				if literal == nil || literal.Type == nil {
					continue
				}
				child := types.ExprString(literal.Type)
				if s := structs[path.Join(path.Dir(name), child)]; s != nil && slices.Contains(embeddedValues(s, literal), receiver) {
					t.Errorf("%s: %s embeds its parent: give it the few things that it needs, as named fields", name, child)
				}
			}
		}
	})
}

// embeddedValues returns what a literal gives to the embedded fields of its struct.
func embeddedValues(s *ast.StructType, literal *ast.CompositeLit) (values []string) {
	var names []string // by position, with "" for an embedded field
	for _, field := range s.Fields.List {
		if len(field.Names) == 0 {
			names = append(names, "")
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	for i, element := range literal.Elts {
		keyed, _ := element.(*ast.KeyValueExpr)
		switch {
		case keyed == nil && names[i] == "":
			values = append(values, types.ExprString(element))
		case keyed != nil && !slices.Contains(names, types.ExprString(keyed.Key)):
			values = append(values, types.ExprString(keyed.Value))
		}
	}
	return values
}
