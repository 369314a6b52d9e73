package turn

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/changes"
)

// check looks at the disk, and compares it with what the answer says.
func (t *turn) check(ctx context.Context, watch *changes.Watch) {
	r := &t.result
	// Where no tool can have written, a change on disk is the user's own.
	if t.unseen || t.acted() {
		receipt, err := watch.Receipt(ctx)
		r.Receipt, r.Receipt.Partial = receipt, receipt.Partial || err != nil
	}
	savedElsewhere := slices.ContainsFunc(r.Calls, func(c agent.ToolCall) bool {
		return c.Server == agent.OwnServer && c.Status == agent.Completed // remembered, or set a reminder
	})
	r.Unsaved = r.Receipt.Empty() && !r.Receipt.Partial && !savedElsewhere && claimsSave(r.Answer)
}

// A claim is made at the start or the end of an answer, so only so many bytes
// of each are read.
const claimSpan = 1500

var saveClaim = sync.OnceValue(func() *regexp.Regexp {
	const (
		zh   = `保存|存[入到进好]|记[录下入到进好在]|写[入到进]|添加|追加|加[入到进]|创建|新建`
		en   = `saved|recorded|written|wrote|added|appended|created|stored|noted (it|this|that) (down|in)`
		done = `已经?(?:[为帮替给][你您])?(?:成功)?(?:[把将][^，。！？\n]{1,30}?)?(?:` + zh + `)` +
			`|(?:保存|记录|写入|添加)(?:好了|成功|完成|完毕)|(?:记|存)(?:下|好)了|帮[你您](?:` + zh + `)[^，。！？\n]{0,20}了`
	)
	return regexp.MustCompile(`(?im)` + done + `|\bI(?:['’]ve| have)? (?:just |now |also )?(?:` + en + `)\b` +
		`|\b(?:has|have) been (?:saved|recorded|appended)\b|(?:^|[.!,] |\bnote )saved\b`)
})

// claimsSave reports whether an answer says that something was written down.
func claimsSave(answer string) bool {
	if len(answer) > 2*claimSpan {
		answer = answer[:claimSpan] + "\n" + answer[len(answer)-claimSpan:]
	}
	return saveClaim().MatchString(answer)
}
