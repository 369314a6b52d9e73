// Package commands holds the chat commands. Each is one value in one table.
//
// A handler only reads, and never waits for a turn or a folder. What it wants
// done is in its Outcome, which intake carries out and a dry run does not.
package commands

import (
	"context"
	"errors"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// groups lists the commands as /help shows them.
var groups = []group{
	{i18n.Phrase{ZH: "笔记", EN: "Notes"}, []command{note, todo, clipPage, find, show, remember, forget}},
	{i18n.Phrase{ZH: "改动", EN: "Changes"}, []command{undo, redo, move, diff}},
	{i18n.Phrase{ZH: "这一轮", EN: "The turn"}, []command{stop, retry, more, yes, no}},
	{i18n.Phrase{ZH: "项目", EN: "Projects"}, []command{projects, use, auto, status, why}},
	{i18n.Phrase{ZH: "会话", EN: "Sessions"}, []command{newSession, resume, chooseAgent, chooseModel, compact, showUsage, terminal}},
	{i18n.Phrase{ZH: "任务", EN: "Jobs"}, []command{jobs, runJob, reminders}},
	{i18n.Phrase{ZH: "成员", EN: "People"}, []command{allow, revoke}},
	{i18n.Phrase{ZH: "帮助", EN: "Help"}, []command{help}},
}

// group is the commands on one line of /help.
type group struct {
	title    i18n.Phrase
	commands []command
}

// allIn returns the commands of all the groups.
func allIn(groups []group) []command {
	var all []command
	for _, g := range groups {
		all = append(all, g.commands...)
	}
	return all
}

var table = allIn(groups)

// command is one chat command.
type command struct {
	name, alias string
	help        i18n.Phrase
	example     i18n.Phrase // of a command that takes arguments
	audience    audience
	takes       arguments
	// joined lists those of its names that Chinese words may follow with no
	// space, as in /记住明天开会. Any other such /word may be a skill's.
	joined []string
	// runsOn lets any text follow its alias with no space, as in /笔记3点开会,
	// unless a skill or job answers to that whole word.
	runsOn bool
	// yields lets a skill, an agent's own command or a job keep a name that it
	// answers to. Every command that was not in the first release yields.
	yields bool
	// run's error is the store's, or one from Request.refuse.
	run func(*Request) (Outcome, error)
}

// audience is who may use a command.
type audience int

const (
	owner            audience = iota // in any conversation
	ownersDirectChat                 // the owner, where nobody else reads
	everyone
)

// arguments is what may follow a command.
type arguments int

const (
	nothing  arguments = iota
	words              // without the space around them
	aName              // also without closing punctuation
	verbatim           // byte for byte
)

// clean returns the arguments in the text after a command.
func (a arguments) clean(text string) string {
	switch a {
	case verbatim:
		return text
	case aName:
		text = withoutClosing(text)
	}
	return strings.TrimSpace(text)
}

// Outcome is what a command wants done. With neither Turn, Run nor Work, the
// message is answered with Reply; an empty one sends nothing.
type Outcome struct {
	// Command is the command's name. Call.Run sets it.
	Command string

	Reply string
	Files []string // absolute paths, sent after the reply
	// Pictures are sent last, as far as the channel's budget of sends allows.
	Pictures []string
	// Project and Session are where a message that quotes the reply goes.
	Project string
	Session int64

	// Notice is sent at once, whatever becomes of the message.
	Notice string
	// ToOwner is a notice for the owner's direct chat. It commits together with Reply.
	ToOwner string

	// Turn queues the message for an agent. Reply then opens the agent's answer.
	Turn *Turn
	// Run starts a job, whose result answers the message. Reply is sent at once.
	Run *JobRun
	// Work is for what may be slow, such as anything in a project's folder. It
	// runs beside the conversation, and its outcome replaces this one.
	Work func(context.Context) (Outcome, error)

	// Save commits together with the reply or the queued turn. It may be run twice.
	Save func(*store.Tx) error
	// Then runs after that commit, and before the turn. Its error is logged.
	Then func() error
}

// Turn is a turn that a command asks for.
type Turn struct {
	// Text is routed as a message would be, unless Plan names a project.
	Text string
	Plan store.Plan
	// RouteState, if set, replaces the conversation's.
	RouteState *store.RouteState
	// IfEmpty is the reply if there is no text, attachment or quote.
	IfEmpty string
}

// JobRun is a run that a message sets off.
type JobRun struct {
	Job       *config.Job
	Payload   string
	OnMessage bool // the message fits the job's on_message, and is its payload
	// Retries lists failed runs to repeat, in place of a new run of Job.
	Retries []int64
}

func reply(text string) (Outcome, error) { return Outcome{Reply: text}, nil }

// later returns the outcome of a command that does its work beside the conversation.
func later(work func(context.Context) (Outcome, error)) (Outcome, error) {
	return Outcome{Work: work}, nil
}

// Call is a command as someone wrote it.
type Call struct {
	// Word is the name by which it was called, without the slash.
	Word    string
	command command
	args    string
}

// Yields reports whether a skill or job that answers to Word comes first.
func (c Call) Yields() bool { return c.command.yields }

var (
	sayOwnerOnly    = i18n.Phrase{ZH: "/%s 只有主人能用。发 /help 看看你能用哪些命令。", EN: "Only the owner can use /%s. Send /help to see your commands."}
	sayDirectOnly   = i18n.Phrase{ZH: "/%s 只能在私聊里用。", EN: "/%s works only in your direct chat."}
	sayWordsIgnored = i18n.Phrase{
		ZH: "（/%s 后面的文字没有处理，需要的话请单独再发。）",
		EN: "(The words after /%s were not used. Send them by themselves if you meant them.)",
	}
)

// Run runs the command's handler, if the caller may use it. Its error is the store's.
func (c Call) Run(r *Request) (Outcome, error) {
	cmd, err := r.answerToOffer(c)
	switch {
	case err != nil:
		return Outcome{}, err
	case cmd.audience != everyone && !r.Caller.Owner:
		return Outcome{Command: cmd.name, Reply: r.say(sayOwnerOnly, cmd.name)}, nil
	case cmd.audience == ownersDirectChat && !r.Caller.Private:
		return Outcome{Command: cmd.name, Reply: r.say(sayDirectOnly, cmd.name)}, nil
	}
	r.args = cmd.takes.clean(c.args)
	r.groups = groups
	outcome, err := cmd.run(r)
	return c.complete(r, outcome, err)
}

// complete adds what all outcomes share, to that of any Work too.
func (c Call) complete(r *Request, outcome Outcome, err error) (Outcome, error) {
	if refused, ok := errors.AsType[refusal](err); ok {
		outcome = Outcome{Reply: string(refused)}
	} else if err != nil {
		return Outcome{}, err
	}
	outcome.Command = c.command.name
	if work := outcome.Work; work != nil {
		outcome.Work = func(ctx context.Context) (Outcome, error) {
			result, err := work(ctx)
			return c.complete(r, result, err)
		}
	} else if c.command.takes == nothing && r.args != "" {
		outcome.Reply = agent.Paragraphs(outcome.Reply, r.say(sayWordsIgnored, c.command.name))
	}
	return outcome, nil
}
