package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/backup"
	"wegate/internal/util/i18n"
)

func backupCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup [FILE]",
		Short: helpText("把 wegate 目录备份成一个文件", "Save wegate's home in one file"),
		Example: `  wegate backup
  wegate backup --no-snapshots ~/backups/`,
		Long: helpText(
			`把 wegate 目录存成一个 .tar.gz 文件，包括配置、密钥、登录、记录、人设、记忆和技能。
网关运行时也可以备份。项目文件夹不在其中，但 /undo 用的快照在，里面有项目文件的副本。

不写 FILE，或者只给文件夹时，文件按当前时间命名。`,
			`Save the home in one .tar.gz file: config, keys, logins, records, persona, memory
and skills. The gateway may be running. Project folders are not included, but
the snapshots for /undo are, and they hold copies of your projects' files.

Without FILE, or with a folder, the file is named after the time.`,
		),
		Args: cobra.MaximumNArgs(1),
	}
	force := cmd.Flags().Bool("force", false, helpText("FILE 已存在时覆盖它", "replace FILE if it exists"))
	output := cmd.Flags().StringP("output", "o", "", helpText("要写入的`文件`或文件夹，代替 FILE", "the `file` or folder, in place of FILE"))
	noSnapshots := cmd.Flags().Bool("no-snapshots", false, helpText(
		"不备份快照，也就不含项目文件的副本",
		"leave out the snapshots, and with them the copies of project files",
	))
	show := report(cmd, printBackup)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && *output != "" {
			return i18n.Errorf(sayFileTwice)
		}
		file, err := backupFile(cmp.Or(append(args, *output, ".")...), *force)
		if err != nil {
			return err
		}
		made, err := withProgress(cmd, sayCopyingStore.With(), func(p *progress) (backup.Made, error) {
			packed := func(files int, bytes int64) { p.set(sayPacking.With(files, bytes>>20)) }
			return backup.Create(cmd.Context(), o.Home, file, backup.Options{NoSnapshots: *noSnapshots, Progress: packed})
		})
		if errors.Is(err, context.Canceled) {
			return i18n.Errorf(sayBackupInterrupted)
		}
		if err != nil {
			return err
		}
		return show(made)
	}
	return cmd
}

// backupFile returns the file to write, given the name of one or of a folder.
func backupFile(name string, replace bool) (string, error) {
	if name == "-" {
		return "", i18n.Errorf(sayNoBackupToPipe)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() || os.IsPathSeparator(name[len(name)-1]) {
		name = filepath.Join(name, backup.Name(time.Now()))
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return "", i18n.Errorf(sayNotPlainFile, name)
	} else if err == nil && !replace {
		return "", i18n.Errorf(sayFileExists, name)
	}
	return filepath.Abs(name)
}

func printBackup(w printer, made backup.Made) {
	for _, link := range made.Skipped {
		w.line(saySkippedLink, link)
	}
	w.line(sayBackedUp, made.Path, made.Files, (made.Bytes+1023)/1024)
	w.line(sayKeepPrivate)
}

var (
	sayCopyingStore = i18n.Phrase{ZH: "正在复制数据库……", EN: "Copying the store…"}
	sayPacking      = i18n.Phrase{ZH: "正在打包：%d 个文件，%d MB", EN: "Packing: %d files, %d MB"}
	sayFileTwice    = i18n.Phrase{
		ZH: "文件只能指定一次：写成 FILE，或者用 --output",
		EN: "give the file once: as FILE, or with --output",
	}
	sayBackupInterrupted = i18n.Phrase{ZH: "已中断，没有生成备份", EN: "interrupted, so no backup was made"}
	sayNoBackupToPipe    = i18n.Phrase{ZH: "备份不能写到标准输出：请指定一个文件", EN: "a backup is not written to standard output: name a file"}
	sayNotPlainFile      = i18n.Phrase{ZH: "%s 不是普通文件：请换个名字", EN: "%s is not a plain file: choose another name"}
	sayFileExists        = i18n.Phrase{
		ZH: "%s 已经存在：请换个名字，或者加上 --force 覆盖它",
		EN: "%s exists: choose another name, or add --force to replace it",
	}
	saySkippedLink = i18n.Phrase{
		ZH: "跳过了 %s：这个链接已失效，或者指向它自己的上级文件夹。",
		EN: "Skipped %s: the link leads nowhere, or to a folder around itself.",
	}
	sayBackedUp    = i18n.Phrase{ZH: "已写入 %s（%d 个文件，%d KB）。", EN: "Wrote %s (%d files, %d KB)."}
	sayKeepPrivate = i18n.Phrase{ZH: "里面有你的密钥和登录信息，请妥善保管。", EN: "It holds your keys and logins, so keep it private."}
)
