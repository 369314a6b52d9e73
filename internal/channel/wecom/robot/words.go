package robot

import "wegate/internal/util/i18n"

var (
	thinking     = i18n.Phrase{ZH: "正在处理…", EN: "Working…"}
	stillWorking = i18n.Phrase{ZH: "还在处理，完成后会另发一条消息。", EN: "Still working. The answer will come as a new message."}
	turnEnded    = i18n.Phrase{ZH: "这一轮已结束，如有回复会另发一条消息。", EN: "This turn has ended. Any answer will come as a new message."}
	interrupted  = i18n.Phrase{ZH: "连接即将断开，恢复后会另发消息回复。", EN: "Disconnecting. The answer will come as a new message once wegate is back."}
	repeated     = i18n.Phrase{ZH: "（刚才连接中断，这条消息可能重复）", EN: "(The connection broke, so you may have seen this already.)"}

	approvalTitle = i18n.Phrase{ZH: "需要你确认", EN: "Your approval is needed"}
	typeInstead   = i18n.Phrase{ZH: "也可回复 /yes %[1]s 或 /no %[1]s", EN: "Or reply /yes %[1]s or /no %[1]s"}
	seeAbove      = i18n.Phrase{ZH: "详情见上一条消息。", EN: "The details are in the message above."}
	allow         = i18n.Phrase{ZH: "允许", EN: "Allow"}
	deny          = i18n.Phrase{ZH: "拒绝", EN: "Deny"}
	chose         = i18n.Phrase{ZH: "已选择：%s", EN: "%s ✓"}
)
