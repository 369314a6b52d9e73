package gateway

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
)

// Jobs is what a chat can ask of jobs. The errors are the store's.
type Jobs interface {
	// StartOnMessage and Obey store a run, together with also, whose result will answer m.
	StartOnMessage(job *config.Job, m chat.Message, also func(*store.Tx) error) error
	StartByName(job *config.Job, payload string, m chat.Message, also func(*store.Tx) error) error
	Overview() (string, error)
}

// Reminders is what the owner's direct chats can ask of reminders.
type Reminders interface {
	Call(ctx context.Context, c chat.Conversation, args json.RawMessage) (string, error)
	List() (string, error)
	Cancel(id int64) (string, error)
}

// Seat waits for a place among max_turns, for a turn that answers no message.
// The caller leaves it, also after an error.
func (g *Gateway) Seat(ctx context.Context) (leave func(), err error) {
	_, seat := g.running.enter(store.Message{})
	return func() { g.running.leave(seat) }, g.running.admit(ctx, seat)
}

// leaveToJob closes a message whose answer a run will give.
func (a *arrival) leaveToJob(tx *store.Tx) error {
	m := a.Message
	m.State = store.Done
	return tx.SetMessage(m)
}

// replyWith replies with what a part had to say, unless the store failed it.
func (a *arrival) replyWith(text string, err error) error {
	if err != nil {
		return err
	}
	return a.reply(text, nil)
}

func (a *arrival) jobs(string) error {
	if !a.who.Private {
		return a.reply(a.say(sayDirectOnly, "jobs"), nil)
	}
	return a.replyWith(a.Jobs.Overview())
}

func (a *arrival) runJob(args string) error {
	name, payload := args, ""
	if i := strings.IndexFunc(args, unicode.IsSpace); i >= 0 {
		name, payload = args[:i], strings.TrimSpace(args[i:])
	}
	var names []string
	for _, job := range a.rules.Jobs {
		if slices.Contains(a.who.Projects(), job.Project) {
			names = append(names, job.Name)
		}
	}
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, norm.NFKC.String(name)) })
	}
	switch {
	case len(names) == 0:
		return a.reply(a.say(sayNoJobHere), nil)
	case i < 0:
		return a.reply(a.say(sayWhichJob, strings.Join(names, ", ")), nil)
	case !a.requestReply(a.Message): // a run can take minutes, so a person hears that it is on its way
		if _, err := a.Outbox.Send(outbox.Post{To: a.Conversation, Purpose: chat.Notice, Text: a.say(sayJobQueued, names[i])}, nil); err != nil {
			return err
		}
	}
	return a.Jobs.StartByName(a.rules.Job(names[i]), payload, a.Message.Message, a.leaveToJob)
}

func (a *arrival) reminders(args string) error {
	verb := strings.TrimRightFunc(norm.NFKC.String(args), unicode.IsDigit)
	id, err := strconv.ParseInt(strings.TrimPrefix(norm.NFKC.String(args), verb), 10, 64)
	switch verb = strings.ToLower(strings.TrimSpace(verb)); {
	case !a.who.Private:
		return a.reply(a.say(sayDirectOnly, "reminders"), nil)
	case args == "":
		return a.replyWith(a.Reminders.List())
	case err == nil && (verb == "cancel" || verb == "取消"):
		return a.replyWith(a.Reminders.Cancel(id))
	}
	return a.reply(a.say(sayRemindersUsage), nil)
}

func (x *exchange) remind(ctx context.Context, args json.RawMessage) (string, error) {
	return x.Reminders.Call(ctx, x.who.Conversation, args)
}
