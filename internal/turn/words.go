package turn

import "wegate/internal/util/i18n"

// Why there is no answer.
var (
	sayNoFolder = i18n.Phrase{
		ZH: "项目 %s 的文件夹不存在：%s\n这条消息没有执行，也不会改到别的文件夹去执行。恢复文件夹或改好配置里的 dir 之后，发 /retry 即可。",
		EN: "The folder of the project %s is missing: %s\nNothing was run, there or anywhere else. Bring the folder back or correct dir in the config, then send /retry.",
	}
	sayThenRetry  = i18n.Phrase{ZH: "处理好之后发 /retry。", EN: "Then send /retry."}
	sayStopped    = i18n.Phrase{ZH: "这一轮已停止。", EN: "That turn was stopped."}
	sayAlreadyRan = i18n.Phrase{
		ZH: "出错前已经执行了 %s，所以没有自动重来。",
		EN: "Before that it had already run %s, so nothing was tried again by itself.",
	}
)

// Remarks on an answer.
var (
	sayNoText      = i18n.Phrase{ZH: "（智能体结束了这一轮，没有留话。）", EN: "(The agent finished without saying anything.)"}
	saySessionLost = i18n.Phrase{
		ZH: "ℹ️ %s 丢失了之前的会话，已带上最近的对话重新开始。",
		EN: "ℹ️ %s had lost the session, so it began afresh with the recent history.",
	}
	sayFallback      = i18n.Phrase{ZH: "ℹ️ 这条由备用的 %s 回答。", EN: "ℹ️ The fallback %s answered this."}
	sayWithheld      = i18n.Phrase{ZH: "ℹ️ %s 的回答没有通过核对，这条由备用的 %s 回答。", EN: "ℹ️ The answer of %s did not pass a check, so the fallback %s answered this."}
	sayKeptByCapture = i18n.Phrase{
		ZH: "⚠️ 智能体都不可用，capture 只是把消息原样记了下来。%s",
		EN: "⚠️ Every agent is down, so capture has only kept your message. %s",
	}
	sayNoTools = i18n.Phrase{
		ZH: "⚠️ 这一轮智能体用不了 wegate 自带的工具，所以发不了文件，也设不了提醒。",
		EN: "⚠️ The agent could not use wegate's own tools in this turn, so it could not send files or set reminders.",
	}
	sayNoToolsBecause = i18n.Phrase{
		ZH: "⚠️ 这一轮智能体用不了 wegate 自带的工具，所以发不了文件，也设不了提醒。原因：%v",
		EN: "⚠️ The agent could not use wegate's own tools in this turn, so it could not send files or set reminders. The cause: %v",
	}
	sayBrokenSettings = i18n.Phrase{
		ZH: "⚠️ Obsidian 的这些设置用不了，所以按默认值保存了，请在 Obsidian 里检查：%s",
		EN: "⚠️ These settings of Obsidian cannot be used, so its defaults applied. Check them in Obsidian: %s",
	}
	sayBarred     = i18n.Phrase{ZH: "🔒 超出权限（%s），已拒绝：%s", EN: "🔒 Refused, as beyond the permissions (%s): %s"}
	sayUnanswered = i18n.Phrase{ZH: "🔒 没等到你的回复，已拒绝：%s", EN: "🔒 Refused, as you did not answer in time: %s"}
	sayDenied     = i18n.Phrase{ZH: "🔒 已按你的意思拒绝：%s", EN: "🔒 Refused, as you asked: %s"}
)

