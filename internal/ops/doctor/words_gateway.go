package doctor

import "wegate/internal/util/i18n"

// The gateway and its channels.
var (
	sayNotRunning   = i18n.Phrase{ZH: "没有运行，消息不会得到回答", EN: "it is not running, so no message is answered"}
	sayStartGateway = i18n.Phrase{
		ZH: "请运行 `wegate start` 或 `wegate service start`",
		EN: "run `wegate start`, or `wegate service start`",
	}
	sayOtherVersion = i18n.Phrase{ZH: "正在运行的是 %s 版，而这个程序是 %s 版", EN: "it runs version %s, and this is %s"}
	sayRestart      = i18n.Phrase{
		ZH: "请用 `wegate service restart` 重启它",
		EN: "restart it: `wegate service restart`",
	}
	sayRunning           = i18n.Phrase{ZH: "正在运行，进程号 %d", EN: "running as process %d"}
	sayGatewayCannotLoad = i18n.Phrase{
		ZH: "当前终端能加载配置，它却加载不了：%s",
		EN: "it cannot load the config, though this shell can: %s",
	}
	sayKeepVariables      = i18n.Phrase{ZH: "请把配置用到的变量写进 %s", EN: "put the variables that the config uses in %s"}
	sayGatewayFoundDamage = i18n.Phrase{ZH: "网关发现数据库已损坏", EN: "the gateway has found that the store is damaged"}
	sayMendDisk           = i18n.Phrase{
		ZH: "请腾出一些空间或修复磁盘，之后网关会自己继续",
		EN: "free some space, or mend the disk; the gateway then goes on by itself",
	}
	sayStuck       = i18n.Phrase{ZH: "有 %d 条消息等着发给 %s：%s", EN: "%d sends wait for %s: %s"}
	sayWriteInChat = i18n.Phrase{
		ZH: "请在网关运行时，到那个对话里随便发一条消息",
		EN: "with the gateway running, write anything in that chat",
	}
	sayItsProvider = i18n.Phrase{ZH: "它的模型服务", EN: "its provider"}
	sayUnpaid      = i18n.Phrase{ZH: "智能体 %s 的账户余额不足（%s）", EN: "agent %s is out of money at %s"}
	sayTopUp       = i18n.Phrase{
		ZH: "请给账户充值；下一次成功回答后，这条提示会自己消失",
		EN: "top up the account; the next answer clears this",
	}
	sayChannel        = i18n.Phrase{ZH: "通道 %s：%s", EN: "channel %s: %s"}
	sayBecause        = i18n.Phrase{ZH: "%s：%s", EN: "%s: %s"}
	sayOwnerUnlinked  = i18n.Phrase{ZH: "主人还没有绑定微信", EN: "no WeChat account is linked for the owner"}
	sayLogIn          = i18n.Phrase{ZH: "请运行 `wegate login`", EN: "run `wegate login`"}
	sayWaitForChannel = i18n.Phrase{
		ZH: "请稍等；如果一直这样，请检查网络和代理",
		EN: "wait a moment; if it lasts, check the network and any proxy",
	}
	sayStopOtherRobot = i18n.Phrase{
		ZH: "请停掉另一个使用这个机器人的程序，再重启网关",
		EN: "stop the other program that uses this robot, then restart the gateway",
	}
	sayMendChannel = i18n.Phrase{
		ZH: "请核对配置里 %s 的凭据和地址，并检查网络；网关会不断重试",
		EN: "check the credentials and the address of %s in the config, and the network; the gateway keeps trying",
	}
	sayMendCause = i18n.Phrase{ZH: "请排除这个原因；网关会不断重试", EN: "mend that cause; the gateway keeps trying"}
)

