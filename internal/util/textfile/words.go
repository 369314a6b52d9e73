package textfile

import "wegate/internal/util/i18n"

var (
	sayNotDownloaded       = i18n.Phrase{ZH: "还没有从云盘下载到本机", EN: "not downloaded from the cloud drive"}
	sayNotDownloadedRemedy = i18n.Phrase{
		ZH: "请先打开它一次，或者把它所在的文件夹设为始终保留在本机",
		EN: "open it once, or keep its folder downloaded",
	}
	sayTooLarge       = i18n.Phrase{ZH: "超过了文本文件 16 MB 的上限", EN: "larger than 16 MB, the limit for a text file"}
	sayTooLargeRemedy = i18n.Phrase{ZH: "请把它拆开", EN: "split it"}
	sayNotRegular     = i18n.Phrase{ZH: "不是普通文件", EN: "not a regular file"}
	sayBinary         = i18n.Phrase{ZH: "不是文本文件", EN: "not a text file"}
	sayBinaryRemedy   = i18n.Phrase{ZH: "请另存为 UTF-8 文本", EN: "save it as UTF-8 text"}
	sayEncoding       = i18n.Phrase{
		ZH: "不是 UTF-8 编码，这次修改可能造成乱码",
		EN: "not saved as UTF-8, so this change could garble it",
	}
	sayEncodingRemedy = i18n.Phrase{ZH: "请另存为 UTF-8", EN: "save it as UTF-8"}
)
