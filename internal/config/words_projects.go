package config

import "wegate/internal/util/i18n"

// Projects.
var (
	sayProject   = i18n.Phrase{ZH: "项目", EN: "project"}
	sayNoProject = i18n.Phrase{
		ZH: `还没有项目：请加一个 [projects.notes] 这样的表，写上 dir = "~/notes" 和 agent = "claude"`,
		EN: `there is no project: add a table such as [projects.notes], with dir = "~/notes" and agent = "claude"`,
	}
	sayAtTheTop      = i18n.Phrase{ZH: "%s，写在文件开头", EN: "%s at the top of the file"}
	sayDirExample    = i18n.Phrase{ZH: `"~/notes"，或者 vault = "仓库名"`, EN: `"~/notes", or vault = "NAME"`}
	sayToolsExample  = i18n.Phrase{ZH: `true，或者 ["*revenue*"]`, EN: `true, or ["*revenue*"]`}
	sayNoAgent       = i18n.Phrase{ZH: "没有智能体，消息只会记到今天的日记里", EN: "has no agent, so messages are only saved to today's note"}
	sayNoAgentRemedy = i18n.Phrase{ZH: `请加上 agent = "claude" 或别的智能体`, EN: `add agent = "claude" or another`}
	sayNameTaken     = i18n.Phrase{
		ZH: "%q 已经是项目 %q 的名字（不区分大小写）：请换一个",
		EN: "%q already names the project %q (letter case does not count): choose another",
	}
	sayJoinedKeywords = i18n.Phrase{
		ZH: "%q 里有全角标点，整体只算一个关键词",
		EN: "%q is one keyword, with full-width punctuation in it",
	}
	sayJoinedKeywordsRemedy = i18n.Phrase{ZH: `多个关键词请写成 ["a", "b"]`, EN: `write several as ["a", "b"]`}
	sayPermitsNothing       = i18n.Phrase{ZH: "这一项不会放行任何命令：%w", EN: "this entry permits nothing: %w"}
	sayGuestsRunAll         = i18n.Phrase{ZH: "每位访客都能以你的身份运行任何命令", EN: "every guest can run any command as you"}
	sayGuestsRunAllRemedy   = i18n.Phrase{ZH: "建议改用 allow_commands，只列出需要的命令", EN: "prefer allow_commands"}
	sayDirAndVault          = i18n.Phrase{
		ZH: "dir 和 vault 都指定了项目的位置：请删掉一个",
		EN: "dir and vault both say where the project is: remove one",
	}
	sayQuotedDir = i18n.Phrase{
		ZH: `多了一层引号，「复制文件地址」会带上它们：请去掉里面的双引号`,
		EN: `has a second pair of quotes, as "Copy as path" adds: remove the inner ones`,
	}
	sayHiddenMarkInDir = i18n.Phrase{
		ZH: `开头有一个看不见的字符，从「属性」窗口复制时会带上它：请把这一行重新输入一遍`,
		EN: `starts with an invisible character, as a path copied from Properties does: type the line again`,
	}
	sayPercentInDir = i18n.Phrase{
		ZH: `里的 %%变量%% 不会展开：请写成 ${变量}，主目录可以写 ~`,
		EN: `has a %%VARIABLE%%, which is not filled in: write ${VARIABLE}, or ~ for your home folder`,
	}
	sayRelativeDir = i18n.Phrase{
		ZH: `是相对路径，会随 wegate 的启动位置而变：请写绝对路径，如 "~/notes"`,
		EN: `is a relative path, so it would depend on where wegate was started: write an absolute one, such as "~/notes"`,
	}
	sayBadRequireTools = i18n.Phrase{
		ZH: `必须是 true、false 或工具列表，如 ["*revenue*"]`,
		EN: `must be true, false or a list of tools, as in ["*revenue*"]`,
	}
	sayMCPServer      = i18n.Phrase{ZH: " MCP 服务", EN: "MCP server"}
	sayBadFigureCheck = i18n.Phrase{
		ZH: `必须是 "off"、"mark" 或 "refuse"`,
		EN: `must be "off", "mark" or "refuse"`,
	}
	sayFigureCheck = i18n.Phrase{ZH: "数字核对方式", EN: "way to check figures"}
	sayNotAbsolute = i18n.Phrase{
		ZH: `不是绝对路径：请写成 "~/data" 这样`,
		EN: `is not an absolute path: write one such as "~/data"`,
	}
	sayNotToolPattern = i18n.Phrase{
		ZH: `不是工具名，也不是 "list_*" 这样的通配写法`,
		EN: `is not a tool's name or a pattern such as "list_*"`,
	}
	sayOutsideVault = i18n.Phrase{
		ZH: `在项目之外：请从项目根目录写起，如 "Daily"；根目录本身写 "/"`,
		EN: `is outside the project: write a folder from the project's root, such as "Daily", or "/" for the root`,
	}
	sayNotMoment = i18n.Phrase{
		ZH: "不是 Obsidian 所用的 moment.js 格式：请写成 %q 这样",
		EN: "is not a moment.js format, which is what Obsidian uses: write one such as %q",
	}
	sayNotHeading = i18n.Phrase{
		ZH: `不是标题：请照笔记里的样子写，带上 # 和空格，如 "## 日志"`,
		EN: `is not a heading: write it as in the note, with its # marks and a space, as in "## Log"`,
	}
	sayNotTimeOfDay = i18n.Phrase{
		ZH: `不是时刻：请在引号里写小时和分钟，如 "04:00"`,
		EN: `is not a time of day: write hours and minutes in quotes, as in "04:00"`,
	}
)

