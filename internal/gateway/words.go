package gateway

import "wegate/internal/util/i18n"

// On the way in.
var (
	sayNotAdmitted = i18n.Phrase{
		ZH: "这个对话还没有开通。请把下面这行交给 wegate 的主人，加到配置里某个项目下：\n\n`conversations = [%q]`",
		EN: "This conversation has not been admitted. Ask the owner of this wegate to add this line to a project in the config:\n\n`conversations = [%q]`",
	}
	sayIfOwner      = i18n.Phrase{ZH: "如果你就是主人，把这个 id 加进 `owners` 即可。", EN: "If you are the owner, add that id to `owners` instead."}
	sayWhatToNote   = i18n.Phrase{ZH: "请把要记的内容写在 /note 后面。", EN: "Write the words to keep after /note."}
	sayWordsIgnored = i18n.Phrase{
		ZH: "（/%s 后面的文字没有处理，需要的话请单独再发。）",
		EN: "(The words after /%s were not used. Send them by themselves if you meant them.)",
	}
	sayUnreadable = i18n.Phrase{
		ZH: "这种消息我还读不了。请改发文字、语音、图片、视频或文件。",
		EN: "I cannot read this kind of message. Please send text, voice, a picture, a video or a file.",
	}
	sayWhatIsWanted = i18n.Phrase{ZH: "这条消息是空的。想让我做什么？", EN: "That message was empty. What would you like me to do?"}
	saySetAside     = i18n.Phrase{
		ZH: "处理「%s」时 wegate 自己出了错，这条消息已跳过，详情见日志。请换个方式再发一次。",
		EN: "wegate itself failed on %q, and has set it aside; the log has the detail. Please send it again in another form.",
	}
)

// About a turn.
var (
	sayProjectGone = i18n.Phrase{
		ZH: "项目 %s 已经不在配置里，或这个对话不能再用它了，所以没有执行。发 /projects 看看现在有哪些项目。",
		EN: "The project %s has left the config, or this conversation's reach, so nothing was run. Send /projects to see what there is.",
	}
	sayInterrupted = i18n.Phrase{
		ZH: "处理「%s」时 wegate 被中断了两次，我先停下了。还要继续吗？要的话发 /retry。",
		EN: "wegate was interrupted twice while working on %q, so I have stopped. Shall I go on? Send /retry if so.",
	}
	sayHandedOver       = i18n.Phrase{ZH: "↪️ 这条消息已从 %s 转到 %s。", EN: "↪️ This message was handed over from %s to %s."}
	sayMoved            = i18n.Phrase{ZH: "↪️ 已从 %s 移到 %s。", EN: "↪️ Moved from %s to %s."}
	sayChangedElsewhere = i18n.Phrase{ZH: "⚠️ 倒是 %s 里有文件变了，可能存错了地方：%s", EN: "⚠️ Files in %s changed instead, so it may be in the wrong place: %s"}
	sayAdvice           = i18n.Phrase{
		ZH: "🔒 %[1]s 想在 %[2]s 里运行一条命令，没有权限，已经拒绝。如果放心，在配置的 `[projects.%[2]s]` 下这样设置：\n\n```toml\n%[3]s\n```",
		EN: "🔒 %[1]s wanted to run a command in %[2]s. It was not permitted, and was refused. If you trust it, set this under `[projects.%[2]s]`:\n\n```toml\n%[3]s\n```",
	}
)

