package config

import "wegate/internal/util/i18n"

// The files as a whole.
var (
	sayNoConfig = i18n.Phrase{
		ZH: "还没有配置（运行 `wegate start` 会生成一份）：%w",
		EN: "there is no config yet (`wegate start` writes one): %w",
	}
	sayReadConfig    = i18n.Phrase{ZH: "读不了配置：%w", EN: "read the config: %w"}
	sayReadVariables = i18n.Phrase{ZH: "读不了配置用到的变量：%w", EN: "read the config's variables: %w"}
	sayFileTooLarge  = i18n.Phrase{
		ZH: "文件超过了 %d MB：请确认没有放错文件",
		EN: "the file is larger than %d MB: check that it is the right file",
	}
	sayMoreProblems = i18n.Phrase{ZH: "还有 %d 处", EN: "and %d more"}
	sayNoUserHome   = i18n.Phrase{
		ZH: "找不到你的主目录：请设置 HOME，或把 WEGATE_HOME 设为绝对路径",
		EN: "cannot find your home folder: set HOME, or set WEGATE_HOME to an absolute path",
	}
	sayCannotWatch = i18n.Phrase{ZH: "无法监视配置的改动：%w", EN: "watch the config for edits: %w"}
)

// TOML syntax.
var (
	sayTooDeep = i18n.Phrase{
		ZH: "嵌套超过了 %d 层：请找一找没有闭合的括号",
		EN: "nested more than %d deep: look for a bracket that is not closed",
	}
	sayWithLine  = i18n.Phrase{ZH: "%s\n  %d | %s", EN: "%s\n  %d | %s"}
	sayBadSyntax = i18n.Phrase{
		ZH: `%s；请写成 key = "文字"，文字放在引号里，列表放在 [方括号] 里`,
		EN: `%s; write key = "text", with text in quotes and lists in [brackets]`,
	}
	sayLowerCaseBool = i18n.Phrase{ZH: "true 和 false 要用小写", EN: "write true or false in lower case"}
	sayCommentMark   = i18n.Phrase{ZH: "注释要以 # 开头，不能用 //", EN: "start a comment with #, not //"}
	sayBadTable      = i18n.Phrase{ZH: "%s；请写成 [projects.notes] 这样", EN: "%s; write a table's name as in [projects.notes]"}
	sayDefinedTwice  = i18n.Phrase{ZH: "%s：请删掉其中一个，或者改个名字", EN: "%s Remove or rename one of the two."}
	sayWindowsPath   = i18n.Phrase{
		ZH: `双引号里的反斜杠表示转义：Windows 路径请用单引号，如 'C:\Users\me\notes'，或者改用 /`,
		EN: `a backslash in double quotes starts an escape: put a Windows path in single quotes, as in 'C:\Users\me\notes', or write it with /`,
	}
	sayBadEscape = i18n.Phrase{
		ZH: `双引号里的反斜杠表示转义：正则表达式和 Windows 路径请用单引号，如 '\d+'`,
		EN: `a backslash in double quotes starts an escape: put a pattern or a Windows path in single quotes, as in '\d+'`,
	}
	sayQuoteName = i18n.Phrase{
		ZH: `含中文等非 ASCII 字符的名字要加引号，如 [projects."日语"]`,
		EN: `a name that is not plain ASCII needs quotes, as in [projects."日语"]`,
	}
	sayFullWidthSpace = i18n.Phrase{
		ZH: "全角空格或不换行空格（%U）：请换成普通空格",
		EN: "a full-width or non-breaking space (%U): type an ordinary space instead",
	}
	sayFullWidthMark = i18n.Phrase{
		ZH: "全角的 %c：请切换到英文输入法，改成 %c",
		EN: "full-width %c: switch to English input and type %c instead",
	}
)

