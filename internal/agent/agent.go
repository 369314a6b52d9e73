// Package agent defines the Agent seam: what wegate needs from any program or
// model that answers. Drivers live in the packages below it, and never touch
// the store.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"wegate/internal/chat"
	"wegate/internal/util/proc"
	"wegate/vaults"
)

// Agent is one configured agent at work in one project folder. It starts
// processes only when a session needs them. Its methods may be called
// concurrently. Package agenttest has the suite that every driver passes.
type Agent interface {
	// Open starts a session, or resumes s.Resume; if the agent no longer has
	// that one, the error is ErrSessionLost. ctx bounds only the opening.
	Open(ctx context.Context, s Setup) (Session, error)
	// Close ends every session and waits for every process to end. Turns in
	// progress fail with ErrCutOff.
	Close() error
}

// Session is an agent's history for one conversation. It runs one turn at a time.
type Session interface {
	// ID is the value for a later Setup.Resume. It is empty if the agent keeps
	// no history, and is given Prompt.History instead.
	ID() string
	// Ask runs one turn. When ctx ends it cancels the turn, kills an agent that
	// has not stopped after CancelGrace, and returns ctx's error. A provider's
	// refusal is a *failure.Error, however the agent reported it. Nothing
	// reaches o after Ask returns.
	Ask(ctx context.Context, p Prompt, o Observer) (Outcome, error)
	// Close frees what the session holds. It can still be resumed.
	Close() error
}

// CancelGrace is how long an agent has to obey a cancel.
const CancelGrace = 3 * time.Second

// What an error from a driver can wrap. The rest of its text is detail for the
// turn's record, such as the end of the program's standard error.
var (
	ErrNotFound    = proc.ErrNotFound
	ErrCrashed     = proc.ErrCrashed
	ErrSessionLost = errors.New("the agent no longer has the session")
	// ErrCutOff means that wegate itself ended a process that this turn shared.
	ErrCutOff = errors.New("wegate restarted the agent during the turn")
	// ErrTooManySteps means that a tool loop did not come to an end.
	ErrTooManySteps = errors.New("the agent kept calling tools without answering")
)

// Launch is how to start an agent's program.
type Launch = proc.Launch

// Setup is what stays the same throughout an open session.
type Setup struct {
	Resume      string // a Session's ID, or empty for a new session
	Permissions Level  // at the start; each Prompt sets it again
	// Briefing is the standing part of the briefing, for a driver that puts it
	// in the system prompt when the session opens.
	Briefing string
	MCP      []MCPServer
	// Attended says that a person may be there to answer plans and questions.
	// Otherwise the tools for them are withheld.
	Attended bool
}

// MCPServer is a tool server, reached by Command or by URL.
type MCPServer struct {
	Name    string
	Command []string
	Env     map[string]string
	URL     string
	Headers map[string]string
}

// Prompt is one turn's input.
type Prompt struct {
	// Briefing is the whole standing part of the briefing as it is now, for an
	// agent that keeps no history.
	Briefing string
	// BriefingDelta is the part of Briefing that this session has not been told: all of
	// it at first, later what has changed, and mostly nothing.
	BriefingDelta string
	// Header holds the facts of this turn: time, sender, attachments, quote.
	Header string
	// Messages are what the user said, oldest first. There is at least one.
	Messages []Message

	Permissions Level
	Limits      Limits
	// Resumed says that an earlier try at these messages was cut off.
	Resumed bool
	// Trusted says that the messages are the owner's own, so an @path in them may
	// be expanded as in a terminal. In all other text it never may.
	Trusted bool
	// Model is the ID of the model to use. If it is empty, the session keeps its own.
	Model string
	// NoPictures keeps attached pictures from a model that has refused one.
	NoPictures bool

	// Consult waits for a person's answer. It is nil if nobody can give one.
	Consult Put
	// Agrees says that the messages are a plain yes. If the last turn ended on a
	// plan that nobody answered, that plan may now be carried out.
	Agrees   bool
	Steering Steering
	// Afterwards, if set, gets what the agent reports after the turn, from work in
	// the background.
	Afterwards func(text string)

	// History and Tools are for agents that run inside wegate. The others keep
	// their own history, and reach the same tools through Setup.MCP.
	History []Exchange
	Tools   []Tool
	// Capture tells the capture agent where the project keeps its entries, and
	// Clippings in which folder it keeps chat records.
	Capture   vaults.Capture
	Clippings string
}

// Message is one of the user's messages, with its files saved in the project.
type Message struct {
	Text   string
	SentAt time.Time // in the configured zone
	Files  []string  // absolute paths
	Task   bool      // it is to be captured as a task
	// Card and Records were forwarded. A preparer words them for the agent, and
	// the records' files are among Files.
	Card    *chat.Card
	Records []*chat.Record
}

// Exchange is an earlier turn of the session.
type Exchange struct {
	At     time.Time
	Text   string
	Answer string
	// Transcript is that turn's Outcome.Transcript, whichever agent made it.
	Transcript json.RawMessage
}

// Outcome is what a turn leaves besides the text given to its Observer.
type Outcome struct {
	Usage   Usage
	Context ContextUse
	// Truncated says that the model's limit cut the answer off.
	Truncated bool
	// PromptCutTo is how many tokens the model read of a prompt that its server
	// seems to have cut to fit. It is zero if there is no sign of that.
	PromptCutTo int64
	// PicturesRefused says that the model refused the pictures, and answered without them.
	PicturesRefused bool
	// Forked says that the session was open in a terminal, so the turn ran in a copy.
	Forked bool
	// Sent is the exact text that the agent was given.
	Sent string
	// Transcript is whatever the driver wants back in later History.
	Transcript json.RawMessage
}

// ContextUse is how full a session's context is, in tokens. What the agent does
// not say is zero.
type ContextUse struct {
	Used int64 `json:"used,omitempty"`
	Size int64 `json:"size,omitempty"`
}

// Usage is what one turn consumed, as far as the agent says.
type Usage struct {
	InputTokens  int64   `json:"input_tokens,omitempty"`
	OutputTokens int64   `json:"output_tokens,omitempty"`
	CostUSD      float64 `json:"cost_usd,omitempty"`
}

// Add adds more to u.
func (u *Usage) Add(more Usage) {
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
	u.CostUSD += more.CostUSD
}
