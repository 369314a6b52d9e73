package repo

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

const i18nDir = "internal/util/i18n"

func isPhrase(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Phrase" && named.Obj().Pkg().Path() == "wegate/"+i18nDir
}

// carriesPhrases reports whether a value is a phrase, a collection of them, or a
// function that returns them. A struct is not: its fields are followed one by one.
func carriesPhrases(t types.Type) bool { return carriesWithin(t, 4) }

func carriesWithin(t types.Type, depth int) bool {
	if t == nil || depth == 0 { // a type may contain itself
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Signature:
		return carriesWithin(u.Results(), depth-1)
	case *types.Tuple:
		for v := range u.Variables() {
			if carriesWithin(v.Type(), depth) {
				return true
			}
		}
	case *types.Slice, *types.Array, *types.Map:
		return carriesWithin(u.(interface{ Elem() types.Type }).Elem(), depth-1)
	}
	return isPhrase(t)
}

// expression is a piece of code with its types.
type expression struct {
	ast.Expr
	in *typedPackage
}

func (e expression) part(x ast.Expr) expression { return expression{ast.Unparen(x), e.in} }
func (e expression) typ() types.Type            { return e.in.TypeOf(e.Expr) }

// object returns the variable, field or function that the expression names, or nil.
func (e expression) object() types.Object {
	switch x := e.Expr.(type) {
	case *ast.Ident:
		return e.in.ObjectOf(x)
	case *ast.SelectorExpr:
		return e.in.ObjectOf(x.Sel)
	}
	return nil
}

func (e expression) constantText() (text string, ok bool) {
	value := e.in.Types[e.Expr].Value
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

// phraseFlow knows which phrases each variable, field, parameter and function can
// hold or return. It pays no heed to order or conditions, so it may find too
// many, but where it might find too few it reports that.
type phraseFlow struct {
	sources    map[token.Pos][]expression // by the declaration of what gets them
	parameters map[token.Pos]*types.Signature
	reassigned map[token.Pos]bool
	report     func(at token.Pos, format string, args ...any)
}

func tracePhrases(packages []*typedPackage, report func(token.Pos, string, ...any)) *phraseFlow {
	f := &phraseFlow{
		sources: map[token.Pos][]expression{}, parameters: map[token.Pos]*types.Signature{}, reassigned: map[token.Pos]bool{},
		report: report,
	}
	inspect(packages, f.declare)
	inspect(packages, f.trace)
	return f
}

// inspect calls visit with each node and those around it, from the outermost.
func inspect(packages []*typedPackage, visit func(p *typedPackage, node ast.Node, around []ast.Node)) {
	for _, p := range packages {
		for _, file := range p.files {
			ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
				visit(p, node, around)
				return true
			})
		}
	}
}

// function returns the signature of a declaration or literal, and the position that stands for it.
func function(p *typedPackage, node ast.Node) (*types.Signature, token.Pos) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		signature, _ := p.TypeOf(n.Name).(*types.Signature)
		return signature, n.Name.Pos()
	case *ast.FuncLit:
		signature, _ := p.TypeOf(n).(*types.Signature)
		return signature, n.Pos()
	}
	return nil, token.NoPos
}

// declare notes the parameters that belong to a body, and a function's named results.
func (f *phraseFlow) declare(p *typedPackage, node ast.Node, around []ast.Node) {
	if signature, _ := function(p, node); signature != nil {
		for v := range signature.Params().Variables() {
			f.parameters[v.Pos()] = signature
		}
	}
	if t, ok := node.(*ast.FuncType); ok && t.Results != nil {
		_, at := function(p, around[len(around)-1])
		for _, field := range t.Results.List {
			for _, name := range field.Names {
				f.add(at, p.TypeOf(name), expression{name, p})
				f.sources[name.Pos()] = []expression{} // it may never be assigned
			}
		}
	}
}

