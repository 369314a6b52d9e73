package safefs

import "wegate/internal/util/i18n"

var (
	sayOutside   = i18n.Phrase{ZH: "不在允许的文件夹里", EN: "outside the allowed folder"}
	sayIs        = i18n.Phrase{ZH: "%s %w", EN: "%s is %w"}
	sayIsOutside = i18n.Phrase{ZH: "%s %w（%s）", EN: "%s is %w %s"}
	sayFull      = i18n.Phrase{ZH: "磁盘满了", EN: "the disk is full"}
	sayReadOnly  = i18n.Phrase{ZH: "文件夹是只读的", EN: "the folder is read-only"}
	sayHeld      = i18n.Phrase{
		ZH: "文件正被别的程序占用，或者是只读的；请关掉那个程序再试",
		EN: "another program holds the file open, or it is read-only; close that program and try again",
	}
	sayInvalidName = i18n.Phrase{
		ZH: `在 Windows 上不是合法的文件名：不能含 < > : " | ? *，也不能用 CON 这样的设备名`,
		EN: `not a valid file name on Windows, where a name cannot hold < > : " | ? * or be a device's, such as CON`,
	}
	sayNotRegular       = i18n.Phrase{ZH: "无法写入 %s：它不是普通文件", EN: "write %s: not a regular file"}
	sayCannotWrite      = i18n.Phrase{ZH: "无法写入 %s：%w", EN: "write %s: %w"}
	sayNoAnswer         = i18n.Phrase{ZH: "文件夹没有响应", EN: "the folder does not answer"}
	sayNoAnswerRemedy   = i18n.Phrase{ZH: "请检查它所在的硬盘或网络盘", EN: "check its disk or network drive"}
	sayNotFolder        = i18n.Phrase{ZH: "%s 不是文件夹", EN: "%s is not a folder"}
	sayTooManyNamesakes = i18n.Phrase{
		ZH: "%s 里已经有 %d 个名字类似 %q 的文件；请移走一些",
		EN: "%s already has %d files named like %q; move some away",
	}
	sayKeepsChanging = i18n.Phrase{
		ZH: "别的程序一直在改 %s：请等它改完再试",
		EN: "another program keeps changing %s: try again when it has finished",
	}
)