// /help.
var (
	sayHelpOpening = i18n.Phrase{
		ZH: "直接发消息就行，以 `#项目名` 开头可以指定项目。其他 `/命令` 会原样交给智能体。\n",
		EN: "Just write. Start with `#project` to choose the project. Any other `/word` goes to the agent.\n",
	}
	sayHelpLine = i18n.Phrase{ZH: "- /%s（/%s）%s", EN: "- /%s (/%s) %s"}

	helpHelp     = i18n.Phrase{ZH: "显示这份帮助", EN: "shows this list"}
	helpStatus   = i18n.Phrase{ZH: "当前的项目、智能体和排队情况", EN: "the current project, its agent, and what is queued"}
	helpProjects = i18n.Phrase{ZH: "列出项目", EN: "lists the projects"}
	helpUse      = i18n.Phrase{ZH: "固定使用某个项目", EN: "stays with one project"}
	helpAuto     = i18n.Phrase{ZH: "恢复自动选择项目", EN: "chooses the project by itself again"}
	helpNew      = i18n.Phrase{ZH: "在当前项目里开始新会话", EN: "starts a new session in the current project"}
	helpWhy      = i18n.Phrase{ZH: "上一条消息去了哪个项目，为什么", EN: "where the last message went, and why"}
	helpStop     = i18n.Phrase{ZH: "停下正在进行的这一轮", EN: "stops the turn in progress"}
	helpRetry    = i18n.Phrase{ZH: "把上一条消息重新执行一遍", EN: "runs the last message again"}
	helpMore     = i18n.Phrase{ZH: "接着发没发完的内容，或重发上一条回答", EN: "sends what is waiting, or the last answer again"}
	helpYes      = i18n.Phrase{ZH: "允许智能体的请求", EN: "allows the agent's request"}
	helpNo       = i18n.Phrase{ZH: "拒绝智能体的请求", EN: "refuses it"}
	helpNote     = i18n.Phrase{ZH: "把内容原样记到今天的日记里", EN: "adds your words, unchanged, to today's note"}
	helpRemember = i18n.Phrase{ZH: "记到当前项目的记忆里，加 -g 则记到全局", EN: "adds to this project's memory, or with -g the global one"}
	helpForget   = i18n.Phrase{ZH: "从记忆里删掉一条", EN: "removes an entry from it"}
	helpUndo     = i18n.Phrase{ZH: "撤销上一次的文件改动，可以指定文件名", EN: "undoes the last changes to files, or to the one named"}
	helpRedo     = i18n.Phrase{ZH: "恢复刚才撤销的改动", EN: "brings them back"}
	helpMove     = i18n.Phrase{ZH: "撤销上一轮，改到另一个项目执行", EN: "undoes the last turn, and runs it in another project"}
	helpTerminal = i18n.Phrase{ZH: "给出在终端里接着聊的命令", EN: "gives the command that opens this session in a terminal"}
)

// Why a message went where it did.
var (
	byTagWords          = i18n.Phrase{ZH: "以 #%s 开头", EN: "it starts with #%s"}
	byKeywordWords      = i18n.Phrase{ZH: "含有关键词「%s」", EN: "it has the keyword %q"}
	byHandOverWords     = i18n.Phrase{ZH: "由 %s 的智能体转来", EN: "the agent in %s handed it over"}
	byModelWords        = i18n.Phrase{ZH: "客户端指定的 model", EN: "the client named it as the model"}
	byQuoteWords        = i18n.Phrase{ZH: "引用了那里的消息", EN: "it quotes a message from there"}
	byPinWords          = i18n.Phrase{ZH: "已用 /use 固定", EN: "pinned with /use"}
	byFollowUpWords     = i18n.Phrase{ZH: "接着刚才的话题", EN: "it follows the last message"}
	byConversationWords = i18n.Phrase{ZH: "这个对话绑定的项目", EN: "this conversation is bound to it"}
	byDefaultWords      = i18n.Phrase{ZH: "默认项目", EN: "the default project"}
	byRetryWords        = i18n.Phrase{ZH: "用 /retry 重新执行", EN: "run again by /retry"}
	byMoveWords         = i18n.Phrase{ZH: "用 /move 移过去的", EN: "moved there by /move"}
	byRepeatWords       = i18n.Phrase{ZH: "空消息，重复上一个问题", EN: "it was empty, and repeats the last question"}
)

