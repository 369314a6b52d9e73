package rules

import "wegate/internal/util/i18n"

var (
	sayTooManyHops        = i18n.Phrase{ZH: "导入超过了 %d 层", EN: "imports go more than %d deep"}
	sayTooManyHopsRemedy  = i18n.Phrase{ZH: "请改从更上层的文件导入它", EN: "import it from a file nearer the top"}
	sayTooManyRules       = i18n.Phrase{ZH: "规则超过了 %d 个文件或 %d MB", EN: "the rules exceed %d files or %d MB"}
	sayTooManyRulesRemedy = i18n.Phrase{ZH: "请少导入一些", EN: "import less"}
	sayBadImport          = i18n.Phrase{
		ZH: "%s 导入了 %s，但 wegate 没有加载它：%w",
		EN: "%s imports %s, which wegate leaves out: %w",
	}
	sayBadImportRemedy = i18n.Phrase{
		ZH: "请改正 @ 后面的路径，或者删掉这条导入",
		EN: "correct the path after the @, or remove that import",
	}
	sayLeadsOutside       = i18n.Phrase{ZH: "它%w %s", EN: "it leads %w %s"}
	sayLeadsOutsideRemedy = i18n.Phrase{ZH: "请把这个文件复制到项目里", EN: "copy the file into the project"}
	sayOverridden         = i18n.Phrase{
		ZH: "没有加载 %s，因为它旁边的 AGENTS.override.md 取代了它",
		EN: "%s is left out, because the AGENTS.override.md beside it takes its place",
	}
	sayOverriddenRemedy = i18n.Phrase{
		ZH: "如果两份都要，请把它的内容并入 AGENTS.override.md",
		EN: "if you want both, move its rules into AGENTS.override.md",
	}
	sayLeftOut       = i18n.Phrase{ZH: "wegate 没有加载 %s 里的规则：%w", EN: "wegate leaves out the rules in %s: %w"}
	sayLeftOutRemedy = i18n.Phrase{
		ZH: "请把它换成项目里一个你能读取的文本文件，或者删掉它",
		EN: "make it a text file in the project that you can read, or remove it",
	}
	sayTooManyFolders = i18n.Phrase{
		ZH: "没有加载 %s：查找规则时最多看 %d 个文件夹、深入 %d 层",
		EN: "%s is left out: rules are sought in at most %d folders, %d deep",
	}
	sayTooManyFoldersRemedy = i18n.Phrase{
		ZH: "请把这些规则移到浅一些的位置，少分几个文件夹",
		EN: "move those rules up, into fewer folders",
	}
	sayCannotLook       = i18n.Phrase{ZH: "无法查找规则：%w", EN: "cannot look for rules: %w"}
	sayCannotLookRemedy = i18n.Phrase{
		ZH: "请确保这个路径是你能读取的文件夹，或者删掉它",
		EN: "make that path a folder that you can read, or remove it",
	}
)
