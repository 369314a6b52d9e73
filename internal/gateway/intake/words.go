package intake

import "wegate/internal/util/i18n"

var (
	sayUnreadable = i18n.Phrase{
		ZH: "这种消息我还读不了。请改发文字、语音、图片、视频或文件。",
		EN: "I cannot read this kind of message. Please send text, voice, a picture, a video or a file.",
	}
	sayWhatIsWanted = i18n.Phrase{ZH: "这条消息是空的。想让我做什么？", EN: "That message was empty. What would you like me to do?"}
)
