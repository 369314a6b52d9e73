package approval

import "wegate/internal/util/i18n"

var (
	sayAsk = i18n.Phrase{
		ZH: "🔐 %[1]s 里的智能体想%[2]s\n允许请回复「好」或 /yes %[3]s，这一轮都允许请回复「都行」，拒绝请回复「不要」或 /no %[3]s。%[4]s内不回复就算拒绝。",
		EN: "🔐 The agent in %[1]s wants to %[2]s\nReply y or /yes %[3]s to allow it, /yes all to allow the rest of this turn, n or /no %[3]s to refuse. Silence for %[4]s refuses.",
	}
	sayAskAboutPower = i18n.Phrase{
		ZH: "🔐 %[1]s 里的智能体想%[2]s\n这涉及能让命令自动运行的文件，所以每次都要单独确认。允许请回复「好」或 /yes %[3]s，拒绝请回复「不要」或 /no %[3]s。%[4]s内不回复就算拒绝。",
		EN: "🔐 The agent in %[1]s wants to %[2]s\nThis involves a file that can make commands run unasked, so it is always asked about. " +
			"Reply y or /yes %[3]s to allow it, n or /no %[3]s to refuse. Silence for %[4]s refuses.",
	}
	sayFetch   = i18n.Phrase{ZH: "上网查询：", EN: "use the web:"}
	sayReason  = i18n.Phrase{ZH: "它的理由：%s", EN: "Its reason: %s"}
	sayRun     = i18n.Phrase{ZH: "运行命令：", EN: "run:"}
	sayEdit    = i18n.Phrase{ZH: "修改文件：", EN: "change:"}
	sayRead    = i18n.Phrase{ZH: "读取文件：", EN: "read:"}
	sayUseTool = i18n.Phrase{ZH: "使用工具：", EN: "use the tool:"}
)

var (
	sayPlan = i18n.Phrase{
		ZH: "📋 %s 里的智能体做了一份计划：\n\n%s\n\n回复「好」就照此执行；回复「都行」则中途也不再问你；想改的话直接说。它会等你 %s。",
		EN: "📋 The agent in %s has a plan:\n\n%s\n\nReply y to have it carried out, /yes all to allow its steps too, or say what to change. It waits for %s.",
	}
	sayQuestion = i18n.Phrase{
		ZH: "❓ %s 里的智能体问：\n\n%s\n\n回复编号，或者直接说。它会等你 %s。",
		EN: "❓ The agent in %s asks:\n\n%s\n\nReply with a number, or in your own words. It waits for %s.",
	}
	sayMultipleChoice = i18n.Phrase{
		ZH: "❓ %s 里的智能体问：\n\n%s\n\n回复编号，可以多选，比如「1 3」；也可以直接说。它会等你 %s。",
		EN: "❓ The agent in %s asks:\n\n%s\n\nReply with one or more numbers, such as 1 3, or in your own words. It waits for %s.",
	}
	sayOpenQuestion = i18n.Phrase{
		ZH: "❓ %s 里的智能体问：\n\n%s\n\n它会等你 %s。",
		EN: "❓ The agent in %s asks:\n\n%s\n\nIt waits for %s.",
	}
)
