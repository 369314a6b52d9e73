package repo

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template/parse"
)

func TestPhrasesFitTheirArguments(t *testing.T) {
	c := checkPhrases(t, "cmd/wegate")
	for _, fault := range slices.Sorted(maps.Keys(c.faults)) {
		t.Error(fault)
	}
	if len(c.uses) < 500 {
		t.Errorf("only %d uses of a phrase were found", len(c.uses))
	}
}

// Each fault in the fixtures is marked on its line, by "want" and a part of its report.
func TestEachFaultOfAPhraseIsCaught(t *testing.T) {
	const fixtures = "test/repo/testdata/phrases"
	c := checkPhrases(t, fixtures+"/caller")
	unexpected := maps.Clone(c.faults)
	names, _ := fs.Glob(tree, fixtures+"/*/*.*")
	wanted := 0
	for _, name := range names {
		content, err := fs.ReadFile(tree, name)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(content), "\n") {
			for _, want := range regexp.MustCompile("want `([^`]+)`").FindAllStringSubmatch(line, -1) {
				wanted++
				left := len(unexpected)
				maps.DeleteFunc(unexpected, func(fault string, _ bool) bool {
					return strings.HasPrefix(fault, fmt.Sprintf("%s:%d:", name, i+1)) && strings.Contains(fault, want[1])
				})
				if len(unexpected) == left {
					t.Errorf("%s:%d: not caught: %s", name, i+1, want[1])
				}
			}
		}
	}
	if len(unexpected) > 0 || wanted == 0 {
		t.Errorf("%d faults are marked, and these are not:\n%s", wanted, strings.Join(slices.Sorted(maps.Keys(unexpected)), "\n"))
	}
}

// phraseUse is a place where one of some phrases gets its arguments.
type phraseUse struct {
	place   string
	phrases []reached
	args    []argument
}

// phraseCheck finds the uses of phrases. These are the calls of Phrase.With, of
// any function that takes a phrase and ...any, and of any function that takes the
// key of a phrase in a table and ...any, in Go or in a template.
type phraseCheck struct {
	fset   *token.FileSet
	flow   *phraseFlow
	tables map[token.Pos]expression // by the parameter that is a key into it
	uses   []phraseUse
	faults map[string]bool
}

func checkPhrases(t *testing.T, dir string) *phraseCheck {
	fset, packages := typeCheck(t, dir)
	c := &phraseCheck{fset: fset, tables: map[token.Pos]expression{}, faults: map[string]bool{}}
	c.flow = tracePhrases(packages, c.reportAt)
	for known := -1; known < len(c.tables); { // one such function may call another
		known = len(c.tables)
		inspect(packages, c.findKeyParameter)
	}
	inspect(packages, func(p *typedPackage, node ast.Node, around []ast.Node) {
		e, _ := node.(ast.Expr)
		switch n := node.(type) {
		case *ast.CallExpr:
			c.findUse(expression{n, p}, n)
		case *ast.CompositeLit:
			c.checkLiteral(expression{n, p})
		case *ast.FuncLit, *ast.Ident:
			c.findUsesAsValue(t, expression{e, p}, around)
		}
	})
	c.checkUses()
	return c
}

func (c *phraseCheck) report(place, format string, args ...any) {
	c.faults[place+": "+fmt.Sprintf(format, args...)] = true
}

func (c *phraseCheck) reportAt(at token.Pos, format string, args ...any) {
	c.report(c.fset.Position(at).String(), format, args...)
}

func takesAnyArguments(s *types.Signature) bool {
	if s == nil || !s.Variadic() {
		return false
	}
	list, _ := s.Params().At(s.Params().Len() - 1).Type().(*types.Slice)
	return list != nil && types.Identical(list.Elem().Underlying(), types.NewInterfaceType(nil, nil))
}

// phraseParameter returns the index of the phrase to which a function's ...any belong, or -1.
func phraseParameter(s *types.Signature) int {
	if !takesAnyArguments(s) {
		return -1
	}
	return slices.IndexFunc(slices.Collect(s.Params().Variables()), func(v *types.Var) bool { return isPhrase(v.Type()) })
}

// keyParameter returns the index of a function's parameter that is a key, or -1, and its table.
func (c *phraseCheck) keyParameter(s *types.Signature) (int, expression) {
	for i := 0; takesAnyArguments(s) && i < s.Params().Len(); i++ {
		if table, ok := c.tables[s.Params().At(i).Pos()]; ok {
			return i, table
		}
	}
	return -1, expression{}
}

// operands are the parts of a call that fills in a phrase.
type operands struct {
	phrase expression // or the table, if there is a key
	key    *expression
	args   []ast.Expr
}

