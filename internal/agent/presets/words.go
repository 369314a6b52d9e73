package presets

import "wegate/internal/util/i18n"

// What Check finds.
var (
	sayOfAgent    = i18n.Phrase{ZH: "智能体 %s：%w", EN: "agent %s: %w"}
	sayNoLogin    = i18n.Phrase{ZH: "还没有登录", EN: "it is not logged in"}
	sayInstall    = i18n.Phrase{ZH: "安装方法：%s", EN: "to install it: %s"}
	saySeeCommand = i18n.Phrase{ZH: "请检查 [agents.%s] 里的 command", EN: "see command in [agents.%s]"}
	sayLogIn      = i18n.Phrase{
		ZH: "请在终端里运行 `%s` 并登录，或者把密钥写进 [agents.%s] 的 env",
		EN: "run `%s` in a terminal and log in, or give its key in the env of [agents.%s]",
	}
	sayDoesNotStart       = i18n.Phrase{ZH: "启动不了：%w", EN: "it does not start: %w"}
	sayDoesNotStartRemedy = i18n.Phrase{ZH: "请在终端里手动运行它的命令，看看报什么错", EN: "try its command in a terminal"}
	saySetUpAgain         = i18n.Phrase{
		ZH: "请运行 `%s` 完成设置，或者用 `%s` 重新安装",
		EN: "set it up with `%s`, or install it again with `%s`",
	}
	sayCorrectBaseURL       = i18n.Phrase{ZH: "请改正它的 base_url", EN: "correct its base_url"}
	sayProviderSilent       = i18n.Phrase{ZH: "模型服务没有响应：%s", EN: "its provider does not answer: %s"}
	sayProviderSilentRemedy = i18n.Phrase{
		ZH: "请检查它的 base_url、网络和代理",
		EN: "check its base_url, the network and any proxy",
	}
	sayProviderUnpaid       = i18n.Phrase{ZH: "模型服务要求付费：%s", EN: "its provider wants payment: %s"}
	sayProviderUnpaidRemedy = i18n.Phrase{ZH: "请给账户充值", EN: "top up the account"}
	sayKeyRefused           = i18n.Phrase{ZH: "模型服务拒绝了密钥：%s", EN: "its provider refuses the key: %s"}
	sayKeyRefusedRemedy     = i18n.Phrase{ZH: "请改正它的 api_key", EN: "correct its api_key"}
	sayProxyRefused         = i18n.Phrase{ZH: "代理需要正确的用户名和密码", EN: "the proxy wants a valid user name and password"}
	sayProxyRefusedRemedy   = i18n.Phrase{
		ZH: "请把代理地址写成 http://用户名:密码@主机:端口",
		EN: "write its address as http://user:password@host:port",
	}
)

// Warnings.
var (
	sayUnknownProgram = i18n.Phrase{
		ZH: "智能体 %s 不是 wegate 认识的程序，所以 permissions = %q 只管得住它主动询问的工具调用",
		EN: "agent %s is not a program that wegate knows, so permissions = %q holds only for the tool calls that it asks about",
	}
	sayUnknownProgramRemedy = i18n.Phrase{
		ZH: "如果它其实是某个预设的程序，请用 preset 写明是哪一个",
		EN: "if it is one of the presets, say which with preset",
	}
	sayNoToolCalls = i18n.Phrase{
		ZH: "智能体 %s 不报告工具调用，所以 require_tools 会拒绝它的所有回答",
		EN: "agent %s reports no tool calls, so require_tools will refuse all its answers",
	}
	sayNoToolCallsRemedy = i18n.Phrase{
		ZH: "请给项目换一个智能体，或者去掉 require_tools",
		EN: "give the project another agent, or remove require_tools",
	}
	sayUntrusted = i18n.Phrase{
		ZH: "智能体 %s 还不信任 %s，所以那里的规则和技能由 wegate 提供，它也用不上这个文件夹的设置和 wegate 的工具",
		EN: "agent %s does not trust %s, so wegate supplies the rules and skills there, and the agent goes without the folder's settings and wegate's tools",
	}
	sayUntrustedRemedy = i18n.Phrase{ZH: "请在这个文件夹里运行一次 %s，并选择信任", EN: "to trust it, run %s in it once"}
	saySandboxed       = i18n.Phrase{
		ZH: "智能体 %s 在沙箱里运行命令，Obsidian 的命令行工具在那里连不上应用",
		EN: "agent %s runs commands in a sandbox, from which Obsidian's CLI cannot reach the app",
	}
	sayExcludeObsidian = i18n.Phrase{
		ZH: `请把 "obsidian *" 加到 %s 的 sandbox.excludedCommands 里`,
		EN: `add "obsidian *" to sandbox.excludedCommands in %s`,
	}
	saySwitchSandboxOff = i18n.Phrase{ZH: `请在它的 env 里设置 %s = "false"`, EN: `set %s = "false" in its env`}
	sayMayWithhold      = i18n.Phrase{
		ZH: "智能体 %s 可能不加载 %s，因为里面有不可见字符（有些表情符号就带），或有被它当成攻击的语句，所以由 wegate 提供",
		EN: "agent %s may withhold  %s, for an invisible character (as in some emoji) or a phrase that it takes for an attack, so wegate supplies it",
	}
	sayMayWithholdRemedy = i18n.Phrase{
		ZH: "要在终端里也能用，请从文件里删掉那个字符或语句",
		EN: "for the terminal, remove that character or phrase from the file",
	}
)

