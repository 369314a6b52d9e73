package figures

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

const (
	// MaxCalculation is how many bytes the arguments of CalculateTool may have, so
	// that a turn's record keeps them whole.
	MaxCalculation = 2000
	maxDecimals    = 12
)

var (
	operand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+(?:[eE][-+]?\d{1,2})?) ?(万亿|[万亿%]?)`)
	})
	operandScales = map[string]*big.Rat{"": big.NewRat(1, 1), "%": big.NewRat(1, 100), "万": big.NewRat(1e4, 1), "亿": big.NewRat(1e8, 1), "万亿": big.NewRat(1e12, 1)}
	operators     = strings.NewReplacer("×", "*", "÷", "/", "−", "-", "\n", " ", "¥", "", "$", "")

	errNotArithmetic = errors.New("write only numbers, + - * / and brackets, as in (4800 - 4000) / 4000 * 100")
)

// Calculate works out an expression of numbers, + - * / and brackets exactly.
// A result with more than twelve decimals is rounded, and says so.
func Calculate(expression string) (string, error) {
	value, _, err := evaluate(expression)
	if err != nil {
		return "", err
	}
	if decimals, finite := value.FloatPrec(); finite && decimals <= maxDecimals {
		return value.FloatString(decimals), nil
	}
	return value.FloatString(maxDecimals) + " (rounded)", nil
}

// AddCalculation adds the result of an expression, if the evidence so far
// supports one of its numbers, and every other that is not a small constant.
func (e *Evidence) AddCalculation(expression string) {
	value, operands, err := evaluate(expression)
	if err != nil {
		return
	}
	usesData := false
	for _, written := range operands {
		for _, f := range scan(written) {
			supported := e.supports(f)
			if !supported && !isConstant(f.number) {
				return
			}
			usesData = usesData || supported
		}
	}
	if !usesData {
		return
	}
	result, _ := value.Float64()
	result = math.Abs(result)
	i, _ := slices.BinarySearch(e.calculated, result)
	e.calculated = slices.Insert(e.calculated, i, result)
}

// isConstant reports whether a number may come from the calendar or from a unit.
func isConstant(n float64) bool {
	return n == math.Trunc(n) && n <= 12 || slices.Contains([]float64{24, 30, 60, 100, 365, 1000, 1024, 3600, 1e4, 1e8}, n)
}

// evaluate returns an expression's value, and its numbers as they are written.
func evaluate(expression string) (value *big.Rat, operands []string, err error) {
	if len(expression) > MaxCalculation {
		return nil, nil, fmt.Errorf("the expression is over %d bytes: work it out in parts", MaxCalculation)
	}
	// Each number becomes a name, so that Go's parser reads only the operators.
	values := map[string]*big.Rat{}
	expression = operators.Replace(width.Fold.String(expression))
	expression = operand().ReplaceAllStringFunc(expression, func(written string) string {
		parts := operand().FindStringSubmatch(written)
		number, _ := new(big.Rat).SetString(strings.ReplaceAll(parts[1], ",", "")) // the pattern is of a number
		name := "_" + strconv.Itoa(len(operands))
		values[name] = number.Mul(number, operandScales[parts[2]])
		if written[0] == '.' {
			written = "0" + written
		}
		operands = append(operands, written)
		return " " + name + " "
	})
	tree, err := parser.ParseExpr(expression)
	if err != nil || strings.Contains(expression, "//") || strings.Contains(expression, "/*") { // Go's comments
		return nil, nil, errNotArithmetic
	}
	value, err = valueOf(tree, values)
	return value, operands, err
}

func valueOf(node ast.Expr, values map[string]*big.Rat) (*big.Rat, error) {
	switch n := node.(type) {
	case *ast.Ident:
		if value, known := values[n.Name]; known {
			return value, nil
		}
	case *ast.ParenExpr:
		return valueOf(n.X, values)
	case *ast.UnaryExpr:
		x, err := valueOf(n.X, values)
		if err != nil {
			return nil, err
		}
		return apply(n.Op, new(big.Rat), x)
	case *ast.BinaryExpr:
		x, err := valueOf(n.X, values)
		if err != nil {
			return nil, err
		}
		y, err := valueOf(n.Y, values)
		if err != nil {
			return nil, err
		}
		return apply(n.Op, x, y)
	}
	return nil, errNotArithmetic
}

func apply(operator token.Token, x, y *big.Rat) (*big.Rat, error) {
	switch operator {
	case token.ADD:
		return new(big.Rat).Add(x, y), nil
	case token.SUB:
		return new(big.Rat).Sub(x, y), nil
	case token.MUL:
		return new(big.Rat).Mul(x, y), nil
	case token.QUO:
		if y.Sign() == 0 {
			return nil, errors.New("it divides by zero: say that there is no such ratio")
		}
		return new(big.Rat).Quo(x, y), nil
	}
	return nil, errNotArithmetic
}
