package commands

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"wegate/internal/gateway/admission"
	"wegate/internal/util/i18n"
)

var allow = command{
	name: "allow", alias: "准入", audience: ownersDirectChat, takes: words, runsOn: true, yields: true, run: runAllow,
	help:    i18n.Phrase{ZH: "同意一条申请：编号 项目 [名字]；单发则列出申请", EN: "admits a request: NUMBER PROJECT [NAME]; by itself, lists them"},
	example: i18n.Phrase{ZH: "/准入 1 sales 小王", EN: "/allow 1 sales Wang"},
}

var revoke = command{
	name: "revoke", alias: "移除", audience: ownersDirectChat, takes: words, runsOn: true, yields: true, run: runRevoke,
	help:    i18n.Phrase{ZH: "立即移除一个人，群里也不能再用", EN: "shuts a person out at once, in groups too"},
	example: i18n.Phrase{ZH: "/移除 小王", EN: "/revoke Wang"},
}

var (
	sayAllowWhere = i18n.Phrase{ZH: "请在后面写上项目名，例如 `/allow %s 项目 [名字]`。项目有：%s", EN: "Name the project too, as in `/allow %s PROJECT [NAME]`. There are: %s"}
	sayRevokeWhom = i18n.Phrase{ZH: "请在 /revoke 后面写上名字、id 或申请的编号。", EN: "Write a name, an id or a request's number after /revoke."}
)

func runAllow(r *Request) (Outcome, error) {
	args := strings.FieldsFunc(r.args, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",，、", c) })
	switch len(args) {
	case 0:
		requests, err := admission.Waiting(r.Rules, r.Services.Store)
		return Outcome{Reply: admission.List(r.Rules, requests)}, err
	case 1:
		return reply(r.say(sayAllowWhere, i18n.Clip(args[0], 40), strings.Join(r.Caller.Projects(), ", ")))
	}
	grant := admission.Grant{Who: args[0], Project: args[1], Name: strings.Join(args[2:], " ")}
	return later(func(context.Context) (Outcome, error) { return r.decided(r.Services.Admission.Allow(grant)) })
}

func runRevoke(r *Request) (Outcome, error) {
	if r.args == "" {
		return reply(r.say(sayRevokeWhom))
	}
	return later(func(context.Context) (Outcome, error) { return r.decided(r.Services.Admission.Revoke(r.args)) })
}

// decided returns the reply to a decision, or to its refusal.
func (r *Request) decided(d admission.Decision, err error) (Outcome, error) {
	if refused, ok := errors.AsType[*admission.Refusal](err); ok {
		return reply(refused.In(r.Rules.Language))
	}
	return Outcome{Reply: d.Say(r.Rules.Language)}, err
}