// Variables, and .env.
var (
	sayOfVariable    = i18n.Phrase{ZH: "%s：%v", EN: "%s: %v"}
	sayNotAssignment = i18n.Phrase{
		ZH: "请写成 NAME=value，名字里只能有字母、数字和 _；注释要以 # 开头",
		EN: "write NAME=value, with only letters, digits and _ in the name, or start a comment with #",
	}
	sayAfterQuote = i18n.Phrase{
		ZH: "结尾的引号后面还有内容：请把整个值放进一对引号里",
		EN: "there is text after the closing quote: put the whole value in one pair of quotes",
	}
	sayOpenSingleQuote = i18n.Phrase{ZH: "值的结尾少了 '：请补上", EN: "the value has no closing ': add one"}
	sayOpenDoubleQuote = i18n.Phrase{ZH: `值的结尾少了 "：请补上`, EN: `the value has no closing ": add one`}
	sayValueTooLong    = i18n.Phrase{
		ZH: "值超过了 %d KB：这么长的内容请放到文件里",
		EN: "the value is longer than %d KB: keep such text in a file",
	}
	sayBadReference = i18n.Phrase{
		ZH: "变量要写成 ${NAME}；想写 ${ 本身，请用 $${",
		EN: "write a variable as ${NAME}, or $${ for a literal ${",
	}
	sayUnset = i18n.Phrase{
		ZH: "${%s} 没有设置：请在 config.toml 旁边的 .env 文件里加一行 %[1]s=...，或者设置这个环境变量",
		EN: "${%s} is not set: add the line %[1]s=... to the .env file beside config.toml, or set it in the environment",
	}
	sayOverridden = i18n.Phrase{
		ZH: "%s 在环境变量里另有一个值，生效的是那一个",
		EN: "%s has another value in the environment, which wins",
	}
	sayOverriddenRemedy = i18n.Phrase{ZH: "请在环境变量和 .env 里只保留一处", EN: "remove one of the two"}
	sayInheritedVar     = i18n.Phrase{ZH: "环境变量 %s", EN: "the environment's %s"}
	sayUnusableProxy    = i18n.Phrase{
		ZH: "%s 不是 wegate 能用的代理地址，已忽略",
		EN: "%s is not a proxy that wegate can use, and is passed over",
	}
	sayUnusableProxyRemedy = i18n.Phrase{
		ZH: "请写成 http://127.0.0.1:7890 或 socks5://127.0.0.1:7890，端口换成你的代理的端口",
		EN: "write http://127.0.0.1:7890 or socks5://127.0.0.1:7890, with your proxy's port",
	}
)

// Edits.
var (
	sayIsTable     = i18n.Phrase{ZH: "%s 是一个表：请逐个设置它的键", EN: "%s is a table: set its keys one by one"}
	sayNoTable     = i18n.Phrase{ZH: "%s 不是表，所以放不下 %s", EN: "%s is not a table, so it cannot hold %s"}
	sayTableExists = i18n.Phrase{
		ZH: "%s:%d: [%s] 已经存在：请直接在那里修改，或者换个名字",
		EN: "%s:%d: [%s] already exists: edit it there, or choose another name",
	}
	sayBadVariableName = i18n.Phrase{
		ZH: "%q 不能用作变量名：只能用字母、数字和 _",
		EN: "%q cannot be a variable's name: use only letters, digits and _",
	}
	sayNotSaved = i18n.Phrase{
		ZH: "这样改会让配置出错，所以什么都没有改：\n%w",
		EN: "nothing was changed, because the config would be wrong:\n%w",
	}
	sayChangedMeanwhile = i18n.Phrase{
		ZH: "%s 刚刚被别处改过，所以没有动它：请重新运行这条命令",
		EN: "%s was changed meanwhile, and is left as it is: run the command again",
	}
	sayDamagedBytes = i18n.Phrase{
		ZH: "%s 里有不属于 %s 的字节，修改会把它们弄丢：请先把文件另存为 UTF-8",
		EN: "%s has bytes that are not %s, which an edit would lose: save it as UTF-8 first",
	}
	sayCannotEncode = i18n.Phrase{
		ZH: "%s 现在的编码存不下新内容：请先把它另存为 UTF-8：%w",
		EN: "%s cannot hold the new text: save it as UTF-8 first: %w",
	}
	sayNoEntry       = i18n.Phrase{ZH: "%s 没有第 %d 项", EN: "%s has no entry %d"}
	sayWriteFirst    = i18n.Phrase{ZH: "无法生成初始配置：%w", EN: "write the first config: %w"}
	sayCreateHome    = i18n.Phrase{ZH: "无法创建 wegate 目录：%w", EN: "create wegate's home: %w"}
	sayCreateProject = i18n.Phrase{ZH: "无法创建第一个项目：%w", EN: "create the first project: %w"}
)
