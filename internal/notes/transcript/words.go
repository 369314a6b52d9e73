package transcript

import "wegate/internal/util/i18n"

var (
	sayUntitled = i18n.Phrase{ZH: "聊天记录", EN: "Chat record"}
	sayNoName   = i18n.Phrase{ZH: "（未署名）", EN: "(no name)"}
	sayEmpty    = i18n.Phrase{ZH: "（没有消息）", EN: "(It has no messages.)"}
	sayDamaged  = i18n.Phrase{ZH: "（另有 %d 条消息已损坏，读不出来。）", EN: "(Messages that were damaged and could not be read: %d.)"}
	sayOmitted  = i18n.Phrase{
		ZH: "（另有 %d 条消息超出了条数或嵌套层数的上限，没有收录。）",
		EN: "(Messages left out, past the limit on items or nesting: %d.)",
	}
)
