package main

import (
	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/backup"
	"wegate/internal/util/i18n"
)

func restoreCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   helpText("从备份恢复 wegate 目录", "Bring back a home from a backup"),
		Example: "  wegate restore wegate-backup-20260602-150405.tar.gz",
		Long: helpText(
			`把 wegate backup 生成的文件解到 wegate 目录里。恢复前要先停掉网关。
目录里已有内容时不会动它，除非加上 --force。`,
			`Unpack a file that "wegate backup" wrote into the home. The gateway must be stopped.
A home that holds anything is left alone, unless you add --force.`,
		),
		Args: cobra.MaximumNArgs(1),
	}
	force := cmd.Flags().Bool("force", false, helpText("替换整个目录，原来的内容移到其中的一个文件夹里", "replace the home, and keep the old one in a folder inside it"))
	yes := cmd.Flags().BoolP("yes", "y", false, helpText("同 --force", "the same as --force"))
	show := report(cmd, printRestored)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return i18n.Errorf(sayNameTheBackup)
		}
		done, err := withProgress(cmd, sayOpeningBackup.With(), func(p *progress) (backup.Restored, error) {
			unpacked := func(files int, bytes int64) { p.set(sayUnpacking.With(files, bytes>>20)) }
			return backup.Restore(cmd.Context(), o.Home, args[0], backup.RestoreOptions{Replace: *force || *yes, Progress: unpacked})
		})
		if err != nil {
			return err
		}
		return show(done)
	}
	return cmd
}

func printRestored(w printer, done backup.Restored) {
	w.line(sayRestored, done.Files, done.Home)
	if done.Kept != "" {
		w.line(sayKeptAside, done.Kept)
	}
	w.line(sayAfterRestore)
}

var (
	sayOpeningBackup = i18n.Phrase{ZH: "正在打开备份……", EN: "Opening the backup…"}
	sayUnpacking     = i18n.Phrase{ZH: "正在解包并校验：%d 个文件，%d MB", EN: "Unpacking and checking: %d files, %d MB"}
	sayNameTheBackup = i18n.Phrase{
		ZH: "请指定备份文件，比如 `wegate restore wegate-backup-20260602-150405.tar.gz`",
		EN: "name the backup, as in `wegate restore wegate-backup-20260602-150405.tar.gz`",
	}
	sayRestored     = i18n.Phrase{ZH: "已把 %d 个文件恢复到 %s。", EN: "Restored %d files into %s."}
	sayKeptAside    = i18n.Phrase{ZH: "原来的内容在 %s。", EN: "What was there before is in %s."}
	sayAfterRestore = i18n.Phrase{
		ZH: "请运行 `wegate doctor` 检查一遍。启动之前，先停掉其他使用同一登录的网关。",
		EN: "Run `wegate doctor`, and stop any other gateway with this login before you start this one.",
	}
)
