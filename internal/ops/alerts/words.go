package alerts

import "wegate/internal/util/i18n"

// Agents.
var (
	sayUnpaid = i18n.Phrase{
		ZH: "⚠️ %s 的模型服务余额不足。请到服务商后台充值、续费或调高消费上限。",
		EN: "⚠️ The provider of %s reports an insufficient balance. Top up, renew the plan or raise its spending cap.",
	}
	sayKeyRefused = i18n.Phrase{
		ZH: "⚠️ %s 的模型服务不接受当前的密钥或登录。请更换 .env 里的密钥，或在终端里重新登录。",
		EN: "⚠️ The provider of %s does not accept its key or login. Replace the key in .env, or log in again in a terminal.",
	}
	sayMissing = i18n.Phrase{
		ZH: "⚠️ 找不到 %s 的程序。请先安装，或运行 `wegate doctor` 检查。",
		EN: "⚠️ The program for %s was not found. Install it, or run `wegate doctor`.",
	}
	sayFailing = i18n.Phrase{
		ZH: "⚠️ %s 没能回答。如果一直这样，请运行 `wegate doctor --ask-models` 检查。",
		EN: "⚠️ %s is failing. If that lasts, run `wegate doctor --ask-models`.",
	}
	sayStandsIn     = i18n.Phrase{ZH: "目前由备用的 %s 顶替。", EN: "Meanwhile the fallback %s stands in."}
	sayDetail       = i18n.Phrase{ZH: "详情见 `wegate turns show %d`。", EN: "`wegate turns show %d` has the detail."}
	sayAnswersAgain = i18n.Phrase{ZH: "✅ %s 已恢复，又能回答了。", EN: "✅ %s answers again."}
)

// Channels.
var (
	sayDown = i18n.Phrase{
		ZH: "⚠️ 通道 %s 连不上，wegate 会一直重试。请检查网络和代理，或运行 `wegate doctor`。",
		EN: "⚠️ The channel %s is down, and wegate keeps trying. Check the network and the proxy, or run `wegate doctor`.",
	}
	sayEvicted = i18n.Phrase{
		ZH: "⚠️ 通道 %s 被顶下线了：有别的程序在用同一个机器人，消息都到了那边。请停掉那个程序，或给它另建一个机器人，然后重启 wegate。",
		EN: "⚠️ The channel %s was evicted: another program uses the same robot, and gets its messages. Stop that program, or give it a robot of its own, and restart wegate.",
	}
	sayLoggedOut = i18n.Phrase{
		ZH: "⚠️ 通道 %s 的登录已失效，收不到消息了。请运行 `wegate login` 重新扫码。",
		EN: "⚠️ The login of the channel %s has ended, so no message arrives. Run `wegate login`, and scan again.",
	}
	sayConnected   = i18n.Phrase{ZH: "✅ 通道 %s 已恢复连接。", EN: "✅ The channel %s is connected again."}
	sayUnconfirmed = i18n.Phrase{
		ZH: "⚠️ 通道 %s 连续 %d 条消息没有得到确认，对方可能没收到。请在那边发条消息试试；`wegate turns` 可以看到是哪几条。",
		EN: "⚠️ The channel %s has not confirmed %d sends in a row, so they may not have been shown. Try a message there; `wegate turns` shows which they were.",
	}
	sayConfirmed = i18n.Phrase{ZH: "✅ 通道 %s 已恢复，发出的消息又能得到确认了。", EN: "✅ The channel %s confirms sends again."}
)

// The home.
var (
	sayConfigRefused = i18n.Phrase{
		ZH: "⚠️ 配置的改动有错，没有生效，目前仍用上一份。请改好后保存：\n\n%s",
		EN: "⚠️ An edit of the config was refused, and the last good one stays in force. Mend this, and save:\n\n%s",
	}
	sayConfigLoaded = i18n.Phrase{ZH: "✅ 配置已恢复正常，新的内容已经生效。", EN: "✅ The config is good again, and in force."}
	sayDiskLow      = i18n.Phrase{
		ZH: "⚠️ wegate 所在的磁盘快满了，只剩 %d MB。请清理出一些空间；在配置里设置 retention 可以定期删除旧记录。",
		EN: "⚠️ The disk that holds wegate's home is nearly full: %d MB are left. Free some space; `retention` in the config removes old records.",
	}
	sayDiskFreed = i18n.Phrase{ZH: "✅ 磁盘空间已恢复。", EN: "✅ The disk has room again."}
	sayFlapping  = i18n.Phrase{
		ZH: "这个问题反复出现，等稳定 %d 分钟后再通知你。",
		EN: "This keeps coming back. You will hear again once it has stayed away for %d minutes.",
	}
)
