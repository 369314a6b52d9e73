package console

import (
	"strings"

	"wegate/internal/util/i18n"
)

// knownDetails are the parts of the common reasons for a state. The store and the
// gateway's status hold reasons as English text.
var knownDetails = []i18n.Phrase{
	{ZH: "网关没有在运行", EN: "the gateway is not running"},
	{ZH: "要等对方再发一条消息，通道才允许继续发送", EN: "the channel takes no more until the user next writes"},
	{ZH: "剩下的发送额度要留给进行中的这一轮", EN: "the last sends of the budget are kept for the turn in progress"},
	{ZH: "没有通道能发到这个对话：请运行 `wegate login`，或者检查配置", EN: "no channel serves this conversation: run `wegate login`, or check the config"},
	{ZH: "通道没有确认，对方可能没看到", EN: "the channel did not confirm it, so it may not have been shown"},
	{ZH: "通道没有连接", EN: "the channel is not connected"},
	{ZH: "排在其他消息后面", EN: "it is queued behind other sends"},
	{ZH: "；消息已保存，`wegate start` 运行后就会发出", EN: "; it is stored, and goes out once `wegate start` runs"},
	{ZH: "还没有主人可以接收", EN: "there is no owner to send to yet"},
	{ZH: "，或者在 `owners` 里写上企业微信用户", EN: ", or list a WeCom user under `owners`"},
	{ZH: "：", EN: ": "},
	{ZH: "微信已让这次登录失效，或者账号在别处绑定了：请运行 `", EN: "WeChat has ended this login, or the account was linked elsewhere: run `"},
	{ZH: "请运行 `wegate login`", EN: "run `wegate login`"},
}

// Detail translates a stored reason as far as its parts are known. The rest, such
// as a server's own words, stays.
func Detail(lang i18n.Language, english string) string {
	for _, known := range knownDetails {
		if rest, found := strings.CutPrefix(english, i18n.English.Say(known)); found {
			return lang.Say(known) + Detail(lang, rest)
		}
	}
	return english
}
