package repo

import (
	"go/ast"
	"go/token"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Readers search the troubleshooting page for a message, so the words in its
// first column must be words that wegate still says.
func TestSymptomsAreWordsThatWegateSays(t *testing.T) {
	var said strings.Builder
	product(t, func(_ string, file *ast.File) {
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, _ := strconv.Unquote(literal.Value) // it has been parsed
				said.WriteString(text + "\n")
			}
		}
	})
	firstCell := regexp.MustCompile(`(?m)^\|[^|]+`)
	quotation := regexp.MustCompile("`([^`]+)`")
	for _, name := range []string{"docs/troubleshooting.md", "docs/troubleshooting.zh.md"} {
		content, err := fs.ReadFile(tree, name)
		symptoms := quotation.FindAllStringSubmatch(strings.Join(firstCell.FindAllString(string(content), -1), ""), -1)
		if err != nil || len(symptoms) == 0 {
			t.Fatalf("%s has %d symptoms: %v", name, len(symptoms), err)
		}
		for _, symptom := range symptoms {
			if !strings.Contains(said.String(), symptom[1]) {
				t.Errorf("%s quotes %q, which wegate does not say", name, symptom[1])
			}
		}
	}
}
