package clip

import "wegate/internal/util/i18n"

// What came of a clip.
var (
	sayClipped        = i18n.Phrase{ZH: "已剪藏《%s》到「%s」：%d 字，%d 张图。", EN: "Clipped “%s” into %s. Words: %d. Pictures: %d."}
	sayFailedPictures = i18n.Phrase{ZH: "另有 %d 张图没能下载，笔记里保留了它们的网址。", EN: "Pictures that could not be saved, and stay as addresses: %d."}
	sayExisted        = i18n.Phrase{ZH: "这篇之前剪藏过，在「%s」的 %s", EN: "That was clipped before: it is %[2]s in %[1]s."}
	sayRemarkKept     = i18n.Phrase{ZH: "这次的备注已记到 %s", EN: "Your remark is in %s."}
	sayNotClipped     = i18n.Phrase{ZH: "没能剪藏：%s\n链接已记到「%s」的 %s", EN: "Not clipped. %s\nThe link is kept in %[3]s in %[2]s."}
)

// Why a page has no article.
var (
	sayNotAnAddress = i18n.Phrase{ZH: "这不是网页链接。请发以 http:// 或 https:// 开头的完整链接。", EN: "That is not the address of a web page. Give a whole one that starts with http:// or https://."}
	sayPrivate      = i18n.Phrase{
		ZH: "%[1]s 是内网或本机地址。确实要剪藏它，请在配置的 [clip] 下写 allow_hosts = [%[1]q]。",
		EN: "%[1]s is a private address. To clip from it, put allow_hosts = [%[1]q] under [clip] in the config.",
	}
	sayPrivateToGuest = i18n.Phrase{
		ZH: "%s 是内网或本机地址，不能剪藏。请把需要的文字直接发来。",
		EN: "%s is a private address, which cannot be clipped. Send the text that you need instead.",
	}
	sayBadRedirect = i18n.Phrase{ZH: "链接跳转次数太多，或者跳到了网页以外的地方。请在浏览器里打开，再复制最终的链接。", EN: "The link redirects too often, or away from the web. Open it in a browser, and copy the address there."}
	sayUnreachable = i18n.Phrase{ZH: "连不上这个网站（%v）。请检查链接和网络后重试。", EN: "The site cannot be reached (%v). Check the link and the network, and try again."}
	sayTimeout     = i18n.Phrase{ZH: "网页 %d 秒内没有加载完，请稍后重试。", EN: "The page did not load in %d seconds. Try again later."}
	sayNotFound    = i18n.Phrase{ZH: "网页不存在或已被删除（HTTP %d），请检查链接。", EN: "The page does not exist, or was deleted (HTTP %d). Check the link."}
	sayBadStatus   = i18n.Phrase{ZH: "网站出错了（HTTP %d），请稍后重试。", EN: "The site answered with an error (HTTP %d). Try again later."}
	sayForbidden   = i18n.Phrase{
		ZH: "网站拒绝了访问（HTTP %d），可能需要登录。可以在电脑浏览器里保存网页，再用 wegate clip --html 导入。",
		EN: "The site refused (HTTP %d), and may want a login. Save the page in a browser, and use wegate clip --html.",
	}
	sayVerification = i18n.Phrase{
		ZH: "网站要求先完成验证，常见于 VPN、云服务器或访问太频繁。请稍后重试，或在电脑浏览器里保存网页，再用 wegate clip --html 导入。",
		EN: "The site asks for verification, as it may of a VPN, a server or a burst of visits. Try later, or save the page in a browser and use wegate clip --html.",
	}
	sayNoArticle = i18n.Phrase{
		ZH: "网页里没有找到正文，可能要登录或运行脚本才显示。可以在电脑浏览器里保存网页，再用 wegate clip --html 导入。",
		EN: "The page has no article; it may need a login or scripts. Save it in a browser, and use wegate clip --html.",
	}
	sayGarbled = i18n.Phrase{
		ZH: "网页的实际编码和它声明的不一致，读出来是乱码。请把网页存成文件，用 wegate clip --html 导入，并加上 --charset utf-8 或 --charset gbk。",
		EN: "The page is not in the encoding that it declares, so its text is garbled. Give a saved copy to wegate clip --html, with --charset utf-8 or --charset gbk.",
	}
	sayGarbledCopy = i18n.Phrase{
		ZH: "这个文件读出来是乱码：保存时多半转成了 UTF-8，里面却还声明着原来的编码。请加上 --charset utf-8 再运行一次；不行就试 --charset gbk。",
		EN: "The file reads as garbled text: it was probably saved as UTF-8, but still declares another encoding. Run this again with --charset utf-8, or else --charset gbk.",
	}
	sayNotAPage     = i18n.Phrase{ZH: "链接指向的是文件（%s），不是网页。请下载后把文件发过来。", EN: "The link leads to a file (%s), not to a page. Download it, and send the file."}
	sayTooLarge     = i18n.Phrase{ZH: "网页太大，上限是 %d MB、%d 个标签。请只剪藏其中一章。", EN: "The page is past the limit of %d MB or %d tags. Clip one part of it."}
	sayUnreadable   = i18n.Phrase{ZH: "网页的 HTML 无法解析（%v）。请复制正文，用 /笔记 保存。", EN: "The page's HTML cannot be read (%v). Copy its text, and save that with /note."}
	sayDeleted      = i18n.Phrase{ZH: "这篇文章已被发布者删除。", EN: "Its author has deleted the article."}
	sayRemoved      = i18n.Phrase{ZH: "这篇文章因违规已被微信下架。", EN: "WeChat has removed the article for breaking its rules."}
	sayWeChatNotice = i18n.Phrase{ZH: "页面没有正文，只提示“%s”。", EN: "The page has no article, only the notice “%s”."}
)
