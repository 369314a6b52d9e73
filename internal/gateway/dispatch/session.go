package dispatch

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/routing"
)

// historyTurns is how many earlier turns an agent without a memory can be given.
const historyTurns = 50

// OpenedSession is the session that a message goes to.
type OpenedSession struct {
	ID int64
	// Replaced is the session that it ended, or 0. Give it to EndSession once
	// the transaction has committed.
	Replaced int64
}

// OpenSession returns c's current session in a project. It begins a new one if
// there is none, or the current one is over or was in another folder.
func OpenSession(tx *store.Tx, c chat.Conversation, p *config.Project, isOver func(store.Session) bool) (OpenedSession, error) {
	current, err := tx.CurrentSession(c, p.Name)
	if err != nil {
		return OpenedSession{}, err
	}
	if current.ID != 0 && current.Dir == p.Dir && !isOver(current) {
		return OpenedSession{ID: current.ID}, nil
	}
	fresh, err := tx.NewSession(c, p.Name, p.Dir)
	return OpenedSession{ID: fresh.ID, Replaced: current.ID}, err
}

// IsIdle reports whether a session that was last used at a time has outlived session_idle.
func IsIdle(cfg *config.Config, last, now time.Time) bool {
	return cfg.SessionIdle > 0 && !last.IsZero() && now.Sub(last) > cfg.SessionIdle
}

// EndSession frees what a session's agents hold. A later message may still resume it.
func (d *Dispatcher) EndSession(id int64) {
	if id != 0 {
		d.opts.Runner.End(sessionKey(id))
		d.opts.Runner.End(sessionKey(id) + captureSuffix)
	}
}

// saveSession stores the turn's session. A capture leaves the agents' part as it
// is now, since one of their turns may have ended meanwhile.
func (t *chatTurn) saveSession(tx *store.Tx) error {
	if !t.last().Plan.Capture {
		return tx.SetSession(t.session)
	}
	current, err := tx.Session(t.session.ID)
	if err != nil {
		return err
	}
	current.LastAt = t.session.LastAt
	current.Answered = max(current.Answered, t.session.Answered)
	return tx.SetSession(current)
}

// captureSuffix ends the key under which a session's captures run.
const captureSuffix = "-capture"

func sessionKey(id int64) string { return "chat-" + strconv.FormatInt(id, 10) }

func turnSession(st *store.Store, s store.Session) turn.Session {
	return turn.Session{
		Key:          sessionKey(s.ID),
		Answered:     s.Answered,
		ResumeStates: s.Agents,
		History:      func() ([]turn.Past, error) { return historyOf(st, s) },
	}
}

func historyOf(st *store.Store, s store.Session) ([]turn.Past, error) {
	turns, err := st.Turns(store.TurnFilter{
		Conversation: s.Conversation,
		Session:      s.ID,
		Status:       store.TurnAnswered,
		Limit:        historyTurns,
		SkipCalls:    true,
	})
	var history []turn.Past
	for _, t := range slices.Backward(turns) {
		text := strings.Join(append([]string{t.Text}, t.Files...), "\n")
		exchange := agent.Exchange{At: t.StartedAt, Text: text, Answer: t.Answer, Transcript: t.Transcript}
		history = append(history, turn.Past{Turn: t.ID, Exchange: exchange})
	}
	return history, err
}

// Warm gets the agent of a caller's default project ready for their next message.
func (d *Dispatcher) Warm(rules *access.Rules, caller access.Caller) error {
	p := rules.Project(caller.DefaultProject())
	session, err := d.opts.Store.CurrentSession(caller.Conversation, p.Name)
	if err == nil && session.ID == 0 {
		err = d.opts.Store.Write(func(tx *store.Tx) error {
			opened, err := OpenSession(tx, caller.Conversation, p, func(store.Session) bool { return false })
			session.ID = opened.ID
			return err
		})
	}
	if err != nil {
		return err
	}
	req := BaseRequest(rules, caller, p, store.Plan{Reason: routing.ByDefault})
	req.Session = turnSession(d.opts.Store, session)
	if err := ApplyChoice(d.opts.Store, caller.Conversation, store.Plan{}, &req); err != nil {
		return err
	}
	d.opts.Runner.Warm(req)
	return nil
}
