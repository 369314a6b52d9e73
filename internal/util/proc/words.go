package proc

import "wegate/internal/util/i18n"

var (
	// The English of these two is in released JSON, where scripts may match it.
	sayNotFound = i18n.Phrase{ZH: "找不到程序", EN: "the agent's program was not found"}
	sayCrashed  = i18n.Phrase{ZH: "程序意外退出了", EN: "the agent stopped unexpectedly"}

	sayTooMuchOutput = i18n.Phrase{ZH: "程序的输出太多", EN: "the program printed too much"}
	sayOverBytes     = i18n.Phrase{ZH: "%w：超过了 %d 字节", EN: "%w: over %d bytes"}
	sayNoFolder      = i18n.Phrase{ZH: "无法启动 %s：它的工作文件夹 %q 不存在", EN: "start %s: there is no folder %q to run it in"}
	sayCannotStart   = i18n.Phrase{ZH: "无法启动 %s：%w", EN: "start %s: %w"}
	sayNoInterpreter = i18n.Phrase{ZH: "%w：%s 指定的解释器不存在", EN: "%w: the interpreter that %s names is missing"}
	sayNotAProgram   = i18n.Phrase{
		ZH: `%s 不是本机能直接运行的程序。如果是脚本，请在它前面写上解释器，如 ["python3", "fetch.py"]`,
		EN: `%s is not a program that this system can start; if it is a script, put its interpreter first, as in ["python3", "fetch.py"]`,
	}
)

// Why a program was not found.
var (
	sayEmptyCommand  = i18n.Phrase{ZH: "%w：命令是空的", EN: "%w: the command is empty"}
	sayNotExecutable = i18n.Phrase{ZH: "%w：%s 不存在，或者不能执行", EN: "%w: %s is missing or not executable"}
	sayNotOnPath     = i18n.Phrase{
		ZH: "%w：%s 不在 PATH 里（%s）；请安装它，或写上完整路径",
		EN: "%w: %s is not on PATH (%s); install it, or give its full path",
	}
)
