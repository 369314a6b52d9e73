package failure

import "wegate/internal/util/i18n"

// Who failed. The Chinese ends in a space or a full-width bracket, so that the
// sentence can follow at once.
var (
	providerAlone = i18n.Phrase{ZH: "%s ", EN: "%s"}
	namedProvider = i18n.Phrase{ZH: "%s（%s）", EN: "%s (%s)"}
	providerOf    = i18n.Phrase{ZH: "%s 的模型服务", EN: "The provider of %s"}
)

// The model that was asked for.
var (
	namedModel   = i18n.Phrase{ZH: "模型「%s」", EN: "the model “%s”"}
	unnamedModel = i18n.Phrase{ZH: "所选的模型", EN: "the chosen model"}
)

// What a provider did, by class.
var (
	unpaid = i18n.Phrase{
		ZH: "%s余额不足。充值后发 /retry 重试。",
		EN: "%s reports an insufficient balance. Top up, then send /retry.",
	}
	windowUsed = i18n.Phrase{
		ZH: "%s本时段的用量已经用完，到时会自动恢复。请晚些再发 /retry。",
		EN: "%s says the allowance for this period is used up. It resets by itself; send /retry later.",
	}
	windowUntil = i18n.Phrase{
		ZH: "%s本时段的用量已经用完，将在 %s 恢复。到时发 /retry 重试。",
		EN: "%s says the allowance for this period is used up. It resets at %s; send /retry then.",
	}
	rateLimited = i18n.Phrase{
		ZH: "%s提示请求太频繁，暂时限流。过一会儿发 /retry 重试。",
		EN: "%s is limiting the rate of requests. Wait a moment, then send /retry.",
	}
	rateLimitedFor = i18n.Phrase{
		ZH: "%s提示请求太频繁，暂时限流。约 %d 秒后发 /retry 重试。",
		EN: "%s is limiting the rate of requests. Send /retry in about %d s.",
	}
	badKey = i18n.Phrase{
		ZH: "%s不接受当前的密钥或登录。请检查 API key 是否有效、是否和接口地址配套，或在终端里重新登录。",
		EN: "%s did not accept the key or login. Check that the API key is valid and belongs to this endpoint, or log in again in a terminal.",
	}
	busy = i18n.Phrase{
		ZH: "%s现在太忙或出了故障。过一会儿发 /retry 重试。",
		EN: "%s is overloaded or down. Wait a little, then send /retry.",
	}
	tooLong = i18n.Phrase{
		ZH: "%s提示内容太长，超出了模型的上下文。发 /new 开始新会话，或把内容缩短些。",
		EN: "%s says this is more than the model's context holds. Send /new to start afresh, or send less.",
	}
	refused = i18n.Phrase{
		ZH: "%s没能处理这次请求。可以发 /retry 重试，详情见 wegate turns。",
		EN: "%s could not handle the request. Send /retry, or see wegate turns for the detail.",
	}
)

