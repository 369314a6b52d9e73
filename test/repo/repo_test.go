// Package repo checks rules that hold across the whole source tree.
package repo

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

var tree = os.DirFS("../..")

// walk calls visit with each file that has the suffix.
func walk(t *testing.T, suffix string, visit func(name, content string)) {
	t.Helper()
	found := 0
	err := fs.WalkDir(tree, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && slices.Contains([]string{".git", "testdata", "dist"}, d.Name()):
			return fs.SkipDir
		case d.IsDir() || !strings.HasSuffix(name, suffix):
			return nil
		}
		content, err := fs.ReadFile(tree, name)
		found++
		visit(name, string(content))
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d files: %v", found, err)
	}
}

// product calls visit with each Go file that is not a test.
func product(t *testing.T, visit func(name string, file *ast.File)) {
	t.Helper()
	walk(t, ".go", func(name, content string) {
		if strings.HasSuffix(name, "_test.go") {
			return
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		visit(name, file)
	})
}

func under(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

var libraries = []string{"ilink", "wecom", "routing", "context", "vaults"}

func TestImports(t *testing.T) {
	leaves := []string{"internal/util/textfile", "internal/util/safefs", "internal/util/redact", "internal/util/filetype", "internal/util/i18n"}
	aroundRun := []string{"internal/turn/scheduler", "internal/turn/billing"} // they store what turn.Run returns
	forTests := []string{
		"internal/testkit", "tools/demo", "internal/agent/agenttest",
		"internal/chat/chattest", "ilink/ilinktest", "wecom/wecomtest", "context/internal/filetest", "test",
	}
	product(t, func(name string, file *ast.File) {
		if path.Dir(name) == "context" {
			t.Errorf("%s would shadow the standard library's context", name)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			own, isOwn := strings.CutPrefix(imported, "wegate/")
			var broken string
			switch {
			case under(name, libraries...) && isOwn && !under(own, libraries...) && !under(own, leaves...):
				broken = "a library uses only a few leaves of internal/"
			case under(name, leaves...) && isOwn && !under(own, leaves...):
				broken = "a leaf uses only the other leaves"
			case under(name, "routing") && under(imported, "os", "net", "io/fs", "syscall"):
				broken = "routing does no I/O"
			case under(name, "internal/agent", "internal/channel", "internal/turn") && under(own, "internal/gateway"):
				broken = "the gateway uses drivers, channels and turns, not the other way round"
			case under(name, "internal/agent", "internal/channel", "internal/turn") && !under(name, aroundRun...) &&
				(under(own, "internal/store") || under(own, aroundRun...)):
				broken = "drivers, channels and the runner never touch the store"
			case !under(name, forTests...) && (isOwn && under(own, forTests...) || under(imported, "testing", "github.com/openai")):
				broken = "that is for tests only"
			default:
				continue
			}
			t.Errorf("%s imports %s: %s", name, imported, broken)
		}
	})
}

func TestLibrariesHaveAnExample(t *testing.T) {
	shown := map[string]bool{}
	walk(t, "_test.go", func(name, content string) {
		if strings.Contains(content, "\nfunc Example") && strings.Contains(content, "// Output:") {
			shown[path.Dir(name)] = true
		}
	})
	product(t, func(name string, _ *ast.File) {
		if dir := path.Dir(name); under(dir, libraries...) && !strings.HasSuffix(dir, "test") && !strings.Contains(dir, "/internal/") && !shown[dir] {
			shown[dir] = true
			t.Errorf("%s has no runnable example", dir)
		}
	})
}

var (
	verb     = regexp.MustCompile(`%%|%[-+#0-9.]*(?:\[(\d+)\])?[a-zA-Z]`)
	twoWords = regexp.MustCompile(`[a-z]{2} [a-z]{2}`)
)

// arguments returns which of its arguments a format uses.
func arguments(format string) (used []int) {
	next := 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[1] != "" {
			next, _ = strconv.Atoi(match[1])
		}
		if match[0] != "%%" {
			used = append(used, next)
			next++
		}
	}
	slices.Sort(used)
	return slices.Compact(used)
}

func TestPhrasesExistInBothLanguages(t *testing.T) {
	phrases := 0
	product(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			literal, _ := node.(*ast.CompositeLit)
			if literal == nil {
				continue
			}
			text := map[string]string{}
			for _, element := range literal.Elts {
				if field, ok := element.(*ast.KeyValueExpr); ok {
					text[types.ExprString(field.Key)] = types.ExprString(field.Value)
				}
			}
			zh, en := text["ZH"], text["EN"]
			if zh == "" && en == "" {
				continue
			}
			phrases++
			if zh == `"%[1]s"` && en == `"%[2]s"` {
				continue // it only chooses between two texts that are given to it
			}
			wordy := twoWords.MatchString(en)
			chinese := strings.ContainsFunc(zh, func(r rune) bool { return unicode.Is(unicode.Han, r) })
			if zh == "" || en == "" || wordy && !chinese || !slices.Equal(arguments(zh), arguments(en)) {
				t.Errorf("%s: %s does not go with %s", name, zh, en)
			}
		}
	})
	if phrases == 0 {
		t.Error("no phrase was found")
	}
}

func TestLinksInDocsLeadSomewhere(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
	walk(t, ".md", func(name, content string) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(content, ""), -1) {
			if _, err := fs.Stat(tree, path.Join(path.Dir(name), match[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}
