package config

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/BurntSushi/toml"

	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// LanguageOf returns the language of a home, even if its config has mistakes.
// Where there is no config yet, the locale decides.
func LanguageOf(home string, env Env) i18n.Language {
	if c, err := Load(home, env); err == nil {
		return c.Language
	}
	text, err := textfile.Read(source{home: home}.configPath())
	if errors.Is(err, fs.ErrNotExist) {
		return localeLanguage(env)
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			break // the top-level keys end at the first table
		}
		var setting struct{ Language i18n.Language }
		if _, err := toml.Decode(line, &setting); err == nil && setting.Language == i18n.English {
			return i18n.English
		}
	}
	return i18n.Chinese
}

// localeLanguage is Chinese, as in a new config, unless the locale names another language.
func localeLanguage(env Env) i18n.Language {
	locale := cmp.Or(env.Get("LC_ALL"), env.Get("LC_MESSAGES"), env.Get("LANG"))
	name, _, _ := strings.Cut(locale, ".")
	if name == "" || name == "C" || name == "POSIX" || strings.HasPrefix(name, "zh") {
		return i18n.Chinese
	}
	return i18n.English
}