// The answers to commands.
var (
	sayOwnerOnly   = i18n.Phrase{ZH: "/%s 只有主人能用。发 /help 看看你能用哪些命令。", EN: "Only the owner can use /%s. Send /help to see your commands."}
	sayNotYourTurn = i18n.Phrase{ZH: "上一轮是别人发起的，只能由对方来操作。", EN: "That turn was someone else's, so this is for them to do."}
	sayNoTurnYet   = i18n.Phrase{ZH: "这个对话里还没有可用的记录，先发一条消息吧。", EN: "There is no such turn in this conversation yet. Send a message first."}
	sayNoFolder    = i18n.Phrase{
		ZH: "项目 %s 的文件夹不存在，什么都没改。请恢复文件夹，或改好配置里的 dir。",
		EN: "The folder of %s is missing, so nothing was changed. Bring it back, or correct dir in the config.",
	}

	sayStatusProject   = i18n.Phrase{ZH: "项目：%s（%s）", EN: "Project: %s (%s)"}
	sayStatusAgent     = i18n.Phrase{ZH: "智能体：%s，权限 %s", EN: "Agent: %s, with permissions %s"}
	sayStatusQueue     = i18n.Phrase{ZH: "正在处理 %d 条，待发送 %d 条", EN: "%d in progress, %d waiting to be sent"}
	sayStatusFolder    = i18n.Phrase{ZH: "文件夹：%s", EN: "Folder: %s"}
	sayStatusUnpaid    = i18n.Phrase{ZH: "⚠️ %s 余额不足，充值后恢复", EN: "⚠️ %s is out of money until it is topped up"}
	sayStatusBadConfig = i18n.Phrase{ZH: "⚠️ 配置有错，仍在用上一份：%v", EN: "⚠️ The config has an error, so the last good one is in force: %v"}

	sayProjectsOpening = i18n.Phrase{ZH: "可以用的项目：", EN: "Your projects:"}
	sayProjectCurrent  = i18n.Phrase{ZH: "（当前）", EN: " (current)"}
	sayProjectKeywords = i18n.Phrase{ZH: " · 关键词：%s", EN: " · keywords: %s"}
	sayWhichProject    = i18n.Phrase{ZH: "请在 /%s 后面写上项目名：%s", EN: "Write a project's name after /%s: %s"}
	sayNoSuchProject   = i18n.Phrase{ZH: "没有叫「%s」的项目。可以用的有：%s", EN: "There is no project %q. There are: %s"}
	sayPinned          = i18n.Phrase{ZH: "好，之后的消息都交给 %s。发 /auto 恢复自动选择。", EN: "Messages now go to %s, until you send /auto."}
	sayUnpinned        = i18n.Phrase{ZH: "已恢复自动选择，默认项目是 %s。", EN: "Projects are chosen automatically again. The default is %s."}
	sayNewSession      = i18n.Phrase{ZH: "已在 %s 开始新会话。", EN: "A new session has begun in %s."}
	sayWhy             = i18n.Phrase{ZH: "「%s」去了 %s：%s（%s）。", EN: "%q went to %s: %s (%s)."}
	sayWhyDetail       = i18n.Phrase{ZH: "完整记录：`wegate turns show %d`", EN: "The whole record: `wegate turns show %d`"}
	sayTerminal        = i18n.Phrase{ZH: "在终端里接着聊：\n\n```sh\n%s\n```", EN: "To go on in a terminal:\n\n```sh\n%s\n```"}
	sayNoTerminal      = i18n.Phrase{
		ZH: "%s 的会话没法在终端里打开。项目文件夹是 %s，也可以用 `wegate chat` 另开一个会话。",
		EN: "A session of %s cannot be opened in a terminal. The folder is %s, and `wegate chat` starts another one there.",
	}

	sayStopping     = i18n.Phrase{ZH: "已停止。", EN: "Stopped."}
	sayNothingRuns  = i18n.Phrase{ZH: "现在没有正在进行的任务。", EN: "Nothing is running."}
	sayAlreadyThere = i18n.Phrase{ZH: "上一条消息本来就在 %s。", EN: "The last message is in %s already."}
	sayWhichRequest = i18n.Phrase{ZH: "有好几个请求在等你，请带上编号：%s", EN: "Several requests are waiting. Add the number of one: %s"}
	sayNoRequest    = i18n.Phrase{ZH: "没有这个待确认的请求，可能已经超时了。", EN: "No such request is waiting. Its time may have run out."}
	sayAllowed      = i18n.Phrase{ZH: "已允许。", EN: "Allowed."}
	sayDenied       = i18n.Phrase{ZH: "已拒绝。", EN: "Refused."}

	sayGlobalMemory    = i18n.Phrase{ZH: "全局记忆", EN: "the global memory"}
	sayProjectMemory   = i18n.Phrase{ZH: "项目 %s 的记忆", EN: "the memory of %s"}
	sayGlobalIsPrivate = i18n.Phrase{ZH: "全局记忆只能在私聊里查看和修改。", EN: "The global memory can be used only in your direct chat."}
	sayRemembered      = i18n.Phrase{ZH: "已写入%s。", EN: "Added to %s."}
	sayForgotten       = i18n.Phrase{ZH: "已从%s里删掉：%s", EN: "Removed from %s: %s"}
	sayNoSuchEntry     = i18n.Phrase{ZH: "%s里没有这一条。单发 /forget 可以列出全部。", EN: "No entry of %s has those words. /forget alone lists them all."}
	sayWhichEntry      = i18n.Phrase{ZH: "有好几条都符合，一条也没删。请写得更具体些：", EN: "Several entries fit, so none was removed. Give more of its words:"}
	sayMemoryHolds     = i18n.Phrase{ZH: "%s里有 %d 条。在命令后面写上内容，就能添加或删除。", EN: "Entries in %s: %d. Write words after the command to add or remove one."}
	sayMemoryFailed    = i18n.Phrase{ZH: "没能读写%s：%v", EN: "Could not use %s: %v"}

	sayStillRunning  = i18n.Phrase{ZH: "还有一轮没结束。等它结束，或者先发 /stop。", EN: "A turn is still running. Wait for it, or send /stop first."}
	sayNoReceipt     = i18n.Phrase{ZH: "这个对话还没有改动过文件。", EN: "No turn of this conversation has changed a file."}
	sayRestoreFailed = i18n.Phrase{ZH: "没能恢复 %s 里的文件：%v", EN: "The files in %s could not be restored: %v"}
)

