package config

import "wegate/internal/util/i18n"

// Channels.
var (
	sayBotIDExample     = i18n.Phrase{ZH: `"..."（机器人的 Bot ID）`, EN: `"..." (the robot's Bot ID)`}
	sayKFIDExample      = i18n.Phrase{ZH: `"wk..."（客服账号的 ID）`, EN: `"wk..." (the account's id)`}
	sayChannelNameTaken = i18n.Phrase{
		ZH: "第 %d 行也用了这个名字：机器人、应用、群机器人和客服账号不能重名",
		EN: "the name is also used on line %d: robots, apps, webhooks and kf accounts need different names",
	}
	saySameBotID = i18n.Phrase{
		ZH: "和 %q 的 ID 相同，两个连接会互相挤掉：请删掉一个机器人",
		EN: "is also the id of %q, and each connection would evict the other: remove one robot",
	}
	saySameKFID = i18n.Phrase{
		ZH: "和 %q 的 ID 相同，每条消息会被回答两次：请删掉一个",
		EN: "is also the id of %q, and each message would be answered twice: remove one",
	}
	sayBadAESKey = i18n.Phrase{
		ZH: "有 %d 个字符，应该是 43 个：请从应用的页面完整复制 EncodingAESKey",
		EN: "has %d characters, not 43: copy the whole EncodingAESKey from the app's page",
	}
	sayShortToken = i18n.Phrase{
		ZH: "令牌太短：至少要 %d 个字符，可以用 `openssl rand -hex 24` 生成",
		EN: "the token is too short: use at least %d characters, such as the output of `openssl rand -hex 24`",
	}
	saySameToken = i18n.Phrase{
		ZH: "和 %q 的令牌相同：每个客户端要有自己的令牌",
		EN: "has the same token as %q: give each client its own",
	}
	sayAPIClosed       = i18n.Phrase{ZH: "API 没有开启", EN: "the API is closed"}
	sayAPIClosedRemedy = i18n.Phrase{
		ZH: `加上 listen = "127.0.0.1:8750" 就能开启`,
		EN: `add listen = "127.0.0.1:8750" to open it`,
	}
	sayPortOfApp = i18n.Phrase{
		ZH: "也是一个企业微信应用的地址：请给 API 单独一个端口",
		EN: "is also a WeCom app's address: give the API its own port",
	}
	sayNoClients       = i18n.Phrase{ZH: "没有客户端能使用 API", EN: "nobody can use the API"}
	sayNoClientsRemedy = i18n.Phrase{
		ZH: `请加上 clients = { glasses = "${GLASSES_TOKEN}" }`,
		EN: `add clients = { glasses = "${GLASSES_TOKEN}" }`,
	}
	sayPlainHTTP       = i18n.Phrase{ZH: "其他机器会通过不加密的 HTTP 访问 API", EN: "other machines reach the API over plain HTTP"}
	sayPlainHTTPRemedy = i18n.Phrase{
		ZH: "请只在可信的网络里使用，或者在前面加一层 HTTPS 代理",
		EN: "use a network that you trust, or an HTTPS proxy",
	}
	sayPortOfAPI = i18n.Phrase{
		ZH: "也是 API 的地址：请给监控指标单独一个端口",
		EN: "is also the API's address: give the metrics their own port",
	}
)

// Conversations, people and the targets of notices.
var (
	sayNotConversation = i18n.Phrase{
		ZH: "不是对话：请写 wechat:用户、wechat:@名字、wecom:名字:ID、api:客户端、terminal，或者 [people] 里的名字",
		EN: "is not a conversation: write wechat:USER, wechat:@name, wecom:NAME:ID, api:CLIENT or terminal, or a name from [people]",
	}
	sayWithWildcard = i18n.Phrase{
		ZH: "%s；* 是通配符，如 wecom:office:*",
		EN: "%s; * is a wildcard, as in wecom:office:*",
	}
	sayWildOwner = i18n.Phrase{
		ZH: "带有通配符：主人要逐个写明，其他人请通过项目的 conversations 放行",
		EN: "has a wildcard: name each owner, and admit others with a project's conversations",
	}
	sayAdmitsCustomers       = i18n.Phrase{ZH: "%q 也会放行所有拿到 %s 链接的人", EN: "%q also admits anyone who has the link to %s"}
	sayAdmitsCustomersRemedy = i18n.Phrase{
		ZH: "请逐个写明对话；如果确实想这样，请写 %q",
		EN: "name the conversations, or write %q if that is meant",
	}
	sayAPIClient         = i18n.Phrase{ZH: " API 客户端", EN: "API client"}
	sayWeComChannel      = i18n.Phrase{ZH: "企业微信机器人或应用", EN: "WeCom robot or app"}
	sayUnknownChannel    = i18n.Phrase{ZH: "%q 不是已知的%s", EN: "%q is an unknown %s"}
	sayNotifierNameTaken = i18n.Phrase{
		ZH: "这个名字已经指主人、终端或某个群机器人：请换一个",
		EN: "the name already means the owner, the terminal or a webhook: choose another",
	}
	sayBadTarget     = i18n.Phrase{ZH: "%v %s", EN: "%v %s"}
	sayUnknownTarget = i18n.Phrase{
		ZH: "%q 不是 owner，也不是对话、群机器人或通知程序；%s",
		EN: "%q is not owner, a conversation, a webhook or a notifier; %s",
	}
	sayAPITarget = i18n.Phrase{
		ZH: "%q 只能收到它自己请求的回答：请换一个接收方",
		EN: "%q only gets answers to its own requests: choose another target",
	}
	sayWildTarget   = i18n.Phrase{ZH: "%q 带有通配符：请写明一个对话", EN: "%q has a wildcard: name one conversation"}
	sayNobodyNamed  = i18n.Phrase{ZH: "没有人叫这个名字", EN: "nobody has that name"}
	saySeveralNamed = i18n.Phrase{ZH: "有好几个人叫 %q：请从 %s 中选一个", EN: "%q is the name of several: write one of %s"}
	sayNotSender    = i18n.Phrase{
		ZH: `键必须是一个发送者，并且加引号：请写成 "wecom:office:woAbc123" = "小王" 这样`,
		EN: `the key must be one sender, in quotes: write a line such as "wecom:office:woAbc123" = "小王"`,
	}
	sayBadPersonName = i18n.Phrase{
		ZH: "不能用作名字：名字要有 1 到 %d 个字符，不能全是数字，也不能含 : * `",
		EN: "cannot be a name: use 1 to %d characters, not only digits, with none of : * `",
	}
	saySharedName = i18n.Phrase{
		ZH: "还有别人也叫 %q，用命令时会要求你给出 ID",
		EN: "%q is also someone else's name, so commands will ask for the id",
	}
	saySharedNameRemedy = i18n.Phrase{ZH: "请给两人起不同的名字", EN: "make the two differ"}
	sayWildRevoked      = i18n.Phrase{ZH: "带有通配符：请逐个写明发送者", EN: "has a wildcard: name each sender"}
	sayRevokedOwner     = i18n.Phrase{ZH: "也在 owners 里：请删掉其中一处", EN: "is also in owners: remove one of the two"}
)
