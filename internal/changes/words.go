package changes

import "wegate/internal/util/i18n"

var (
	sayReceipt     = i18n.Phrase{ZH: "📝 %s", EN: "📝 %s"}
	sayCreated     = i18n.Phrase{ZH: "新建 %s", EN: "created %s"}
	sayChanged     = i18n.Phrase{ZH: "修改 %s", EN: "changed %s"}
	sayDeleted     = i18n.Phrase{ZH: "删除 %s", EN: "deleted %s"}
	sayNotUndoable = i18n.Phrase{ZH: "%s（无法撤销）", EN: "%s (not undoable)"}
	sayDatabase    = i18n.Phrase{ZH: "%s（数据库，无法撤销）", EN: "%s (a database, not undoable)"}
	sayMerged      = i18n.Phrase{ZH: "已恢复，别处的修改都还在：%s", EN: "Restored, keeping other edits: %s"}
	sayPartial     = i18n.Phrase{ZH: "文件夹太大，只检查了一部分", EN: "the folder is too large to check in full"}
	sayAndMore     = i18n.Phrase{ZH: "%s 及另外 %d 个文件", EN: "%s and %d more"}
	sayComma       = i18n.Phrase{ZH: "、", EN: ", "}
	saySemicolon   = i18n.Phrase{ZH: "；", EN: "; "}
	sayNoFiles     = i18n.Phrase{ZH: "那一轮没有改动任何文件。", EN: "That turn changed no files."}
)

// sayOutcomes has the lines of a report, in order.
var sayOutcomes = []struct {
	outcome Outcome
	phrase  i18n.Phrase
}{
	{Restored, i18n.Phrase{ZH: "已恢复：%s", EN: "Restored: %s"}},
	{Removed, i18n.Phrase{ZH: "已删除：%s", EN: "Removed: %s"}},
	{Beside, i18n.Phrase{ZH: "之后又被改过，撤销前的版本另存在旁边：%s", EN: "Edited since, so the undone version was saved beside it: %s"}},
	{Unneeded, i18n.Phrase{ZH: "已经是这个状态，无需改动：%s", EN: "Already in that state: %s"}},
	{EditedSince, i18n.Phrase{ZH: "之后又被改过，所以没有动：%s", EN: "Edited since, so left alone: %s"}},
	{NeedsName, i18n.Phrase{
		ZH: "当时还有别的任务在运行，不确定是谁改的，所以没有动（在命令后加上文件名即可单独处理）：%s",
		EN: "Changed while another turn was running, so left alone (add a file's name to the command to include it): %s",
	}},
	{HoldsMoved, i18n.Phrase{
		ZH: "里面有从别的文件移来的内容，而那个文件没法恢复，所以没有动：%s",
		EN: "Holds what was moved from a file that cannot be restored, so left alone: %s",
	}},
	{Database, i18n.Phrase{ZH: "数据库无法撤销，所以没有动：%s", EN: "A database cannot be undone, so left alone: %s"}},
	{Unsure, i18n.Phrase{
		ZH: "中断之后又被改过，分不清哪些是这次运行写的，所以没有动：%s",
		EN: "Edited since the run was cut off, and may hold some of its writing, so left alone: %s",
	}},
	{NoSnapshot, i18n.Phrase{
		ZH: "没有快照（文件太大、在 .git 里、被 Git 忽略，或当时还没存到），所以没有动，需要的话请手动处理：%s",
		EN: "No snapshot (too large, in .git, ignored by Git, or not copied yet), so left for you to mend by hand: %s",
	}},
	{Expired, i18n.Phrase{ZH: "快照已过期，无法恢复：%s", EN: "The snapshot has expired, so left alone: %s"}},
	{NotDownloaded, i18n.Phrase{ZH: "还在云端，请先下载再试：%s", EN: "Still in the cloud; download it and try again: %s"}},
	{Failed, i18n.Phrase{ZH: "没能恢复：%s", EN: "Could not restore: %s"}},
	{Ambiguous, i18n.Phrase{ZH: "有几个同名文件，请写出完整路径：%s", EN: "Several files have that name; give the whole path: %s"}},
	{NotOnReceipt, i18n.Phrase{ZH: "那一轮没有改动这个文件：%s", EN: "That turn did not change: %s"}},
}

var sayGrantsPower = i18n.Phrase{ZH: "⚠️ 请留意，这些文件能让命令不经批准就运行：%s", EN: "⚠️ these can have commands run unasked: %s"}
