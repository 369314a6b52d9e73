package attachments

import "wegate/internal/util/i18n"

var (
	sayTooLarge = i18n.Phrase{
		ZH: "⚠️ 附件「%s」超过了 %s 的上限，没有保存。请发小一点的文件，或调高配置里的 max_attachment。",
		EN: "⚠️ The attachment %q is over the limit of %s, and was not saved. Send a smaller one, or raise max_attachment in the config.",
	}
	sayTooLargeToGuest = i18n.Phrase{
		ZH: "⚠️ 附件「%s」超过了 %s 的上限，没有保存。请发小一点的文件。",
		EN: "⚠️ The attachment %q is over the limit of %s, and was not saved. Send a smaller one.",
	}
	sayUnwritableToGuest = i18n.Phrase{
		ZH: "⚠️ 附件「%s」暂时保存不了，不是你这边的问题。请晚些再发；如果一直这样，请联系助手的主人。",
		EN: "⚠️ The attachment %q cannot be saved just now, through no fault of yours. Send it again later; if it lasts, tell the owner.",
	}
	sayDiskFull = i18n.Phrase{
		ZH: "⚠️ 磁盘满了，附件「%s」没有保存。请腾出一些空间，再发 /retry。",
		EN: "⚠️ The disk is full, so the attachment %q was not saved. Free some space, then send /retry.",
	}
	sayReadOnly = i18n.Phrase{
		ZH: "⚠️ 附件文件夹是只读的，附件「%s」没有保存。请检查权限和挂载方式，再发 /retry。",
		EN: "⚠️ The attachment folder is read-only, so %q was not saved. Check its permissions and how it is mounted, then send /retry.",
	}
	sayNotSaved = i18n.Phrase{
		ZH: "⚠️ 附件「%s」没能下载或保存（链接可能已过期，或内容有损坏），请重新发一次。",
		EN: "⚠️ The attachment %q could not be downloaded or saved (its link may have expired, or it arrived damaged). Please send it again.",
	}
)
