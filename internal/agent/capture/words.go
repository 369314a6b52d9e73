package capture

import "wegate/internal/util/i18n"

var (
	saySaved    = i18n.Phrase{ZH: "已记到「%s」的 %s", EN: "Added to %[2]s in %[1]s."}
	sayNothing  = i18n.Phrase{ZH: "消息是空的，没有记下任何内容。", EN: "The message was empty, so nothing was written down."}
	sayNoWords  = i18n.Phrase{ZH: "没有文字可记，所以没有写进笔记。", EN: "There were no words, so nothing was written down."}
	sayReadOnly = i18n.Phrase{
		ZH: "你在这个项目里只有只读权限，所以这条消息没有写进笔记。",
		EN: "You have read-only access to this project, so the message was not added to a note.",
	}
)
