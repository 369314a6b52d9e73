package skills

import "wegate/internal/util/i18n"

var (
	sayTooManyFolders = i18n.Phrase{
		ZH: "查找技能时停在了 %s，已经看过 %d 个文件夹",
		EN: "the search for skills stopped at %s, after %d folders",
	}
	sayTooManyFoldersRemedy = i18n.Phrase{ZH: "请把无关的文件移出技能文件夹", EN: "move other files out of the skill folders"}
	sayLooseFile            = i18n.Phrase{ZH: "%s 不算技能", EN: "%s is no skill"}
	sayLooseFileRemedy      = i18n.Phrase{ZH: "请给它单独建一个文件夹，如 %s", EN: "give it a folder of its own, such as %s"}
	sayTooDeep              = i18n.Phrase{
		ZH: "查找技能时停在了 %s，已经深入 %d 层文件夹",
		EN: "the search for skills stopped at %s, %d folders deep",
	}
	sayTooDeepRemedy    = i18n.Phrase{ZH: "请把技能移到浅一些的位置", EN: "move them up"}
	sayBrokenLink       = i18n.Phrase{ZH: "%s 是失效的链接，指向 %s", EN: "%s is a broken link to %s"}
	sayBrokenLinkRemedy = i18n.Phrase{ZH: "请修复或删掉它", EN: "mend or remove it"}
	sayCannotLook       = i18n.Phrase{ZH: "无法查找技能：%w", EN: "cannot look for skills: %w"}
	sayCannotLookRemedy = i18n.Phrase{
		ZH: "请确保这个路径是你能读取的文件夹，或者删掉它",
		EN: "make that path a folder that you can read, or remove it",
	}
	sayLeftOut       = i18n.Phrase{ZH: "wegate 没有加载技能 %s：%w", EN: "wegate leaves out the skill %s: %w"}
	sayLeftOutRemedy = i18n.Phrase{
		ZH: "请把它改成可读的 SKILL.md，写明 name 和 description，或者删掉这个技能",
		EN: "make it a readable SKILL.md with a name and a description, or remove the skill",
	}
	saySameName = i18n.Phrase{
		ZH: "wegate 没有加载技能 %s：%s 也叫 %q",
		EN: "wegate leaves out the skill %s: %s has the same name, %q",
	}
	saySameNameRemedy       = i18n.Phrase{ZH: "请给其中一个改名，或者删掉一个", EN: "rename or remove one"}
	sayFlawed               = i18n.Phrase{ZH: "技能 %s %w", EN: "the skill %s %w"}
	sayOtherPlatforms       = i18n.Phrase{ZH: "它只适用于 %s 平台", EN: "it is only for the platforms %s"}
	sayOtherPlatformsRemedy = i18n.Phrase{
		ZH: "如果它在本机也能用，请把本机系统加进文件头的 platforms",
		EN: "if it works here too, add this system to platforms in its front matter",
	}
	sayNoDescription = i18n.Phrase{
		ZH: "的文件头里没有 description，暂用它的第一行",
		EN: "has no description in its front matter, so its first line is used",
	}
	sayNoDescriptionRemedy = i18n.Phrase{
		ZH: "请加上 description，说明什么时候该用它",
		EN: "add one that says when to use it",
	}
	sayEmpty           = i18n.Phrase{ZH: "它既没有 description，也没有正文", EN: "it has neither a description nor any text"}
	sayBadName         = i18n.Phrase{ZH: "它的名字必须有 1 到 %d 个字符", EN: "its name must have 1 to %d characters"}
	sayLongDescription = i18n.Phrase{
		ZH: "的 description 在第 %d 个字符处被截断了",
		EN: "has its description cut at %d characters",
	}
	sayLongDescriptionRemedy = i18n.Phrase{ZH: "请把多出的内容移到正文里", EN: "move the rest into the body"}
)
