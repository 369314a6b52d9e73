package remind

import "wegate/internal/util/i18n"

var (
	sayReminder    = i18n.Phrase{ZH: "⏰ %s", EN: "⏰ %s"}
	sayLate        = i18n.Phrase{ZH: "（本该在 %s 提醒你，当时 wegate 没在运行。）", EN: "(This was due at %s, when wegate was not running.)"}
	sayNone        = i18n.Phrase{ZH: "现在没有提醒。跟我说“明早八点提醒我…”就能设一个。", EN: `There are no reminders. Say "remind me tomorrow at eight to…" to set one.`}
	sayEntry       = i18n.Phrase{ZH: "%d 号，%s：%s", EN: "No. %d, %s: %s"}
	sayRepeats     = i18n.Phrase{ZH: "%s 起按 `%s` 重复", EN: "%s, then by `%s`"}
	sayHowToCancel = i18n.Phrase{ZH: "要取消，发 `/提醒 取消 编号`。", EN: "To cancel one, send `/reminders cancel NUMBER`."}
	sayCancelled   = i18n.Phrase{ZH: "已取消：%s", EN: "Cancelled: %s"}
	sayNoSuch      = i18n.Phrase{ZH: "没有 %d 号提醒。发 /提醒 看看现在有哪些。", EN: "There is no reminder %d. Send /reminders to see what there is."}
)
