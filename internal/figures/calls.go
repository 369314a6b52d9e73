package figures

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
)

// CalculateTool is the name of wegate's own tool for Calculate.
const CalculateTool = "calculate"

// Calculation is the arguments of CalculateTool.
type Calculation struct {
	Expression string `json:"expression"` // several have semicolons between them
}

// Expressions returns each expression of a calculation.
func (c Calculation) Expressions() (expressions []string) {
	for part := range strings.SplitSeq(strings.ReplaceAll(c.Expression, "；", ";"), ";") {
		if part = strings.TrimSpace(part); part != "" {
			expressions = append(expressions, part)
		}
	}
	return expressions
}

// Query is a call that asked for data, and what came of it.
type Query struct {
	Call    agent.ToolCall
	Outcome Outcome
	// Rows is how many the result's longest table or list has. Without one, it is
	// the count of lines.
	Rows int
}

// Outcome is what is known of a query's result.
type Outcome int

// The outcomes.
const (
	Whole      Outcome = iota
	Cut                // only its start is known, so it has no sums and no Rows
	Failed             // the call failed, or its result is an error
	Uncaptured         // the agent did not reveal it, so it supports nothing
	Echoed             // it only repeats the command, so it supports nothing
)

// AddCalls adds what a turn's calls returned, and then its calculations. It
// returns the calls that asked for data.
func (e *Evidence) AddCalls(calls []agent.ToolCall) []Query {
	var queries []Query
	edited := map[string]bool{}
	for _, c := range calls {
		switch {
		case c.Status == agent.Denied || c.Kind == agent.Meta || IsCalculation(c):
		case c.Kind == agent.Edit:
			for _, path := range c.Paths {
				edited[path] = true
			}
		case c.Kind == agent.Read && slices.ContainsFunc(c.Paths, func(path string) bool { return edited[path] }):
			// It reads back what the agent wrote.
		default:
			queries = append(queries, e.addQuery(c))
		}
	}
	e.AddCalculations(calls)
	return queries
}

func (e *Evidence) addQuery(c agent.ToolCall) Query {
	if c.OutputUnknown || c.Status == agent.Running {
		return Query{Call: c, Outcome: Uncaptured}
	}
	output := c.Output
	if c.Kind == agent.Read {
		output = lineNumber().ReplaceAllString(output, "")
	}
	r := readResult(output)
	if isEcho(c, r.written) {
		return Query{Call: c, Outcome: Echoed}
	}
	e.add(r.written...)
	switch {
	case c.Status == agent.Failed || errorResult().MatchString(output):
		return Query{Call: c, Outcome: Failed}
	case c.OutputCut:
		return Query{Call: c, Outcome: Cut}
	}
	e.add(r.derived...)
	if r.rows == unknownRows {
		r.rows = max(1, r.lines)
	}
	return Query{Call: c, Rows: r.rows}
}

var errorResult = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\{\s*"error"\s*:\s*(?:"[^"]|\{|true)|(?:Error|ERROR|错误)[:：]|Traceback )`)
})

// lineNumber is what agents put before each line of a file that they read.
var lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *\d+(?:\t|→|\| ?|: )`) })

// isEcho reports whether a command printed only numbers that the agent had put
// in it, as `echo 31800` does.
func isEcho(c agent.ToolCall, printed []float64) bool {
	if c.Kind != agent.Execute || !slices.ContainsFunc(printed, func(n float64) bool { return !isConstant(n) }) {
		return false
	}
	var given Evidence
	given.AddText(c.Command)
	return !slices.ContainsFunc(printed, func(n float64) bool {
		return !given.supports(figure{number: n, scale: 1, claim: exact})
	})
}

// IsCalculation reports whether a call is of CalculateTool.
func IsCalculation(c agent.ToolCall) bool {
	return c.Server == agent.OwnServer && c.Name == CalculateTool
}

// AddCalculations adds the calls of CalculateTool, in order, so that one may use
// the result of another.
func (e *Evidence) AddCalculations(calls []agent.ToolCall) {
	for _, c := range calls {
		if !IsCalculation(c) {
			continue
		}
		for _, expression := range expressionsOf(c) {
			e.AddCalculation(expression)
		}
	}
}

// expressionsOf returns what a call of CalculateTool worked out. If the agent does
// not report its arguments, each line of the result starts with one.
func expressionsOf(c agent.ToolCall) (expressions []string) {
	var args Calculation
	if json.Unmarshal([]byte(c.Arguments), &args) == nil && args.Expression != "" {
		return args.Expressions()
	}
	for line := range strings.Lines(c.Output) {
		expression, _, _ := strings.Cut(line, " = ")
		expressions = append(expressions, expression)
	}
	return expressions
}
