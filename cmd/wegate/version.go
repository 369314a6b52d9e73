package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// version is set by the linker.
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

type versionView struct {
	Version     string `json:"version"`
	Go          string `json:"go"`
	Platform    string `json:"platform"`
	StoreFormat int    `json:"store_format"`
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:              "version",
		Short:            helpText("显示版本", "Print the version"),
		Example:          "  wegate version --json",
		Args:             cobra.NoArgs,
		PersistentPreRun: needsNoHome,
	}
	show := report(cmd, func(w printer, v versionView) {
		w.line(sayVersion, v.Version, v.Go, v.Platform, v.StoreFormat)
	})
	cmd.RunE = func(*cobra.Command, []string) error {
		return show(versionView{buildVersion(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, store.Format()})
	}
	return cmd
}

var sayVersion = i18n.Phrase{ZH: "wegate %s（%s，%s，数据库格式 %d）", EN: "wegate %s (%s, %s, store format %d)"}