func (c *phraseCheck) operandsOf(e expression, call *ast.CallExpr) (o operands, ok bool) {
	callee := e.part(call.Fun)
	signature := signatureOf(callee)
	if !takesAnyArguments(signature) || len(call.Args) < signature.Params().Len()-1 {
		return o, false
	}
	o.args = call.Args[signature.Params().Len()-1:]
	method, _ := callee.object().(*types.Func)
	selector, _ := callee.Expr.(*ast.SelectorExpr)
	switch i, table := c.keyParameter(signature); {
	case i >= 0:
		o.phrase, o.key = table, new(e.part(call.Args[i]))
	case phraseParameter(signature) >= 0:
		o.phrase = e.part(call.Args[phraseParameter(signature)])
	case method != nil && method.Signature().Recv() != nil && isPhrase(method.Signature().Recv().Type()):
		o.phrase = e.part(selector.X)
	default:
		return o, false
	}
	if lookup, isLookup := o.phrase.Expr.(*ast.IndexExpr); isLookup && o.key == nil {
		o.phrase, o.key = e.part(lookup.X), new(e.part(lookup.Index))
	}
	return o, true
}

// forwards reports whether a call passes on, unchanged, one parameter and the
// ...any of the same function. That function's callers are then checked instead.
func (c *phraseCheck) forwards(call *ast.CallExpr, first expression, args []ast.Expr) bool {
	if !call.Ellipsis.IsValid() {
		return false
	}
	one, rest := first.object(), first.part(args[0]).object()
	if one == nil || rest == nil || c.flow.reassigned[one.Pos()] || c.flow.reassigned[rest.Pos()] {
		return false
	}
	s := c.flow.parameters[one.Pos()]
	if !takesAnyArguments(s) || s.Params().At(s.Params().Len()-1).Pos() != rest.Pos() {
		return false
	}
	return !isPhrase(one.Type()) || s.Params().At(phraseParameter(s)).Pos() == one.Pos()
}

func (c *phraseCheck) findKeyParameter(p *typedPackage, node ast.Node, _ []ast.Node) {
	if call, ok := node.(*ast.CallExpr); ok {
		if o, ok := c.operandsOf(expression{call, p}, call); ok && o.key != nil && c.forwards(call, *o.key, o.args) {
			c.tables[o.key.object().Pos()] = o.phrase
		}
	}
}

func (c *phraseCheck) findUse(e expression, call *ast.CallExpr) {
	o, ok := c.operandsOf(e, call)
	if !ok {
		return
	}
	if call.Ellipsis.IsValid() {
		isText := e.in.dir == i18nDir && types.ExprString(o.args[0]) == "t.args" // which With was given
		if !isText && !c.forwards(call, o.phrase, o.args) && (o.key == nil || !c.forwards(call, *o.key, o.args)) {
			c.reportAt(call.Pos(), "cannot follow the arguments %s...: keep them with their phrase in an i18n.Text", types.ExprString(o.args[0]))
		}
		return
	}
	use := phraseUse{place: c.fset.Position(call.Pos()).String()}
	for _, arg := range o.args {
		use.args = append(use.args, argumentOf(e.part(arg).typ()))
	}
	if o.key == nil {
		c.addUse(use, o.phrase, nil)
		return
	}
	key, _ := o.key.constantText()
	c.addUse(use, o.phrase, &key)
}

// addUse finds the phrases of a use: all that a value can be, or those of a table
// under a key. The empty key is one that is computed.
func (c *phraseCheck) addUse(use phraseUse, value expression, key *string) {
	search := c.flow.search(value)
	for _, e := range search.lost {
		c.report(use.place, "cannot follow which phrase %s is", types.ExprString(e.Expr))
	}
	for _, r := range search.found {
		if key != nil {
			r.computed = *key == ""
		}
		if key == nil || r.computed || r.key == *key {
			use.phrases = append(use.phrases, r)
		}
	}
	if len(use.phrases)+len(search.lost) == 0 {
		c.report(use.place, "there is no such phrase")
	}
	c.uses = append(c.uses, use)
}