// What a provider did, by cause.
var (
	capReached = i18n.Phrase{
		ZH: "%s可用余额不足：已达到消费上限。到服务商后台调高上限或充值后，发 /retry 重试。",
		EN: "%s reports an insufficient balance: a spending cap was reached. Raise the cap or top up, then send /retry.",
	}
	planExpired = i18n.Phrase{
		ZH: "%s套餐已到期或余额不足。续费后发 /retry 重试。",
		EN: "%s reports an expired plan or an insufficient balance. Renew, then send /retry.",
	}
	unpaidOrWrongURL = i18n.Phrase{
		ZH: "%s余额不足。充值后发 /retry 重试。如果用的是 Coding Plan，请先确认 base_url 以 /api/coding/paas/v4 结尾。",
		EN: "%s reports an insufficient balance. Top up, then send /retry. On a Coding Plan, first check that base_url ends in /api/coding/paas/v4.",
	}
	unverified = i18n.Phrase{
		ZH: "%s暂时无法验证会员权益。过一会儿发 /retry 重试；如果一直这样，请看看会员是否到期。",
		EN: "%s could not verify the membership just now. Send /retry in a while; if it lasts, check whether the plan has lapsed.",
	}
	extraUsage = i18n.Phrase{
		ZH: "%s提示“额外用量已用完”（out of extra usage）。请求被算作第三方用量时，即使套餐还有余量也会这样，请查看账号的用量设置。",
		EN: "%s says “out of extra usage”. That also happens when the plan has room but the request counts as third-party use; look at the account's usage settings.",
	}
	fairUse = i18n.Phrase{
		ZH: "%s按公平使用规则限制了这个账号，需要到服务商后台申请解除。",
		EN: "%s has throttled the account under its fair-use policy. Appeal in the provider's console to lift it.",
	}
	noRoute = i18n.Phrase{
		ZH: "%s暂时没有这个模型的可用渠道。请检查模型名称，或过一会儿发 /retry 重试。",
		EN: "%s has no upstream for this model just now. Check the model's name, or send /retry in a while.",
	}
	filtered = i18n.Phrase{
		ZH: "%s的内容审核拦下了这次请求。请换个说法，或发 /new 开始新会话。",
		EN: "%s stopped this with its content filter. Put it another way, or send /new to start afresh.",
	}
	wrongRegion = i18n.Phrase{
		ZH: "%s不向当前所在地区提供服务。请检查网络设置，或换一个服务商。",
		EN: "%s does not serve this region. Check the network settings, or use another provider.",
	}
	clientRefused = i18n.Phrase{
		ZH: "%s的这个接口只对指定的编程工具开放。请改用开放平台的密钥和地址，或通过它支持的工具使用。",
		EN: "%s opens this endpoint only to listed coding tools. Use a key and address of its general API, or one of those tools.",
	}
	notFound = i18n.Phrase{
		ZH: "%s找不到这个模型或接口。请检查配置里的 model 和 base_url。",
		EN: "%s has no such model or address. Check model and base_url in the config.",
	}
	noModel = i18n.Phrase{
		ZH: "%s没有%s，可能是名字写错了，或者已经下线。发 /model 看看有哪些可选，或修改配置里的 model。",
		EN: "%s does not have %s: the name is wrong or retired. Send /model to see the choices, or correct model in the config.",
	}
	noTools = i18n.Phrase{
		ZH: "%s提示%s不能调用工具，而 wegate 要靠工具读写文件。请换一个支持工具调用的模型；如果是自己部署的 vLLM，启动时加上 --enable-auto-tool-choice 和 --tool-call-parser。",
		EN: "%s says that %s cannot call tools, which wegate needs to read and write files. Choose one that can; if you run vLLM, start it with --enable-auto-tool-choice and --tool-call-parser.",
	}
	stalled = i18n.Phrase{
		ZH: "%s很久没有任何输出，已经停止等待。可以发 /retry 重试；如果只是模型比较慢，请在配置里调大 stall_timeout。",
		EN: "%s sent nothing for too long. Send /retry; if the model is just slow, raise stall_timeout in the config.",
	}
	unreachable = i18n.Phrase{
		ZH: "%s连不上或没有响应。请检查网络、代理和 base_url，然后发 /retry 重试。",
		EN: "%s could not be reached or did not answer. Check the network, the proxy and base_url, then send /retry.",
	}
	proxyLogin = i18n.Phrase{
		ZH: "%s的请求被代理拦下了，代理需要正确的用户名和密码。请把代理地址写成 http://用户名:密码@主机:端口。",
		EN: "%s was not reached: the proxy wants a valid user name and password. Write its address as http://user:password@host:port.",
	}
	garbled = i18n.Phrase{
		ZH: "%s返回的内容不完整或无法识别。可以发 /retry 重试；如果一直这样，请检查 base_url 和代理。",
		EN: "%s sent a reply that was incomplete or unreadable. Send /retry; if it lasts, check base_url and the proxy.",
	}
)

