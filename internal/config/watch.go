package config

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"wegate/internal/util/fswatch"
	"wegate/internal/util/i18n"
)

const (
	// settle is how long the files must be left alone before they are read, since
	// an editor saves in several steps.
	settle = 200 * time.Millisecond
	// lookAgain is how often a bad config is read. What mends it may be a file
	// that does not exist yet, or Obsidian's list of vaults.
	lookAgain = time.Second
)

// Watch calls changed with each new version of the config, or with what is wrong
// with it, until ctx ends. The first call gives the config as it is when
// watching begins, so an edit made since Load is not missed; Config.Same tells
// whether there was one. An error from Watch means that it could not begin.
func Watch(ctx context.Context, home string, env Env, changed func(*Config, error)) error {
	notifier, err := fswatch.New(isConfigFile)
	if err != nil {
		return i18n.Errorf(sayCannotWatch, err)
	}
	defer notifier.Close()
	w := watcher{notifier: notifier, home: home, env: env, changed: changed}
	due := time.NewTimer(0)
	defer due.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-notifier.Changed():
			due.Reset(settle)
		case <-due.C:
			if !w.reload() {
				due.Reset(lookAgain)
			}
		}
	}
}

func isConfigFile(path string) bool {
	name := filepath.Base(path)
	return name == FileName || name == EnvFileName
}

type watcher struct {
	notifier *fswatch.Watcher
	home     string
	env      Env
	changed  func(*Config, error)

	good  *Config // what was last reported, if it was a config
	fault string  // what was last reported, if it was an error
}

// reload reports any news. It returns false if events alone may not show the next.
func (w *watcher) reload() bool {
	armed := w.arm() // before reading, so that no edit falls between the two
	c, err := Load(w.home, w.env)
	if err != nil {
		if err.Error() != w.fault {
			w.good, w.fault = nil, err.Error()
			w.changed(nil, err)
		}
		return false
	}
	if !c.Same(w.good) {
		w.good, w.fault = c, ""
		w.changed(c, nil)
	}
	return armed
}

// arm watches the files that now have the two names; a save by rename makes new
// ones. It avoids watching the home itself, where each write to the store would
// wake it. A missing .env needs no watch: a good config takes nothing from it.
func (w *watcher) arm() bool {
	armed := true
	if runtime.GOOS == "windows" {
		// There a file is watched through its folder in any case, and the watch
		// of one name does not report another file that is renamed to it.
		armed = w.notifier.Add(w.home) == nil
	}
	for _, name := range []string{FileName, EnvFileName} {
		path := filepath.Join(w.home, name)
		w.notifier.Remove(path)
		if err := w.notifier.Add(path); err != nil && (name == FileName || !errors.Is(err, fs.ErrNotExist)) {
			armed = false
		}
		if _, err := os.Readlink(path); err == nil && !w.watchLink() {
			armed = false
		}
	}
	return armed
}

// watchLink arranges to see a symlink being pointed elsewhere, which only its
// folder shows. Only inotify will do: kqueue opens every file in the folder,
// and closing the store's would drop SQLite's locks.
func (w *watcher) watchLink() bool {
	return runtime.GOOS == "linux" && w.notifier.Add(w.home) == nil
}