func (f *phraseFlow) trace(p *typedPackage, node ast.Node, around []ast.Node) {
	code := expression{in: p}
	switch n := node.(type) {
	case *ast.AssignStmt:
		for i, to := range n.Lhs {
			f.assign(code.part(to), code.part(n.Rhs[min(i, len(n.Rhs)-1)]), n.Tok != token.DEFINE || p.Defs[identIn(to)] == nil)
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
			f.assign(code.part(n.Names[i]), code.part(n.Values[min(i, len(n.Values)-1)]), false)
		}
	case *ast.RangeStmt:
		if n.Value != nil {
			f.assign(code.part(n.Value), code.part(n.X), n.Tok != token.DEFINE)
		}
	case *ast.ReturnStmt:
		f.traceReturn(p, n, around)
	case *ast.CompositeLit:
		f.traceLiteral(code.part(n), n)
	case *ast.CallExpr:
		f.traceCall(code.part(n), n)
	case *ast.SendStmt:
		f.lose(code.part(n.Value))
	case *ast.UnaryExpr:
		f.lose(code.part(n.X))
	case *ast.SelectorExpr:
		call, _ := around[len(around)-1].(*ast.CallExpr)
		if isCalled := call != nil && call.Fun == n; !isCalled && p.dir != i18nDir && isPhrase(p.TypeOf(n.X)) {
			f.lose(code.part(n.X))
		}
	}
}

func identIn(x ast.Expr) *ast.Ident {
	ident, _ := x.(*ast.Ident)
	return ident
}

// lose reports a value that goes where phrases are not followed, if it carries any.
func (f *phraseFlow) lose(e expression) {
	if carriesPhrases(e.typ()) {
		f.report(e.Pos(), "cannot follow where %s goes", types.ExprString(e.Expr))
	}
}

// add notes that what is declared at a position, with a type, gets a value.
func (f *phraseFlow) add(at token.Pos, t types.Type, value expression) {
	_, isOneOfSeveral := value.typ().(*types.Tuple)
	if carriesPhrases(t) {
		f.sources[at] = append(f.sources[at], value)
	} else if !isOneOfSeveral || t != nil && types.IsInterface(t) && t.String() != "error" {
		f.lose(value)
	}
}

func (f *phraseFlow) assign(to, value expression, again bool) {
	holder := to
	for index, ok := holder.Expr.(*ast.IndexExpr); ok; index, ok = holder.Expr.(*ast.IndexExpr) {
		holder = holder.part(index.X)
	}
	object := holder.object()
	switch {
	case types.ExprString(to.Expr) == "_":
	case object == nil:
		f.lose(value)
	default:
		f.reassigned[object.Pos()] = f.reassigned[object.Pos()] || again
		f.add(object.Pos(), to.typ(), value)
	}
}

func (f *phraseFlow) traceReturn(p *typedPackage, n *ast.ReturnStmt, around []ast.Node) {
	for i := len(around) - 1; i >= 0; i-- {
		signature, at := function(p, around[i])
		if signature == nil {
			continue
		}
		for j := 0; j < signature.Results().Len() && len(n.Results) > 0; j++ {
			f.add(at, signature.Results().At(j).Type(), expression{ast.Unparen(n.Results[min(j, len(n.Results)-1)]), p})
		}
		return
	}
}

func (f *phraseFlow) traceLiteral(e expression, literal *ast.CompositeLit) {
	fields := structOf(e.typ())
	for i, element := range literal.Elts {
		keyed, _ := element.(*ast.KeyValueExpr)
		switch {
		case fields != nil && keyed == nil:
			f.add(fields.Field(i).Pos(), fields.Field(i).Type(), e.part(element))
		case fields != nil:
			f.assign(e.part(keyed.Key), e.part(keyed.Value), false)
		case carriesPhrases(e.typ()):
		case keyed != nil:
			f.lose(e.part(keyed.Value))
		default:
			f.lose(e.part(element))
		}
	}
}

func structOf(t types.Type) *types.Struct {
	if pointer, ok := t.(*types.Pointer); ok { // of a literal whose &T is left out
		t = pointer.Elem()
	}
	if t == nil {
		return nil
	}
	fields, _ := t.Underlying().(*types.Struct)
	return fields
}

func signatureOf(callee expression) *types.Signature {
	if callee.typ() == nil || callee.in.Types[callee.Expr].IsType() {
		return nil
	}
	signature, _ := callee.typ().Underlying().(*types.Signature)
	return signature
}