// What went wrong with the agent itself.
var (
	programMissing = i18n.Phrase{
		ZH: "找不到 %s 的程序。请先安装，或运行 wegate doctor 检查。",
		EN: "The program for %s was not found. Install it, or run wegate doctor.",
	}
	crashed = i18n.Phrase{
		ZH: "%s 意外退出了。可以发 /retry 重试，详情见 wegate turns。",
		EN: "%s stopped unexpectedly. Send /retry, or see wegate turns for the detail.",
	}
	sessionLost = i18n.Phrase{
		ZH: "%s 找不到之前的会话了。发 /new 开始新会话。",
		EN: "%s no longer has this session. Send /new to start afresh.",
	}
	endlessLoop = i18n.Phrase{
		ZH: "%s 一直在调用工具却没有给出回答，已经停下。请把任务说得具体些，或分几步来。",
		EN: "%s kept calling tools without answering, and was stopped. Be more specific, or ask in smaller steps.",
	}
	notDownloaded = i18n.Phrase{
		ZH: "%s 要用的文件还在 iCloud 上，没有下载到本机。请先下载，再发 /retry。",
		EN: "A file that %s needs is in iCloud and not downloaded. Download it, then send /retry.",
	}
	notUTF8 = i18n.Phrase{
		ZH: "%s 要写的笔记不是 UTF-8 编码，写进去会乱码，所以没有动。请把它另存为 UTF-8，再发 /retry。",
		EN: "The note that %s would add to is in an encoding that cannot take the text, so it was left alone. Save it as UTF-8, then send /retry.",
	}
	diskFull = i18n.Phrase{
		ZH: "项目所在的磁盘满了，%s 什么都没写。请腾出一些空间，再发 /retry。",
		EN: "The project's disk is full, so %s wrote nothing. Free some space, then send /retry.",
	}
	readOnly = i18n.Phrase{
		ZH: "项目的文件夹或笔记是只读的，%s 什么都没写。请检查权限和挂载方式，再发 /retry。",
		EN: "The project's folder or note is read-only, so %s wrote nothing. Check its permissions and how it is mounted, then send /retry.",
	}
	fileHeld = i18n.Phrase{
		ZH: "笔记正被别的程序占用，%s 什么都没写。请关掉那个程序或等同步结束，再发 /retry。",
		EN: "Another program holds the note open, so %s wrote nothing. Close that program or let it finish syncing, then send /retry.",
	}
	invalidName = i18n.Phrase{
		ZH: `%s 要用的文件名在 Windows 上无效：不能含有 < > : " | ? *，也不能是 CON 这类设备名。请检查 Obsidian 里日记的文件夹和日期格式，再发 /retry。`,
		EN: `A file name that %s needs is not valid on Windows, where a name cannot hold < > : " | ? * or be a device's, such as CON. Check the folder and date format of Obsidian's daily notes, then send /retry.`,
	}
	batchArguments = i18n.Phrase{
		ZH: "%s 的程序是批处理文件，收不了带换行或过长的参数。请把它的 command 改成批处理文件所调用的那个程序。",
		EN: "The program for %s is a batch file, which cannot take a line break or a very long argument. Set its command to the program that the batch file calls.",
	}
	networkFolder = i18n.Phrase{
		ZH: "%s 要靠 cmd.exe 运行，而 cmd.exe 不能在网络路径里运行。请把共享文件夹映射成盘符，再把项目的 dir 改成盘符路径。",
		EN: "%s needs cmd.exe, which cannot run in a network path. Map the share to a drive letter, and use that in the project's dir.",
	}
	leadsOutside = i18n.Phrase{
		ZH: "%s 要用的路径在项目文件夹之外，已拒绝。请检查 Obsidian 里日记、模板和附件的位置以及符号链接，再发 /retry。",
		EN: "A path that %s needs is outside the project's folder, and was refused. Check where Obsidian keeps daily notes, templates and attachments, and any symlinks, then send /retry.",
	}
	timedOut = i18n.Phrase{
		ZH: "%s 太久没有完成，已经停下。可以发 /retry 重试。",
		EN: "%s took too long, and was stopped. Send /retry to try again.",
	}
	failed = i18n.Phrase{
		ZH: "%s 出错了，没能回答。可以发 /retry 重试，详情见 wegate turns。",
		EN: "%s failed to answer. Send /retry, or see wegate turns for the detail.",
	}
)
