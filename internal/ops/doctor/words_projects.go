package doctor

import "wegate/internal/util/i18n"

// Projects.
var (
	sayCreateFolder = i18n.Phrase{
		ZH: "请创建这个文件夹、接上它所在的磁盘，或者改正 %s:%d 处的 dir",
		EN: "create the folder, connect its drive, or correct dir at %s:%d",
	}
	sayGrantAccess = i18n.Phrase{
		ZH: "请给自己开通这个文件夹的访问权限；macOS 上请到“系统设置 → 隐私与安全性”里设置",
		EN: "give yourself access to the folder; on macOS, see Privacy & Security in System Settings",
	}
	sayProjectSummary = i18n.Phrase{
		ZH: "%s（规则和记忆文件 %d 个，技能 %d 个）",
		EN: "%s (rules and memory files: %d, skills: %d)",
	}
	sayMendNamed = i18n.Phrase{
		ZH: "请处理上面提到的问题；`wegate explain %s` 能看到智能体收到的内容",
		EN: "mend what is named; `wegate explain %s` shows what the agent is told",
	}
	sayEditKeywords = i18n.Phrase{
		ZH: "请修改配置里的 keywords；`wegate explain %s` 能看到消息会去哪里",
		EN: "edit keywords in the config; `wegate explain %s` shows the route",
	}
	sayNoShadow      = i18n.Phrase{ZH: "没有互相遮挡的关键词", EN: "none shadows another"}
	sayNarrowProject = i18n.Phrase{
		ZH: "如果你不想开放这么多，请修改 %s:%d 处的项目",
		EN: "if that is more than you mean to allow, edit the project at %s:%d",
	}
	sayDropSandboxAll = i18n.Phrase{
		ZH: `请从 %s:%d 处的项目里去掉 sandbox = "all"，或者换到支持沙箱的系统上运行 wegate`,
		EN: `remove sandbox = "all" from the project at %s:%d, or run wegate where it can`,
	}
	sayUnmarkedTools = i18n.Phrase{
		ZH: "%s 的访客可以调用 %s，而这个服务没有把它们标为只读",
		EN: "guests of %s can call %s, which the server does not mark as only reading",
	}
	sayNameGuestTools = i18n.Phrase{
		ZH: "请在 %s:%d 处的项目里，用 guest_tools 列出访客可以调用的工具",
		EN: "name the tools that guests may call in guest_tools, in the project at %s:%d",
	}
)

// Daily notes and documents.
var (
	sayNoDailyFolder = i18n.Phrase{
		ZH: "Obsidian 的设置里没有写日记放在哪里",
		EN: "Obsidian's settings do not say where daily notes go",
	}
	sayDailyFolderMissing = i18n.Phrase{
		ZH: "Obsidian 的设置把日记放在 %q，但这个文件夹不存在",
		EN: "Obsidian's settings put daily notes in %q, which does not exist",
	}
	sayCapturesElsewhere = i18n.Phrase{ZH: "%s，所以随手记不会和 %s 放在一起", EN: "%s, so captures do not go beside %s"}
	saySetCapture        = i18n.Phrase{
		ZH: "请在配置的 %[3]s 下写 folder = %[1]q 和 format = %[2]q",
		EN: "set folder = %q and format = %q under %s in the config",
	}
	sayCaptureCreates     = i18n.Phrase{ZH: "%s，第一次随手记时会新建它", EN: "%s, so the first capture will create it"}
	sayCorrectDailyFolder = i18n.Phrase{
		ZH: "请在 Obsidian 里改正，或者在配置的 %s 下设置 folder",
		EN: "correct that in Obsidian, or set folder under %s in the config",
	}
	sayTemplaterCode = i18n.Phrase{
		ZH: "日记模板里有只有 Obsidian 才能运行的 Templater 代码（共 %d 处，第一处是 %s）",
		EN: "the daily notes' template has Templater code that only Obsidian can run (%d in all, the first being %s)",
	}
	sayRunTemplater = i18n.Phrase{
		ZH: "请在 wegate 新建的日记里运行 Templater 的“Replace templates in the active file”，或者先在 Obsidian 里打开当天的日记",
		EN: `in a note that wegate creates, run Templater's "Replace templates in the active file"; or open the day's note in Obsidian first`,
	}
	sayNoConverter      = i18n.Phrase{ZH: "找不到 %[2]s 文件的转换程序 %[1]s", EN: "%s, the converter for %s, was not found"}
	sayInstallConverter = i18n.Phrase{
		ZH: "请安装它，或者在 [converters] 下写它的完整路径",
		EN: "install it, or give its full path under [converters]",
	}
	sayNoPDFToText = i18n.Phrase{
		ZH: "没有安装 pdftotext，所以智能体拿不到 PDF 里的文字",
		EN: "pdftotext is not installed, so agents are not given the text of a PDF",
	}
	sayInstallPoppler = i18n.Phrase{
		ZH: "请安装 Poppler（apt install poppler-utils poppler-data、brew install poppler 或 scoop install poppler）；不需要的话，在 [converters] 下写 pdf = []",
		EN: "install Poppler (apt install poppler-utils poppler-data, brew install poppler, or scoop install poppler), or set pdf = [] under [converters] to go without",
	}
	sayConvertersThere = i18n.Phrase{ZH: "都已安装", EN: "none is missing"}
)