// passesThrough reports whether a function is one like append or cmp.Or, which
// can return no phrases but those that it is given.
func passesThrough(callee expression) bool {
	switch object := callee.object().(type) {
	case *types.Builtin:
		return object.Name() != "copy" && object.Name() != "new"
	case *types.Func:
		return object.Signature().TypeParams().Len() > 0 && !strings.HasPrefix(object.Pkg().Path(), "wegate/")
	}
	return false
}

func (f *phraseFlow) traceCall(e expression, call *ast.CallExpr) {
	callee := e.part(call.Fun)
	signature := signatureOf(callee)
	if passesThrough(callee) {
		return
	}
	for i, arg := range call.Args {
		if signature == nil || signature.Params().Len() == 0 {
			f.lose(e.part(arg))
			continue
		}
		parameter := signature.Params().At(min(i, signature.Params().Len()-1))
		if f.parameters[parameter.Pos()] != nil {
			f.add(parameter.Pos(), parameter.Type(), e.part(arg))
		} else if i != phraseParameter(signature) {
			f.lose(e.part(arg))
		}
	}
}

// reached is a phrase's literal, and the way in which a use gets it.
type reached struct {
	literal  expression
	key      string // under which it stands in a table, if that is a constant text
	computed bool   // the key by which it was looked up is not constant
}

// phraseSearch follows a value back to the literals that it can be.
type phraseSearch struct {
	flow  *phraseFlow
	seen  map[token.Pos]bool // on the way to the present value
	found []reached
	lost  []expression
}

func (f *phraseFlow) search(e expression) *phraseSearch {
	s := &phraseSearch{flow: f, seen: map[token.Pos]bool{}}
	s.follow(e)
	return s
}

func (s *phraseSearch) follow(e expression) {
	switch x := e.Expr.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		s.followName(e)
	case *ast.FuncLit:
		s.followSources(x.Pos())
	case *ast.SliceExpr:
		s.follow(e.part(x.X))
	case *ast.IndexExpr:
		s.followLookup(e.part(x.X), e.part(x.Index))
	case *ast.CompositeLit:
		s.followLiteral(e, x)
	case *ast.CallExpr:
		if !passesThrough(e.part(x.Fun)) {
			s.follow(e.part(x.Fun))
			return
		}
		for _, arg := range x.Args {
			if carriesPhrases(e.part(arg).typ()) && !e.in.Types[arg].IsType() {
				s.follow(e.part(arg))
			}
		}
	default:
		s.lost = append(s.lost, e)
	}
}

func (s *phraseSearch) followName(e expression) {
	switch object := e.object().(type) {
	case *types.Nil:
	case *types.Var, *types.Func:
		if !carriesPhrases(object.Type()) || s.flow.sources[object.Pos()] == nil {
			s.lost = append(s.lost, e)
		}
		s.followSources(object.Pos())
	default:
		s.lost = append(s.lost, e)
	}
}

func (s *phraseSearch) followSources(at token.Pos) {
	if s.seen[at] {
		return
	}
	s.seen[at] = true
	defer delete(s.seen, at)
	for _, source := range s.flow.sources[at] {
		s.follow(source)
	}
}

func (s *phraseSearch) followLookup(table, index expression) {
	first := len(s.found)
	s.follow(table)
	key, isConstant := index.constantText()
	entries := s.found[first:]
	s.found = s.found[:first:first]
	for _, entry := range entries {
		entry.computed = !isConstant
		if !isConstant || entry.key == key || entry.key == "" {
			s.found = append(s.found, entry)
		}
	}
}

func (s *phraseSearch) followLiteral(e expression, literal *ast.CompositeLit) {
	if isPhrase(e.typ()) {
		s.found = append(s.found, reached{literal: e})
		return
	}
	for _, element := range literal.Elts {
		keyed, _ := element.(*ast.KeyValueExpr)
		if keyed == nil {
			s.follow(e.part(element))
			continue
		}
		first := len(s.found)
		s.follow(e.part(keyed.Value))
		for i := first; i < len(s.found); i++ {
			s.found[i].key, _ = e.part(keyed.Key).constantText()
		}
	}
}
