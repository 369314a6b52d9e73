package check

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
)

// FalseSave names the check that remarks on an answer which claims a save,
// though no file changed.
const FalseSave = "false_save"

var falseSave = Check{Name: FalseSave, Judge: judgeFalseSave}

var sayFalseSave = i18n.Phrase{
	ZH: "⚠️ 回答里说已保存，但 %s 里没有任何文件发生变化。",
	EN: "⚠️ The answer says that something was saved, but no file in %s changed.",
}

func judgeFalseSave(ctx context.Context, t Turn, a Answer) Verdict {
	if !claimsSave(a.Text) {
		return Verdict{}
	}
	saved := slices.ContainsFunc(a.Calls, savedOffReceipt)
	if saved || !a.NothingChanged(ctx) {
		return Verdict{}
	}
	return Verdict{Remark: t.Config.Language.Say(sayFalseSave, t.Project.Name)}
}

// savedOffReceipt reports whether a call saved something that no receipt shows:
// a reminder, or the global memory.
func savedOffReceipt(call agent.ToolCall) bool {
	tool, own := tools.Find(call)
	return own && tool.Writes && call.Status == agent.Completed
}

// A claim is made at the start or the end of an answer, so only so many bytes
// of each are read.
const claimSpan = 1500

var saveClaim = sync.OnceValue(func() *regexp.Regexp {
	const (
		zh   = `保存|存[入到进好]|记[录下入到进好在]|写[入到进]|添加|追加|加[入到进]|创建|新建`
		en   = `saved|recorded|written|wrote|added|appended|created|stored|noted (it|this|that) (down|in)`
		done = `已经?(?:[为帮替给][你您])?(?:成功)?(?:[把将][^，。！？\n]{1,30}?)?(?:` + zh + `)` +
			`|(?:保存|记录|写入|添加)(?:好了|成功|完成|完毕|[到在进]了|[到在进]\s*\S+\.md[。\s]*$)|(?:记|存)(?:下来?|好)了|(?:笔记|日记|文件)已经?更新|帮[你您](?:` + zh + `)[^，。！？\n]{0,20}了`
	)
	return regexp.MustCompile(`(?im)` + done + `|\bI(?:['’]ve| have)? (?:just |now |also )?(?:` + en + `)\b` +
		`|\b(?:ha(?:s|ve) been|successfully|note (?:is|was)) (?:saved|recorded|appended)\b|(?:^|[-–—.!,:] )saved\b` +
		`|\bnote (?:saved|created|added|updated)\b|^(?:added|appended) (?:it |this |that )?to\b`)
})

// claimsSave reports whether an answer says that something was written down.
func claimsSave(answer string) bool {
	if len(answer) > 2*claimSpan {
		answer = answer[:claimSpan] + "\n" + answer[len(answer)-claimSpan:]
	}
	lower := strings.ToLower(answer)
	// Every claim has one of these, and looking for them is far quicker.
	hints := []string{"已", "存", "记", "写", "加", "建", "saved", "recorded", "written", "wrote", "added", "appended", "created", "stored", "note"}
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) }) && saveClaim().MatchString(answer)
}
