package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
)

type session struct {
	conn       *conn
	id         string
	offered    []string // modes
	modeOption string   // the config option that sets the mode; empty for session/set_mode
	unproven   bool     // resumed, and not yet answered
	counted    tokens   // the agent's last figures
	models     modelChoice
	planOpen   bool // the last turn ended on a plan that nobody answered
	background background

	mode atomic.Pointer[string] // nil if it is not known
	turn atomic.Pointer[turn]   // nil between turns
	cost float64                // the running total in USD; only update uses it
}

var _ agent.LivenessChecker = (*session)(nil)

func (s *session) ID() string  { return s.id }
func (s *session) Alive() bool { return s.conn.alive() }

func (s *session) Close() error {
	c := s.conn
	c.mu.Lock()
	mine := c.sessions[s.id] == s
	if mine {
		delete(c.sessions, s.id)
	}
	c.mu.Unlock()
	if mine && c.can.SessionCapabilities.Close != nil && c.alive() {
		ctx, cancel := context.WithTimeout(context.Background(), agent.CancelGrace)
		defer cancel()
		// At worst the agent keeps the session until its process ends.
		_, _ = call[struct{}](ctx, c, sdk.AgentMethodSessionClose, sdk.CloseSessionRequest{SessionId: sdk.SessionId(s.id)})
	}
	return nil
}

func (s *session) Ask(ctx context.Context, p agent.Prompt, o agent.Observer) (agent.Outcome, error) {
	out := agent.Outcome{Sent: textOf(p)}
	if err := s.prepare(ctx, p); err != nil {
		return out, err
	}
	if strings.HasPrefix(out.Sent, "/") {
		s.mode.Store(nil) // the agent's own commands can change it unannounced
	}
	blocks := append([]block{textBlock(out.Sent)}, s.pictures(p)...)
	for {
		err := s.run(ctx, blocks, p, o, &out)
		if errors.Is(err, errUnknownCommand) {
			out.Sent = asWords(out.Sent)
			blocks[0] = textBlock(out.Sent)
			continue
		}
		why, interrupted := errors.AsType[interruption](err)
		if !interrupted {
			return out, err
		}
		s.planOpen = why.planOpen
		if why.feedback == "" {
			return out, nil
		}
		blocks = []block{textBlock(why.feedback)}
	}
}

// prepare sets the model and the mode. Planning goes on until the user agrees.
func (s *session) prepare(ctx context.Context, p agent.Prompt) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.setModel(ctx, p.Model); err != nil {
		return err
	}
	s.background.deliverTo(p.Afterwards)
	agreed := s.planOpen && p.Agrees
	s.planOpen = false
	if mode := s.mode.Load(); mode != nil && *mode == planMode && p.Consult != nil && !agreed {
		return nil
	}
	return s.setLevel(ctx, p.Permissions)
}

// run sends one prompt, and adds what it used to out.
func (s *session) run(ctx context.Context, blocks []block, p agent.Prompt, o agent.Observer, out *agent.Outcome) error {
	t := newTurn(ctx, s.conn, p, o)
	defer t.stop(nil)
	// Agents queue, fail or cancel a second prompt, each in its own way.
	if !s.turn.CompareAndSwap(nil, t) {
		return errors.New("the session is already in a turn")
	}
	defer s.turn.Store(nil)

	t.watch(s.id)
	var r promptResponse
	var err error
	if s.conn.options.TakesSecondPrompt {
		r, err = s.promptAndSteer(t, blocks)
	} else {
		r, err = s.prompt(t.ctx, blocks)
	}
	gaveUp := context.Cause(t.ctx)
	t.end()
	if r.Usage != (tokens{}) {
		t.usage.InputTokens, t.usage.OutputTokens = s.spent(r.Usage)
	}
	out.Usage.Add(t.usage)
	out.Context = cmp.Or(t.context, out.Context)
	wasCut := s.conn.options.Truncated
	out.Truncated = r.StopReason == sdk.StopReasonMaxTokens || wasCut != nil && t.said > 0 && !p.Verbatim() && wasCut(s.id)
	if err := cmp.Or(ctx.Err(), gaveUp, explain(err)); err != nil {
		return err
	}
	if err := s.judge(t, r); err != nil {
		return err
	}
	command := agent.CommandName(*blocks[0].Text)
	if s.conn.options.DropsUnknownCommands && command != "" && command != "compact" && !t.active && r.Usage == (tokens{}) {
		return errUnknownCommand
	}
	return nil
}

