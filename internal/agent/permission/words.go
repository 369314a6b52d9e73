package permission

import "wegate/internal/util/i18n"

// Why an entry of allow_commands permits nothing.
var (
	sayUnmatchable       = i18n.Phrase{ZH: "%q 无法匹配：%w", EN: "%q cannot be matched: %w"}
	sayUnmatchableRemedy = i18n.Phrase{
		ZH: `请只写程序和参数，如 "python3 report.py *"`,
		EN: `write a program and its arguments, as in "python3 report.py *"`,
	}
	saySeveralCommands       = i18n.Phrase{ZH: "%q 里有好几条命令", EN: "%q holds several commands"}
	saySeveralCommandsRemedy = i18n.Phrase{ZH: "请每条单独列一项", EN: "list each one by itself"}
	sayNoProgram             = i18n.Phrase{ZH: "%q 没有写程序名", EN: "%q names no program"}
	sayNoProgramRemedy       = i18n.Phrase{
		ZH: `想放行所有命令，请设置 permissions = "all"`,
		EN: `to allow every command, set permissions = "all"`,
	}
	sayNotPlain = i18n.Phrase{
		ZH: "里面有变量、命令替换、重定向、注释或其他 shell 语法",
		EN: "it holds a variable, substitution, redirection, comment or other shell syntax",
	}
	sayTooLong = i18n.Phrase{ZH: "它超过了 %d KiB", EN: "it is longer than %d KiB"}
	sayEmpty   = i18n.Phrase{ZH: "它是空的", EN: "it is empty"}
)
