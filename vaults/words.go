package vaults

import "wegate/internal/util/i18n"

// Obsidian's list of vaults.
var (
	sayFolderMissing = i18n.Phrase{ZH: "那个文件夹不存在", EN: "that folder is missing"}
	saySeveralVaults = i18n.Phrase{
		ZH: "有 %d 个仓库都叫 %q：%s；请直接写你要的那个仓库的文件夹",
		EN: "%d vaults are named %q: %s; give the folder of the one you mean",
	}
	sayListsNone = i18n.Phrase{
		ZH: "它还没有登记任何仓库；请先在 Obsidian 里打开一次这个仓库，或者直接写它的文件夹",
		EN: "it lists no vaults; open the vault in Obsidian once, or give its folder",
	}
	sayKnows       = i18n.Phrase{ZH: "它登记的仓库有 %s", EN: "it knows %s"}
	sayAndAlso     = i18n.Phrase{ZH: "%s；%v", EN: "%s; %v"}
	sayNoSuchVault = i18n.Phrase{ZH: "Obsidian 里没有叫 %q 的仓库：%s", EN: "no vault is named %q in Obsidian: %s"}
	sayListedAt    = i18n.Phrase{ZH: "仓库 %q 登记在 %s，但%w", EN: "the vault %q is listed at %s, but %w"}
	sayBadList     = i18n.Phrase{
		ZH: "Obsidian 的仓库列表 %s 无法完整读取：%v",
		EN: "Obsidian's list of vaults, %s, cannot be fully read: %v",
	}
)

// A vault's settings.
var (
	sayInVault    = i18n.Phrase{ZH: "仓库 %s：%w", EN: "vault %s: %w"}
	sayLongFormat = i18n.Phrase{
		ZH: "日记的日期格式超过了 %d 字节，暂用 %s",
		EN: "the daily notes' format is longer than %d bytes; using %s",
	}
	sayLongFormatRemedy = i18n.Phrase{
		ZH: "请在 Obsidian 的日记设置里把日期格式改短",
		EN: "shorten the date format in Obsidian's settings for daily notes",
	}
	sayDailyFolder      = i18n.Phrase{ZH: "日记文件夹", EN: "daily notes' folder"}
	sayAttachmentFolder = i18n.Phrase{ZH: "附件文件夹", EN: "attachment folder"}
	sayNoTemplate       = i18n.Phrase{
		ZH: "日记模板 %q 不存在，新日记会是空白的",
		EN: "the daily notes' template %q does not exist; new notes start empty",
	}
	sayNoTemplateRemedy = i18n.Phrase{
		ZH: "请新建这篇模板，或者在 Obsidian 的日记设置里另选一个",
		EN: "create that note, or choose another template in Obsidian's settings for daily notes",
	}
	sayBadFolder           = i18n.Phrase{ZH: "Obsidian 设置里的%s不能用：%v", EN: "check the %s in Obsidian's settings: %v"}
	sayBadFolderRemedy     = i18n.Phrase{ZH: "请在那里改选仓库里面的文件夹", EN: "choose a folder inside the vault there"}
	saySettingsUnavailable = i18n.Phrase{ZH: "读不了仓库的设置：%w", EN: "cannot read the vault's settings: %w"}
	sayNoSettings          = i18n.Phrase{ZH: "没有 %s，暂用 Obsidian 的默认设置", EN: "%s is missing; using Obsidian's defaults"}
	sayNoSettingsRemedy    = i18n.Phrase{
		ZH: "如果默认设置不合适，请在 Obsidian 里改一次对应的设置，它就会生成这个文件",
		EN: "if the defaults do not suit you, change that setting in Obsidian, which then writes the file",
	}
	sayWrongType = i18n.Phrase{
		ZH: "%s：%s 的类型不能是 %s，这一项暂用 Obsidian 的默认值",
		EN: "%s: %s cannot be a %s; using Obsidian's default for it",
	}
	sayWrongTypeRemedy = i18n.Phrase{
		ZH: "请在 Obsidian 里重新设置这一项，它会写入正确的值",
		EN: "set it again in Obsidian, which then writes it correctly",
	}
	sayBadSettings = i18n.Phrase{
		ZH: "%s 不能用（%v），暂用 Obsidian 的默认设置",
		EN: "%s cannot be used (%v); using Obsidian's defaults",
	}
	sayBadSettingsRemedy = i18n.Phrase{
		ZH: "请从备份恢复这个文件，或者删掉它，再到 Obsidian 里重新设置",
		EN: "restore that file from a backup, or delete it and make the settings again in Obsidian",
	}
	sayEmpty       = i18n.Phrase{ZH: "文件是空的", EN: "it is empty"}
	sayBadTemplate = i18n.Phrase{
		ZH: "Obsidian 设置里的日记模板不能用：%w",
		EN: "check the daily notes' template in Obsidian's settings: %w",
	}
	sayBadTemplateRemedy = i18n.Phrase{ZH: "请在那里改选仓库里面的笔记", EN: "choose a note inside the vault there"}
	sayReadTemplate      = i18n.Phrase{ZH: "读不了日记模板：%w", EN: "cannot read the daily notes' template: %w"}
	sayBadDailyPlace     = i18n.Phrase{
		ZH: "请检查 Obsidian 设置里日记的文件夹和日期格式：%w",
		EN: "check the daily notes' folder and format in Obsidian's settings: %w",
	}
	sayBadAttachmentPlace = i18n.Phrase{
		ZH: "请检查 Obsidian 设置里的附件文件夹：%w",
		EN: "check the attachment folder in Obsidian's settings: %w",
	}
	sayControlCharacter = i18n.Phrase{ZH: "%q 里有控制字符", EN: "%q holds a control character"}
)

// Writing a note.
var (
	sayNothingToAdd = i18n.Phrase{ZH: "没有可以记下的内容", EN: "there is nothing to add to the note"}
	sayNoFolder     = i18n.Phrase{ZH: "文件夹 %s 不存在", EN: "the folder %s is missing"}
	sayCannotAttach = i18n.Phrase{ZH: "无法附上 %s：%w", EN: "cannot attach %s: %w"}
	sayNoFile       = i18n.Phrase{ZH: "它不存在，或者不是文件", EN: "it is missing, or not a file"}
	sayNoteIs       = i18n.Phrase{ZH: "这篇笔记%w", EN: "the note is %w"}
)
