package login

import "wegate/internal/util/i18n"

// The steps.
var (
	connectingPhrase = i18n.Phrase{ZH: "正在向微信获取二维码……", EN: "Asking WeChat for a QR code…"}
	scanPhrase       = i18n.Phrase{
		ZH: "请在 %d 分钟内用手机微信扫描二维码。",
		EN: "Scan the QR code with WeChat on your phone within %d min.",
	}
	scannedPhrase   = i18n.Phrase{ZH: "已扫码，请在手机上确认。", EN: "Scanned. Now confirm on your phone."}
	codePhrase      = i18n.Phrase{ZH: "请输入手机上显示的数字。", EN: "Enter the digits that your phone shows."}
	wrongCodePhrase = i18n.Phrase{
		ZH: "数字不对，请重新输入手机上显示的数字。",
		EN: "Those digits were wrong. Enter the ones that your phone shows.",
	}
	notDigitsPhrase = i18n.Phrase{ZH: "只需输入手机上显示的那几位数字。", EN: "Enter only the digits that your phone shows."}
	checkingPhrase  = i18n.Phrase{ZH: "正在核对数字……", EN: "Checking the digits…"}
	expiredPhrase   = i18n.Phrase{ZH: "二维码已过期。", EN: "The QR code has expired."}
	blockedPhrase   = i18n.Phrase{
		ZH: "数字输错次数太多，这个二维码已失效。",
		EN: "Too many wrong digits: this QR code no longer works.",
	}
	afterExpiryPhrase = i18n.Phrase{
		ZH: "上一个二维码过期了，已经换成新的，需要重新扫码。",
		EN: "The last QR code expired, so the login began again with a new one.",
	}
	afterBlockPhrase = i18n.Phrase{
		ZH: "数字输错次数太多，已经换了新的二维码，需要重新扫码。",
		EN: "The digits were wrong too often, so the login began again with a new QR code.",
	}
	unreachablePhrase = i18n.Phrase{
		ZH: "暂时连不上微信服务器（%s），正在重试……",
		EN: "Cannot reach WeChat's server (%s). Trying again…",
	}
	reachablePhrase = i18n.Phrase{
		ZH: "已重新连上微信服务器，请在手机上继续。",
		EN: "WeChat's server answers again. Carry on with your phone.",
	}
	unknownStatusPhrase = i18n.Phrase{
		ZH: "微信返回了未知状态 %.40q，继续等待。请看看手机上有没有提示。",
		EN: "WeChat reports the unknown status %.40q. Still waiting: see whether your phone asks for something.",
	}
	linkedPhrase        = i18n.Phrase{ZH: "微信已确认绑定。", EN: "WeChat has confirmed the link."}
	alreadyLinkedPhrase = i18n.Phrase{
		ZH: "这个微信已经绑定过了，原来的登录仍然有效。",
		EN: "This WeChat account is already linked, and its login still works.",
	}
)

// What only the terminal adds.
var (
	linkPhrase      = i18n.Phrase{ZH: "二维码链接：%s", EN: "Its link: %s"}
	picturePhrase   = i18n.Phrase{ZH: "扫不出来的话，请打开这张图片：%s", EN: "If it will not scan, open this picture: %s"}
	openedPhrase    = i18n.Phrase{ZH: "二维码图片已在另一个窗口打开，请扫那一张：%s", EN: "Its picture has opened in another window. Scan that one: %s"}
	noPicturePhrase = i18n.Phrase{ZH: "二维码图片没能保存：%v", EN: "Its picture could not be saved: %v"}
	howToTypePhrase = i18n.Phrase{
		ZH: "可以在这里输入后按回车，也可以在另一个终端运行 wegate login --code DIGITS（把 DIGITS 换成数字）。",
		EN: "Type them here and press Enter, or run `wegate login --code DIGITS` in another terminal.",
	}
)

// The errors.
var (
	cancelledError = i18n.Phrase{
		ZH: "登录已取消。需要时请重新运行 wegate login。",
		EN: "the login was cancelled: run `wegate login` to start again",
	}
	timeoutError = i18n.Phrase{
		ZH: "等待超时，手机上没有完成确认。请重新运行 wegate login。",
		EN: "the login was not confirmed on the phone in time: run `wegate login` again",
	}
	expiredError = i18n.Phrase{
		ZH: "二维码多次过期。请重新运行 wegate login；如果扫码时手机报错，请先把微信升级到最新版。",
		EN: "the QR codes kept expiring: run `wegate login` again; if the phone showed an error, update WeChat first",
	}
	blockedError = i18n.Phrase{
		ZH: "数字输错次数太多。请过几分钟再运行 wegate login。",
		EN: "the digits were wrong too often: wait a few minutes, then run `wegate login` again",
	}
	noCodeError = i18n.Phrase{
		ZH: "微信要求输入手机上显示的数字，但一直没有收到。请重新运行 wegate login，按提示输入，或用 wegate login --code DIGITS 提交。",
		EN: "WeChat asked for the digits on the phone, but none came: run `wegate login` again, then type them or pass them with `wegate login --code DIGITS`",
	}
	unreachableError = i18n.Phrase{
		ZH: "连不上微信服务器（%v）。请检查网络、代理和 wechat.base_url，再运行 wegate login。",
		EN: "cannot reach WeChat's server (%v): check the network, any proxy and wechat.base_url, then run `wegate login` again",
	}
	badAnswerError = i18n.Phrase{
		ZH: "微信的回复无法使用（%v）。请重新运行 wegate login；如果仍然这样，请检查 wechat.base_url 或升级 wegate。",
		EN: "WeChat's answer cannot be used (%v): run `wegate login` again; if it stays so, check wechat.base_url or update wegate",
	}
)
