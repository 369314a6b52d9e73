package alerts

import (
	"errors"
	"strings"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

// The kinds of fault of an agent. A key is a kind and the agent's name.
const (
	unpaid     = "unpaid:"
	keyRefused = "key-refused:"
	missing    = "missing:"
	stoodIn    = "stood-in:"
)

var agentKinds = []string{unpaid, keyRefused, missing, stoodIn}

// TurnEnded notes what a turn has shown of its agents.
func (m *Monitor) TurnEnded(record store.Turn, failures []turn.Failure) {
	rules := m.opts.Rules()
	if record.Status == store.TurnAnswered {
		m.clearAgent(record.Agent)
	}
	for _, failed := range failures {
		if f, ok := faultOf(rules, record, failed); ok {
			f.informed = informedOf(rules, record)
			m.raise(f)
		}
	}
}

func (m *Monitor) clearAgent(name string) {
	for _, kind := range agentKinds {
		m.clear(kind + name)
	}
}

// faultOf returns the fault that an agent's failure shows, if it shows one.
func faultOf(rules *access.Rules, record store.Turn, failed turn.Failure) (f fault, ok bool) {
	lang, answered := rules.Language, record.Status == store.TurnAnswered
	var kind string
	var phrase i18n.Phrase
	switch class := failure.ClassOf(failed.Err); {
	case class == failure.Billing:
		kind, phrase = unpaid, sayUnpaid
	case class == failure.Auth:
		kind, phrase = keyRefused, sayKeyRefused
	case errors.Is(failed.Err, agent.ErrNotFound):
		kind, phrase = missing, sayMissing
	case answered && class != failure.ContextLength: // that is one session's trouble
		kind, phrase = stoodIn, sayFailing
	default:
		return f, false
	}
	who := failed.Agent
	if e, ok := errors.AsType[*failure.Error](failed.Err); ok && e.Provider != "" && !strings.EqualFold(e.Provider, who) {
		who += " (" + e.Provider + ")"
	}
	lines := []string{lang.Say(phrase, who)}
	if answered {
		lines = append(lines, lang.Say(sayStandsIn, record.Agent))
	}
	lines = append(lines, lang.Say(sayDetail, record.ID))
	return fault{key: kind + failed.Agent, text: strings.Join(lines, "\n"), clearText: lang.Say(sayAnswersAgain, who)}, true
}

// informedOf returns who reads of a turn's failures in its reply, or in its job's notice.
func informedOf(rules *access.Rules, record store.Turn) []config.Target {
	if job := rules.Job(record.Job); job != nil && record.Status == store.TurnFailed {
		return job.NotifyFailures
	}
	caller := rules.Caller(record.Conversation, record.Sender)
	if !caller.Private && (!caller.Owner || record.Status != store.TurnFailed) {
		return nil
	}
	return []config.Target{{Kind: config.ToOwner}, {Kind: config.ToConversation, Conversation: record.Sender}}
}

// forgetAgents drops the alerts about agents that have left the config, without a word.
func (m *Monitor) forgetAgents(cfg *config.Config) {
	for _, key := range m.activeKeys() {
		for _, kind := range agentKinds {
			if name, ok := strings.CutPrefix(key, kind); ok && cfg.Agents[name] == nil {
				m.forget(key)
			}
		}
	}
}
