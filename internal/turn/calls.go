package turn

import (
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/redact"
)

const (
	// maxCalls is how many calls of one prompt are recorded.
	maxCalls = 2000
	// How many bytes of a call the record keeps.
	maxRecordedArguments = 2 << 10
	maxRecordedOutput    = 4 << 10
	// maxWholeBytes is how many bytes of longer calls are kept for the checks. Past
	// it, they too get the shortened record.
	maxWholeBytes = 32 << 20
)

// callLog holds the calls of one turn, in the order in which they began.
type callLog struct {
	recorded []agent.ToolCall // shortened

	positions  map[string]int         // of the current prompt's calls, by id
	firstSeen  int                    // the first call whose result the current agent has seen
	whole      map[int]agent.ToolCall // by position, those since firstSeen that were shortened
	wholeBytes int
}

// beginPrompt starts another prompt, whose calls may have the ids of earlier ones.
func (l *callLog) beginPrompt() { l.positions = map[string]int{} }

// beginSession notes that the agent from now on has seen none of the calls so far.
func (l *callLog) beginSession() {
	l.firstSeen = len(l.recorded)
	l.whole = map[int]agent.ToolCall{}
	l.wholeBytes = 0
}

// has reports whether the current prompt has a call with this id.
func (l *callLog) has(id string) bool {
	_, known := l.positions[id]
	return known
}

// set adds a call or brings it up to date. It reports false if the log is full.
func (l *callLog) set(c agent.ToolCall) (position int, ok bool) {
	position, known := l.positions[c.ID]
	if !known {
		if len(l.positions) == maxCalls {
			return 0, false
		}
		position = len(l.recorded)
		l.positions[c.ID] = position
		l.recorded = append(l.recorded, agent.ToolCall{})
	}
	l.recorded[position] = shorten(c)

	l.wholeBytes -= sizeOf(l.whole[position])
	delete(l.whole, position)
	if sizeOf(c) > sizeOf(l.recorded[position]) && l.wholeBytes+sizeOf(c) <= maxWholeBytes {
		l.whole[position] = c
		l.wholeBytes += sizeOf(c)
	}
	return position, true
}

// seen returns the calls whose results the current agent has seen, whole.
func (l *callLog) seen() []agent.ToolCall {
	var calls []agent.ToolCall
	for position := l.firstSeen; position < len(l.recorded); position++ {
		c, shortened := l.whole[position]
		if !shortened {
			c = l.recorded[position]
		}
		calls = append(calls, c)
	}
	return calls
}

func sizeOf(c agent.ToolCall) int { return len(c.Arguments) + len(c.Output) }

func shorten(c agent.ToolCall) agent.ToolCall {
	c.OutputCut = c.OutputCut || len(c.Output) > maxRecordedOutput
	c.Output = firstBytes(c.Output, maxRecordedOutput)
	c.Arguments = firstBytes(c.Arguments, maxRecordedArguments)
	return c
}

// firstBytes cuts text between characters. It copies, so that the rest can be freed.
func firstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:n], ""))
}

func redactCall(c agent.ToolCall, secrets *redact.Filter) agent.ToolCall {
	c.Name = secrets.Clean(c.Name)
	c.Command = secrets.Clean(c.Command)
	c.Arguments = secrets.Clean(c.Arguments)
	c.Output = secrets.Clean(c.Output)
	return c
}
