package turn

import (
	"errors"

	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// ErrNoFolder means that a turn did not run, because it had nowhere to.
var ErrNoFolder = i18n.Errorf(sayFolderMissing)

// CheckFolder returns ErrNoFolder unless the project's folder exists and answers.
// Before anything is written there, use [Runner.CheckFolder].
func CheckFolder(p *config.Project) error { return folderError(p, safefs.CheckFolder(p.Dir)) }

// CheckFolder is like the function, and also refuses an empty mount point.
func (r *Runner) CheckFolder(p *config.Project) error { return folderError(p, r.changes.Check(p.Dir)) }

func folderError(p *config.Project, err error) error {
	if _, told := FolderFault(err); told {
		return i18n.Errorf(sayFolderCause, ErrNoFolder, err)
	}
	if err != nil {
		return i18n.Errorf(sayFolderPath, ErrNoFolder, p.Dir)
	}
	return nil
}

var (
	sayFolderCause = i18n.Phrase{ZH: "%w：%w", EN: "%w: %w"}
	sayFolderPath  = i18n.Phrase{ZH: "%w：%s", EN: "%w: %s"}
	sayEmptied     = i18n.Phrase{
		ZH: "项目 %s 的文件夹 %s 原来有文件，现在却是空的，可能是硬盘或网络盘没有挂载，所以什么都没写。如果是你有意清空的，在里面随便放一个文件就能继续用。",
		EN: "The folder of %s, %s, held files and is now empty. Its disk may not be mounted, so it counts as missing and nothing was written. If you meant to empty it, put any file in it.",
	}
	sayNoAnswer = i18n.Phrase{
		ZH: "项目 %s 的文件夹 %s 没有响应。请检查它所在的硬盘或网络盘。",
		EN: "The folder of %s, %s, does not answer. Check its disk or network drive.",
	}
)

// FolderFault returns the words for a folder that exists but is not really
// there. They take the project's name and its folder.
func FolderFault(err error) (words i18n.Phrase, ok bool) {
	switch {
	case errors.Is(err, changes.ErrEmptied):
		return sayEmptied, true
	case errors.Is(err, safefs.ErrNoAnswer):
		return sayNoAnswer, true
	}
	return i18n.Phrase{}, false
}

var sayFolderMissing = i18n.Phrase{ZH: "项目的文件夹不存在", EN: "the project's folder is missing"}
