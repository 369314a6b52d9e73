package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"wegate/internal/agent/catalog"
	"wegate/internal/config"
	"wegate/internal/host"
	"wegate/internal/words"
)

// ensureConfig writes the config of a new home. At a terminal it then offers
// the vaults that Obsidian knows.
func ensureConfig(ctx context.Context, o host.Options) error {
	if _, err := os.Lstat(o.Home.Config()); !errors.Is(err, fs.ErrNotExist) {
		return nil // if it is unreadable, loading it says so
	}
	agent := catalog.Detect(o.Env.Vars)
	if err := config.WriteFirst(string(o.Home), o.Env, agent); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, lang := range []words.Language{words.Chinese, words.English} { // none has been chosen yet
		fmt.Fprintln(o.Log, lang.Say(sayWroteConfig, o.Home.Config(), agent))
	}
	if !atTerminal() {
		return nil
	}
	_, err := offerVaults(ctx, o)
	return err
}