// Jobs.
var (
	sayCorrectJob = i18n.Phrase{
		ZH: "请补上缺少的东西，或者改正 %s:%d 处的任务",
		EN: "supply what is missing, or correct the job at %s:%d",
	}
	sayNoScript     = i18n.Phrase{ZH: "步骤 %s：脚本 %s 不存在", EN: "step %s: its script %s is missing"}
	sayCreateScript = i18n.Phrase{
		ZH: "请创建这个脚本，或者在 %s:%d 处的步骤里改正它的路径",
		EN: "create that script, or correct its path in the step at %s:%d",
	}
	sayUnlessWritten = i18n.Phrase{ZH: "如果它不是由前面的步骤生成的，%s", EN: "unless an earlier step writes it, %s"}
	sayUngatedReport = i18n.Phrase{
		ZH: "步骤 %s：没有数据支持的数字只会在报告的来源里注明，报告照样发出",
		EN: "step %s: a figure that the data does not support is named in the report's sources, but still published",
	}
	sayAddFigures = i18n.Phrase{
		ZH: `想让这样的运行算作失败，请加上 figures = ["%s"]，加在 %s:%d 处的步骤里`,
		EN: `to fail such a run, add figures = ["%s"] to the step at %s:%d`,
	}
	sayJobReady = i18n.Phrase{ZH: "要用的程序、脚本和 schema 都在", EN: "its programs, scripts and schemas are there"}
)

// Agents and MCP servers.
var (
	sayMendUnused = i18n.Phrase{
		ZH: "现在还没有用到它：请在项目用到它之前修好，或者删掉 [agents.%s]",
		EN: "nothing uses it yet: mend that before a project does, or remove [agents.%s]",
	}
	sayUnused          = i18n.Phrase{ZH: "没有项目或任务用到它", EN: "no project or job uses it"}
	sayMendAgent       = i18n.Phrase{ZH: "请解决这个问题，或者在 %s 里换一个智能体", EN: "mend that, or name another agent in %s"}
	sayRequestFailed   = i18n.Phrase{ZH: "请求失败：%s", EN: "a request failed: %s"}
	sayAnswered        = i18n.Phrase{ZH: "回答了一次请求", EN: "it answered a request"}
	sayProviderAnswers = i18n.Phrase{
		ZH: "模型服务有响应；加上 --ask-models 可以试一试模型",
		EN: "its provider answers; --ask-models tries the model",
	}
	sayProgramThere = i18n.Phrase{
		ZH: "程序已安装；加上 --ask-models 可以实际运行一次",
		EN: "its program is there; --ask-models runs it",
	}
	sayStarts = i18n.Phrase{
		ZH: "能启动；加上 --ask-models 可以试一试它的模型",
		EN: "it starts; --ask-models tries its model",
	}
	sayAndMore       = i18n.Phrase{ZH: "%s，另有 %d 个", EN: "%s, and %d more"}
	sayModelUnlisted = i18n.Phrase{
		ZH: "模型服务的列表里没有 %q，列出的是 %s",
		EN: "its provider does not list the model %q; it lists %s",
	}
	sayChooseListed = i18n.Phrase{
		ZH: "请把 [agents.%s] 里的 model 改成其中之一；如果 `wegate doctor --ask-models` 显示它能回答，就不用改",
		EN: "set model in [agents.%s] to one of those, unless `wegate doctor --ask-models` shows that it answers",
	}
	sayOnlyCapture = i18n.Phrase{
		ZH: "它是唯一的智能体，所以消息只会记到笔记里，不会得到回答",
		EN: "it is the only agent, so messages are saved to notes but not answered",
	}
	sayInstallAgent = i18n.Phrase{
		ZH: "请安装 Claude Code 之类的智能体，或者填一个模型的密钥，再设置项目的 agent",
		EN: "install an agent such as Claude Code, or add a model's key, and set the project's agent",
	}
	sayCaptureReady          = i18n.Phrase{ZH: "不需要程序，也不需要模型", EN: "it needs no program and no model"}
	sayNoServerProgram       = i18n.Phrase{ZH: "找不到它的程序 %s", EN: "its program %s was not found"}
	sayNoServerProgramRemedy = i18n.Phrase{
		ZH: "请安装这个程序，或者在 [mcp.%s] 的 command 里写它的完整路径",
		EN: "install that program, or give its full path as command in [mcp.%s]",
	}
	sayCorrectServerKey = i18n.Phrase{
		ZH: "请改正 [mcp.%s] 的 headers 或 url 里的密钥",
		EN: "correct the key in the headers or url of [mcp.%s]",
	}
	sayCheckServerAddress = i18n.Phrase{
		ZH: "请确认这个服务正在运行，并核对 [mcp.%s] 的 url",
		EN: "see that the server is running, and check url in [mcp.%s]",
	}
	sayRunServerByHand = i18n.Phrase{
		ZH: "请在终端里进入 %s 运行它的命令，看看缺什么，再改正 [mcp.%s] 的 command 和 env",
		EN: "run its command in a terminal, in %s, to see what it lacks; then correct command and env in [mcp.%s]",
	}
	sayMendServer = i18n.Phrase{
		ZH: "请安装或启动这个服务，或者改正 [mcp.%s]",
		EN: "install or start the server, or correct [mcp.%s]",
	}
	sayNoSuchTool    = i18n.Phrase{ZH: "它没有任务 %[2]s 要调用的工具 %[1]q", EN: "it has no tool %q, which job %s calls"}
	sayCorrectStep   = i18n.Phrase{ZH: "请改正 %s:%d 处的步骤", EN: "correct the step at %s:%d"}
	sayServerAnswers = i18n.Phrase{ZH: "有响应（%d 个工具）", EN: "it answers (tools: %d)"}
)
