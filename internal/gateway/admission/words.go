package admission

import "wegate/internal/util/i18n"

// Requests.
var (
	sayPersonWrote = i18n.Phrase{ZH: "申请 %d：%s 说「%s」", EN: "Request %d: %s wrote 「%s」"}
	sayGroupWrote  = i18n.Phrase{ZH: "申请 %d：%s 在群 %s 里说「%s」", EN: "Request %d: %s, in the group %s, wrote 「%s」"}
	sayNoWords     = i18n.Phrase{ZH: "（没有文字）", EN: "(no words)"}
	sayRequest     = i18n.Phrase{
		ZH: "🙋 有人想用 wegate。\n\n%[1]s\n\n同意就发 `/allow %[2]d 项目 [名字]`，拒绝就发 `/revoke %[2]d`。",
		EN: "🙋 Someone wants to use wegate.\n\n%[1]s\n\nTo admit them, send `/allow %[2]d PROJECT [NAME]`; to refuse, `/revoke %[2]d`.",
	}
	sayNoMoreNotices = i18n.Phrase{
		ZH: "待处理的申请较多，之后的先不逐条通知了。发 /allow 可以查看全部。",
		EN: "Several requests wait, so later ones will not be announced for now. Send /allow to list them.",
	}
	sayNoRequests     = i18n.Phrase{ZH: "现在没有待处理的申请。", EN: "No request waits."}
	sayRequests       = i18n.Phrase{ZH: "待处理的申请有 %d 条：", EN: "Requests that wait: %d."}
	sayNewestRequests = i18n.Phrase{
		ZH: "待处理的申请有 %d 条，下面是最新的 %d 条，运行 wegate allow 可以看全部：",
		EN: "%d requests wait. These are the newest %d; `wegate allow` lists all.",
	}
	sayHowToAllow = i18n.Phrase{
		ZH: "同意就发 `/allow 编号 项目 [名字]`，拒绝就发 `/revoke 编号`。",
		EN: "To admit one, send `/allow NUMBER PROJECT [NAME]`; to refuse, `/revoke NUMBER`.",
	}
)

// Decisions.
var (
	sayAllowed = i18n.Phrase{ZH: "已开通：%s 现在可以使用项目 %s。", EN: "%s may now use the project %s."}
	sayRevoked = i18n.Phrase{ZH: "已移除 %s，私聊和群里都不能再用了。", EN: "%s is revoked, in groups too."}
	sayUnknown = i18n.Phrase{
		ZH: "注意：这个 id 没有名字，也没有来过私聊。请核对拼写，大小写也要一致。",
		EN: "This id has no name, and has never written in a direct chat. Check its spelling, capitals included.",
	}
	sayWelcome = i18n.Phrase{
		ZH: "主人已经同意，现在可以使用 %s 了。之前的消息没有处理，请再发一次。",
		EN: "The owner has admitted you to %s. What you wrote before was not run, so please send it again.",
	}
)

// Refusals.
var (
	sayNoSuchRequest = i18n.Phrase{
		ZH: "没有编号为 %d 的申请，可能已经处理过了。单发 /allow 可以查看待处理的申请。",
		EN: "No request %d waits; it may have been decided. `allow` by itself lists those that do.",
	}
	sayNoSuchPerson = i18n.Phrase{
		ZH: "不认识「%s」。请写申请的编号、[people] 里的名字，或者 wecom:office:xxx 这样的完整 id。",
		EN: "Nobody is known as %q. Write a request's number, a name from [people], or a whole id such as wecom:office:xxx.",
	}
	sayWhichOne      = i18n.Phrase{ZH: "有不止一个人叫「%s」，请改用 id：%v", EN: "Several are named %q, so write the id: %v"}
	sayIsOwner       = i18n.Phrase{ZH: "%s 是主人，什么都没改。主人由配置里的 owners 和最先绑定的微信决定。", EN: "%s is an owner, so nothing was changed. Owners are those in `owners`, and the first to link WeChat."}
	sayNotOneSender  = i18n.Phrase{ZH: "%s 写进配置会匹配到别人，所以什么都没改。通配符请直接在配置里写。", EN: "In the config, %s would stand for others too, so nothing was changed. Write a wildcard there yourself."}
	sayNoSuchProject = i18n.Phrase{ZH: "没有叫「%s」的项目。可以用的有：%s", EN: "There is no project %q. There are: %s"}
	sayBadName       = i18n.Phrase{ZH: "「%s」不能用作名字：最多 64 个字，不能只有数字，也不能有冒号、星号和反引号。", EN: "%q cannot be a name: use at most 64 characters, not only digits, with no colon, asterisk or backquote."}
	sayNameTaken     = i18n.Phrase{ZH: "「%s」这个名字已经给了 %s，请换一个。", EN: "The name %q is taken by %s. Choose another."}
	sayConfigBroken  = i18n.Phrase{ZH: "配置文件有错，所以什么都没改。请先改好再试：\n\n%v", EN: "The config has an error, so nothing was changed. Mend it, and try again:\n\n%v"}
	sayJustEdited    = i18n.Phrase{
		ZH: "配置文件刚被改过，还没有生效，所以什么都没改。请稍后再试一次。",
		EN: "The config was just edited, and that is not yet in force, so nothing was changed. Try again in a moment.",
	}
	sayNotSaved = i18n.Phrase{ZH: "配置没能保存，什么都没改：%v", EN: "The config could not be saved, so nothing was changed: %v"}
)
