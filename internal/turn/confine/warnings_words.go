package confine

import "wegate/internal/util/i18n"

var (
	sayOfProject = i18n.Phrase{ZH: "项目 %s：%w", EN: "project %s: %w"}
	sayOfAgent   = i18n.Phrase{ZH: "智能体 %s %w", EN: "agent %s %w"}
	sayAnd       = i18n.Phrase{ZH: "%s；%s", EN: "%s; %s"}
	sayWholeDisk = i18n.Phrase{
		ZH: "你的所有文件，包括其他项目、wegate 目录、你的密钥和智能体的历史记录",
		EN: "every file of yours, other projects, wegate's home, your keys and your agents' histories included",
	}
	sayHoldsHome = i18n.Phrase{
		ZH: "它的文件夹里包含 wegate 目录 %s，访客和沙箱里的轮次仍然进不了那里；在 Linux 上，他们也不能直接在它的上级文件夹里新建文件",
		EN: "its folder contains wegate's home, %s, which stays closed to guests and to confined turns; on Linux these also cannot create a file directly in a folder above it",
	}
	sayHoldsHomeRemedy = i18n.Phrase{ZH: "请把 dir 改成范围更小的文件夹", EN: "choose a narrower dir"}
	sayClosedPath      = i18n.Phrase{
		ZH: "sandbox_paths 里的 %s 是 wegate 目录或智能体的历史记录，所以仍然不对访客开放",
		EN: "%s in sandbox_paths is wegate's home or an agent's history, so it stays closed to guests",
	}
	sayClosedPathRemedy = i18n.Phrase{
		ZH: "请把它从 sandbox_paths 里删掉，访客需要的内容可以复制到项目里",
		EN: "remove it from sandbox_paths, and copy what guests need into the project",
	}
	sayNoTurnRuns = i18n.Phrase{
		ZH: `任何一轮都不会运行，因为设置了 sandbox = "all"，而%v`,
		EN: `no turn will run, because sandbox = "all" and %v`,
	}
	sayNoTurnRunsRemedy = i18n.Phrase{
		ZH: `请换到支持沙箱的系统上运行 wegate，或者去掉 sandbox = "all"`,
		EN: `run wegate on a system that can confine, or remove sandbox = "all"`,
	}
	sayNoSandbox = i18n.Phrase{
		ZH: "%v，所以只要智能体读文件或运行命令前不询问，访客就能接触到%s",
		EN: "%v, so any read or command that the agent does not ask about lets a guest reach %s",
	}
	sayNoSandboxRemedy = i18n.Phrase{
		ZH: "请只放行你信任的访客，或者换到支持沙箱的系统上运行 wegate",
		EN: "admit only guests whom you trust, or run wegate on a system that can confine",
	}
	saySandboxOff = i18n.Phrase{
		ZH: `设置了 sandbox = "off"，所以只要智能体读文件或运行命令前不询问，访客就能接触到%s`,
		EN: `sandbox = "off", so any read or command that the agent does not ask about lets a guest reach %s`,
	}
	saySandboxOffRemedy = i18n.Phrase{
		ZH: `除非每位访客你都信任，否则请去掉 sandbox = "off"`,
		EN: `remove sandbox = "off", unless you trust every guest`,
	}
	sayKeepsDisk = i18n.Phrase{
		ZH: `它设置了 allow_commands 或 guest_permissions = "all"，所以访客的命令仍能访问磁盘的其余部分，包括其他项目；只有 wegate 目录、你的密钥和智能体的历史记录不开放，另外在 Linux 上不能直接在 ~、~/.config 和 ~/.local/share 里新建文件`,
		EN: `it has allow_commands or guest_permissions = "all", so guests' commands keep the rest of the disk, other projects included; only wegate's home, your keys and your agents' histories are closed, though on Linux nothing can be created directly in ~, ~/.config or ~/.local/share`,
	}
	sayKeepsDiskRemedy = i18n.Phrase{
		ZH: `想限制得更严，请设置 sandbox = "all"，并把它要用的数据列在 sandbox_paths 里`,
		EN: `for more, set sandbox = "all" and list its data in sandbox_paths`,
	}
	sayOldLandlock = i18n.Phrase{
		ZH: "这个内核的 Landlock 版本较旧，沙箱里的命令仍然可以：%s",
		EN: "this kernel's Landlock is old, so a confined command can still %s",
	}
	sayOldLandlockRemedy = i18n.Phrase{ZH: "请升级内核，或者不让访客运行命令", EN: "upgrade the kernel, or let guests run no command"}
	sayUnknownProgram    = i18n.Phrase{
		ZH: "不是 wegate 认识的程序，所以不在沙箱里运行，访客可能通过它接触到%s",
		EN: "is not a program that wegate knows, so it is not confined, and through it a guest may reach %s",
	}
	sayUnknownProgramRemedy = i18n.Phrase{
		ZH: `请设置 sandbox = "all"，并把它需要的路径列在 sandbox_paths 里`,
		EN: `set sandbox = "all" and list what it needs in sandbox_paths`,
	}
	saySharesHistory = i18n.Phrase{
		ZH: "在 Windows 上会让访客共用你的历史记录、个人记忆和放行规则",
		EN: "shares your history, personal memory and allow rules with guests on Windows",
	}
	saySharesHistoryRemedy = i18n.Phrase{
		ZH: `请给访客改用 "model" 类型的智能体，或者在 WSL 2 里运行 wegate`,
		EN: `give guests an agent of the type "model", or run wegate in WSL 2`,
	}
	sayReadsUnasked = i18n.Phrase{
		ZH: "读取和搜索文件前不会询问，所以访客能读到它所用的登录信息或密钥",
		EN: "reads and searches files without asking, so a guest can read the login or key that it runs with",
	}
	sayReadsUnaskedRemedy = i18n.Phrase{ZH: "请给它单独配一个有消费上限的密钥", EN: "give it a key of its own, with a spending limit"}
	sayRunsAnyCommand     = i18n.Phrase{
		ZH: "会替访客运行任何命令，所以访客能读到它所用的登录信息或密钥",
		EN: "runs any command for a guest, who can therefore read the login or key that it runs with",
	}
)
