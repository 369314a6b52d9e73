package turn

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"wegate/internal/agent"
	"wegate/internal/notes/clip"
	"wegate/internal/notes/transcript"
	"wegate/internal/util/i18n"
)

var sayCannotClip = i18n.Phrase{
	ZH: "你在这个项目里没有写入权限，所以不能剪藏。",
	EN: "You may not write to this project, so nothing was clipped.",
}

// MayClip reports whether the sender may have pages saved in the project. The
// owner's own request needs no approval, and a guest can give none.
func (r Request) MayClip() bool {
	return r.Level == agent.Edits || r.Level == agent.All || r.Level == agent.Ask && r.Trusted
}

// clip takes the place of an agent: it saves the pages that the message links to.
func (t *turn) clip(ctx context.Context) error {
	req := t.req
	t.result.Agent = req.Agents[0]
	if !req.MayClip() {
		t.result.Answer = req.Config.Language.Say(sayCannotClip)
		return nil
	}
	t.calls.beginSession()
	t.calls.beginPrompt()
	clipper := clip.New(req.Config, req.Project)
	m := req.Messages[0] // a clip has a turn to itself
	words := clip.ParseMessage(m.Text)
	for _, link := range words.Links {
		page := clip.Request{Address: link, Label: transcript.CardTitle(m.Card), Remark: words.Remark, Files: m.Files, SentAt: m.SentAt}
		report, err := t.clipPage(ctx, clipper, page)
		if err != nil {
			return err
		}
		t.result.Answer = agent.Paragraphs(t.result.Answer, report)
		m.Files = nil // they are kept with the first link
	}
	return nil
}

// clipPage clips one page, and records that as a call of wegate's own tool.
func (t *turn) clipPage(ctx context.Context, clipper clip.Clipper, page clip.Request) (report string, err error) {
	call := agent.ToolCall{
		ID:        strconv.Itoa(len(t.calls.recorded)),
		Kind:      agent.MCP,
		Server:    agent.OwnServer,
		Name:      "clip",
		Status:    agent.Running,
		StartedAt: time.Now(),
	}
	arguments, _ := json.Marshal(struct { // a string always encodes
		URL string `json:"url"`
	}{page.Address.String()})
	call.SetArguments(string(arguments))
	t.record(call)

	result, err := clipper.Clip(ctx, page)
	if t.req.Header.Guest {
		result.Failure = result.Failure.ForGuest()
	}
	if err != nil {
		call.End(agent.Failed, err.Error())
	} else {
		report = clipper.Report(result, t.req.Config.Language)
		call.End(agent.Completed, report)
	}
	t.record(call)
	return report, err
}

// record adds a call that no agent made to the turn's calls, or brings it up to date.
func (t *turn) record(call agent.ToolCall) {
	if position, ok := t.calls.set(redactCall(call, t.secrets)); ok {
		t.req.publish(CallChanged{Position: position, Call: t.calls.recorded[position]})
	}
	t.result.Calls = t.calls.recorded
}
