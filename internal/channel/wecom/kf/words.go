package kf

import (
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

// What stands in for a message that is not words.
var (
	sayLink        = i18n.Phrase{ZH: "链接：%s %s", EN: "Link: %s %s"}
	sayLocation    = i18n.Phrase{ZH: "位置：%s %s %s", EN: "Location: %s %s %s"}
	sayPost        = i18n.Phrase{ZH: "视频号「%s」：%s", EN: "Channels post by %s: %s"}
	sayMiniProgram = i18n.Phrase{ZH: "小程序：%s", EN: "Mini program: %s"}

	sayUnreadable   = i18n.Phrase{ZH: "（这种消息读不了）", EN: "(a kind of message that cannot be read)"}
	sayNotSaved     = i18n.Phrase{ZH: "（%s，没能下载）", EN: "(%s that could not be downloaded)"}
	sayTooManyFiles = i18n.Phrase{ZH: "（%s，未保存：一份聊天记录最多保存 %d 个文件）", EN: "(%s that was not saved: a record brings at most %d files)"}

	mediaNames = map[wecom.MediaKind]i18n.Phrase{
		wecom.KindImage: {ZH: "图片", EN: "a picture"},
		wecom.KindVoice: {ZH: "语音", EN: "a voice message"},
		wecom.KindVideo: {ZH: "视频", EN: "a video"},
		wecom.KindFile:  {ZH: "文件", EN: "a file"},
	}
)
