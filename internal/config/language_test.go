package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

func TestLanguageOf(t *testing.T) {
	const project = "[projects.notes]\ndir = \"~\"\nagent = \"capture\"\n"
	for name, c := range map[string]struct {
		config string
		vars   []string
		want   i18n.Language
	}{
		"a good config":          {"language = \"en\"\n" + project, nil, i18n.English},
		"a variable":             {"language = \"${SPEAK}\"\n" + project, []string{"SPEAK=en"}, i18n.English},
		"the default":            {project, []string{"LANG=en_US.UTF-8"}, i18n.Chinese},
		"a bad value elsewhere":  {"language = 'en' # mine\nmax_turns = 0\n", nil, i18n.English},
		"bad syntax before it":   {"\ufefftimezone = “x\r\nlanguage = \"en\"\r\n", nil, i18n.English},
		"a table's own key":      {"oops\n[mcp.x.env]\nlanguage = \"en\"\n", nil, i18n.Chinese},
		"no config or locale":    {"", nil, i18n.Chinese},
		"no config, C":           {"", []string{"LANG=C.UTF-8"}, i18n.Chinese},
		"no config, German":      {"", []string{"LANG=de_DE.UTF-8"}, i18n.English},
		"no config, LC_ALL wins": {"", []string{"LANG=en_US.UTF-8", "LC_ALL=zh_CN.UTF-8"}, i18n.Chinese},
	} {
		home := t.TempDir()
		if c.config != "" {
			if err := os.WriteFile(filepath.Join(home, config.FileName), []byte(c.config), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := config.LanguageOf(home, config.Env{UserHome: home, Vars: c.vars}); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