// Remarks on the agent's session.
var (
	sayPlanUnanswered = i18n.Phrase{
		ZH: "⏸️ 没等到你的回复，这份计划没有执行。什么时候想好了，回复「好」或者说说要改哪里就行。",
		EN: "⏸️ You did not answer in time, so the plan was not carried out. Reply yes, or say what to change, whenever you like.",
	}
	sayQuestionUnanswered = i18n.Phrase{
		ZH: "⏸️ 没等到你的回复，先停在这里。什么时候回答都可以，它会接着做。",
		EN: "⏸️ You did not answer in time, so the agent has stopped there. It goes on whenever you answer.",
	}
	sayCompacted    = i18n.Phrase{ZH: "✅ 会话已压缩。", EN: "✅ The session has been compacted."}
	sayNotCompacted = i18n.Phrase{
		ZH: "%s 没有压缩这个会话，可能是内容还不多。具体原因见 wegate turns。",
		EN: "%s did not compact the session, which may be too short for that. See wegate turns for the detail.",
	}
	sayCommandDone = i18n.Phrase{ZH: "✅ /%s 已执行。", EN: "✅ /%s is done."}
	sayTruncated   = i18n.Phrase{
		ZH: "✂️ 回答到了模型的长度上限，没有写完。回复「继续」可以让它接着写。",
		EN: "✂️ The answer was cut off at the model's limit. Ask it to go on for the rest.",
	}
	sayPromptCut = i18n.Phrase{
		ZH: "⚠️ 模型只读到 %d 个 token，比发给它的少得多。规则或之前的内容可能被截掉了，这个回答未必可靠。",
		EN: "⚠️ The model read only %d tokens, far fewer than it was sent. The rules or earlier words may have been cut, so this answer may be off.",
	}
	sayRaiseContext = i18n.Phrase{
		ZH: "请调大模型服务的上下文（Ollama 是 OLLAMA_CONTEXT_LENGTH），并把 [agents.%s] 的 context_tokens 设成同一个数。",
		EN: "Raise its server's context (for Ollama, OLLAMA_CONTEXT_LENGTH), and set context_tokens in [agents.%s] to the same number.",
	}
	sayForked = i18n.Phrase{
		ZH: "ℹ️ 这个会话正开在终端里，%s 不允许两边同时用，所以这里接着聊的是一份副本，终端里看不到。下次离开电脑前先退出终端，就不会分开了。",
		EN: "ℹ️ The session is open in a terminal, and %s cannot share it, so this chat goes on in a copy that the terminal does not see. " +
			"Quit the terminal first to keep one session.",
	}
	sayPicturesRefused = i18n.Phrase{
		ZH: "🖼️ %s 现在的模型不接受图片，所以它没有看到图。可以用 /model 换一个能看图的。",
		EN: "🖼️ The model of %s does not take pictures, so it saw none. /model can switch to one that does.",
	}
	sayPicturesUnseen = i18n.Phrase{
		ZH: "🖼️ 助手现在看不了图片，请用文字描述一下。",
		EN: "🖼️ The assistant cannot see pictures just now, so please describe them in words.",
	}
	sayLeftPictureBehind = i18n.Phrase{
		ZH: "ℹ️ 图片卡在了原来的会话里，已带上最近的对话重新开始。",
		EN: "ℹ️ The picture was stuck in the session, so the agent began afresh with the recent history.",
	}
	sayBackground          = i18n.Phrase{ZH: "📬 后台任务有结果了：\n\n%s", EN: "📬 From work in the background:\n\n%s"}
	sayBackgroundUnchecked = i18n.Phrase{
		ZH: "📬 后台任务结束了。这个项目的回答要先核对，所以想看结果的话，请问一下智能体。",
		EN: "📬 Work in the background has ended. Answers in this project are checked first, so ask the agent for the result.",
	}
)

// On the sandbox.
var (
	sayNoSandbox = i18n.Phrase{
		ZH: "项目 %s 设了 sandbox = \"all\"，但这台机器没法隔离智能体，所以这条消息没有执行。原因：%v\n去掉这项设置，或者换一台支持隔离的机器，再发 /retry。",
		EN: "The project %s has sandbox = \"all\", so nothing was run: %v\nRemove that setting or run wegate where it can, then send /retry.",
	}
	sayBlocked = i18n.Phrase{ZH: "🔒 %s 要用的文件被沙箱拦下了。", EN: "🔒 The sandbox kept %s from a file that it needed."}
)
