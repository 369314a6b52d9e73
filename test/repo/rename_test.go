package repo

import (
	"go/ast"
	"go/types"
	"testing"
)

// On Windows, a plain rename fails while a sync client holds the file. The log
// is let off, since it tries again at its next write.
func TestRenamesWaitForAHeldFile(t *testing.T) {
	product(t, func(name string, file *ast.File) {
		if under(name, "internal/util/safefs", "internal/ops/service/logfile.go") {
			return
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok && types.ExprString(selector) == "os.Rename" {
				t.Errorf("%s calls os.Rename: use safefs.Rename", name)
			}
		}
	})
}
