package commands

import (
	"strings"

	"wegate/internal/gateway/dispatch"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/routing"
)

var why = command{
	name: "why", alias: "为什么", audience: owner, run: runWhy,
	help: i18n.Phrase{ZH: "上一条消息去了哪个项目，为什么", EN: "where the last message went, and why"},
}

var (
	sayWhy       = i18n.Phrase{ZH: "「%s」去了 %s：%s（%s）。", EN: "%q went to %s: %s (%s)."}
	sayWhyDetail = i18n.Phrase{ZH: "完整记录：`wegate turns show %d`", EN: "The whole record: `wegate turns show %d`"}
)

func runWhy(r *Request) (Outcome, error) {
	t, err := r.lastTurn(store.TurnFilter{}, sayNoTurnYet)
	if err != nil {
		return Outcome{}, err
	}
	lines := []string{r.say(sayWhy, i18n.Clip(t.Text, 40), t.Project, r.because(t.Reason, t.Matched), t.Reason)}
	if r.Caller.Private {
		lines = append(lines, r.say(sayStatusFolder, t.Dir))
	}
	if r.Caller.Owner {
		lines = append(lines, r.say(sayWhyDetail, t.ID))
	}
	return reply(strings.Join(lines, "\n"))
}

var (
	byTagWords      = i18n.Phrase{ZH: "以 #%s 开头", EN: "it starts with #%s"}
	byKeywordWords  = i18n.Phrase{ZH: "含有关键词「%s」", EN: "it has the keyword %q"}
	byHandOverWords = i18n.Phrase{ZH: "由 %s 的智能体转来", EN: "the agent in %s handed it over"}

	otherReasons = map[routing.Reason]i18n.Phrase{
		routing.ByModel:        {ZH: "客户端指定的 model", EN: "the client named it as the model"},
		routing.ByQuote:        {ZH: "引用了那里的消息", EN: "it quotes a message from there"},
		routing.ByPin:          {ZH: "已用 /use 固定", EN: "pinned with /use"},
		routing.ByFollowUp:     {ZH: "接着刚才的话题", EN: "it follows the last message"},
		routing.ByConversation: {ZH: "这个对话绑定的项目", EN: "this conversation is bound to it"},
		routing.ByDefault:      {ZH: "默认项目", EN: "the default project"},
		dispatch.ByRetry:       {ZH: "用 /retry 重新执行", EN: "run again by /retry"},
		dispatch.ByMove:        {ZH: "用 /move 移过去的", EN: "moved there by /move"},
		dispatch.ByRepeat:      {ZH: "空消息，重复上一个问题", EN: "it was empty, and repeats the last question"},
	}
)

// because puts a route's reason into words.
func (r *Request) because(reason routing.Reason, matched string) string {
	switch reason {
	case routing.ByTag:
		return r.say(byTagWords, strings.TrimLeft(matched, "#＃"))
	case routing.ByKeyword:
		return r.say(byKeywordWords, matched)
	case dispatch.ByHandOver:
		return r.say(byHandOverWords, matched)
	}
	return r.say(otherReasons[reason])
}
