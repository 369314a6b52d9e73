package commands

import (
	"errors"
	"strings"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/gateway/admission"
	"wegate/internal/gateway/approval"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/turn/scheduler"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// Request is what a handler knows.
type Request struct {
	Message      store.Message
	Rules        *access.Rules
	Caller       access.Caller
	RequestReply bool // the sender waits for exactly one answer
	Services     Services
	// Route says where some words would go if they were the message's.
	Route func(text string) (routing.Route, error)

	args string // what follows the command
	// groups is the package's table, which a handler cannot name since it is part of it.
	groups []group
}

// Services are the parts of wegate that commands use.
type Services struct {
	// A handler may read these.
	Store     *store.Store
	Scheduler *scheduler.Scheduler
	Approvals *approval.Broker

	// These are only for an outcome's Work and Then. A dry run has none of them.
	Dispatcher *dispatch.Dispatcher
	Runner     *turn.Runner
	Changes    *changes.Service
	Jobs       Jobs
	Reminders  Reminders
	Admission  *admission.Service
}

// DryRun returns the services of a wegate in which nothing is running.
func DryRun(st *store.Store) Services {
	return Services{Store: st, Scheduler: scheduler.New(scheduler.Options{}), Approvals: &approval.Broker{}}
}

func (r *Request) say(p i18n.Phrase, args ...any) string { return r.Rules.Language.Say(p, args...) }

// refusal is the reply to a command that cannot be carried out.
type refusal string

func (r refusal) Error() string { return string(r) }

// refuse returns an error that ends the command with a reply.
func (r *Request) refuse(p i18n.Phrase, args ...any) error { return refusal(r.say(p, args...)) }

var (
	sayWhichProject  = i18n.Phrase{ZH: "请在 /%s 后面写上项目名：%s", EN: "Write a project's name after /%s: %s"}
	sayNoSuchProject = i18n.Phrase{ZH: "没有叫「%s」的项目。可以用的有：%s", EN: "There is no project %q. There are: %s"}
	sayNotYourTurn   = i18n.Phrase{ZH: "上一轮是别人发起的，只能由对方来操作。", EN: "That turn was someone else's, so this is for them to do."}
	sayNoTurnYet     = i18n.Phrase{ZH: "这个对话里还没有可用的记录，先发一条消息吧。", EN: "There is no such turn in this conversation yet. Send a message first."}
	sayNoFolder      = i18n.Phrase{
		ZH: "项目 %s 的文件夹不存在，什么都没改。请恢复文件夹，或改好配置里的 dir。",
		EN: "The folder of %s is missing, so nothing was changed. Bring it back, or correct dir in the config.",
	}
)

// currentProject returns the project that words without a keyword would go to now.
func (r *Request) currentProject() (*config.Project, error) {
	route, err := r.Route("")
	return r.Rules.Project(route.Project), err
}

// namedProject returns the project that a command's argument names, or refuses with the choices.
func (r *Request) namedProject(commandName, name string) (*config.Project, error) {
	if found, ok := r.Caller.FindProject(name); ok {
		return r.Rules.Project(found), nil
	}
	choices := strings.Join(r.Caller.Projects(), ", ")
	if name == "" {
		return nil, r.refuse(sayWhichProject, commandName, choices)
	}
	return nil, r.refuse(sayNoSuchProject, i18n.Clip(name, 40), choices)
}

// storedProject returns the project that a record names. It may have been
// renamed since, with the old name as an alias.
func (r *Request) storedProject(name string) (*config.Project, error) {
	found, ok := r.Caller.FindProject(name)
	if !ok {
		return nil, r.refuse(dispatch.SayProjectGone, name)
	}
	return r.Rules.Project(found), nil
}

// checkFolder refuses if a project's folder is missing. It belongs in Work.
func (r *Request) checkFolder(p *config.Project) error {
	err := r.Services.Runner.CheckFolder(p)
	if fault, absent := turn.FolderFault(err); absent {
		return r.refuse(fault, p.Name, p.Dir)
	}
	if err != nil {
		return r.refuse(sayNoFolder, p.Name)
	}
	return nil
}

// controls reports whether the caller may act on a sender's turns: the owner on
// anyone's, and a guest on their own.
func (r *Request) controls(sender chat.Conversation) bool {
	return r.Caller.Owner || sender == r.Caller.Sender
}

// lastTurn returns the conversation's last turn that f selects. It refuses with
// none if there is no such turn, and also if it is not the caller's to act on.
func (r *Request) lastTurn(f store.TurnFilter, none i18n.Phrase) (store.Turn, error) {
	f.Conversation = r.Caller.Conversation
	f.SkipCalls = true
	t, err := r.Services.Store.LastTurn(f)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return t, r.refuse(none)
	case err != nil:
		return t, err
	case !r.controls(t.Sender):
		return t, r.refuse(sayNotYourTurn)
	}
	_, err = r.storedProject(t.Project)
	return t, err
}

// queued returns the conversation's messages that wait for their turn, or are in it.
func (r *Request) queued() ([]store.Message, error) {
	return r.Services.Store.OpenMessages(r.Caller.Conversation, store.Queued)
}

func bullets(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "- " + strings.Join(items, "\n- ")
}