// findUsesAsValue looks at a function that takes a key, where it is not called. It
// may only be an entry of a template's FuncMap.
func (c *phraseCheck) findUsesAsValue(t *testing.T, e expression, around []ast.Node) {
	if _, isVariable := e.object().(*types.Var); isVariable || e.in.Defs[identIn(e.Expr)] != nil {
		return
	}
	i, table := c.keyParameter(signatureOf(e))
	if i < 0 {
		return
	}
	var whole ast.Node = e.Expr
	if selector, ok := around[len(around)-1].(*ast.SelectorExpr); ok {
		whole, around = selector, around[:len(around)-1]
	}
	switch parent := around[len(around)-1].(type) {
	case *ast.CallExpr:
		if parent.Fun == whole {
			return
		}
	case *ast.KeyValueExpr:
		list := e.part(around[len(around)-2].(ast.Expr))
		if name, ok := e.part(parent.Key).constantText(); ok && i == 0 && strings.HasSuffix(list.typ().String(), "template.FuncMap") {
			c.findUsesInTemplates(t, e.in.dir, name, table)
			return
		}
	}
	c.reportAt(e.Pos(), "cannot follow the callers of this function, which takes the key of a phrase")
}

// findUsesInTemplates finds the calls of a function in a package's HTML files.
func (c *phraseCheck) findUsesInTemplates(t *testing.T, dir, function string, table expression) {
	err := fs.WalkDir(tree, dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".html" {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		templates := map[string]*parse.Tree{}
		parser := &parse.Tree{Name: name, Mode: parse.SkipFuncCheck}
		if _, err := parser.Parse(string(content), "", "", templates); err != nil {
			return err
		}
		for _, template := range templates {
			eachCommand(template.Root, func(words []parse.Node, piped int) {
				if words[0].String() != function {
					return
				}
				place, _ := template.ErrorContext(words[0])
				key := ""
				if text, ok := words[min(1, len(words)-1)].(*parse.StringNode); ok {
					key = text.Text
				}
				args := slices.Repeat([]argument{{verbs: anyVerb}}, max(len(words)+piped-2, 0))
				c.addUse(phraseUse{place: place, args: args}, table, &key)
			})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// eachCommand calls visit with each command of a template, and with 1 if a pipe gives it another argument.
func eachCommand(node parse.Node, visit func(words []parse.Node, piped int)) {
	var inside []parse.Node
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			inside = n.Nodes
		}
	case *parse.ActionNode:
		inside = []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		inside = []parse.Node{n.Pipe}
	case *parse.ChainNode:
		inside = []parse.Node{n.Node}
	case *parse.IfNode:
		inside = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.RangeNode:
		inside = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		inside = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.PipeNode:
		for i := 0; n != nil && i < len(n.Cmds); i++ {
			visit(n.Cmds[i].Args, min(i, 1))
			inside = append(inside, n.Cmds[i].Args...)
		}
	}
	for _, child := range inside {
		eachCommand(child, visit)
	}
}

var phraseLanguages = []string{"ZH", "EN"}

// formatsOf returns a phrase's format in each language. One that is missing or
// not constant is empty. The zero phrase, which stands for none, has no formats.
func formatsOf(phrase expression) (formats []string) {
	elements := phrase.Expr.(*ast.CompositeLit).Elts
	if len(elements) > 0 {
		formats = make([]string, len(phraseLanguages))
	}
	for i, element := range elements {
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			i, element = slices.Index(phraseLanguages, types.ExprString(keyed.Key)), keyed.Value
		}
		formats[i], _ = phrase.part(element).constantText()
	}
	return formats
}

func (c *phraseCheck) checkLiteral(e expression) {
	if !isPhrase(e.typ()) {
		return
	}
	for i, format := range formatsOf(e) {
		if format == "" {
			c.reportAt(e.Pos(), "the phrase has no constant text for %s", phraseLanguages[i])
		}
	}
}

// checkUses takes a computed key to stand for each entry of its table that no constant key names.
func (c *phraseCheck) checkUses() {
	type entry struct {
		key     string
		literal token.Pos
	}
	named := map[entry]bool{}
	for _, use := range c.uses {
		for _, r := range use.phrases {
			if r.key != "" && !r.computed {
				named[entry{r.key, r.literal.Pos()}] = true
			}
		}
	}
	for _, use := range c.uses {
		for _, r := range use.phrases {
			if !r.computed || !named[entry{r.key, r.literal.Pos()}] {
				c.checkUse(use, formatsOf(r.literal))
			}
		}
	}
}

func (c *phraseCheck) checkUse(use phraseUse, formats []string) {
	if len(formats) == 0 || slices.Contains(formats, "") {
		return
	}
	printed := make([]bool, len(use.args))
	for i, format := range formats {
		faults, used := misfits(format, use.args)
		for _, fault := range faults {
			c.report(use.place, "%s: %s, in %q", phraseLanguages[i], fault, format)
		}
		for j := range used {
			printed[j] = printed[j] || used[j]
		}
	}
	if i := slices.Index(printed, false); i >= 0 {
		c.report(use.place, "argument %d is never printed, in %q", i+1, formats[1])
	}
}
