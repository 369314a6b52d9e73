package figures

import (
	"encoding/json"
	"regexp"
	"slices"
	"sync"

	"wegate/internal/agent"
)

// CalculateTool is the name of wegate's own tool for Calculate.
const CalculateTool = "calculate"

// Calculation is the arguments of CalculateTool.
type Calculation struct {
	Expressions []string `json:"expressions"`
}

// Query is a call that asked for data, and what came of it.
type Query struct {
	Call agent.ToolCall
	// Rows is how many its longest table or list has, if HasRows.
	Rows    int
	HasRows bool
}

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
	q := Query{Call: c}
	if c.OutputUnknown || c.Status == agent.Running {
		return q
	}
	output := c.Output
	if c.Kind == agent.Read {
		output = lineNumber().ReplaceAllString(output, "")
	}
	r := readResult(output)
	if isEcho(c, r.written) {
		return q
	}
	e.add(r.written...)
	if c.Status == agent.Completed && !c.OutputCut { // otherwise the rows are not all there
		e.add(r.derived...)
		q.Rows = r.rows
		q.HasRows = r.rows != unknownRows
	}
	return q
}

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
		var args Calculation
		if !IsCalculation(c) || json.Unmarshal([]byte(c.Arguments), &args) != nil {
			continue
		}
		for _, expression := range args.Expressions {
			e.AddCalculation(expression)
		}
	}
}
