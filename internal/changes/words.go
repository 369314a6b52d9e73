package changes

import "wegate/internal/words"

var (
	sayReceipt     = words.Phrase{ZH: "📝 %s", EN: "📝 %s"}
	sayCreated     = words.Phrase{ZH: "新建 %s", EN: "created %s"}
	sayChanged     = words.Phrase{ZH: "修改 %s", EN: "changed %s"}
	sayDeleted     = words.Phrase{ZH: "删除 %s", EN: "deleted %s"}
	sayNotUndoable = words.Phrase{ZH: "%s（无法撤销）", EN: "%s (not undoable)"}
	sayPartial     = words.Phrase{ZH: "文件夹太大，只检查了一部分", EN: "the folder is too large to check in full"}
	sayAndMore     = words.Phrase{ZH: "%s 及另外 %d 个文件", EN: "%s and %d more"}
	sayComma       = words.Phrase{ZH: "、", EN: ", "}
	saySemicolon   = words.Phrase{ZH: "；", EN: "; "}
	sayNoFiles     = words.Phrase{ZH: "那一轮没有改动任何文件。", EN: "That turn changed no files."}
)

// sayOutcomes has the lines of a report, in order.
var sayOutcomes = []struct {
	outcome Outcome
	phrase  words.Phrase
}{
	{Restored, words.Phrase{ZH: "已恢复：%s", EN: "Restored: %s"}},
	{Removed, words.Phrase{ZH: "已删除：%s", EN: "Removed: %s"}},
	{Unneeded, words.Phrase{ZH: "已经是这个状态，无需改动：%s", EN: "Already in that state: %s"}},
	{EditedSince, words.Phrase{ZH: "之后又被改过，所以没有动：%s", EN: "Edited since, so left alone: %s"}},
	{NeedsName, words.Phrase{
		ZH: "当时还有别的任务在运行，不确定是谁改的，所以没有动（在命令后加上文件名即可单独处理）：%s",
		EN: "Changed while another turn was running, so left alone (add a file's name to the command to include it): %s",
	}},
	{NoSnapshot, words.Phrase{ZH: "文件太大或当时还没有快照，无法恢复：%s", EN: "Too large or not yet snapshotted, so left alone: %s"}},
	{Expired, words.Phrase{ZH: "快照已过期，无法恢复：%s", EN: "The snapshot has expired, so left alone: %s"}},
	{NotDownloaded, words.Phrase{ZH: "还在云端，请先下载再试：%s", EN: "Still in the cloud; download it and try again: %s"}},
	{Failed, words.Phrase{ZH: "没能恢复：%s", EN: "Could not restore: %s"}},
	{Ambiguous, words.Phrase{ZH: "有几个同名文件，请写出完整路径：%s", EN: "Several files have that name; give the whole path: %s"}},
	{NotOnReceipt, words.Phrase{ZH: "那一轮没有改动这个文件：%s", EN: "That turn did not change: %s"}},
}
