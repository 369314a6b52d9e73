package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"wegate/internal/figures"
)

var calculate = Tool{
	Name: figures.CalculateTool,
	Description: "Work out arithmetic exactly: numbers, + - * / and brackets. Use it for every difference, average, share or growth rate " +
		"that you report, with the numbers as the data gave them.",
	Schema: `{"type":"object","required":["expression"],"properties":{
		"expression":{"type":"string","description":"Such as (4800 - 4000) / 4000 * 100. For several, put a semicolon between them."}}}`,
	Audience: EveryoneAndJobs,
	Call: func(ctx context.Context, t *Turn, args json.RawMessage) (string, error) {
		if len(args) > figures.MaxCalculation {
			return "", fmt.Errorf("the expression is over %d bytes: work it out in parts", figures.MaxCalculation)
		}
		return withArgs(callCalculate)(ctx, t, args)
	},
}

func callCalculate(_ context.Context, _ *Turn, args figures.Calculation) (string, error) {
	var lines []string
	for _, expression := range args.Expressions() {
		result, err := figures.Calculate(expression)
		if err != nil {
			return "", fmt.Errorf("%s: %w", expression, err)
		}
		lines = append(lines, expression+" = "+result)
	}
	if len(lines) == 0 {
		return "", errors.New("give an expression, such as 4800 / 6")
	}
	return strings.Join(lines, "\n"), nil
}
