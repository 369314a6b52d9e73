package dispatch

import "wegate/internal/util/i18n"

// What intake and commands say too.
var (
	SayProjectGone = i18n.Phrase{
		ZH: "项目 %s 已经不在配置里，或这个对话不能再用它了，所以没有执行。发 /projects 看看现在有哪些项目。",
		EN: "The project %s has left the config, or this conversation's reach, so nothing was run. Send /projects to see what there is.",
	}
	SaySetAside = i18n.Phrase{
		ZH: "处理「%s」时 wegate 自己出了错，这条消息已跳过，详情见日志。请换个方式再发一次。",
		EN: "wegate itself failed on %q, and has set it aside; the log has the detail. Please send it again in another form.",
	}
)

var (
	sayRestoreFailed = i18n.Phrase{ZH: "没能恢复 %s 里的文件：%v", EN: "The files in %s could not be restored: %v"}
	sayFolderHasGone = i18n.Phrase{
		ZH: "那一轮改的是项目 %s 的文件夹 %s，现在它不在了，所以什么都没改。请把文件夹放回原处再试。",
		EN: "That turn ran in %s, whose folder %s is missing now, so nothing was changed. Bring it back there, and try again.",
	}
	sayInterrupted = i18n.Phrase{
		ZH: "处理「%s」时 wegate 被中断了两次，我先停下了。还要继续吗？要的话发 /retry。",
		EN: "wegate was interrupted twice while working on %q, so I have stopped. Shall I go on? Send /retry if so.",
	}
	sayHandedOver       = i18n.Phrase{ZH: "↪️ 这条消息已从 %s 转到 %s。", EN: "↪️ This message was handed over from %s to %s."}
	sayChangedElsewhere = i18n.Phrase{ZH: "⚠️ 倒是 %s 里有文件变了，可能存错了地方：%s", EN: "⚠️ Files in %s changed instead, so it may be in the wrong place: %s"}
	sayAdvice           = i18n.Phrase{
		ZH: "🔒 %[1]s 想在 %[2]s 里运行一条命令，没有权限，已经拒绝。如果放心，在配置的 `[projects.%[2]s]` 下这样设置：\n\n```toml\n%[3]s\n```",
		EN: "🔒 %[1]s wanted to run a command in %[2]s. It was not permitted, and was refused. If you trust it, set this under `[projects.%[2]s]`:\n\n```toml\n%[3]s\n```",
	}
)
