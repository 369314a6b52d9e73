package importer

import "wegate/internal/util/i18n"

var (
	sayAsIs = i18n.Phrase{ZH: "%v", EN: "%v"}
	sayAnd  = i18n.Phrase{ZH: "%s 和 %s", EN: "%s and %s"}
)

// chineseParts has the Chinese for each Part of an item.
var chineseParts = map[string]string{
	"agent": "智能体", "channel": "通道", "fallback": "备用顺序", "file": "文件", "guest": "访客", "history": "历史记录",
	"job": "任务", "keyword": "关键词", "login": "登录", "MCP server": "MCP 服务", "memory": "记忆", "persona": "人设",
	"profile": "个人资料", "project": "项目", "scripts": "脚本", "setting": "设置", "skill": "技能",
}

// PartIn names an item's Part in a language.
func (i Item) PartIn(lang i18n.Language) string {
	if chinese, known := chineseParts[i.Part]; known && lang != i18n.English {
		return chinese
	}
	return i.Part
}

// listed joins at least one name with "and".
func listed(names []string) i18n.Text {
	text := i18n.Plain(names[0])
	for _, name := range names[1:] {
		text = sayAnd.With(text, name)
	}
	return text
}
