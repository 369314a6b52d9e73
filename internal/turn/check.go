package turn

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// check looks at the disk, and compares it with what the answer says.
func (t *turn) check(ctx context.Context) {
	r := &t.result
	// Where no tool can have written, a change on disk is the user's own.
	if r.Unobserved || slices.ContainsFunc(r.Calls, func(c agent.ToolCall) bool { return c.Status != agent.Denied && c.Kind != agent.Read }) {
		receipt, err := t.watch.Receipt(ctx)
		r.Receipt, r.Receipt.Partial = receipt, receipt.Partial || err != nil
	}
	r.FalseSaveClaim = r.Receipt.Empty() && !r.Receipt.Partial && claimsSave(r.Answer) && !slices.ContainsFunc(r.Calls, t.savedUnseen)
}

// changed reports whether files in the project have changed so far.
func (t *turn) changed(ctx context.Context) bool {
	if t.watch == nil {
		return false
	}
	receipt, _ := t.watch.Receipt(ctx) // empty if it could not look
	return !receipt.Empty()
}

// savedUnseen reports whether a call saved something that no receipt shows: a
// reminder, the global memory, or a file that git ignores.
func (t *turn) savedUnseen(c agent.ToolCall) bool {
	if c.Status != agent.Completed {
		return false
	}
	if c.Server == agent.OwnServer {
		return c.Name == "remember" || c.Name == "remind"
	}
	return c.Kind == agent.Edit && slices.ContainsFunc(c.Paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && safefs.Within(t.req.Project.Dir, path) && info.ModTime().After(t.began.Add(-time.Second))
	})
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
