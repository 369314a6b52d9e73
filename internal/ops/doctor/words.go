package doctor

import (
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// The names of the checks, and of what they look at.
var (
	sayConfigCheck     = i18n.Phrase{ZH: "配置", EN: "config"}
	sayProxyCheck      = i18n.Phrase{ZH: "代理", EN: "proxy"}
	sayStoreCheck      = i18n.Phrase{ZH: "数据库", EN: "store"}
	sayGatewayCheck    = i18n.Phrase{ZH: "网关", EN: "gateway"}
	sayServiceCheck    = i18n.Phrase{ZH: "后台服务", EN: "service"}
	sayModesCheck      = i18n.Phrase{ZH: "文件权限", EN: "file modes"}
	sayDiskCheck       = i18n.Phrase{ZH: "磁盘", EN: "disk"}
	sayKeywordsCheck   = i18n.Phrase{ZH: "关键词", EN: "keywords"}
	sayConvertersCheck = i18n.Phrase{ZH: "转换程序", EN: "converters"}
	sayProjectCheck    = i18n.Phrase{ZH: "项目 %s", EN: "project %s"}
	sayJobCheck        = i18n.Phrase{ZH: "任务 %s", EN: "job %s"}
	sayLoginCheck      = i18n.Phrase{ZH: "登录 %s", EN: "login %s"}
	sayServerCheck     = i18n.Phrase{ZH: "MCP %s", EN: "mcp %s"}
	sayAgent           = i18n.Phrase{ZH: "智能体 %s", EN: "agent %s"}
	sayServer          = i18n.Phrase{ZH: "MCP 服务 %s", EN: "MCP server %s"}
	sayNotifier        = i18n.Phrase{ZH: "通知程序 %s", EN: "notifier %s"}
	sayStepOfJob       = i18n.Phrase{ZH: "任务 %[2]s 的步骤 %[1]s", EN: "step %s of job %s"}
)

// Any check.
var (
	sayNoAnswer      = i18n.Phrase{ZH: "等了 %s 也没有响应", EN: "there was no answer within %s"}
	sayFindWhatHangs = i18n.Phrase{
		ZH: "请看看是不是某个程序、磁盘或网络卡住了，再重新运行 `wegate doctor`",
		EN: "see whether a program, a drive or the network hangs, then run `wegate doctor` again",
	}
)

// The config.
var (
	sayMendLine = i18n.Phrase{
		ZH: "请从 %s:%d 起按上面的提示修改并保存；在此之前，运行中的网关会继续使用上一份正确的配置",
		EN: "make the change named above, beginning at %s:%d, and save the file; a running gateway keeps its last good config meanwhile",
	}
	sayCorrectConfig = i18n.Phrase{
		ZH: "请改正后保存；在此之前，运行中的网关会继续使用上一份正确的配置",
		EN: "correct that, and save the file; a running gateway keeps its last good config meanwhile",
	}
	sayNoConfig       = i18n.Phrase{ZH: "还没有配置文件 %s", EN: "there is no config at %s yet"}
	sayStartForConfig = i18n.Phrase{ZH: "运行 `wegate start` 会生成一份", EN: "run `wegate start`, which writes one"}
	sayConfigGone     = i18n.Phrase{ZH: "%s 不见了", EN: "%s is gone"}
	sayPutConfigBack  = i18n.Phrase{
		ZH: "请把它放回来，或者让 `wegate start` 重新生成一份",
		EN: "put it back, or let `wegate start` write a new one",
	}
	sayMakeReadable = i18n.Phrase{ZH: "请确保它是一个你能读取的文本文件", EN: "make it a text file that you can read"}
	sayEditLine     = i18n.Phrase{ZH: "如果不是有意这样写的，请修改那一行", EN: "edit that line, unless it is meant"}
)

// The store, the home's files and the disk.
var (
	sayInstallNewer = i18n.Phrase{
		ZH: "请安装上次使用这个目录的那个版本的 wegate，或更新的版本",
		EN: "install the wegate that last used this home, or a later one",
	}
	sayStoreUnreadable = i18n.Phrase{ZH: "你没有权限读取 %s", EN: "%s may not be read by you"}
	sayTakeStoreBack   = i18n.Phrase{
		ZH: "请用它的所有者的身份运行 wegate，或者用 chown 把它改回你名下",
		EN: "run wegate as the user who owns it, or take it back with chown",
	}
	sayStoreDamaged = i18n.Phrase{ZH: "数据库已损坏：%v", EN: "the store is damaged: %v"}
	sayRestoreStore = i18n.Phrase{
		ZH: "请停掉 wegate，用 `wegate restore --force` 从备份恢复；没有备份的话，把 wegate.db 和它的 -wal、-shm 文件移走，再重新登录",
		EN: store.DamageRemedy,
	}
	sayNoStore   = i18n.Phrase{ZH: "还没有创建", EN: "there is none yet"}
	sayOldFormat = i18n.Phrase{
		ZH: "格式版本是 %d，下次启动时会升级到 %d，之后不能再降回来",
		EN: "it has format %d, which the next start upgrades to %d for good",
	}
	sayBackUpFirst = i18n.Phrase{
		ZH: "如果以后可能想退回旧版本，请先运行 `wegate backup`",
		EN: "run `wegate backup` first, if you may want to go back",
	}
	sayStoreFormat   = i18n.Phrase{ZH: "%s，格式版本 %d", EN: "%s, format %d"}
	sayHoldsAll      = i18n.Phrase{ZH: "全部的 wegate 文件", EN: "all of wegate's files"}
	sayHoldsKeys     = i18n.Phrase{ZH: "你的密钥", EN: "your keys"}
	sayHoldsCommands = i18n.Phrase{
		ZH: "要运行的命令，可能还有密钥",
		EN: "the commands that wegate runs, and perhaps keys",
	}
	sayHoldsLogins = i18n.Phrase{ZH: "你的登录信息和聊天记录", EN: "your logins and chats"}
	sayHoldsLatest = i18n.Phrase{ZH: "你最近的聊天记录", EN: "your latest chats"}
	sayOpenMode    = i18n.Phrase{
		ZH: "%s 里是%s，但它的权限 %04o 挡不住其他用户",
		EN: "%s holds %s, and its mode %04o does not keep other users out",
	}
	sayChmod          = i18n.Phrase{ZH: "请运行 chmod %s %s", EN: "chmod %s %s"}
	sayPrivate        = i18n.Phrase{ZH: "只有你能读取 wegate 目录", EN: "only you can read the home"}
	saySpaceUnknown   = i18n.Phrase{ZH: "查不到剩余空间：%v", EN: "the free space is unknown: %v"}
	sayCheckReachable = i18n.Phrase{ZH: "请确认 %s 可以访问", EN: "check that %s can be reached"}
	sayFree           = i18n.Phrase{ZH: "还剩 %.1f GB", EN: "%.1f GB are free"}
	sayLittleFree     = i18n.Phrase{ZH: "%[2]s 所在的磁盘只剩 %[1]d MB", EN: "only %d MB are free on the disk that holds %s"}
	sayFreeSpace      = i18n.Phrase{
		ZH: `请腾出一些空间；在配置里写 retention = "90d"，wegate 的记录就不会一直增长`,
		EN: `free some space; retention = "90d" in the config keeps wegate's records from growing`,
	}
)
