package commands

import (
	"context"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// Reminders is what /reminders asks of reminders. The errors are the store's.
type Reminders interface {
	List() (string, error)
	Cancel(id int64) (string, error)
}

var reminders = command{
	name: "reminders", alias: "提醒", audience: ownersDirectChat, takes: words, run: runReminders,
	help:    i18n.Phrase{ZH: "列出提醒，加“取消 编号”可以取消", EN: "lists the reminders, or with `cancel NUMBER` cancels one"},
	example: i18n.Phrase{ZH: "/提醒 取消 3", EN: "/reminders cancel 3"},
}

var sayRemindersUsage = i18n.Phrase{
	ZH: "单发 /提醒 列出提醒，发 `/提醒 取消 编号` 取消一条。要新建，直接说“明早八点提醒我…”，不用加斜杠。",
	EN: "/reminders lists them, and `/reminders cancel NUMBER` cancels one. To set one, just say \"remind me tomorrow at eight to…\".",
}

func runReminders(r *Request) (Outcome, error) {
	if r.args == "" {
		return later(func(context.Context) (Outcome, error) {
			text, err := r.Services.Reminders.List()
			return Outcome{Reply: text}, err
		})
	}
	id, ok := parseCancel(r.args)
	if !ok {
		return reply(r.say(sayRemindersUsage))
	}
	return later(func(context.Context) (Outcome, error) {
		text, err := r.Services.Reminders.Cancel(id)
		return Outcome{Reply: text}, err
	})
}

// parseCancel reads "cancel 3" or "取消3".
func parseCancel(args string) (id int64, ok bool) {
	args = norm.NFKC.String(args)
	verb := strings.TrimRightFunc(args, unicode.IsDigit)
	id, err := strconv.ParseInt(args[len(verb):], 10, 64)
	verb = strings.ToLower(strings.TrimSpace(verb))
	return id, err == nil && (verb == "cancel" || verb == "取消")
}
