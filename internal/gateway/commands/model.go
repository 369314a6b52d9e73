package commands

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var chooseModel = command{
	name: "model", alias: "模型", audience: owner, takes: aName, yields: true, run: runModel,
	help:    i18n.Phrase{ZH: "列出模型，或换一个", EN: "lists the agent's models, or switches to one"},
	example: i18n.Phrase{ZH: "/模型 haiku", EN: "/model haiku"},
}

const (
	// listTimeout is how long an agent has to start and list its models or sessions.
	listTimeout = 2 * time.Minute
	// listedModels is how many models a list shows. Some providers have hundreds.
	listedModels = 30
)

var (
	sayModels      = i18n.Phrase{ZH: "%s 的模型如下，回复编号即可切换：", EN: "%s has these models. Reply with a number to switch:"}
	sayNoSuchModel = i18n.Phrase{
		ZH: "%s 没有叫「%s」的模型，所以没有切换。可选的如下，回复编号即可：",
		EN: "%s has no model %q, so nothing changed. Reply with the number of one of these:",
	}
	sayMoreModels  = i18n.Phrase{ZH: "还有 %d 个没有列出，可以发 /model 加上名字或名字的一部分。", EN: "Not listed: %d. Send /model with a name, or a part of one."}
	sayNoModels    = i18n.Phrase{ZH: "%s 没法在这里换模型。可以用 /agent 换一个智能体。", EN: "%s cannot switch models from here. /agent switches to another agent."}
	sayModelChosen = i18n.Phrase{ZH: "好，这个对话里的 %s 改用 %s。", EN: "In this conversation, %s now uses %s."}
)

func runModel(r *Request) (Outcome, error) {
	t, picked, err := r.picked("model")
	if err != nil {
		return Outcome{}, err
	}
	if picked != "" {
		return r.switchModel(t, picked), nil
	}
	return later(func(ctx context.Context) (Outcome, error) {
		if err := r.checkFolder(t.project); err != nil {
			return Outcome{}, err
		}
		ctx, cancel := context.WithTimeout(ctx, listTimeout)
		defer cancel()
		models, err := r.entry(t).Models(ctx)
		if err != nil {
			return reply(r.cannotList(t, err, sayNoModels))
		}
		if r.args == "" {
			return r.offerModels(t, r.say(sayModels, t.agent), models), nil
		}
		if id, known := modelNamed(models, r.args); known {
			return r.switchModel(t, id), nil
		}
		return r.offerModels(t, r.say(sayNoSuchModel, t.agent, i18n.Clip(r.args, 40)), similarFirst(models, r.args)), nil
	})
}

// cannotList says why an agent gave no list.
func (r *Request) cannotList(t target, err error, unsupported i18n.Phrase) string {
	if errors.Is(err, agent.ErrUnsupported) {
		return r.say(unsupported, t.agent)
	}
	return failure.Explain(r.Rules.Language, t.agent, err, r.Rules.Location)
}

// modelNamed finds a model by its id, by its name, or by its id without a provider.
func modelNamed(models []agent.Model, words string) (string, bool) {
	for _, nameOf := range []func(agent.Model) string{
		func(m agent.Model) string { return m.ID },
		func(m agent.Model) string { return m.Name },
		func(m agent.Model) string { return m.ID[strings.LastIndexAny(m.ID, "/:")+1:] },
	} {
		found := slices.DeleteFunc(slices.Clone(models), func(m agent.Model) bool { return !strings.EqualFold(nameOf(m), words) })
		if len(found) == 1 {
			return found[0].ID, true
		}
	}
	return "", false
}

func similarFirst(models []agent.Model, words string) []agent.Model {
	var similar, others []agent.Model
	for _, m := range models {
		if strings.Contains(strings.ToLower(m.ID+" "+m.Name), strings.ToLower(words)) {
			similar = append(similar, m)
		} else {
			others = append(others, m)
		}
	}
	return append(similar, others...)
}

func (r *Request) offerModels(t target, heading string, models []agent.Model) Outcome {
	chosen := t.choice.Models[t.agent]
	var items []menuItem
	for _, m := range models[:min(len(models), listedModels)] {
		items = append(items, menuItem{value: m.ID, label: cmp.Or(m.Name, m.ID), current: m.ID == chosen || chosen == "" && m.Default})
	}
	outcome := r.offer("model", t, heading, items)
	if more := len(models) - len(items); more > 0 {
		outcome.Reply = agent.Paragraphs(outcome.Reply, r.say(sayMoreModels, more))
	}
	return outcome
}

func (r *Request) switchModel(t target, id string) Outcome {
	return Outcome{
		Reply: dispatch.Label(r.Caller, t.project.Name) + r.say(sayModelChosen, t.agent, id),
		Save: func(tx *store.Tx) error {
			return tx.ChangeChoice(r.Caller.Conversation, t.project.Name, func(c *store.Choice) { c.Models[t.agent] = id })
		},
	}
}
