package memory

import "wegate/internal/util/i18n"

var (
	sayEmpty   = i18n.Phrase{ZH: "没有给出内容", EN: "no words were given"}
	sayTooLong = i18n.Phrase{
		ZH: "一条记忆最多 4000 个字符；请改存为笔记",
		EN: "an entry can have at most 4000 characters; save it as a note instead",
	}
	sayFull = i18n.Phrase{
		ZH: "记忆已经达到 256 KB；请删掉或精简一些条目",
		EN: "the memory has reached 256 KB; forget or shorten some entries",
	}
	sayNotFound      = i18n.Phrase{ZH: "没有哪条记忆含有这些字", EN: "no entry has those words"}
	sayOutside       = i18n.Phrase{ZH: "它是一个指向项目笔记之外的链接", EN: "it is a link that leads out of the project's notes"}
	sayOutsideRemedy = i18n.Phrase{ZH: "请把它换成普通文件", EN: "replace it with a file"}
	sayDamaged       = i18n.Phrase{
		ZH: "%s 里有不属于 %s 的字节，修改会把它们弄丢；请先另存为 UTF-8",
		EN: "%s has bytes that are not %s, which an edit would lose; save it as UTF-8",
	}
)