// sayUnheld takes one of the phrases below it, which say what an agent does.
var (
	sayUnheld = i18n.Phrase{
		ZH: "智能体 %s %s，所以 permissions = %q 管不住它",
		EN: "agent %s %s, so it cannot be held to permissions = %q",
	}
	sayPlainCommand       = i18n.Phrase{ZH: "只是一条普通命令", EN: "is a plain command"}
	sayPlainCommandRemedy = i18n.Phrase{
		ZH: `如果你信任它，请设置 permissions = "all"；否则请换一个会先询问的智能体`,
		EN: `if you trust it, set permissions = "all"; else use an agent that asks`,
	}
	sayRunsAllowed         = i18n.Phrase{ZH: "会直接运行 %s 里放行的命令，不先询问", EN: "runs what %s allows without asking"}
	sayMoveRules           = i18n.Phrase{ZH: "请把那些规则移到 allow_commands 里", EN: "move those rules to allow_commands"}
	sayRunsAllowedToAgents = i18n.Phrase{
		ZH: "会直接运行 %s 对其子智能体放行的命令，不先询问",
		EN: "runs what %s allows to its agents without asking",
	}
	sayAsksByVariable = i18n.Phrase{
		ZH: "是否询问全看它的 OPENCODE_PERMISSION",
		EN: "asks only as its OPENCODE_PERMISSION says",
	}
	sayRemoveVariable = i18n.Phrase{ZH: "请从它的 env 里删掉这个变量", EN: "remove that from its env"}
	sayRunsReads      = i18n.Phrase{ZH: "会直接运行只读的命令，不先询问", EN: "runs commands that only read without asking"}
	sayAskForBash     = i18n.Phrase{
		ZH: `请把 "Bash" 加到 %s 的 permissions.ask 里`,
		EN: `add "Bash" to permissions.ask in %s`,
	}
	sayRunsAllowlist = i18n.Phrase{
		ZH: "会直接运行 %s 的 command_allowlist 里的命令，不先询问",
		EN: "runs what the command_allowlist in %s names without asking",
	}
	saySkipsAsking = i18n.Phrase{
		ZH: "在这个系统上或这组 env 下，不是每条命令都先询问",
		EN: "does not ask before every command, on this system or with this env",
	}
	sayMakeHermesAsk = i18n.Phrase{
		ZH: "请在 Linux、macOS 或 WSL 上运行它，并从它的 env 里去掉 HERMES_YOLO_MODE、HERMES_CRON_SESSION 和以 TIRITH_ 开头的变量",
		EN: "run it on Linux, macOS or WSL, without HERMES_YOLO_MODE, HERMES_CRON_SESSION or a TIRITH_ variable in its env",
	}
	sayApprovesItself  = i18n.Phrase{ZH: "可能按 %s 的设置自行批准命令", EN: "may approve commands by itself, as %s says"}
	sayApproveManually = i18n.Phrase{
		ZH: "请在那里把 approvals.mode 设为 manual",
		EN: "set approvals.mode to manual there",
	}
	sayRoams = i18n.Phrase{
		ZH: "会读取项目之外的文件、上网、修改自己的记忆和技能，都不先询问",
		EN: "reads outside the project, browses, and changes its own memory and skills without asking",
	}
	sayKeepFromGuests = i18n.Phrase{ZH: "不要让你不信任的访客使用它", EN: "do not give it to guests whom you do not trust"}
)