// Agents and MCP servers.
var (
	sayAgent      = i18n.Phrase{ZH: "智能体", EN: "agent"}
	sayAgentTypes = i18n.Phrase{
		ZH: `"acp"、"claude"、"codex"、"command" 或 "model"`,
		EN: `"acp", "claude", "codex", "command" or "model"`,
	}
	sayCaptureBuiltIn = i18n.Phrase{
		ZH: "capture 是内置的，没有可设置的项：请删掉这个表，或者给它换个名字",
		EN: "capture is built in and has no settings: remove this table, or give it another name",
	}
	sayNotPresetType = i18n.Phrase{
		ZH: "不是预设 %s 的类型：type 和 preset 请只留一个",
		EN: "is not the type of the preset %s: remove one of the two keys",
	}
	sayTwiceInChain = i18n.Phrase{ZH: "在列表里出现了两次：请删掉一个", EN: "is in the chain twice: remove one"}
	sayAfterCapture = i18n.Phrase{
		ZH: "capture 总会应答，所以永远轮不到 %q",
		EN: "%q is never tried, because capture always answers",
	}
	sayAfterCaptureRemedy = i18n.Phrase{ZH: "请把 capture 放在最后", EN: "put capture last"}
	sayOwnServer          = i18n.Phrase{
		ZH: "这是 wegate 自带服务的名字：请换一个",
		EN: "this is the name of wegate's own server: choose another",
	}
	sayCommandOrURL = i18n.Phrase{
		ZH: `command = ["程序"] 和 url = "https://..." 必须写一个，也只能写一个`,
		EN: `needs exactly one of command = ["program"] and url = "https://..."`,
	}
	sayEnvWithURL = i18n.Phrase{
		ZH: "只适用于用 command 启动的服务：用 url 时请改用 headers",
		EN: "is for a server with a command: use headers with a url",
	}
	sayHeadersWithCommand = i18n.Phrase{
		ZH: "只适用于用 url 连接的服务：用 command 时请改用 env",
		EN: "are for a server with a url: use env with a command",
	}
	sayNotHeaderName = i18n.Phrase{
		ZH: "不是请求头的名字：只能用字母、数字、- 和 _",
		EN: "is not a header's name: use only letters, digits, - and _",
	}
	sayControlInHeader = i18n.Phrase{
		ZH: "里面有换行或其他控制字符：请删掉",
		EN: "has a line break or another control character: remove it",
	}
	sayOwnField    = i18n.Phrase{ZH: "这个字段由 wegate 自己填写：请删掉它", EN: "is a field that wegate sets itself: remove it"}
	sayNotJSON     = i18n.Phrase{ZH: "无法用 JSON 发送：请写一个普通的数", EN: "cannot be sent as JSON: write an ordinary number"}
	sayPerMillion  = i18n.Phrase{ZH: "%s（每百万 token 的价格）", EN: "%s (for a million tokens)"}
	sayNotCurrency = i18n.Phrase{
		ZH: `不是货币：请写三个字母的代码，如 "CNY" 或 "USD"`,
		EN: `is not a currency: write its three letters, as in "CNY" or "USD"`,
	}
	sayNotAmount = i18n.Phrase{ZH: "必须是不小于零的数，不加引号", EN: "must be a number that is not negative, without quotes"}
)
