package changes

import "wegate/internal/util/i18n"

// The causes that reach a chat.
var (
	saySnapshotGone   = i18n.Phrase{ZH: "快照已经不再保留", EN: "the snapshot is no longer kept"}
	sayTooLargeToKeep = i18n.Phrase{ZH: "文件太大，没有快照", EN: "the file is too large to snapshot"}
	sayCopyDamaged    = i18n.Phrase{ZH: "%w：副本已损坏", EN: "%w: its copy is damaged"}
	sayFolderReplaced = i18n.Phrase{
		ZH: "它所在的文件夹被文件或符号链接取代了",
		EN: "a file or symlink has taken the place of its folder",
	}
	sayCannotCompare = i18n.Phrase{ZH: "无法比较 %s：%w", EN: "cannot compare %s: %w"}
	sayNotInside     = i18n.Phrase{ZH: "它不在 %s 里", EN: "it is not inside %s"}
	sayNowEmpty      = i18n.Phrase{ZH: "它原来有文件，现在却是空的", EN: "it is empty, but it held files before"}
	sayNoRoom        = i18n.Phrase{
		ZH: "wegate 目录所在的磁盘快满了，请腾出一些空间",
		EN: "the disk that holds wegate's home is nearly full; free some space there",
	}
	sayCannotWatch        = i18n.Phrase{ZH: "无法跟踪 %s 的改动：%w", EN: "cannot watch %s: %w"}
	sayCannotSnapshot     = i18n.Phrase{ZH: "无法给 %s 做快照：%w", EN: "cannot snapshot %s: %w"}
	sayCannotRead         = i18n.Phrase{ZH: "读不了 %s：%w", EN: "cannot read %s: %w"}
	sayStartNotKept       = i18n.Phrase{ZH: "开始时的状态没有保留下来", EN: "the starting state is not kept"}
	sayCannotKeepSnapshot = i18n.Phrase{ZH: "无法保存 %s 的快照：%w", EN: "cannot keep the snapshot of %s: %w"}
	sayCannotKeepState    = i18n.Phrase{ZH: "无法保存 %s 的状态：%w", EN: "cannot keep the state of %s: %w"}
)
