package approval

import "wegate/internal/util/i18n"

var (
	sayAsk = i18n.Phrase{
		ZH: "🔐 %[1]s 里的智能体想%[2]s\n允许请回复「好」或 /yes %[3]s，拒绝请回复「不要」或 /no %[3]s。%[4]d 秒内不回复就算拒绝。",
		EN: "🔐 The agent in %[1]s wants to %[2]s\nReply y or /yes %[3]s to allow it, n or /no %[3]s to refuse. Silence for %[4]d seconds refuses.",
	}
	sayRun     = i18n.Phrase{ZH: "运行命令：", EN: "run:"}
	sayEdit    = i18n.Phrase{ZH: "修改文件：", EN: "change:"}
	sayRead    = i18n.Phrase{ZH: "读取文件：", EN: "read:"}
	sayUseTool = i18n.Phrase{ZH: "使用工具：", EN: "use the tool:"}
)
