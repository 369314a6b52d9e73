package intake

import (
	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/gateway/commands"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

// incoming is one message on its way in, under one version of the rules.
type incoming struct {
	store.Message
	rules        *access.Rules
	caller       access.Caller
	requestReply bool // the sender waits for exactly one answer to it
	// media are the sender's pictures and files that waited for this message's words.
	media []store.Message
}

func newIncoming(rules *access.Rules, m store.Message, requestReply bool) *incoming {
	return &incoming{Message: m, rules: rules, caller: rules.Caller(m.Conversation, m.Sender), requestReply: requestReply}
}

func (m *incoming) isFromStranger() bool { return m.caller.DefaultProject() == "" }

// awaitsCaption is false for speech, which stands for words even with no transcript.
func (m *incoming) awaitsCaption() bool {
	isSpeech := m.Record == nil && len(m.Attachments) > 0 && m.Attachments[0].Kind == chat.Audio
	return m.IsBareMedia() && !m.requestReply && !isSpeech
}

func (m *incoming) say(p i18n.Phrase, args ...any) string { return m.rules.Language.Say(p, args...) }

// decider works out what should become of a message. It only reads, so a real
// message and a dry run go through the same code.
type decider struct {
	store    *store.Store
	quotes   quoteFinder
	briefer  *turn.Briefer
	services commands.Services
}

// commandIn returns the chat command that the message is, if it is one.
func (d decider) commandIn(m *incoming) (commands.Call, bool) {
	if call, ok := commands.Parse(m.Message.Message, m.caller); ok {
		return call, true
	}
	if call, ok := commands.ParsePlain(d.request(m)); ok {
		return call, true
	}
	return commands.ParsePick(m.Message, m.caller, d.store)
}

// runCommand returns the outcome of a command, unless it yields to a job or to the agent.
func (d decider) runCommand(m *incoming, call commands.Call) (commands.Outcome, error) {
	if call.Yields() {
		taken, err := d.nameIsTaken(m, call)
		if err != nil || taken {
			return withoutCommand(m), err
		}
	}
	return call.Run(d.request(m))
}

func (d decider) request(m *incoming) *commands.Request {
	return &commands.Request{
		Message:      m.Message,
		Rules:        m.rules,
		Caller:       m.caller,
		RequestReply: m.requestReply,
		Services:     d.services,
		Route: func(text string) (routing.Route, error) {
			route, err := d.route(m, text, nil)
			return route.Route, err
		},
	}
}

// nameIsTaken reports whether a job or the agent answers to a command's name.
func (d decider) nameIsTaken(m *incoming, call commands.Call) (bool, error) {
	if m.rules.JobFor(m.caller, m.Text) != nil {
		return true, nil
	}
	route, err := d.route(m, m.Text, nil)
	if err != nil {
		return false, err
	}
	req := dispatch.BaseRequest(m.rules, m.caller, m.rules.Project(route.Project), store.Plan{})
	err = dispatch.ApplyChoice(d.store, m.Conversation, store.Plan{}, &req)
	return d.briefer.AnswersTo(req, call.Word), err
}

// withoutCommand returns the outcome of a message that is not a command.
func withoutCommand(m *incoming) commands.Outcome {
	if m.HasMedia() {
		return asTurn(m)
	}
	if m.Unreadable && m.IsWordless() {
		return commands.Outcome{Reply: m.say(sayUnreadable)}
	}
	if job := m.rules.JobFor(m.caller, m.Text); job != nil {
		return commands.Outcome{Run: &commands.JobRun{Job: job, OnMessage: true}}
	}
	return asTurn(m)
}

func asTurn(m *incoming) commands.Outcome {
	return commands.Outcome{Turn: &commands.Turn{Text: m.Text}}
}
