package acp

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

// conn is one run of the agent's process.
type conn struct {
	launch  agent.Launch
	options Options
	proc    *proc.Process
	sieve   *sieve
	rpc     *sdk.Connection

	ready    chan struct{} // closed once can and startErr are set
	can      sdk.AgentCapabilities
	startErr error

	deaf  atomic.Bool           // a write has failed
	cause atomic.Pointer[error] // why wegate ended the process, if it did

	mu       sync.Mutex
	sessions map[string]*session
}

func dial(l agent.Launch, o Options) (*conn, error) {
	p, err := proc.Start(l)
	if err != nil {
		return nil, err
	}
	c := &conn{launch: l, options: o, proc: p, ready: make(chan struct{}), sessions: map[string]*session{}}
	c.sieve = newSieve(p.Stdout, c.update, c.kill)
	c.rpc = sdk.NewConnection(c.handle, c, c.sieve)
	c.rpc.SetLogger(slog.New(slog.DiscardHandler)) // it would log raw messages
	go func() {
		defer close(c.ready)
		if c.startErr = c.initialize(); c.startErr != nil {
			c.kill(c.startErr)
		}
	}()
	return c, nil
}

func (c *conn) initialize() error {
	ctx, cancel := context.WithTimeout(context.Background(), c.options.StartTimeout)
	defer cancel()
	r, err := call[sdk.InitializeResponse](ctx, c, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		// Without notices, some agents put their warnings into the reply.
		ClientCapabilities: sdk.ClientCapabilities{Session: &sdk.ClientSessionCapabilities{Notices: &sdk.NoticeCapabilities{}}},
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return c.silent(sayAnswerInACP)
	case isRejection(err):
		return i18n.Errorf(sayNoConnection, agent.ErrCrashed, explain(err))
	case err != nil:
		return err
	case r.ProtocolVersion != sdk.ProtocolVersionNumber:
		return i18n.Errorf(sayOtherVersion, agent.ErrCrashed, r.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	c.can = r.AgentCapabilities
	return nil
}

func (c *conn) awaitReady(ctx context.Context) error {
	select {
	case <-c.ready:
		return c.startErr
	case <-ctx.Done():
		return ctx.Err()
	}
}

// silent is the error for an agent that did not do something in time.
func (c *conn) silent(what i18n.Phrase) error {
	return i18n.Errorf(saySilent,
		agent.ErrCrashed, what.With(), c.options.StartTimeout, agent.Paragraphs(c.sieve.lastStray(), c.proc.Stderr()))
}

// call sends a request and waits until ctx ends. The error is ctx's, the
// process's end, or a rejection by the agent.
func call[T any](ctx context.Context, c *conn, method string, params any) (T, error) {
	// A write to an agent that has stopped reading ends only when the agent does.
	defer c.enforce(ctx, func() {})()
	result, err := sdk.SendRequest[T](c.rpc, ctx, method, params)
	return result, c.errorOf(ctx, err)
}

func (c *conn) errorOf(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case c.alive():
		return err
	}
	if cause := c.cause.Load(); cause != nil {
		return *cause
	}
	c.proc.Stop()
	if stray := c.sieve.lastStray(); stray != "" {
		return i18n.Errorf(sayPrinted, c.proc.Err(), stray)
	}
	return c.proc.Err()
}

// enforce kills the process if ctx ends and done is not called within
// CancelGrace. Meanwhile it calls nudge now and then, since an agent misses a
// cancel that comes before it has taken up the prompt.
func (c *conn) enforce(ctx context.Context, nudge func()) (done func()) {
	finished, over := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(over)
		killer := time.AfterFunc(agent.CancelGrace, func() { c.kill(agent.ErrCutOff) })
		defer killer.Stop()
		for {
			nudge()
			select {
			case <-finished:
				return
			case <-time.After(agent.CancelGrace / 6):
			}
		}
	})
	return func() {
		close(finished)
		if !stop() {
			<-over // so that no late nudge hits the next turn
		}
	}
}

// cancelPrompt asks the agent to end a session's prompt, even if ctx has ended.
func (c *conn) cancelPrompt(ctx context.Context, sessionID string) {
	notice := sdk.CancelNotification{SessionId: sdk.SessionId(sessionID)}
	_ = c.rpc.SendNotification(context.WithoutCancel(ctx), sdk.AgentMethodSessionCancel, notice) // an agent that does not hear it is killed
}

// Write is the agent's input.
func (c *conn) Write(b []byte) (int, error) {
	n, err := c.proc.Stdin.Write(b)
	if err != nil {
		c.deaf.Store(true)
	}
	return n, err
}

func (c *conn) alive() bool {
	select {
	case <-c.rpc.Done():
		return false
	default:
		return !c.proc.Exited() && c.cause.Load() == nil && !c.deaf.Load()
	}
}

// blame sets the error of the calls that the coming end of the process cuts short.
func (c *conn) blame(cause error) { c.cause.CompareAndSwap(nil, &cause) }

func (c *conn) kill(cause error) {
	c.blame(cause)
	c.proc.Kill()
}

// wait stops the process, and waits for all that serves it.
func (c *conn) wait() {
	c.proc.Stop()
	<-c.rpc.Done()
	<-c.ready
}

func (c *conn) session(id string) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// working reports whether any session is in a turn.
func (c *conn) working() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sessions {
		if s.turn.Load() != nil {
			return true
		}
	}
	return false
}

// update passes an update on. What an agent replays while it loads a session
// finds none here, and is dropped.
func (c *conn) update(sessionID string, u *update) {
	if s := c.session(sessionID); s != nil {
		s.update(u)
	}
}

// turnOf returns the turn that a session is in, or nil.
func (c *conn) turnOf(sessionID string) *turn {
	if s := c.session(sessionID); s != nil {
		return s.turn.Load()
	}
	return nil
}

// handle answers the agent's requests. wegate offers no files and no terminal.
func (c *conn) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method == methodDrain {
		return c.drain(params), nil
	}
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var r permissionRequest
	if !stdio.Decode(params, &r) {
		return nil, sdk.NewInvalidParams(nil)
	}
	if t := c.turnOf(r.SessionID); t != nil {
		return t.permit(ctx, r), nil
	}
	return cancelled(), nil
}

var (
	sayNoConnection = i18n.Phrase{ZH: "%w：它不肯建立 ACP 连接：%w", EN: "%w: it would not start an ACP connection: %w"}
	sayOtherVersion = i18n.Phrase{
		ZH: "%w：它用的 ACP 版本是 %d，而不是 %d",
		EN: "%w: it speaks version %d of ACP, not version %d",
	}
	saySilent = i18n.Phrase{
		ZH: "%w：它没有%s，已经等了 %v；请检查它的命令。它的输出是：%q",
		EN: "%w: it did not %s within %v; check its command. It printed: %q",
	}
	sayAnswerInACP = i18n.Phrase{ZH: "按 ACP 协议应答", EN: "answer in ACP"}
	sayOpenSession = i18n.Phrase{ZH: "打开会话", EN: "open a session"}
	sayPrinted     = i18n.Phrase{ZH: "%w；它的输出是 %q", EN: "%w; it printed %q"}
)
