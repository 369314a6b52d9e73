package main

import "wegate/internal/util/i18n"

// The first run and login.
var (
	sayWroteConfig = i18n.Phrase{
		ZH: "已生成配置 %s：默认项目 notes 在 ~/wegate-notes，智能体是 %s。",
		EN: "Wrote the config %s: the default project, notes, is in ~/wegate-notes, and its agent is %s.",
	}
	sayLinkedOwner = i18n.Phrase{
		ZH: "账号 %s 是 wegate 的主人。wegate start 运行时，在微信里给它发消息就行。",
		EN: "The account %s is the owner. While wegate start runs, just write to it in WeChat.",
	}
	sayLinkedGuest = i18n.Phrase{
		ZH: "账号 %[1]s 是访客。在配置里给项目加上 conversations = [\"wechat:@%[1]s\"]，它才能使用该项目。",
		EN: "The account %[1]s is a guest. To admit it to a project, add conversations = [\"wechat:@%[1]s\"] there.",
	}

	sayFoundVaults   = i18n.Phrase{ZH: "找到这些 Obsidian 仓库：", EN: "Obsidian knows these vaults:"}
	sayPickVaults    = i18n.Phrase{ZH: "要把哪些加为项目？输入编号，直接回车跳过：", EN: "Add which as projects? Give their numbers, or press Enter for none: "}
	sayNoSuchVault   = i18n.Phrase{ZH: "没有编号为 %s 的仓库。", EN: "No vault has the number %s."}
	sayAskKeywords   = i18n.Phrase{ZH: "消息里出现哪些关键词时交给 %s？用逗号分隔，可以留空：", EN: "Which keywords send a message to %s? Put commas between them, or give none: "}
	sayHowToAddVault = i18n.Phrase{ZH: "添加方法：wegate projects add 路径 --keywords 关键词", EN: "To add one: wegate projects add PATH --keywords WORDS"}

	sayCapturesGoTo    = i18n.Phrase{ZH: "今天的随手记会写到 %s", EN: "Today's captures will go to %s"}
	sayFoundDatedNotes = i18n.Phrase{
		ZH: "仓库的设置里没有可用的日记文件夹，这个位置是按已有的日记找到的。如果不对，请修改 %s 里的 folder 和 format。",
		EN: "The vault's settings name no usable folder for daily notes, so this one was found from its dated notes. If it is wrong, edit folder and format in %s.",
	}
)
