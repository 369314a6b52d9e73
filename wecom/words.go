package wecom

import "wegate/internal/util/i18n"

// What a caller can tell apart.
var (
	sayCredentials  = i18n.Phrase{ZH: "企业微信拒绝了凭据", EN: "WeCom refused the credentials"}
	saySetup        = i18n.Phrase{ZH: "应用还没有为这个接口做好设置", EN: "the app is not set up for this call"}
	sayDisconnected = i18n.Phrase{ZH: "机器人没有连上", EN: "the robot is not connected"}
	sayEvicted      = i18n.Phrase{
		ZH: "别的程序用同一个 Bot ID 连上了，而企业微信只允许一个连接",
		EN: "another program connected with this robot's Bot ID, and WeCom allows only one",
	}
	sayRefusal = i18n.Phrase{ZH: "企业微信 %s：错误 %d（%s）", EN: "wecom %s: error %d (%s)"}
)

// The remedies for WeCom's codes.
var (
	sayCopyRobot = i18n.Phrase{
		ZH: "请到机器人的页面重新复制 Bot ID 和 Secret，那里的“API 模式”要选“使用长连接”",
		EN: "copy the Bot ID and Secret again from the robot's page, where API 模式 must be set to 使用长连接",
	}
	sayCopyApp = i18n.Phrase{
		ZH: "请到“我的企业”重新复制企业ID，再到“应用管理”里这个应用的页面重新复制 Secret",
		EN: "copy 企业ID again from 我的企业, and Secret from the app's page under 应用管理",
	}
	sayCopyWebhook = i18n.Phrase{
		ZH: "请从群机器人的 Webhook 地址里重新复制 key",
		EN: "copy the key again from the group's Webhook地址",
	}
	sayTrustAddress = i18n.Phrase{
		ZH: "请在企业微信管理后台的“应用管理”里打开这个应用，把 %s 加入“企业可信IP”；大约一分钟后生效",
		EN: "add %s to 企业可信IP (trusted IPs) on the app's page under 应用管理 in the WeCom admin console; it takes a minute to apply",
	}
	sayOwnAddress    = i18n.Phrase{ZH: "本机的公网 IP", EN: "this machine's public IP address"}
	sayCheckAppAndKF = i18n.Phrase{
		ZH: "请在“应用管理”里确认应用已启用、AgentId 和 Secret 属于同一个应用；用于客服时，应用还要列在“微信客服 → 可调用接口的应用”里",
		EN: "check under 应用管理 that the app is enabled, that AgentId and Secret are from the same app, and for customer service that the app is listed under 微信客服 → 可调用接口的应用",
	}
	sayCheckApp = i18n.Phrase{
		ZH: "请在“应用管理”里确认应用已启用，且 AgentId 和 Secret 属于同一个应用",
		EN: "check under 应用管理 that the app is enabled, and that AgentId and Secret are from the same app",
	}
	sayUnmanaged = i18n.Phrase{
		ZH: "请在管理后台打开“应用管理 → 微信客服”，把应用加入“可调用接口的应用”，再在“通过API管理微信客服账号”里把这个账号交给它",
		EN: "in the admin console, open 应用管理 → 微信客服, list the app under 可调用接口的应用, and give it the account under 通过API管理微信客服账号",
	}
	sayCopyKFID      = i18n.Phrase{ZH: "请重新复制 open_kfid，它以 wk 开头", EN: "copy open_kfid again: it starts with wk"}
	sayCheckCustomer = i18n.Phrase{ZH: "请核对客户的 external_userid", EN: "check the customer's external_userid"}
	sayCheckUser     = i18n.Phrase{
		ZH: "请核对成员 ID，并确认该成员在应用的可见范围内",
		EN: "check the user id, and that the user is within the app's 可见范围 (visible range)",
	}
	sayCheckChat = i18n.Phrase{
		ZH: "请核对群聊 ID（区分大小写），并确认机器人在群里且可以发言",
		EN: "check the chat id, letter case included, and that the robot is in the chat and may post there",
	}
	sayChatClosed = i18n.Phrase{
		ZH: "可能是这个会话的消息太多，也可能是还没有人给机器人发过消息",
		EN: "either the chat has had too many messages, or nobody there has written to the robot yet",
	}
)

// Settings that cannot work.
var (
	sayAppIncomplete = i18n.Phrase{
		ZH: "应用需要企业ID、AgentId、Secret 和 Token：请从企业微信管理后台复制",
		EN: "an app needs its 企业ID, AgentId, Secret and Token: copy them from the WeCom admin console",
	}
	sayBadAESKey = i18n.Phrase{
		ZH: "EncodingAESKey 应该是 43 个字母和数字：请到应用页面的“接收消息”里重新复制",
		EN: "an EncodingAESKey is 43 letters and digits: copy it again from 接收消息 on the app's page",
	}
	sayKFIncomplete = i18n.Phrase{
		ZH: "客服账号需要 open_kfid，以及所属应用的企业ID、Secret 和 Token：请从企业微信管理后台复制",
		EN: "a customer-service account needs its open_kfid, and its app's 企业ID, Secret and Token: copy them from the WeCom admin console",
	}
	sayNotManaged = i18n.Phrase{
		ZH: "%w：客服账号 %q 没有交给 API 管理：%s",
		EN: "%w: the account %q is not managed through the API: %s",
	}
	sayNoSuchAccount = i18n.Phrase{
		ZH: "%w：企业里没有 open_kfid 为 %s 的客服账号，现有的是 %q",
		EN: "%w: the company has no customer-service account with the open_kfid %s; it has %q",
	}
	sayNotJSON = i18n.Phrase{
		ZH: "企业微信 %s：返回的不是企业微信的 JSON；请检查 base_url 和代理",
		EN: "wecom %s: the answer is not WeCom's JSON; check the base URL and any proxy",
	}
)