// Jobs and reminders.
var (
	helpJobs      = i18n.Phrase{ZH: "列出任务和最近一次的结果", EN: "lists the jobs, with how each last ran"}
	helpRun       = i18n.Phrase{ZH: "马上运行一个任务", EN: "runs a job now"}
	helpReminders = i18n.Phrase{ZH: "列出提醒，加“取消 编号”可以取消", EN: "lists the reminders, or with `cancel NUMBER` cancels one"}

	sayDirectOnly     = i18n.Phrase{ZH: "/%s 只能在私聊里用。", EN: "/%s works only in your direct chat."}
	sayNoJobHere      = i18n.Phrase{ZH: "这个对话能用的项目里还没有任务。", EN: "No project that this conversation reaches has a job."}
	sayWhichJob       = i18n.Phrase{ZH: "请在 /run 后面写上任务名：%s", EN: "Write a job's name after /run: %s"}
	sayJobQueued      = i18n.Phrase{ZH: "好，这就运行 %s，有结果就告诉你。", EN: "%s is on its way. Its result will follow."}
	sayRemindersUsage = i18n.Phrase{
		ZH: "单发 /提醒 列出提醒，发 `/提醒 取消 编号` 取消一条。要新建，直接说“明早八点提醒我…”，不用加斜杠。",
		EN: "/reminders lists them, and `/reminders cancel NUMBER` cancels one. To set one, just say \"remind me tomorrow at eight to…\".",
	}
)
