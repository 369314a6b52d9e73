package main

import (
	"strings"

	"wegate/internal/util/i18n"
)

var sayWithDetail = i18n.Phrase{ZH: "%s：%s", EN: "%s: %s"}

// knownDetails are the common reasons for a state. The store and the gateway's
// status hold them as English text.
var knownDetails = []i18n.Phrase{
	{ZH: "网关没有在运行", EN: "the gateway is not running"},
	{ZH: "要等对方再发一条消息，通道才允许继续发送", EN: "the channel takes no more until the user next writes"},
	{ZH: "剩下的发送额度要留给进行中的这一轮", EN: "the last sends of the budget are kept for the turn in progress"},
	{ZH: "没有通道能发到这个对话：请运行 `wegate login`，或者检查配置", EN: "no channel serves this conversation: run `wegate login`, or check the config"},
	{ZH: "通道没有确认，对方可能没看到", EN: "the channel did not confirm it, so it may not have been shown"},
	{ZH: "通道没有连接", EN: "the channel is not connected"},
	{ZH: "排在其他消息后面", EN: "it is queued behind other sends"},
	{ZH: "；消息已保存，`wegate start` 运行后就会发出", EN: "; it is stored, and goes out once `wegate start` runs"},
	{ZH: "；在此之前，消息会留在发送方那边", EN: "; until then, messages wait at the sender's end"},
	{ZH: "微信已让这次登录失效，或者账号在别处绑定了：请运行 `", EN: "WeChat has ended this login, or the account was linked elsewhere: run `"},
	{ZH: "请运行 `wegate login`", EN: "run `wegate login`"},
}

// detail translates what it knows of a stored reason. The rest, such as a server's own words, stays.
func (p printer) detail(english string) string {
	var pairs []string
	for _, known := range knownDetails {
		pairs = append(pairs, known.EN, p.Say(known))
	}
	return strings.NewReplacer(pairs...).Replace(english)
}

// withDetail follows a state with its reason, if it has one.
func withDetail(w printer, state, detail string) string {
	if detail = oneLine(detail); detail == "" {
		return state
	}
	return w.Say(sayWithDetail, state, w.detail(detail))
}
