package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
)

// ensureConfig writes the config of a new home. At a terminal it then offers
// the vaults that Obsidian knows.
func ensureConfig(ctx context.Context, o daemon.Options) error {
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
	_, err := offerVaults(ctx, o)
	return err
}