// errUnknownCommand means that the agent did nothing with a prompt that starts with a slash.
var errUnknownCommand = errors.New("the agent has no such command")

// spent returns the tokens of the turn for which the agent gave these figures.
func (s *session) spent(now tokens) (input, output int64) {
	before := s.counted
	s.counted = now
	if !s.conn.options.RunningUsage || now.InputTokens < before.InputTokens || now.OutputTokens < before.OutputTokens {
		return now.InputTokens, now.OutputTokens
	}
	return now.InputTokens - before.InputTokens, now.OutputTokens - before.OutputTokens
}

// textOf lets only trusted words run a command. Agents do not tell skills from
// their own commands, which change settings and memory without asking. The model
// still sees the words, and can load a skill by itself.
func textOf(p agent.Prompt) string {
	text := p.Text()
	if !p.Trusted && strings.HasPrefix(strings.TrimSpace(text), "/") {
		return asWords(text)
	}
	return text
}

// asWords keeps an agent from taking the text for a command.
func asWords(text string) string { return "The user wrote: " + text }

// prompt waits for the agent's response even after ctx has ended, since only
// then is the session free for another turn.
func (s *session) prompt(ctx context.Context, blocks []block) (promptResponse, error) {
	c := s.conn
	defer c.enforce(ctx, func() { c.cancelPrompt(ctx, s.id) })()
	r, err := sdk.SendRequest[promptResponse](c.rpc, context.WithoutCancel(ctx), sdk.AgentMethodSessionPrompt, promptRequest{s.id, blocks})
	return r, c.errorOf(ctx, err)
}

// judge finds the failures that come as a successful response.
func (s *session) judge(t *turn, r promptResponse) error {
	options, reply, stop := s.conn.options, strings.TrimSpace(string(t.message)), r.StopReason
	unproven := s.unproven
	s.unproven = false
	if options.Failed != nil && stop == sdk.StopReasonEndTurn {
		if err := options.Failed(t.ending(reply, r.Usage != tokens{})); err != nil {
			return err
		}
	}
	switch {
	case t.faulty:
		return failure.FromText(reply)
	case stop == sdk.StopReasonMaxTurnRequests:
		return agent.ErrTooManySteps
	case stop == sdk.StopReasonCancelled && s.conn.cause.Load() != nil: // its input was closed
		return *s.conn.cause.Load()
	case stop == sdk.StopReasonCancelled && !t.denied: // Codex ends so after a denial
		return &failure.Error{Class: failure.Other, Detail: "the agent cancelled the turn by itself"}
	case stop != sdk.StopReasonRefusal || t.said > 0:
		return nil
	case unproven && options.RefusesUnknown:
		return fmt.Errorf("%w: it refused the prompt", agent.ErrSessionLost)
	}
	return &failure.Error{Class: failure.Other, Cause: failure.Filtered, Detail: "the agent refused the prompt"}
}

// pictures returns image blocks for the small pictures. Like all other files,
// they are also named by path in the header: agents disagree about file links.
func (s *session) pictures(p agent.Prompt) (blocks []block) {
	if !s.conn.can.PromptCapabilities.Image || s.conn.options.NoImages {
		return nil
	}
	for _, picture := range stdio.Pictures(p) {
		if data, err := os.ReadFile(picture.Path); err == nil {
			blocks = append(blocks, block{Type: "image", Data: data, MimeType: picture.MediaType})
		}
	}
	return blocks
}

// update is called by the goroutine that reads the agent's output.
func (s *session) update(u *update) {
	if s.background.take(u) {
		return
	}
	if mode := s.modeAfter(u); mode != "" {
		s.mode.Store(&mode)
		return
	}
	var spent float64
	if u.Cost != nil && u.Cost.Currency == "USD" {
		spent, s.cost = max(u.Cost.Amount-s.cost, 0), u.Cost.Amount
	}
	if t := s.turn.Load(); t != nil {
		t.update(u, spent)
	}
}
