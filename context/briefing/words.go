package briefing

import "wegate/internal/util/i18n"

// Warnings about rules and memory.
var (
	sayHomeFileLeftOut       = i18n.Phrase{ZH: "wegate 没有加载 %s：%w", EN: "wegate leaves out %s: %w"}
	sayHomeFileLeftOutRemedy = i18n.Phrase{
		ZH: "请把 wegate 目录里的这个文件换成你能读取的文本文件，或者删掉它",
		EN: "make that file in wegate's home a text file that you can read, or remove it",
	}
	sayMemoryLeftOut       = i18n.Phrase{ZH: "wegate 没有加载项目的记忆：%w", EN: "wegate leaves out the project's memory: %w"}
	sayMemoryLeftOutRemedy = i18n.Phrase{
		ZH: "请把 MEMORY.md 换成你能读取的文本文件",
		EN: "make MEMORY.md a text file that you can read",
	}
	sayCut = i18n.Phrase{
		ZH: "%s 在第 %d 字节处被截断了，因为单个文件最多 %d KB，全部规则最多 %d KB",
		EN: "%s is cut after %d bytes, since one file may have %d KB and all rules %d KB",
	}
	sayCutRemedy     = i18n.Phrase{ZH: "请把它精简一些", EN: "shorten it"}
	sayPrivate       = i18n.Phrase{ZH: "它指向 wegate 目录，那里的内容不能外传", EN: "it leads into wegate's home, which is private"}
	sayPrivateRemedy = i18n.Phrase{ZH: "请删掉这个链接或导入", EN: "remove the link or import"}
	sayNotMarkdown   = i18n.Phrase{
		ZH: "它是一个链接，指向的不是 Markdown 文件",
		EN: "it is a link to a file that is not Markdown",
	}
	sayNotMarkdownRemedy = i18n.Phrase{
		ZH: "请让链接指向 .md 文件，或者直接换成文件本身",
		EN: "point the link at a .md file, or replace it with the file itself",
	}
	sayAgentReadsHome = i18n.Phrase{
		ZH: "智能体可能会自己读取 %s，而它在 wegate 目录里",
		EN: "the agent may read %s by itself, which is in wegate's home",
	}
	sayAgentReadsHomeRemedy = i18n.Phrase{ZH: "请删掉这个链接或导入", EN: "remove the link or import"}
	sayAgentMisreads        = i18n.Phrase{
		ZH: "智能体读不了它的编码，所以由 wegate 提供",
		EN: "the agent cannot read its encoding, so wegate supplies it",
	}
	sayAgentMisreadsRemedy = i18n.Phrase{ZH: "要在终端里也能用，请把它另存为 UTF-8", EN: "save it as UTF-8 for the terminal"}
	sayAgentCuts           = i18n.Phrase{
		ZH: "智能体只读它的前 %d 字节，其余部分由 wegate 提供",
		EN: "the agent reads only  its first %d bytes, so wegate supplies the rest",
	}
	sayAgentCutsRemedy = i18n.Phrase{
		ZH: "要在终端里也能读全，请把它精简到这个大小以内",
		EN: "for the terminal, shorten it to that size",
	}
)

// Warnings about skills.
var (
	saySeesBoth = i18n.Phrase{
		ZH: "项目的技能 %s 和智能体自己的 %s 同名，智能体两个都会看到",
		EN: "the project's skill %s has the name of the agent's own %s, and the agent sees both",
	}
	saySeesBothRemedy = i18n.Phrase{ZH: "请给其中一个改名", EN: "rename one"}
	sayShadowed       = i18n.Phrase{
		ZH: "wegate 没有加载技能 %s：智能体自己的 %s 和它同名",
		EN: "wegate leaves out the skill %s: the agent's own %s has the same name",
	}
	sayShadowedRemedy    = i18n.Phrase{ZH: "请给其中一个改名，或者删掉一个", EN: "rename or remove one"}
	sayShortDescriptions = i18n.Phrase{
		ZH: "智能体会截短或丢掉这些技能的描述，所以由 wegate 完整列出：%s",
		EN: "the agent shortens or drops the descriptions of these skills, so wegate lists them in full: %s",
	}
	sayShortDescriptionsRemedy = i18n.Phrase{
		ZH: "要在终端里也能正常使用，请把它们的 description 写短一些",
		EN: "for the terminal, shorten their descriptions",
	}
	sayIrregular = i18n.Phrase{
		ZH: "智能体可能读错这些技能，所以 wegate 也把它们列了出来：%s",
		EN: "the agent may misread these skills, so wegate lists them too; for the terminal, give each a SKILL.md in UTF-8 without a byte order mark, with its description in quotes: %s",
	}
	sayIrregularRemedy = i18n.Phrase{
		ZH: "要在终端里也能正常使用，请把每个 SKILL.md 存为不带 BOM 的 UTF-8，并给 description 加上引号",
		EN: "save each of those files again in that form",
	}
	sayIndexFull = i18n.Phrase{
		ZH: "wegate 有 %d 个技能没有加载（从 %s 起），因为索引已经达到 %d KB",
		EN: "wegate leaves out %d skills, from %s on, because the index has reached %d KB",
	}
	sayIndexFullRemedy = i18n.Phrase{ZH: "请删掉一些技能", EN: "remove some"}
	sayLinkedSkills    = i18n.Phrase{
		ZH: "这些技能是指向 %s 之外的链接；它们能加载，但智能体读取时可能需要授权：%s",
		EN: "these skills are links to files outside %s; they load, but the agent may need permission to read them: %s",
	}
	sayLinkedSkillsRemedy = i18n.Phrase{
		ZH: "如果智能体总是请求授权，请把它们复制到项目里",
		EN: "if the agent keeps asking, copy them into the project",
	}
	sayAndMore = i18n.Phrase{ZH: "%s，另有 %d 个", EN: "%s and %d more"}
)
