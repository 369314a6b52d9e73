package config

import "wegate/internal/util/i18n"

// Keys and names. A problem follows its key, as in "projects.notes.dir: is missing".
var (
	sayRejected      = i18n.Phrase{ZH: "%q %s", EN: "%q %s"}
	sayWithFullWidth = i18n.Phrase{ZH: "%s（里面有%s）", EN: "%s (it has a %s)"}
	sayMissing       = i18n.Phrase{ZH: "没有填写：请加上 %s = %s", EN: "is missing: add %s = %s"}
	sayNotTable      = i18n.Phrase{
		ZH: "必须是一个表：请单独写一行 [%s]，再把它的键写在下面",
		EN: "must be a table: write [%s] on a line of its own, with its keys below",
	}
	sayOutsideTable = i18n.Phrase{
		ZH: "不在带名字的表里：请把它放到 [%s.名字] 这样的一行下面",
		EN: "stands outside a named table: put it under a line such as [%s.NAME]",
	}
	sayBadName = i18n.Phrase{
		ZH: `%q 不能用作名字：名字要有 1 到 %d 个字符，不能含空格和 # : / \ * { }`,
		EN: `%q cannot be a name: use 1 to %d characters, with no space and none of # : / \ * { }`,
	}
	sayMisplacedKey = i18n.Phrase{
		ZH: "这个键不能放在这里：请把它移到文件开头、第一个 [表] 之前",
		EN: "unknown key here: move it to the top of the file, above the first [table]",
	}
	sayUnknownKey  = i18n.Phrase{ZH: "没有这个键；%s", EN: "unknown key; %s"}
	sayNoneDefined = i18n.Phrase{ZH: "配置里还一个都没有定义", EN: "none is defined"}
	sayDidYouMean  = i18n.Phrase{ZH: "是不是想写 %q？", EN: "did you mean %q?"}
	sayNearest     = i18n.Phrase{ZH: "最接近的是 %q", EN: "the nearest is %q"}
	sayNearestOf   = i18n.Phrase{ZH: "最接近的是 %q，可选的有 %s", EN: "the nearest is %q, out of %s"}
	sayUnknownName = i18n.Phrase{ZH: "不是已知的%s；%s", EN: "is an unknown %s; %s"}
)

// Values.
var (
	sayNotText     = i18n.Phrase{ZH: `必须是带引号的文字，如 %s = "..."`, EN: `must be text in quotes, as in %s = "..."`}
	sayEmptyEntry  = i18n.Phrase{ZH: "有一项是空的：请删掉它", EN: "has an empty entry: remove it"}
	sayNotAllowed  = i18n.Phrase{ZH: "不是可用的值：请从 %s 中选一个", EN: "is not allowed: use one of %s"}
	sayNotBoolean  = i18n.Phrase{ZH: "必须是 true 或 false，不加引号", EN: "must be true or false, without quotes"}
	sayNotInteger  = i18n.Phrase{ZH: "必须是 %d 到 %d 之间的整数", EN: "must be a whole number from %d to %d"}
	sayNotDuration = i18n.Phrase{
		ZH: `不是时长：请在引号里写数字和单位，如 "20s"、"5m"、"1h30m" 或 "90d"`,
		EN: `is not a length of time: write a number and a unit in quotes, as in "20s", "5m", "1h30m" or "90d"`,
	}
	sayZeroLimit = i18n.Phrase{ZH: `必须大于零，如 "5m"`, EN: `must be longer than zero, as in "5m"`}
	sayNotSize   = i18n.Phrase{
		ZH: `不是大小：请在引号里写数字和单位，如 "500KB"、"100MB" 或 "2GB"`,
		EN: `is not a size: write a number and a unit in quotes, as in "500KB", "100MB" or "2GB"`,
	}
	sayEmptyPattern = i18n.Phrase{ZH: "是空的，会匹配所有消息：请删掉它", EN: "is empty, so it would match every message: remove it"}
	sayUseRE2       = i18n.Phrase{
		ZH: "%v；请在单引号里使用 Go 的 RE2 语法，它不支持前后断言",
		EN: "%v; use Go's (RE2) syntax in single quotes, which has no look-around",
	}
	sayBackspace = i18n.Phrase{
		ZH: `双引号里的 \b 是退格符：请把正则表达式放进单引号`,
		EN: `in double quotes \b is a backspace: put the pattern in single quotes`,
	}
	sayNotAddress = i18n.Phrase{
		ZH: "不是网址：请以 %ss:// 或 %[1]s:// 开头 %s",
		EN: "is not an address: write one that starts with %ss:// or %[1]s:// %s",
	}
	sayNotListen = i18n.Phrase{
		ZH: `不是监听地址：请写上主机和端口，如 "127.0.0.1:8750"`,
		EN: `is not an address to listen on: write a host and a port, as in "127.0.0.1:8750"`,
	}
	sayNoTilde = i18n.Phrase{
		ZH: "没有设置 HOME，所以不能用 ~：请写完整的路径",
		EN: "~ has no meaning because HOME is not set: write the whole path",
	}
	sayOutsideProject = i18n.Phrase{
		ZH: `在项目之外，或者不是文件：请写相对于项目文件夹的路径，不要带 ".."`,
		EN: `is outside the project, or is no file: write a path relative to the project's folder, without ".."`,
	}
	sayNotSplit = i18n.Phrase{
		ZH: `这里不经过 shell，不会按空格拆分：请写成列表，如 %s = ["python3", "fetch.py"]`,
		EN: `no shell splits this into words: write a list, as in %s = ["python3", "fetch.py"]`,
	}
	sayNoProgram   = i18n.Phrase{ZH: "第一项必须是程序名", EN: "the first entry must name a program"}
	sayNotVariable = i18n.Phrase{
		ZH: "不是变量名：只能用字母、数字和 _",
		EN: "is not a variable's name: use only letters, digits and _",
	}
	sayShortRetention = i18n.Phrase{
		ZH: `会连今天的记录一起删掉（m 是分钟）：请按天写，如 "90d"`,
		EN: `would delete today's records (m is minutes): write days, as in "90d"`,
	}
	sayNotZone = i18n.Phrase{
		ZH: `不是时区：请用 IANA 名称，如 "Asia/Shanghai"（中国大陆都用它）或 "UTC"`,
		EN: `is not a time zone: use an IANA name, such as "Asia/Shanghai" (for all of mainland China) or "UTC"`,
	}
	sayNotHost = i18n.Phrase{
		ZH: `不是主机：请只写主机名或 IP 地址，可以带端口，如 "nas.local:8080"`,
		EN: `is not a host: write its name or address alone, or with a port, as in "nas.local:8080"`,
	}
	sayNotExtension = i18n.Phrase{
		ZH: "不是扩展名：请写成 pdf、doc 这样，每种单独一行",
		EN: "is not an extension: write one such as pdf or doc, each on a line of its own",
	}
	sayNoFileArgument = i18n.Phrase{
		ZH: `没有指明文件：请加上 "{{file}}"，如 ["pdftotext", "{{file}}", "-"]`,
		EN: `does not name the file: add "{{file}}", as in ["pdftotext", "{{file}}", "-"]`,
	}
)
