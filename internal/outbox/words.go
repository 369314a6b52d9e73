package outbox

import "wegate/internal/util/i18n"

var (
	sayFullTextName    = i18n.Phrase{ZH: "全文.md", EN: "full-text.md"}
	sayFullTextFollows = i18n.Phrase{ZH: "（内容较长，全文见随后的文件。）", EN: "(This is long: the full text follows as a file.)"}
	sayMoreWaits       = i18n.Phrase{ZH: "（后面还有，发 /more 接着看。）", EN: "(More is waiting: send /more.)"}
	sayPicturesLeftOut = i18n.Phrase{ZH: "（图片较多，没有全部发出，其余的请在电脑上查看。）", EN: "(Not all of its pictures are sent. See the rest on the computer.)"}
	sayFileAt          = i18n.Phrase{ZH: "文件：%s", EN: "File: %s"}
	sayFileNotSent     = i18n.Phrase{
		ZH: "⚠️ 文件「%s」没能发出（可能太大，或被对方拒收），请在电脑上查看。",
		EN: "⚠️ The file %q could not be sent (it may be too large, or was refused). Open it on the computer.",
	}
	sayAnswerNotSent = i18n.Phrase{
		ZH: "⚠️ 有一条回答被拒收了，没能发出。发 /more 再试一次。",
		EN: "⚠️ An answer was refused, and could not be sent. Send /more to try again.",
	}
	sayDigest = i18n.Phrase{ZH: "之前有 %d 条通知没能发出，合在一起给你：", EN: "%d notices could not be sent earlier. Here they are together:"}
)
