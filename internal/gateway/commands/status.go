package commands

import (
	"strings"

	"wegate/internal/gateway/dispatch"
	"wegate/internal/turn/billing"
	"wegate/internal/util/i18n"
)

var status = command{
	name: "status", alias: "状态", audience: owner, run: runStatus,
	help: i18n.Phrase{ZH: "当前的项目、智能体和排队情况", EN: "the current project, its agent, and what is queued"},
}

var (
	sayStatusProject   = i18n.Phrase{ZH: "项目：%s（%s）", EN: "Project: %s (%s)"}
	sayStatusAgent     = i18n.Phrase{ZH: "智能体：%s，权限 %s", EN: "Agent: %s, with permissions %s"}
	sayStatusQueue     = i18n.Phrase{ZH: "正在处理 %d 条，待发送 %d 条", EN: "%d in progress, %d waiting to be sent"}
	sayStatusFolder    = i18n.Phrase{ZH: "文件夹：%s", EN: "Folder: %s"}
	sayStatusUnpaid    = i18n.Phrase{ZH: "⚠️ %s 余额不足，充值后恢复", EN: "⚠️ %s is out of money until it is topped up"}
	sayStatusBadConfig = i18n.Phrase{ZH: "⚠️ 配置有错，仍在用上一份：%v", EN: "⚠️ The config has an error, so the last good one is in force: %v"}
)

func runStatus(r *Request) (Outcome, error) {
	route, err := r.Route("")
	if err != nil {
		return Outcome{}, err
	}
	queued, err := r.queued()
	if err != nil {
		return Outcome{}, err
	}
	waiting, err := r.Services.Store.WaitingSends(r.Caller.Conversation)
	if err != nil {
		return Outcome{}, err
	}
	p := r.Rules.Project(route.Project)
	t, err := r.targetIn(p)
	if err != nil {
		return Outcome{}, err
	}
	chain := append([]string{t.describe()}, dispatch.Chain(r.Rules.Config, p, t.choice)[1:]...)
	lines := []string{
		r.say(sayStatusProject, p.Name, r.because(route.Reason, route.Matched)),
		r.say(sayStatusAgent, strings.Join(chain, " → "), r.Caller.Level(p)),
		r.say(sayStatusQueue, len(queued), len(waiting)),
	}
	if !r.Caller.Private {
		return reply(bullets(lines))
	}

	lines = append(lines, r.say(sayStatusFolder, p.Dir))
	ledger, err := billing.Open(r.Rules.Config, r.Services.Store)
	if err != nil {
		return Outcome{}, err
	}
	for _, u := range ledger.Unpaid() {
		lines = append(lines, r.say(sayStatusUnpaid, u.Agent))
	}
	if r.Rules.ReloadError != nil {
		lines = append(lines, r.say(sayStatusBadConfig, r.Rules.ReloadError))
	}
	return reply(bullets(lines))
}
