package intake

import "wegate/internal/util/i18n"

var (
	sayNotAdmitted = i18n.Phrase{
		ZH: "这个对话还没有开通。请把下面这行交给 wegate 的主人，加到配置里某个项目下：\n\n`conversations = [%q]`",
		EN: "This conversation has not been admitted. Ask the owner of this wegate to add this line to a project in the config:\n\n`conversations = [%q]`",
	}
	sayIfOwner    = i18n.Phrase{ZH: "如果你就是主人，把这个 id 加进 `owners` 即可。", EN: "If you are the owner, add that id to `owners` instead."}
	sayUnreadable = i18n.Phrase{
		ZH: "这种消息我还读不了。请改发文字、语音、图片、视频或文件。",
		EN: "I cannot read this kind of message. Please send text, voice, a picture, a video or a file.",
	}
	sayWhatIsWanted = i18n.Phrase{ZH: "这条消息是空的。想让我做什么？", EN: "That message was empty. What would you like me to do?"}
)