// The proxy.
var (
	sayNoProxy = i18n.Phrase{
		ZH: "没有设置，wegate 会直接连接；它只认当前环境或 %s 里的 HTTPS_PROXY，不看系统的代理设置",
		EN: "none is set, so wegate connects directly; it reads HTTPS_PROXY, here or in %s, and not the system's setting",
	}
	sayDestination  = i18n.Phrase{ZH: "%s（%s）", EN: "%s (%s)"}
	sayDirect       = i18n.Phrase{ZH: "%s直接连接", EN: "%s is reached directly"}
	sayProxied      = i18n.Phrase{ZH: "%s经过 %s", EN: "%s goes through %s"}
	sayWeComProxied = i18n.Phrase{
		ZH: "%s经过 %s，所以企业微信看到的地址可能不在应用的可信 IP 列表里",
		EN: "%s goes through %s, so WeCom may see another address than the one on an app's trusted-IP list",
	}
	sayBypassProxy = i18n.Phrase{
		ZH: "除非代理的地址就是可信 IP，否则请在 %[2]s 里把 %[1]s 加入 NO_PROXY",
		EN: "add %s to NO_PROXY in %s, unless the proxy's address is the trusted one",
	}
	sayAgentNoProxy = i18n.Phrase{ZH: "智能体 %s 不使用代理", EN: "agent %s is given no proxy"}
	sayAgentProxy   = i18n.Phrase{ZH: "智能体 %s 使用 %s 里的代理", EN: "agent %s is given the proxy in %s"}
	sayWeChat       = i18n.Phrase{ZH: "微信", EN: "WeChat"}
	sayWeChatFiles  = i18n.Phrase{ZH: "微信的文件服务器", EN: "WeChat's file server"}
	sayWeCom        = i18n.Phrase{ZH: "企业微信", EN: "WeCom"}
)

// The service.
var (
	sayReinstall = i18n.Phrase{
		ZH: "请在当前终端里先运行 `wegate service install`，再运行 `wegate service restart`",
		EN: "from this shell, run `wegate service install` and then `wegate service restart`",
	}
	sayNoService = i18n.Phrase{
		ZH: "没有安装；`wegate service install` 可以让网关一直在后台运行",
		EN: "none is installed; `wegate service install` keeps the gateway running in the background",
	}
	sayOtherHome      = i18n.Phrase{ZH: "它用的是另一个 wegate 目录：%s", EN: "it serves another home, %s"}
	sayNoBinary       = i18n.Phrase{ZH: "它的程序 %s 不存在，或者不能执行", EN: "its binary %s is missing or not executable"}
	sayOtherBinary    = i18n.Phrase{ZH: "它运行的是 %s，而当前这个是 %s", EN: "it runs %s, and this is %s"}
	sayServiceFailed  = i18n.Phrase{ZH: "运行失败了", EN: "it has failed"}
	saySeeLogs        = i18n.Phrase{ZH: "运行 `wegate service logs` 可以看到原因", EN: "`wegate service logs` says why"}
	sayServiceAlike   = i18n.Phrase{ZH: "已安装，设置和当前终端一致", EN: "installed, with the same settings as this shell"}
	saySettingsDiffer = i18n.Phrase{
		ZH: "这些变量在当前终端和后台服务里不一样：%s",
		EN: "these differ between this shell and the service: %s",
	}
	sayPathLacks         = i18n.Phrase{ZH: "后台服务的 PATH 里缺少 %s", EN: "the service's PATH lacks %s"}
	sayServiceCannotLoad = i18n.Phrase{
		ZH: "配置在当前终端能加载，在后台服务里却不行：%v",
		EN: "the config loads in this shell, but not in the service: %v",
	}
	sayKeepItsVariables = i18n.Phrase{ZH: "请把它用到的变量写进 %s", EN: "put the variables that it uses in %s"}
	sayOnlyInShell      = i18n.Phrase{
		ZH: "当前终端设置了 %s，但后台服务里的智能体拿到的是别的值，或者拿不到",
		EN: "%s is set in this shell, but the service's agents get another value, or none",
	}
	sayPassVariable = i18n.Phrase{
		ZH: `如果有智能体需要它，请把它写进 %s，再在那个智能体的表里加上 env = { %s = "${%[2]s}" }`,
		EN: `if one needs it, put it in %s, and give that agent's table env = { %s = "${%[2]s}" }`,
	}
	sayKeyDiffers = i18n.Phrase{
		ZH: "配置用到的某个密钥，在后台服务和当前终端里的值不一样",
		EN: "a key that the config uses has another value in the service than in this shell",
	}
	sayKeepKeysOnce     = i18n.Phrase{ZH: "请把每个密钥都只写在 %s 里", EN: "keep each key in %s only"}
	sayNotOnServicePath = i18n.Phrase{
		ZH: "%s 在当前终端里是 %s，但不在后台服务的 PATH 里",
		EN: "%s is %s in this shell, but is not on the service's PATH",
	}
	sayOtherProgram = i18n.Phrase{
		ZH: "%s 在当前终端里是 %s，在后台服务里却是 %s",
		EN: "%s is %s in this shell, but %s in the service",
	}
)
