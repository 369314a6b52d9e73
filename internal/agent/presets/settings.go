package presets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/tailscale/hujson"

	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const (
	maxSettings = 1 << 20 // bytes; a larger file counts as empty
	maxNesting  = 5000    // opening brackets in a JSON file, whose parser recurses
	// settleTime is the coarsest clock of a file system. A file that is younger
	// could change again and keep its time.
	settleTime = 2 * time.Second
)

type settingsKey struct {
	path string
	as   reflect.Type
}

type parsed[T any] struct {
	info  os.FileInfo
	value T
}

// load returns what parse makes of one of the agent's files, at the cost of one
// stat while it is unchanged. The result is shared. A file that is missing or
// unreadable gives the zero value: it is for the agent to complain of its files.
func load[T any](e *Entry, path string, parse func(text string) T) (value T) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSettings {
		return value
	}
	key := settingsKey{path, reflect.TypeFor[T]()}
	stored, _ := e.settings.Load(key)
	if old, ok := stored.(parsed[T]); ok && os.SameFile(old.info, info) && old.info.Size() == info.Size() && old.info.ModTime().Equal(info.ModTime()) {
		return old.value
	}
	text, err := textfile.Read(path)
	if err != nil {
		return value
	}
	value = parse(text)
	if time.Since(info.ModTime()).Abs() > settleTime {
		e.settings.Store(key, parsed[T]{info, value})
	}
	return value
}

// provide keeps a file of settings for the agent in wegate's home, and returns its path.
func (e *Entry) provide(name, text string) (string, error) {
	path := filepath.Join(e.home, "agents", e.Preset, name)
	if old, _ := os.ReadFile(path); string(old) == text {
		return path, nil
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = safefs.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("write the settings that make %s ask for permission: %w", e.Name, err)
	}
	return path, nil
}

// fromJSON reads JSON that may have comments and trailing commas. It leaves out
// whatever does not fit T.
func fromJSON[T any](text string) (value T) {
	data := []byte(text + "\n") // which ends a last comment
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxNesting {
		return value
	}
	if plain, err := hujson.Standardize(data); err == nil {
		_ = json.Unmarshal(plain, &value)
	}
	return value
}

// names is a setting that holds one string or a list of them.
type names []string

func (n *names) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil && one != "" {
		*n = names{one}
		return nil
	}
	_ = json.Unmarshal(data, (*[]string)(n)) // an error would end the whole file
	return nil
}
