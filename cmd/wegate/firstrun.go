package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
)

// ensureConfig writes the config of a new home. At a terminal it then offers
// the vaults that Obsidian knows.
func ensureConfig(cmd *cobra.Command, o daemon.Options) error {
	if _, err := os.Lstat(o.Home.Config()); !errors.Is(err, fs.ErrNotExist) {
		return nil // if it is unreadable, loading it says so
	}
	agent := presets.Detect(o.Env.Vars)
	if err := config.WriteFirst(string(o.Home), o.Env, agent); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, lang := range []i18n.Language{i18n.Chinese, i18n.English} { // none has been chosen yet
		fmt.Fprintln(o.Log, lang.Say(sayWroteConfig, o.Home.Config(), agent))
	}
	if !atTerminal() {
		return nil
	}
	fmt.Fprintln(o.Log, `wegate speaks Chinese. For English, set language = "en" in that file.`)
	_, err := offerVaults(cmd.Context(), stderr(cmd), o)
	return err
}

var sayWroteConfig = i18n.Phrase{
	ZH: "已生成配置 %s：默认项目 notes 在 ~/wegate-notes，智能体是 %s。",
	EN: "Wrote the config %s: the default project, notes, is in ~/wegate-notes, and its agent is %s.",
}
